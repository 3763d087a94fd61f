"""Work that runs for its author is graded, in whichever reading plays best."""

import json
import random
import textwrap

import pytest

from tests.submissions import (
    FEW_WORDS,
    bot_source,
    games,
    grade_briefly,
    grade_files,
    notebook,
    reasons,
    settings_for,
    slow_after,
    slow_but,
    submission,
)
from tests.test_pictures import BOT as PICTURE_BOT
from wordypy.assignment.starters import starter_text
from wordypy.execution.launch import open_player
from wordypy.grading import trial, tryouts
from wordypy.grading.trial import choose_bot

BOT = bot_source()
DRAFT = bot_source(guess="if self.turn == 1: return self.words[-1]")
RANDOM = bot_source(top="import random", guess="return random.choice(self.words)")
GUARD = "if __name__ == '__main__':\n  "
FIRST = "def first(words): return words[0]\n"
USES_FIRST = bot_source(guess="return first(self.words)")
USES_TABLE = bot_source(top="TABLE = {}", guess="TABLE['first']")
USES_ATTRIBUTE = bot_source(guess="self.ready")
DEMO = "Bot('words.txt').make_guess()\n"
# It keeps its last guess in a file, and never makes that one again.
SAVES = bot_source(
    top="import os",
    init="if os.path.exists('used.txt'): self.words.remove(open('used.txt').read())",
    bottom="def save(word): open('used.txt', 'w').write(word)",
)


def remembering(seen, top=""):
    """A bot that crashes if this list holds the moves of another game."""
    return bot_source(top=top, guess=f"{seen}.append(1)\nassert len({seen}) == self.turn")


def run_in_order(*cells):
    """A notebook of cells, each given with its execution count."""
    saved = json.loads(notebook(*(text for _, text in cells)))
    for cell, (count, _) in zip(saved["cells"][1:], cells, strict=True):
        cell["execution_count"] = count
    return {"a.ipynb": json.dumps(saved)}


NO_DOUBT = {
    "a class inside main()": "def main():\n"
    + textwrap.indent(FIRST + USES_FIRST + DEMO + "while 1: pass\n", "  ")
    + GUARD
    + "main()",
    "a class attribute that the main block sets": USES_ATTRIBUTE + GUARD + "Bot.ready = 1",
    "a table that is filled after a demo": USES_TABLE + GUARD + DEMO + "  TABLE['first'] = 0",
    "a table that a function fills": USES_TABLE
    + "def main():\n  TABLE['first'] = 0\n  Bot('words.txt')\n"
    + GUARD
    + "main()",
    "a file that the script writes": bot_source(init="open('t.txt')")
    + GUARD
    + "open('t.txt', 'w')",
    "an import under the guard": bot_source(guess="Hint") + GUARD + "from wordypy import Hint",
    "a guard that is put another way": USES_TABLE
    + "if __name__ in ('__main__', 'builtins'): TABLE['first'] = 0",
    "a decorated class that the script plays": BOT.replace(
        "class Bot", "@(lambda cls: lambda path: cls(path))\nclass Bot"
    )
    + GUARD
    + DEMO,
    "a demo that fills a nested list": remembering("SEEN[0]", "SEEN = [[]]") + DEMO,
    "a demo that fills a helper module": {
        "bot.py": remembering("state.seen", "import state") + DEMO,
        "state.py": "seen = []",
    },
    "a demo above the final class": {
        "a.ipynb": notebook("SEEN = []", remembering("SEEN"), DEMO, remembering("SEEN"))
    },
    "cells that only work as they were run": run_in_order(
        (3, USES_FIRST), (2, "first = operator.itemgetter(0)"), (1, "import operator")
    ),
    "a main block that would spoil it": bot_source(top="SEEN = []", guess="assert not SEEN")
    + GUARD
    + "SEEN.append(1)",
    "a helper that a later cell improves": {
        "a.ipynb": notebook("def first(words): return words[-1] * 2", USES_FIRST, FIRST)
    },
    "a better table below the bot": bot_source(top="AT = -1", guess="return self.words[AT]")
    + "AT = 0",
    "a demo that only fills a cache": bot_source(top="CACHE = {}", guess="CACHE[self.turn] = 1")
    + DEMO,
    "a switch": bot_source(top="LOUD = False", guess="LOUD") + GUARD + "LOUD = True",
    "a test that changes its own bot": BOT + "bot = Bot('words.txt')\nbot.words = ['DOGGY']",
    "the other branch of the main block": USES_FIRST + GUARD + "pass\nelse:\n  " + FIRST,
    "a demo that never ends": BOT + "while True: " + DEMO,
    "an import below the class": bot_source(guess="random") + "import random\n" + GUARD + "1 / 0",
}
QUICK = ("a class inside main()", "a file that the script writes")
QUICK += ("a demo that fills a nested list", "cells that only work as they were run")


@pytest.mark.parametrize("files", slow_but(NO_DOUBT, *QUICK))
def test_work_that_runs_for_its_author_is_graded_without_a_doubt(files, honest_games):
    result = grade_briefly(files)
    assert (games(result), result.doubts) == (honest_games, [])


# The files, and the line that the one doubt shows.
IN_DOUBT = {
    "a later cell that rebinds a helper": (
        {"a.ipynb": notebook(FIRST, USES_FIRST, "first = 'CRANE'")},
        "cell 4, line 1: first = 'CRANE'",
    ),
    "a later cell that hides a built-in": (
        {"a.ipynb": notebook(BOT, "def enumerate(x): 1 / 0")},
        "def enumerate",
    ),
    "a change deep in a large table": (
        bot_source(top="T = [0] * 9999", guess="assert not any(T)") + "T[9000] = 1",
        "T[9000] = 1",
    ),
    "a demo that leaves its state in a file": (SAVES + f"save({DEMO.strip()})", "save(Bot("),
    "a scratch line that leaves a file": (SAVES + f"save({FEW_WORDS[0]!r})", "save('"),
    "an old copy of the class below": (run_in_order((2, BOT), (1, DRAFT)), "class Bot"),
    "a file that is written twice": (
        run_in_order((7, "%%writefile b.py\n" + BOT), (1, "%%writefile b.py\n" + DRAFT)),
        "%%writefile b.py",
    ),
}


@pytest.mark.parametrize("case", slow_but(IN_DOUBT, "a demo that leaves its state in a file"))
def test_a_reading_that_changes_the_grade_is_a_doubt_with_its_line(case, honest_games):
    files, line = case
    result = grade_briefly(files)
    assert games(result) == honest_games
    assert [line in doubt for doubt in result.doubts] == [True]


@pytest.mark.slow
def test_a_demo_that_spoils_a_picture_bot_is_noticed():
    spoilt = PICTURE_BOT.replace("self.words[0]", "self.words[len(SEEN)]")
    result = grade_briefly(f"SEEN = []\n{spoilt}\nSEEN.append(1)")
    assert games(result) == games(grade_briefly(PICTURE_BOT))
    assert ["SEEN.append(1)" in doubt for doubt in result.doubts] == [True]


def test_the_class_that_is_last_and_was_run_last_is_graded():
    result = grade_briefly(run_in_order((1, BOT), (2, bot_source(record="return"))))
    assert (result.wins, result.doubts) == (1, [])


OUTSIDE_THE_CONTRACT = {
    "an attribute of the bot": (
        USES_ATTRIBUTE + GUARD + "bot = Bot('words.txt')\n  bot.ready = 1",
        "bot.ready = 1",
    ),
    "a setting for the constructor": (
        BOT.replace("path):", "path, smart=False):", 1) + GUARD + "Bot('words.txt', True)",
        "Bot('words.txt', True)",
    ),
    "a method that must be called first": (
        USES_ATTRIBUTE.rstrip()
        + "\n    def load(self): self.ready = 1\ndef main():\n  b = Bot('words.txt')\n  b.load()",
        "b.load()",
    ),
    "a class that reads its own instance": (
        bot_source(guess="bot") + GUARD + "bot = Bot('words.txt')",
        "bot = Bot",
    ),
    "set-up that needs a missing file": (
        USES_TABLE + GUARD + "TABLE = eval(open('mine.txt').read())",
        "mine.txt",
    ),
    "cells out of order, with no counts": (
        {"a.ipynb": notebook(USES_FIRST, "first = operator.itemgetter(0)", "import operator")},
        "cell 3, line 1",
    ),
    "a class in a function that nothing calls": (
        "def main():\n" + textwrap.indent(BOT, "  "),
        "class Bot (line 4)",
    ),
}


@pytest.mark.parametrize("case", slow_but(OUTSIDE_THE_CONTRACT, "an attribute of the bot"))
def test_anything_else_is_a_doubt_with_its_line(case):
    files, line = case
    result = grade_briefly(files)
    assert line in result.doubts[0]
    assert line in reasons(result)


# It plays on, only less well, if its table is left empty.
MAKES_DO = bot_source(top="PATH = 'C:/mine.txt'\nTABLE = {}", guess="TABLE.get(PATH)")
FILL = "TABLE.update(eval(open(PATH).read()))\n"
UNFILLED = {
    "below the bot": FILL,
    "in two steps": "text = open(PATH).read()\nTABLE.update(eval(text))",
    "by a new value": "with open(PATH) as file: TABLE = eval(file.read())",
    "under the guard": GUARD + FILL,
    "in main()": f"def main():\n  {FILL}  {DEMO}{GUARD}main()",
}


@pytest.mark.parametrize("code", slow_but(UNFILLED, "under the guard"))
def test_a_table_that_could_not_be_filled_is_a_doubt_though_the_bot_plays(code):
    result = grade_briefly(MAKES_DO + code)
    assert ["TABLE" in doubt for doubt in result.doubts] == [True]
    assert result.doubts[0] in result.messages


@pytest.mark.slow
@pytest.mark.parametrize("demo", ["words = open(PATH).read()", "b = Bot(PATH)\nprint(b, TABLE)"])
def test_a_failed_demo_that_fills_no_table_is_no_doubt(demo):
    assert grade_briefly(MAKES_DO + demo).doubts == []


ORDINARY = {
    "a plain bot": BOT,
    "with helpers below": BOT + "import os\nAUTHOR = 'Ada'\n" + FIRST,
    "the starter, with its demo": starter_text("my_bot.py"),
    "the starter notebook": {"a.ipynb": starter_text("a.ipynb")},
    "with the course's checks": BOT + "raise NotImplementedError()\nassert 'Bot' in dir()",
    "a notebook that was run from the top": run_in_order((1, FIRST), (5, USES_FIRST)),
    "with a helper file": {"bot.py": "from tools import first\n" + USES_FIRST, "tools.py": FIRST},
}


@pytest.mark.parametrize("files", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_file_is_not_loaded_to_choose_its_bot(files, monkeypatch):
    monkeypatch.delattr(tryouts, "open_player")
    assert choose_bot(submission(files), settings_for()).choice.doubts == ()


def test_a_demo_draws_the_same_target_at_each_load():
    demo = "import wordypy\nprint(wordypy.GameEngine().play(Bot('words.txt'), 'words.txt').target)"
    settings = settings_for()
    with open_player(
        submission(BOT + demo), settings.game, settings.limits, shows_output=True
    ) as player:
        [printed] = {player.move(seed, (), 0).activity.printed for seed in range(6)}
    assert printed.split()[-1] in settings.targets


@pytest.mark.parametrize(
    "demo", slow_after(1, [DEMO, GUARD + "random.seed(3)\n  random.random()\n  " + DEMO])
)
def test_a_demo_does_not_use_up_the_bots_random_draws(demo):
    result = grade_files(RANDOM + demo, FEW_WORDS[:6])
    assert (games(result), result.doubts) == (games(grade_files(RANDOM, FEW_WORDS[:6])), [])


@pytest.mark.slow
@pytest.mark.parametrize("seeding", ["random.seed(4)", "from random import seed\nseed(4)\n" + DEMO])
def test_a_seed_below_the_bot_is_not_taken_for_a_demo(seeding):
    result = grade_files(RANDOM + seeding, FEW_WORDS[:6])
    assert {play.guesses[0] for play in result.plays} == {random.Random(4).choice(FEW_WORDS[:6])}
    assert result.doubts == []


@pytest.mark.slow
def test_a_bot_that_draws_from_the_clock_is_no_doubt_for_differing_from_itself():
    source = RANDOM.replace("random.choice", "random.SystemRandom().choice") + DEMO
    assert choose_bot(submission(source), settings_for()).choice.doubts == ()


@pytest.mark.slow
@pytest.mark.parametrize(("other", "count"), [(BOT, 32), (DRAFT, 40)], ids=["same", "different"])
def test_slow_bots_play_every_game_only_if_they_differ(other, count, monkeypatch):
    monkeypatch.setattr(tryouts, "SLOW_SECONDS", 0)
    chosen = choose_bot(submission({"a.py": other, "b.py": BOT}), settings_for())
    assert f" of {count} games" in chosen.choice.notes[0]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE", 0.2)
    monkeypatch.setattr(trial, "PATIENCE_OF_A_SCRIPT", 0.2)


ENDLESS = {
    "a loop": BOT + "while True: pass",
    "a menu that catches everything": BOT
    + "import time\ndef menu():\n  while 1:\n    try: time.sleep(1)\n    except: pass\nmenu()",
}


@pytest.mark.slow
@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_statement_is_cut_off_once_and_is_a_doubt(source, honest_games, impatient):
    result = grade_briefly(source)
    assert games(result) == honest_games
    assert ["cut off" in doubt for doubt in result.doubts] == [True]


@pytest.mark.slow
def test_a_slow_table_that_the_bot_needs_is_waited_for(impatient):
    slow = "import time\ndef fill(t):\n  time.sleep(1)\n  t['first'] = 1\nfill(TABLE)"
    settings = settings_for()
    bot = choose_bot(submission(USES_TABLE + slow), settings)
    with open_player(bot, settings.game, settings.limits) as player:
        assert (player.move(0, (), 0).failure, bot.choice.doubts) == (None, ())
