"""Which of a submission's bots is graded."""

import json
import zipfile
from dataclasses import replace

import pytest

from tests.helpers import ROOT, some_words, write_words
from tests.submissions import (
    FEW_WORDS,
    bot_source,
    grade_bot,
    grade_briefly,
    notebook,
    reasons,
    settings_for,
    slow_but,
    submission,
)
from wordypy.assignment.starters import starter_text
from wordypy.games import word_game
from wordypy.grading.trial import MAX_BOTS, choose_bot


def good(name="Bot", **lines):
    return bot_source(**lines).replace("class Bot", f"class {name}")


def bad(name="Bot"):
    return good(name, guess="return self.words[-self.turn]", record="return")


def extending(base, name, guess):
    return f"class {name}({base}):\n    def make_guess(self):\n        return {guess}\n"


GRADES = "from wordypy import grade\ngrade({})\n".format
PICKS = good(guess="return pick(self.words)")
BEST, WORST = "def pick(words): return words[0]", "def pick(words): return 'ZZZZZ'"
LUCKY = good(top="import random", guess="return random.choice(self.words)")
STUB = """
class Stub:
    def make_guess(self): return "ABOUT"
    def record_guess_results(self, guess, results): pass
"""
SCRIPTED = """
class Scripted:
    def __init__(self, guesses, heard): self.guesses, self.heard = iter(guesses), heard
    def make_guess(self): return next(self.guesses)
    def record_guess_results(self, guess, results): self.heard.append(results)
"""
STARTER = starter_text("my_bot.py")
with zipfile.ZipFile(ROOT / "tests/promises/release_1_0/starter-pack.zip") as pack:
    RELEASED_STARTER = pack.read("my_bot.py")

# Each names the worse of its bots.
NAMED = {
    "named in a call": (bad("A") + good("B") + GRADES("A"), "my_bot.py:B"),
    "named under the guard": (
        bad("A") + good("B") + "if __name__ == '__main__':\n  import wordypy\n  wordypy.check(A)",
        "my_bot.py:B",
    ),
    "named by another file": (
        {
            "a.py": bad("A") + good("B"),
            "b.py": good("A"),
            "c.py": "from a import A\n" + GRADES("'a.py'"),
        },
        "b.py:A",
    ),
    "named in a shell command": (
        {"a.py": bad(), "b.py": good(), "run.ipynb": notebook("!wordypy grade a.py")},
        "b.py:Bot",
    ),
}
SURE = {
    "the better one is named": (good("A") + bad("B") + GRADES("A"), "my_bot.py:A"),
    "a starter that grades itself": (
        {"a.ipynb": notebook(bad()), "z.py": STARTER + GRADES("MyBot")},
        "a.ipynb:Bot",
    ),
    "a starter notebook": ({"a.py": bad(), "z.ipynb": starter_text("z.ipynb")}, "a.py:Bot"),
    "the released starter": ({"a.py": bad(), "z.py": RELEASED_STARTER}, "a.py:Bot"),
    "a starter in the same file": (STARTER + GRADES("MyBot") + bad("Own"), "my_bot.py:Own"),
    "the course's stubs": ({"a.py": good(), "z.py": starter_text("z.py", course=True)}, "a.py:Bot"),
    "the reference bots": ({"a.py": bad(), "bots/first_bot.py": good()}, "a.py:Bot"),
    "a copy": ({"a.py": good(), "b.ipynb": notebook("# Mine\n" + good(), "1")}, "b.ipynb:Bot"),
    "a class that is a copy": (good("A") + good("B"), "my_bot.py:B"),
    "other code, the same games": ({"v9.py": good(), "v10.py": good(init="x = 0")}, "v10.py:Bot"),
    "a class that is defined again is the later": (
        good("A") + good("B", init="0") + good("A", init="1"),
        "my_bot.py:A",
    ),
    "a random bot, and its copy with a demo": (
        {"a.py": LUCKY + "random.random()\nBot('words.txt').make_guess()", "b.py": LUCKY},
        "b.py:Bot",
    ),
    "a stub": (good() + STUB, "my_bot.py:Bot"),
    "a stub in a file of tests": (
        {"bot.py": good(), "test_bot.py": "from bot import Bot\n" + SCRIPTED},
        "bot.py:Bot",
    ),
    "a bot for another game": (
        good("A") + "import wordypy\n" + extending("wordypy.NumberBot", "B", "1"),
        "my_bot.py:A",
    ),
    "a base class": (
        good("Base", guess="return 'ZZZZZ'") + extending("Base", "Own", "self.words[0]"),
        "my_bot.py:Own",
    ),
    "a base in another file": (
        {
            "z.py": good("Base", guess="return 'ZZZZZ'"),
            "a.py": "from z import Base\n" + extending("Base", "Own", "self.words[0]"),
        },
        "a.py:Own",
    ),
    "mixins": (
        {
            "g.py": extending("", "Guesses", "self.words[0]"),
            "m.py": good("Memory").replace("make_guess", "unused"),
            "a.py": "import g, m\nclass Own(g.Guesses, m.Memory): pass",
        },
        "a.py:Own",
    ),
}
IN_DOUBT = {
    "graded one after another": (
        bad("A") + good("B") + "from wordypy import grade\nfor bot in (A, B): grade(bot)",
        "my_bot.py:B",
        "my_bot.py:A",
    ),
    "names mean nothing": (
        {"test_latest.py": good("StubbornBot"), "the_final.py": bad("Final")},
        "test_latest.py:StubbornBot",
        "the_final.py:Final",
    ),
    "an experiment": (good() + extending("Bot", "Trying", "'ZZZZZ'"), "my_bot.py:Bot", "Trying"),
    "one class, with other functions": (
        {"a.py": PICKS + BEST, "b.py": PICKS + WORST},
        "a.py:Bot",
        "b.py",
    ),
    "one file, with other helpers": (
        {f"{folder}/bot.py": "from tools import pick\n" + PICKS for folder in "ab"}
        | {"a/tools.py": BEST, "b/tools.py": WORST},
        "a/bot.py:Bot",
        "b/bot.py",
    ),
    "a stub that beats a broken bot": (good(init="1 / 0") + STUB, "my_bot.py:Stub", ":Bot"),
    "a broken file": (
        {"a.py": bad(), "b.py": good("Bot(")},
        "a.py:Bot",
        "b.py, which did not load",
    ),
}


def graded(result):
    return "{file}:{class}".format(**result.bot)


QUICK_SURE = ("a starter that grades itself", "the reference bots", "a copy", "a base class")


@pytest.mark.parametrize("case", slow_but(SURE, *QUICK_SURE))
def test_a_choice_that_is_sure_is_no_doubt(case):
    files, expected = case
    result = grade_briefly(files)
    assert (graded(result), result.doubts) == (expected, [])


@pytest.mark.parametrize("case", slow_but(IN_DOUBT, "an experiment"))
def test_the_best_is_graded_and_a_person_is_told(case):
    files, expected, passed_over = case
    result = grade_briefly(files, jobs=2)
    [doubt] = result.doubts
    assert graded(result) == expected
    assert passed_over in doubt.partition("Passed over")[2]
    assert doubt in reasons(result)


@pytest.mark.parametrize("case", slow_but(NAMED, "named in a call"))
def test_a_better_bot_than_the_one_named_is_graded_with_a_doubt(case):
    files, expected = case
    result = grade_briefly(files)
    assert graded(result) == expected
    assert ["several bots" in doubt for doubt in result.doubts] == [True]


def test_of_two_bots_that_win_alike_the_one_with_fewer_guesses_is_graded():
    slow = good("Slow", guess="return self.words[-max(self.turn - 1, 1)]", record="return")
    bot = submission(bad("Quick") + slow)
    chosen = choose_bot(bot, settings_for(FEW_WORDS[:5], "wordle"))
    assert (chosen.class_name, chosen.choice.doubts[0].count("won 5 of 5")) == ("Quick", 2)


def test_a_broken_bot_is_not_replaced_by_the_starter():
    result = grade_briefly({"mine.py": good("Bot("), "my_bot.py": STARTER})
    assert result.status == "not_loaded"
    assert "mine.py, line" in result.messages[0]


def test_any_file_and_class_can_be_named():
    bot = submission({"a.py": good(), "old/b.txt": bad("B") + good("C") + GRADES("C")})
    result = grade_bot(replace(bot, entry="old/b.txt", class_name="B"), settings_for(FEW_WORDS[:3]))
    assert (graded(result), result.doubts) == ("old/b.txt:B", [])
    assert "has no file c.py" in reasons(grade_bot(replace(bot, entry="c.py"), settings_for()))


@pytest.mark.parametrize("named", [{"entry": "a.py"}, {"class_name": "Own"}])
def test_naming_only_the_file_or_only_the_class_is_enough(named):
    bot = submission({"a.py": "from z import Other\n" + bad("Own"), "z.py": good("Other")})
    result = grade_bot(replace(bot, **named), settings_for(FEW_WORDS[:3]))
    assert (graded(result), result.doubts) == ("a.py:Own", [])


@pytest.mark.slow
def test_the_choice_rests_on_the_public_list_and_not_on_the_seed():
    knows = "assert (len(self.words) == 40) == {}".format
    bot = submission(good("Public", init=knows(True)) + good("Private", init=knows(False)))
    private = replace(settings_for(some_words(50)), public_game=word_game("wordypy", FEW_WORDS))
    assert choose_bot(bot, private).class_name == "Public"
    lucky = {"top": "import random", "guess": "return random.choice(self.words)"}
    bot = submission(good("A", **lucky) + good("B", init="random.random()", **lucky))
    assert choose_bot(bot, settings_for(seed=1)) == choose_bot(bot, settings_for(seed=2))


@pytest.mark.slow
def test_only_so_many_bots_play():
    source = "".join(good(f"B{number}", init=f"x = {number}") for number in range(MAX_BOTS + 2))
    [doubt] = choose_bot(submission(source), settings_for()).choice.doubts
    assert doubt.count("which plays the same") == MAX_BOTS - 1
    assert "B1, which was not tried" in doubt


@pytest.mark.slow
def test_every_command_takes_the_same_bot(wordypy, tmp_path):
    words = write_words(tmp_path / "list.txt", FEW_WORDS)
    (tmp_path / "two.py").write_text(good("A", guess="print('I am A')") + bad("B"))
    assert "I am A" in wordypy("replay", "two.py", FEW_WORDS[3], "--words", words).stdout
    checked = json.loads(wordypy("check", "two.py", "--words", words, "--json", "-").stdout)
    assert '"class": "A"' in json.dumps(checked)
