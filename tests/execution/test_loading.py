"""Every form in which students hand in a bot."""

import sys
import textwrap

import pytest

from tests.submissions import (
    LETTER,
    bot_source,
    games,
    grade_briefly,
    line_of,
    notebook,
    reasons,
    slow_after,
    slow_but,
)
from wordypy import Letter
from wordypy.submissions.explain import explain
from wordypy.submissions.sources import read_source

BOT = bot_source()
NEEDS_OWN_LETTER = bot_source(record="results[0].shout()")
USES_RANDOM = bot_source(guess="random.Random(1).random()")
ENGINE = """
import random
class GameEngine:
    def play(self, bot, word_list_file="words.txt", target_word=None):
        return bot.make_guess()
"""
WORSE_BOT = bot_source(guess="return self.words[-self.turn]", record="return")
USES_FIRST = bot_source(guess="return first(self.words)")
FIRST = "def first(words): return words[0]"
IMAGE_BOT = WORSE_BOT.replace("path):", "path, display_spec):", 1)

FORMS = {
    "an image bot below": BOT + IMAGE_BOT,
    "an image bot in a later folder": {"A1/bot.py": BOT, "A2/bot.ipynb": notebook(IMAGE_BOT)},
    "an optional display": BOT.replace("path):", "path, display=False):", 1),
    "a function named solution": BOT + "def solution(): pass",
    "a pause for each of many words": bot_source(guess="for _ in range(5000): input()"),
    "own Letter": LETTER + NEEDS_OWN_LETTER,
    "engine pasted below": USES_RANDOM + ENGINE,
    "engine beside": {"bot.py": USES_RANDOM, "engine.py": ENGINE},
    "guarded demo": BOT
    + 'if __name__ == "__main__":\n    raise SystemExit(open("temp_file.txt", "w"))',
    "demo that overwrites words.txt": bot_source(
        init='self.words = open("words.txt").read().split()',
        bottom='open("words.txt", "w").write("DOGGY")',
    ),
    "annotation without an import": BOT.replace("results):", "results: list[Letter]):", 1),
    "imported sibling": {
        "bot.py": "from letter import Letter\n" + NEEDS_OWN_LETTER,
        "letter.py": LETTER + 'open("/home/ada/words.txt")',
    },
    "relative import": {
        "bot.py": "from .letter import Letter\n" + NEEDS_OWN_LETTER,
        "letter.py": LETTER,
    },
    "package": {
        "bot.py": "from parts.letter import Letter\n" + NEEDS_OWN_LETTER,
        "parts/letter.py": LETTER,
    },
    "one file a cell": {
        "cell_1.py": LETTER,
        "cell_2.py": WORSE_BOT,
        "cell_10.py": NEEDS_OWN_LETTER,
        "cell_11.py": ENGINE + "while True: pass",
        "README.py": "This is my assignment, isn't it?",
    },
    "tests with a bot of their own": {"bot.py": BOT, "test_bot.py": WORSE_BOT},
    "nested in folders": {"work/src/bot.py": BOT, "notes.txt": "hello"},
    "notebook": {
        "a.ipynb": notebook(
            "!pip install numpy\n%matplotlib inline",
            LETTER + "raise NotImplementedError()",
            "%%time\n" + NEEDS_OWN_LETTER + "\nraise NotImplementedError()",
            "%%bash\nls -l | wc -l; echo $HOME",
        )
    },
    "placeholder inside the class": BOT.rstrip() + "\n    raise NotImplementedError()\n",
    "remainder at the start of a line": bot_source(
        top="%time 1\nX = (12\n% 5)", init="assert X == 2"
    ),
    "byte order mark and CRLF": b"\xef\xbb\xbf" + BOT.replace("\n", "\r\n").encode(),
    "cp1252": ("# café “quoted”\n" + BOT).encode("cp1252"),
    "UTF-16": BOT.encode("utf-16"),
    "emoji": bot_source(guess='print("🟩🟨")'),
    "odd file name": {"my bot (1).py": BOT},
    "named like a library": {"random.py": "import random\nrandom.seed" + "\n" + BOT},
    "class defined twice": WORSE_BOT + BOT,
    "opens words.txt": BOT.replace("open(path)", 'open("words.txt")'),
    "opens words.txt beside itself": "import os\n"
    + BOT.replace("open(path)", 'open(os.path.join(os.path.dirname(__file__), "words.txt"))'),
    "shows an image": bot_source(
        top="from PIL import Image", guess="Image.new('RGB', (2, 2)).show()"
    ),
    "an unrelated Letter": bot_source(top="class Letter:\n  def __init__(self, char): pass"),
    "dataclass": bot_source(
        top="import dataclasses\n@dataclasses.dataclass\nclass Clue:\n  x: int"
    ),
    "its own start method": BOT.rstrip() + "\n    def start(self):\n        raise ValueError\n",
    "module named Letter": {"Bot.py": "import Letter\n" + NEEDS_OWN_LETTER, "Letter.py": LETTER},
    "letter.Letter": {"bot.py": "import letter\n" + NEEDS_OWN_LETTER, "letter.py": LETTER},
    "an engine named wordypy": {
        "bot.py": "from wordypy import Letter, GameEngine\n" + NEEDS_OWN_LETTER,
        "wordypy.py": LETTER + ENGINE,
    },
    "name taken by its instance": BOT + "Bot = Bot('words.txt')",
    "a test double after it": BOT + WORSE_BOT.replace("class Bot", "class FakeBot"),
    "a menu that never gives up": BOT + "while True:\n  try: int(input()); break\n  except: pass",
    "under the main guard": "if __name__ == '__main__':\n" + textwrap.indent(BOT, "  "),
    "under the main guard, with the name of an import": "from wordypy import Bot\n"
    + "if __name__ == '__main__':\n"
    + textwrap.indent(BOT, "  "),
    "saved as text": {"my_bot.py.txt": BOT},
    "no extension, beside notes that quote it": {"bot": BOT, "notes.txt": "See\ndef make_guess(x)"},
    "a notebook saved as JSON": {"a.json": notebook(BOT)},
    "a coding line": ("# coding: shift_jis\n" + bot_source(guess="'表'")).encode("shift_jis"),
    "a coding line that is out of date": ("# coding: ascii\n# é\n" + BOT).encode(),
    "a helper with a standard module's name": {
        "bot.py": "from random import first\nimport tempfile\n" + USES_FIRST,
        "random.py": FIRST,
    },
    "a second download of a helper": {
        "bot.py": "from tools import first\n" + USES_FIRST,
        "tools (1).py": FIRST,
    },
    "a package under src": {
        "src/game/bots/mine.py": "from game.a import x\nfrom ..b import first\n" + USES_FIRST,
        "src/game/a.py": "x = 1",
        "src/game/b.py": FIRST,
    },
    "data in the folder above": {
        "src/bot.py": "first = eval(open('data/first.txt').read())\n" + USES_FIRST,
        "data/first.txt": "lambda words: words[0]",
    },
    "a global that only the guard sets": USES_FIRST
    + "PATH = 99\ndef setup():\n  global first\n  first = lambda words: words[PATH]\n"
    + "if __name__ == '__main__':\n  PATH = 0\n  setup()\n",
    "a pickle of its own class": bot_source(
        top="import pickle\nclass Node: pass", init="pickle.loads(b'c__main__\\nNode\\n.')"
    ),
    "exits after a demo": BOT + "exit()",
    "old code below an exit": BOT + "import sys\nsys.exit(print())\n" + WORSE_BOT,
    "an exit that depends on the student's files": USES_FIRST
    + "import os\nif not os.path.exists('mine.txt'): exit()\n"
    + FIRST,
}


QUICK_FORMS = ("an image bot below", "one file a cell", "notebook", "cp1252")
QUICK_FORMS += ("a helper with a standard module's name",)
QUICK_FORMS += ("a global that only the guard sets", "old code below an exit")


@pytest.mark.parametrize("files", slow_but(FORMS, *QUICK_FORMS))
def test_each_form_plays_as_the_clean_file_does(files, honest_games):
    assert games(grade_briefly(files)) == honest_games


@pytest.mark.parametrize(
    "ending", slow_after(1, ["exit()", "raise SystemExit", "import sys\nsys.exit(0)"])
)
def test_a_script_that_ends_itself_has_not_failed(ending):
    assert grade_briefly(BOT + ending).messages == []


def test_no_call_that_the_handout_teaches_is_run(honest_games):
    calls = {
        "replay": "Bot, 'ducks'",
        "compare": "'first', Bot",
        "review": "'duchy', 'crane', 'duchy'",
    }
    cells = [f"{name}({arguments})" for name, arguments in calls.items()]
    result = grade_briefly({"a.ipynb": notebook("from wordypy import *", BOT, *cells)})
    assert (games(result), result.doubts) == (honest_games, [])
    assert [note.partition(":")[0] for note in result.messages] == [
        f"Skipped a call of {name}" for name in calls
    ]


@pytest.mark.slow
def test_asserts_on_dir_pass_without_a_note():
    assert grade_briefly(BOT + 'assert "Bot" in dir()').messages == []


@pytest.mark.parametrize(
    ("source", "told"),
    slow_after(
        2,
        [
            (BOT + 'open("C:/Users/ada/words.txt")', "FileNotFoundError"),
            (BOT + "import os, no_such_package, sys", "no_such_package"),
            (BOT + "from wordypy import grade\ngrade(Bot)", "Skipped a call of grade"),
            (bot_source(record="if results[0].is_in_word: pass"), "named but not called"),
            ({"a.ipynb": notebook(BOT, BOT.replace("Bot:", "Bot"))}, "so another was graded"),
            (BOT + "while True: input()", "nobody is there"),
            (bot_source(guess='assert input("Go on?") == ""'), "empty line:\n  my_bot.py, line 12"),
            (bot_source(guess='print("thinking\\n" * 500)'), "thousands of lines"),
        ],
    ),
)
def test_the_student_is_told_what_was_passed_over(source, told, honest_games):
    result = grade_briefly(source)
    assert games(result) == honest_games
    assert told in reasons(result)


WINDOWS_PATH = BOT + 'path = "C:\\Users\\ada\\words.txt"\n'
UNLOADABLE = {
    "Windows path": (WINDOWS_PATH, f"my_bot.py, line {line_of(WINDOWS_PATH, 'Users')}", 'r"C:'),
    "syntax in a cell": ({"a.ipynb": notebook("1", BOT.replace("Bot:", "Bot"))}, "cell 3", "colon"),
    "misspelt method": (BOT.replace("make_guess", "makeGuess"), "did you mean `make_guess`?"),
    "misspelt override": (
        "from wordypy import Bot\nclass B(Bot):\n  def make_guess(self): return 'A'\n"
        "  def record_guess_result(self, a, b): print(a)",
        "did you mean `record_guess_results`?",
    ),
    "method outside the class": (
        "from wordypy import Bot\nclass B(Bot):\n  def make_guess(self): return 'A'\n"
        "def record_guess_results(self, a, b): print(a)",
        "(line 4) is not a method of B",
    ),
    "inside a block that never runs": (
        "if False:\n" + textwrap.indent(BOT, "  "),
        "Move it to the top level",
    ),
    "broken, beside a template": (
        {"bot.py": BOT.replace("Bot:", "Bot"), "engine.py": "class B:\n def make_guess(s): pass"},
        "bot.py, line 3",
    ),
    "misspelt constructor": (BOT.replace("__init__", "_init_"), "did you mean `__init__`?"),
    "base not imported": (BOT.replace("class Bot", "class B(Bot)"), "from wordypy import Bot"),
    "an export": ({"bot.md": f"```python\n{BOT}```"}, "bot.md", "not an export"),
    "solution(board)": (
        "def solution(board):\n    return 'CRANE'",
        "third assignment",
        "A bot is a class",
    ),
    "blank template": (
        "class Bot:\n  def make_guess(self):\n    raise NotImplementedError()\n"
        "  def record_guess_results(self, a, b):\n    pass",
        "blank template",
    ),
    "only a placeholder": ("# YOUR CODE HERE\nraise NotImplementedError()", "blank template"),
    "own interface": ("class WordleBot:\n  def go(self): return 1", "interface of its own"),
    "RAR": ({"hw.rar": b"Rar!\x1a\x07\x00"}, "hw.rar is a RAR archive"),
    "7z named as a zip": ({"hw.zip": b"7z\xbc\xaf\x27\x1c"}, "7-Zip archive"),
    "fenced": (f"```python\n{BOT}```", "Delete each line"),
    "misspelt in a cell": (
        {"a.ipynb": notebook(BOT.replace("make_guess", "makeGuess"))},
        "a.ipynb, cell 2, line 10",
    ),
    "empty": ("", "has no bot"),
    "no code": ({"essay.docx": b"PK\0"}, "essay.docx"),
    "binary": (b"PK\x03\x04\0\0\x01", "not a Python file"),
    "damaged notebook": ({"a.ipynb": '{"cells": [{"cell_'}, "damaged"),
    "conflict in a notebook": (
        {"a.ipynb": '{"cells": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> a\n]}'},
        "conflict markers",
        "a.ipynb, line 2: <<<<<<< HEAD",
    ),
    "conflict in a script": (BOT + "<<<<<<< HEAD\nA = 1\n=======\n", "conflict markers"),
    "a decorator that gives a function": (
        BOT.replace("class Bot", "@(lambda cls: lambda path: cls(path))\nclass Bot"),
        "a decorator or a line replaces it",
    ),
    "deep notebook": ({"a.ipynb": "[" * 200_000}, "nested too deeply"),
    "long notebook": ({"a.ipynb": notebook(*["1"] * 2001)}, "limit of 2,000"),
    "constructor fails": (bot_source(init="self.words.sortt()"), "Did you mean `sort`?"),
    "another game's bot": (
        "from wordypy import NumberBot\nclass B(NumberBot):\n  def make_guess(self): return 1",
        "--rules number",
    ),
}


QUICK_UNLOADABLE = ("syntax in a cell", "misspelt method", "method outside the class", "RAR")
QUICK_UNLOADABLE += ("blank template", "constructor fails")


@pytest.mark.parametrize("case", slow_but(UNLOADABLE, *QUICK_UNLOADABLE))
def test_what_cannot_load_is_named_for_what_it_is(case):
    files, *expected = case
    result = grade_briefly(files)
    assert (result.status, result.wins, result.games) == ("not_loaded", 0, 5)
    for text in expected:
        assert text in result.messages[0]
    assert "wordypy/" not in reasons(result)
    assert len(result.doubts) == 1


@pytest.mark.slow
def test_the_third_assignment_is_told_that_it_holds_no_bot():
    files = {"solver.py": "import wordy\ndef solution(b): pass", "wordy.py": "def make_guess(w): 1"}
    [told] = grade_briefly(files).messages
    assert told.startswith("solver.py has no bot")


def test_a_failed_demo_is_not_blamed_on_the_bot_or_on_spelling():
    told = reasons(grade_briefly(BOT + 'bot = Bot("mine.txt")\nbot.make_guess()'))
    assert '__name__ == "__main__"' in told
    assert "The statement that defines `bot` failed first." in told
    assert "Did you mean" not in told
    assert "Read the word list" not in told


@pytest.mark.parametrize(
    ("code", "cure"),
    [
        ("Letter('A').is_green", "`is_in_correct_place()` and `is_in_word()`"),
        (
            "class B:\n def __init__(self): super().__init__('words.txt')\nB()",
            "`class MyBot(Bot):`",
        ),
        ("greens = '_____'; greens[0] = 'A'", "Use a list"),
    ],
)
def test_a_common_error_comes_with_its_cure(code, cure):
    with pytest.raises((AttributeError, TypeError)) as caught:
        exec(code, {"Letter": Letter})
    assert cure in explain(caught.value)


def test_an_error_does_not_name_the_scratch_folder():
    result = grade_briefly(BOT + 'import os\nopen(os.path.abspath("mine.txt"))', jobs=2)
    [note] = result.messages
    assert "directory: 'mine.txt'" in note


def test_a_traceback_holds_only_the_students_frames():
    source = bot_source(top="import random", guess="random.choice([])")
    assert grade_briefly(source).plays[0].reason.splitlines()[1:] == [
        f"  my_bot.py, line {line_of(source, 'choice')}, in make_guess: random.choice([])"
    ]


@pytest.mark.slow
def test_a_line_with_a_comprehension_is_shown_once():
    source = bot_source(guess="[w[9] for w in self.words]")
    assert grade_briefly(source).plays[0].reason.splitlines()[1:] == [
        f"  my_bot.py, line {line_of(source, '[9]')}, in make_guess: [w[9] for w in self.words]"
    ]


@pytest.mark.parametrize(
    ("code", "version"),
    [
        ('print(f"{", ".join(x)}")', (3, 12)),
        ("print(f'{x['a']:>5} and {y!r}')", (3, 12)),
        ("""print(f"{'\\n'.join(x)}")""", (3, 12)),
        ('print(f"{len(\n  x)}")', (3, 12)),
        ("type Words = list[str]", (3, 12)),
        ("def first[T](x: list[T]) -> T:\n  return x[0]", (3, 12)),
        ("try: pass\nexcept* OSError: pass", (3, 11)),
        ("try: pass\nexcept OSError, ValueError: pass", (3, 14)),
    ],
)
def test_newer_syntax_is_named_with_its_version(code, version):
    [cell] = read_source("a.py", code.encode()).cells
    assert cell.needs_python == (None if sys.version_info >= version else "{}.{}".format(*version))


@pytest.mark.parametrize("code", ['f"{x"', 'f"{x +}"', 'print(f"{x}"', 'f"a "b" {x}"', "type x"])
def test_a_mistake_is_not_taken_for_newer_syntax(code):
    [cell] = read_source("a.py", code.encode()).cells
    assert (bool(cell.error), cell.needs_python) == (True, None)


@pytest.mark.parametrize(
    ("source", "doubt"),
    slow_after(
        2,
        [
            (
                bot_source(top="import no_such_package", guess="no_such_package.go()"),
                "no_such_package",
            ),
            (bot_source(record="from no_such_package import go"), "no_such_package"),
            (bot_source(top="import no_such_package", bottom="no_such_package.plot()"), None),
            ({"a.ipynb": notebook(BOT, BOT.replace("Bot:", "Best"))}, "Best has an error"),
            ({"a.ipynb": notebook(BOT.replace("Bot:", "Bot"), BOT)}, None),
            ({"bot.py": BOT, "hw.rar": b"Rar!\x1a\x07\x00"}, "RAR"),
            ({"bot.py": "import tools\n" + BOT, "tools.py": "def f(:"}, None),
            (
                BOT + "import os\nos.remove('words.txt'); os.mkdir('words.txt')",
                "without the code below",
            ),
            (bot_source(top="T = {}\nT.update(open('C:/t.txt'))", guess="T.get(1)"), "T.update"),
            (bot_source(top="open('C:/t.txt')", bottom="Bot('C:/words.txt')"), None),
            (
                {"a.ipynb": notebook("!wget t.txt", bot_source(guess="open('t.txt')"))},
                "cell 2, line 1: !wget",
            ),
            ({"a.ipynb": notebook(USES_FIRST)}, "a cell that the notebook no longer has"),
            (bot_source(guess="open('t.txt')"), "not handed in"),
            ({"a.ipynb": notebook("!pip install x", bot_source(guess="1 / 0"))}, None),
            ({"a.ipynb": notebook(FIRST, "def first(w) 1", USES_FIRST)}, "an older `first`"),
        ],
    ),
)
def test_only_what_could_change_the_grade_is_a_doubt(source, doubt):
    assert [doubt in each for each in grade_briefly(source).doubts] == ([True] if doubt else [])


@pytest.mark.parametrize(
    "module", slow_after(1, ["bots.first_bot", "wordypy.bots.first_bot", "wordypy.solver"])
)
def test_borrowing_works_only_where_it_is_allowed(module):
    source = bot_source(init=f"import {module}")
    assert grade_briefly(source).status == "graded"
    assert "does not allow borrowing" in reasons(grade_briefly(source, borrow=False))
