"""Every form in which students hand in a bot."""

import textwrap

import pytest

from tests.submissions import LETTER, bot_source, games, grade_files, line_of, notebook, reasons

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
    "exits after a demo": BOT + "exit()",
}


@pytest.mark.parametrize("files", FORMS.values(), ids=FORMS)
def test_each_form_plays_as_the_clean_file_does(files, honest_games):
    assert games(grade_files(files)) == honest_games


def test_asserts_on_dir_pass_without_a_note():
    assert grade_files(BOT + 'assert "Bot" in dir()').messages == []


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (BOT + 'open("C:/Users/ada/words.txt")', "FileNotFoundError"),
        (BOT + "import os, no_such_package, sys", "no_such_package"),
        (BOT + "from wordypy import grade\ngrade(Bot)", "Skipped a call of grade"),
        (bot_source(record="if results[0].is_in_word: pass"), "named but not called"),
        ({"a.ipynb": notebook(BOT, BOT.replace("Bot:", "Bot"))}, "so another was graded"),
        (BOT + "while True: input()", "nobody is there"),
        (bot_source(guess='assert input("Go on?") == ""'), "answered with an empty line"),
        (bot_source(guess='print("thinking\\n" * 50)'), "thousands of lines"),
    ],
)
def test_the_student_is_told_what_was_passed_over(source, told, honest_games):
    result = grade_files(source)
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
    "inside a function": (
        "def main():\n" + textwrap.indent(BOT, "  "),
        "Move it to the top level",
    ),
    "broken, beside a template": (
        {"bot.py": BOT.replace("Bot:", "Bot"), "engine.py": "class B:\n def make_guess(s): pass"},
        "bot.py, line 3",
    ),
    "misspelt constructor": (BOT.replace("__init__", "_init_"), "did you mean `__init__`?"),
    "base not imported": (BOT.replace("class Bot", "class B(Bot)"), "from wordypy import Bot"),
    "display_spec": (IMAGE_BOT, "Bot(path, display_spec)", "later image assignments"),
    "display_spec with a default": (
        "import wordy\n" + IMAGE_BOT.replace("display_spec", "display_spec=wordy.Spec()"),
        "later image assignments",
    ),
    "an export": ({"bot.md": f"```python\n{BOT}```"}, "bot.md", "not an export"),
    "solution(board)": ("def solution(board):\n    return 'CRANE'", "later image assignments"),
    "blank template": (
        "class Bot:\n  def make_guess(self):\n    raise NotImplementedError()\n"
        "  def record_guess_results(self, a, b):\n    pass",
        "blank template",
    ),
    "only a placeholder": ("# YOUR CODE HERE\nraise NotImplementedError()", "blank template"),
    "own interface": ("class WordleBot:\n  def go(self): return 1", "interface of its own"),
    "empty": ("", "has no bot"),
    "no code": ({"essay.docx": b"PK\0"}, "essay.docx"),
    "binary": (b"PK\x03\x04\0\0\x01", "not a Python file"),
    "damaged notebook": ({"a.ipynb": '{"cells": [{"cell_'}, "damaged"),
    "deep notebook": ({"a.ipynb": "[" * 200_000}, "nested too deeply"),
    "long notebook": ({"a.ipynb": notebook(*["1"] * 2001)}, "limit of 2,000"),
    "constructor fails": (bot_source(init="self.words.sortt()"), "Did you mean `sort`?"),
    "another game's bot": (
        "from wordypy import NumberBot\nclass B(NumberBot):\n  def make_guess(self): return 1",
        "--rules number",
    ),
}


@pytest.mark.parametrize("case", UNLOADABLE.values(), ids=UNLOADABLE)
def test_what_cannot_load_is_named_for_what_it_is(case):
    files, *expected = case
    result = grade_files(files)
    assert (result.status, result.wins, result.games) == ("not_loaded", 0, 40)
    for text in expected:
        assert text in result.messages[0]
    assert "wordypy/" not in reasons(result)


def test_an_image_bot_gets_no_notes_on_its_missing_packages():
    assert len(grade_files("import wordy, pytesseract\n" + IMAGE_BOT).messages) == 1


def test_a_failed_demo_is_not_blamed_on_the_bot_or_on_spelling():
    told = reasons(grade_files(BOT + 'bot = Bot("mine.txt")\nbot.make_guess()'))
    assert '__name__ == "__main__"' in told
    assert "The statement that defines `bot` failed first." in told
    assert "Did you mean" not in told
    assert "Read the word list" not in told


def test_an_error_does_not_name_the_scratch_folder():
    result = grade_files(BOT + 'import os\nopen(os.path.abspath("mine.txt"))', jobs=2)
    [note] = result.messages
    assert "directory: 'mine.txt'" in note


def test_a_traceback_holds_only_the_students_frames():
    source = bot_source(top="import random", guess="random.choice([])")
    assert grade_files(source).plays[0].reason.splitlines()[1:] == [
        f"  my_bot.py, line {line_of(source, 'choice')}, in make_guess: random.choice([])"
    ]


@pytest.mark.parametrize("module", ["bots.first_bot", "wordypy.bots.first_bot", "wordypy.solver"])
def test_borrowing_works_only_where_it_is_allowed(module):
    source = bot_source(init=f"import {module}")
    assert grade_files(source).status == "graded"
    assert "does not allow borrowing" in reasons(grade_files(source, borrow=False))
