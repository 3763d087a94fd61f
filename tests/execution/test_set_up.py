"""Top-level code that sets a bot up, or spoils it: play shows which, and a person is told."""

import json
import textwrap

import pytest

from tests.submissions import (
    bot_source,
    games,
    grade_briefly,
    notebook,
    settings_for,
    slow_but,
    submission,
)
from wordypy.execution.launch import open_player

BOT = bot_source()
GUARD = "if __name__ == '__main__':\n  "
FIRST = "def first(words): return words[0]\n"
USES_FIRST = bot_source(guess="return first(self.words)")
USES_TABLE = bot_source(top="TABLE = {}", guess="TABLE['first']")
USES_ATTRIBUTE = bot_source(guess="self.ready")
DEMO = "Bot('words.txt').make_guess()"
SET_UP = "def set_up():\n  global TABLE\n  TABLE = {'first': 0}\n"


def decorated(*body):
    return bot_source(top="def timed(cls):\n  " + "\n  ".join(body)).replace(
        "class Bot", "@timed\nclass Bot"
    )


def remembering(seen, top=""):
    """A bot that crashes if this list holds the moves of another game."""
    return bot_source(top=top, guess=f"{seen}.append(1)\nassert len({seen}) == self.turn")


def run_in_order(*counts):
    """A notebook with a good bot above a bad one, and these execution counts."""
    saved = json.loads(notebook(BOT, bot_source(record="return")))
    for cell, count in zip(saved["cells"][1:], counts, strict=True):
        cell["execution_count"] = count
    return {"a.ipynb": json.dumps(saved)}


# The files, and what the one doubt says.
MENDED = {
    "a class inside main()": (
        "def main():\n"
        + textwrap.indent(FIRST + USES_FIRST + "while 1: pass\n", "  ")
        + GUARD
        + "main()",
        "inside a function",
    ),
    "a class attribute that only the main block sets": (
        USES_ATTRIBUTE + GUARD + "ready = 1\n  Bot.ready = ready\n  while True: pass",
        "changes `Bot`",
    ),
    "a later cell that rebinds a helper": (
        {"a.ipynb": notebook(FIRST, USES_FIRST, "first = 'CRANE'")},
        "first = 'CRANE'",
    ),
    "a cell above the bot that rebinds a helper": (
        {"a.ipynb": notebook(FIRST, "first = 'CRANE'", USES_FIRST)},
        "first = 'CRANE'",
    ),
    "a decorator that gives a function": (
        decorated("return lambda *arguments: cls(*arguments)"),
        "decorator replaces Bot",
    ),
    "an old copy of the class below": (run_in_order(2, 1), "cell 3, line 3"),
    "two copies in a notebook that was cleared": (run_in_order(None, None), "cell 3, line 3"),
    "a later cell that hides a built-in": (
        {"a.ipynb": notebook(BOT, "enumerate = 0")},
        "enumerate = 0",
    ),
    "a decorator that gives nothing": (decorated("print(cls)"), "decorator replaces Bot"),
    "a decorator that gives a proxy": (
        decorated("class Proxy:", "  def __getattr__(self, name): pass", "return Proxy"),
        "decorator replaces Bot",
    ),
    "a decorator applied by hand": (BOT + "Bot = (lambda cls: lambda: cls)(Bot)", "lambda cls"),
    "a class method that the main block calls": (
        USES_ATTRIBUTE.rstrip()
        + "\n    @classmethod\n    def load(cls): cls.ready = 1\n"
        + GUARD
        + "Bot.load()",
        "changes `Bot`",
    ),
    "a table filled in the main block": (
        USES_TABLE + GUARD + "for key in ['first']: TABLE[key] = 0",
        "changes `TABLE`",
    ),
    "a table filled by a function": (
        USES_TABLE + "def fill(table): table['first'] = 0\n" + GUARD + "fill(TABLE)",
        "`TABLE`",
    ),
    "None replaced by a function": (
        f"{USES_TABLE}TABLE = None\n{SET_UP}{GUARD}set_up()",
        "changes `TABLE`",
    ),
    "a number that the main block corrects": (
        bot_source(top="LENGTH = 0", guess="1 / LENGTH") + GUARD + "LENGTH = 5",
        "changes `LENGTH`",
    ),
    "a helper below the bot, deleted later": (USES_FIRST + FIRST + "del first", "del first"),
    "a demo that leaves its clues behind": (
        bot_source(top="SEEN = []", guess="assert not SEEN", bottom="SEEN.append(1)"),
        "SEEN.append(1)",
    ),
    "a demo that leaves its clues on the class": (
        bot_source(guess="assert not self.seen").rstrip() + "\n    seen = []\nBot.seen.append(1)",
        "Bot.seen.append(1)",
    ),
    "a demo that fills a default argument": (
        remembering("note.__defaults__[0]", "def note(seen=[]): pass") + DEMO,
        DEMO,
    ),
    "a demo that fills a nested set": (remembering("SEEN[0]", "SEEN = [[]]") + DEMO, DEMO),
    "a demo that fills an object": (
        remembering("memory.seen", "class Memory: pass\nmemory = Memory(); memory.seen = []")
        + DEMO,
        DEMO,
    ),
    "a demo that fills a helper module": (
        {"bot.py": remembering("state.seen", "import state") + DEMO, "state.py": "seen = []"},
        DEMO,
    ),
    "a demo above the final class": (
        {"a.ipynb": notebook("SEEN = []", remembering("SEEN"), DEMO, remembering("SEEN"))},
        DEMO,
    ),
    "real set-up beside a test": (
        bot_source(top="ON, SEEN = False, []", guess="assert ON and not SEEN")
        + "ON = True\nSEEN += [1]",
        "SEEN += [1]",
    ),
    "a stale helper above the bot": (
        {"a.ipynb": notebook(FIRST, "def first(words): return 'ZZZZZ'", USES_FIRST)},
        "cell 3, line 1",
    ),
    "a helper's cell with an error": (
        {"a.ipynb": notebook(FIRST, "def first(words) return 1", USES_FIRST)},
        "an older `first`",
    ),
    "a setting given to the constructor": (
        BOT.replace("path):", "path, smart=False):", 1) + GUARD + "Bot('words.txt', True)",
        "Bot('words.txt', True)",
    ),
    "a setting made on the bot": (
        BOT + GUARD + "bot = Bot('words.txt')\n  bot.smart = True",
        "bot.smart",
    ),
    "a class that reads its own instance": (
        bot_source(guess="bot") + GUARD + "bot = Bot('words.txt')",
        "bot = Bot",
    ),
    "a demo after which it plays better": (
        bot_source(
            top="SEEN = []", guess="SEEN.append(1)\nif len(SEEN) == self.turn: return 'ZZZZZ'"
        )
        + DEMO,
        DEMO,
    ),
    "a main block that is put another way": (
        USES_TABLE + "if __name__ in ('__main__', 'builtins'): TABLE['first'] = 0",
        "`TABLE`",
    ),
    "one of two bots": (
        {"a.py": bot_source(record="return"), "b.py": USES_ATTRIBUTE + GUARD + "Bot.ready = 1"},
        "holds 2 bots",
        "changes `Bot`",
    ),
}


@pytest.mark.parametrize(
    "case",
    slow_but(
        MENDED,
        "a class inside main()",
        "a table filled in the main block",
        "a decorator that gives a function",
        "a demo that fills a nested set",
        "an old copy of the class below",
    ),
)
def test_the_bot_that_was_meant_is_graded_with_a_doubt(case, honest_games):
    files, *told = case
    result = grade_briefly(files)
    assert games(result) == honest_games
    assert all(text in doubt for text, doubt in zip(told, result.doubts, strict=True))


def test_the_class_that_is_last_and_was_run_last_is_graded():
    result = grade_briefly(run_in_order(1, 2))
    assert (result.wins, result.doubts) == (1, [])


def keeping_seen(**lines):
    bot = bot_source(top="SEEN = []", guess="assert 'demo' not in SEEN", **lines)
    return bot + GUARD + "SEEN.append('demo')"


HARMLESS = {
    "a demo that would spoil it": keeping_seen(record="SEEN.append(guess)"),
    "a helper that a later cell improves": {
        "a.ipynb": notebook("def first(words): return words[-1] * 2", USES_FIRST, FIRST)
    },
    "a list that is filled without the demo": keeping_seen(bottom="SEEN.append('')"),
    "a list that is replaced without the demo": keeping_seen(bottom="SEEN = [0]"),
    "a demo that only fills a cache": bot_source(top="CACHE = {}", guess="CACHE[self.turn] = 1")
    + DEMO,
    "a switch": bot_source(top="LOUD = False", guess="LOUD") + GUARD + "LOUD = True",
    "a test that changes its own bot": BOT + "bot = Bot('words.txt')\nbot.words = ['DOGGY']",
    "a decorator that gives a subclass": decorated("return type('Timed', (cls,), {})"),
    "the other branch of the main block": USES_FIRST + GUARD + "pass\nelse:\n  " + FIRST,
}


@pytest.mark.parametrize("files", slow_but(HARMLESS, "a demo that would spoil it"))
def test_a_change_that_does_not_help_is_no_doubt(files, honest_games):
    result = grade_briefly(files)
    assert (games(result), result.doubts) == (honest_games, [])


BEYOND_HELP = {
    "an attribute of the bot": (
        USES_ATTRIBUTE + GUARD + "bot = Bot('words.txt')\n  bot.ready = 1",
        "bot.ready = 1",
    ),
    "a method that must be called first": (
        USES_ATTRIBUTE.rstrip()
        + "\n    def load(self): self.ready = 1\ndef main():\n  b = Bot('words.txt')\n  b.load()",
        "b.load()",
    ),
    "set-up that needs a missing file": (
        USES_TABLE + GUARD + "TABLE = eval(open('mine.txt').read())",
        "changes `TABLE`",
    ),
}


@pytest.mark.parametrize("case", slow_but(BEYOND_HELP, "an attribute of the bot"))
def test_a_bot_that_breaks_without_its_set_up_is_a_doubt(case):
    files, told = case
    result = grade_briefly(files)
    assert (result.wins, [told in doubt for doubt in result.doubts]) == (0, [True])


def test_a_demo_draws_the_same_target_at_each_load():
    demo = "import wordypy\nprint(wordypy.GameEngine().play(Bot('words.txt'), 'words.txt').target)"
    settings = settings_for()
    with open_player(
        submission(BOT + demo), settings.game, settings.limits, shows_output=True
    ) as player:
        [printed] = {player.move(seed, (), 0).activity.printed for seed in range(6)}
    assert printed.split()[-1] in settings.targets


def test_an_ordinary_demo_calls_for_no_trial():
    source = (
        bot_source(top="PATH, WORDS = 'words.txt', ['DOGGY']", guess="PATH, WORDS")
        + """
class Engine:
    def play(self, bot, path, target):
        self.last = bot.make_guess()
def main():
    bot = Bot(PATH)
    bot.make_guess()
    for word in WORDS:
        Engine().play(Bot(PATH), PATH, word)
main()
if __name__ == "__main__":
    main()
    Engine().play(Bot(PATH), PATH, WORDS[0])
"""
    )
    settings = settings_for()
    with open_player(submission(source), settings.game, settings.limits) as player:
        opening = player.move(0, (), 0)
    assert (opening.failure, opening.activity.notes, opening.activity.doubts) == (None, (), ())
