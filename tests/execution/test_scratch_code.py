"""Code that never ends is cut off once, and code that the bot needs never is."""

import ast

import pytest

from tests.submissions import bot_source, games, grade_files, notebook, settings_for, submission
from wordypy.execution.launch import open_player
from wordypy.execution.scratch_code import SCRATCH_SECONDS
from wordypy.grading.trial import choose_bot
from wordypy.submissions.needs import Needs

BOT = bot_source()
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
    bot = bot_source(top="import random", guess="return random.choice(self.words)")
    assert games(grade_files(bot + "Bot('words.txt').make_guess()")) == games(grade_files(bot))


GUARD = "if __name__ == '__main__':\n  "
SET_UP = "def set_up():\n  global TABLE\n  TABLE = {'first': 0}\n"


@pytest.mark.parametrize(
    "code",
    [GUARD + "for key in ['first']: TABLE[key] = 0", f"TABLE = None\n{SET_UP}{GUARD}set_up()"],
)
def test_a_blank_that_only_the_guard_fills_is_filled_and_is_a_doubt(code, honest_games):
    result = grade_files(USES_TABLE + code)
    assert games(result) == honest_games
    assert ["uses TABLE" in doubt for doubt in result.doubts] == [True]


@pytest.mark.parametrize(
    "lines",
    [{"record": "SEEN.append(guess)"}, {"bottom": "SEEN.append('')"}, {"bottom": "SEEN = [0]"}],
)
def test_a_demo_does_not_fill_what_is_filled_without_it(lines, honest_games):
    bot = bot_source(top="SEEN = []", guess="assert 'demo' not in SEEN", **lines)
    result = grade_files(bot + GUARD + "SEEN.append('demo')")
    assert (games(result), result.doubts) == (honest_games, [])


ENDLESS = {
    "a menu that the guard's set-up leads to": bot_source(top="TABLE = []", guess="TABLE")
    + GUARD
    + "while True: TABLE[:] = [1]",
    "a cell above the bot": {"a.ipynb": notebook("n = 0\nwhile n < 1: pass", BOT)},
    "a menu that catches everything": BOT
    + "import time\ndef menu():\n  while 1:\n    try: time.sleep(1)\n    except: pass\nmenu()",
    "a loop that changes what the bot reads": USES_TABLE
    + "TABLE['first'] = 0\nwhile True: TABLE['first'] = 1",
}


@pytest.mark.slow
@pytest.mark.parametrize("files", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_statement_is_cut_off_and_is_a_doubt(files, honest_games):
    result = grade_files(files, load_time=0.5 if "TABLE" in files else 60)
    assert games(result) == honest_games
    assert "cut off" in result.doubts[-1]
    assert len(result.doubts) == 1 + ("__main__" in files)


@pytest.mark.slow
def test_later_loads_do_not_run_it_again():
    settings = settings_for()
    bot = choose_bot(submission(BOT + "while True: print('again')"), settings)
    with open_player(bot, settings.game, settings.limits) as player:
        opening = player.move(0, (), 0)
    assert (opening.failure, opening.lines, len(opening.doubts)) == ("", 0, 1)


@pytest.mark.slow
def test_a_slow_table_that_the_bot_needs_is_waited_for():
    slow = f"def fill(t):\n  time.sleep({SCRATCH_SECONDS + 0.3})\n  t['first'] = 1\nfill(TABLE)"
    settings = settings_for()
    with open_player(submission(USES_TABLE + slow), settings.game, settings.limits) as player:
        opening = player.move(0, (), 0)
    assert (opening.failure, opening.doubts) == ("", [])
