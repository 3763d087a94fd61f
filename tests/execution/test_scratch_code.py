"""Code that never ends is cut off once, and code that the bot needs never is."""

import ast
import random

import pytest

from tests.submissions import (
    FEW_WORDS,
    bot_source,
    games,
    grade_briefly,
    grade_files,
    notebook,
    settings_for,
    slow_after,
    submission,
)
from wordypy.execution.launch import open_player
from wordypy.execution.scratch_code import SCRATCH_SECONDS
from wordypy.grading.trial import choose_bot
from wordypy.submissions.needs import Needs

BOT = bot_source()
RANDOM = bot_source(top="import random", guess="return random.choice(self.words)")
USES_TABLE = bot_source(top="import random, time\nTABLE = {}", guess="TABLE['first'], random")


@pytest.mark.parametrize(
    ("code", "is_needed"),
    [
        ("TABLE = build()", True),
        ("for i in range(9): TABLE[i] = i", True),
        ("for row in TABLE.values(): row.sort()", True),
        ("def fill(table): table[1] = 2\nn = fill(TABLE)", True),
        ("def fill():\n  global TABLE\n  TABLE = 1\ndef main(): fill()\nmain()", True),
        ("class T:\n  def fill(self): self.x = 1\nTABLE = T()\nn = TABLE.fill()", True),
        ("@cache\ndef f(x): return x\nTABLE = f\nfor i in range(9): f(i)", True),
        ("from tools import TABLE, fill\nfill()", True),
        ("Bot.opening = search()", True),
        ("json.dump(search(), open('table.json', 'w'))", True),
        ("while True: print(random.choice(TABLE), time.sleep(1))", False),
        ("for place in range(9): letter = place", False),
        ("def menu():\n  bot = Bot('w')\n  while 1: bot.make_guess()\nmenu()", False),
        ("wins = sum(play(Bot, word) for word in TABLE)", False),
    ],
)
def test_what_the_bot_needs(code, is_needed):
    statements = ast.parse(USES_TABLE + code).body
    assert (statements[-1] in Needs(statements, ["Bot"]).statements) == is_needed


def test_a_demo_does_not_use_up_the_bots_random_draws():
    with_demo, words = RANDOM + "Bot('words.txt').make_guess()", FEW_WORDS[:6]
    assert games(grade_files(with_demo, words)) == games(grade_files(RANDOM, words))


@pytest.mark.parametrize(
    "seeding", slow_after(1, ["random.seed(4)", "from random import seed\nseed(4)"])
)
def test_a_seed_below_the_bot_is_not_taken_for_a_demo(seeding):
    result = grade_files(RANDOM + seeding, FEW_WORDS[:6])
    assert {play.guesses[0] for play in result.plays} == {random.Random(4).choice(FEW_WORDS[:6])}


ENDLESS = {
    "a menu that the main block's set-up leads to": bot_source(guess="TABLE")
    + "if __name__ == '__main__':\n  TABLE = []\n  while True: TABLE[:] = [1]",
    "a cell above the bot": {"a.ipynb": notebook("n = 0\nwhile n < 1: pass", BOT)},
    "a menu that catches everything": BOT
    + "import time\ndef menu():\n  while 1:\n    try: time.sleep(1)\n    except: pass\nmenu()",
    "a loop that changes what the bot reads": USES_TABLE
    + "TABLE['first'] = 0\nwhile True: TABLE['first'] = 1",
}


@pytest.mark.slow
@pytest.mark.parametrize("files", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_statement_is_cut_off_and_is_a_doubt(files, honest_games):
    result = grade_briefly(files, load_time=0.5 if "TABLE" in files else 60)
    assert games(result) == honest_games
    assert ["cut off" in doubt for doubt in result.doubts] == [True]


@pytest.mark.slow
def test_later_loads_do_not_run_it_again():
    settings = settings_for()
    bot = choose_bot(submission(BOT + "while True: print('again')"), settings)
    with open_player(bot, settings.game, settings.limits) as player:
        opening = player.move(0, (), 0)
    assert (opening.failure, opening.activity.lines, len(opening.activity.doubts)) == (None, 0, 1)


@pytest.mark.slow
def test_a_slow_table_that_the_bot_needs_is_waited_for():
    slow = f"def fill(t):\n  time.sleep({SCRATCH_SECONDS + 0.3})\n  t['first'] = 1\nfill(TABLE)"
    settings = settings_for()
    bot = choose_bot(submission(USES_TABLE + slow), settings)
    with open_player(bot, settings.game, settings.limits) as player:
        opening = player.move(0, (), 0)
    assert (opening.failure, opening.activity.doubts) == (None, ())
