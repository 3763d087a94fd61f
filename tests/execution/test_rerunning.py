"""A submission in the grader's own process, as in a browser, plays a fresh process's games."""

import sys

import pytest

from tests.submissions import FEW_WORDS
from wordypy import GameEngine
from wordypy.evaluation.evaluate import evaluate
from wordypy.execution import launch
from wordypy.games import word_game
from wordypy.grading.settings import Settings
from wordypy.submissions.submission import Submission

BOT = """
import random
import helper
random.seed = 42
from wordypy import Bot

class MyBot(Bot):
    def make_guess(self):
        return self.word_list.pop(({pick}) % len(self.word_list))
"""
HELPER = "seen = []\nodd = (n for n in range(1, 99, 2))"
PICKS = [
    "random.randrange(99)",
    "helper.seen.append(0) or len(helper.seen)",
    "next(helper.odd)",
    "open('log.txt', 'a').write('x') + len(open('log.txt').read())",
]


@pytest.mark.parametrize("pick", PICKS)
def test_the_games_are_the_same_and_nothing_is_left_behind(monkeypatch, pick):
    files = {"my_bot.py": BOT.format(pick=pick).encode(), "helper.py": HELPER.encode()}
    bot = Submission("my_bot", files, "my_bot.py")
    settings = Settings(word_game("wordle", FEW_WORDS[:12]), diagnose=False)
    expected = evaluate(bot, settings).result
    assert expected.losses.keys() == {"out_of_attempts"}

    path = sys.path[:]
    monkeypatch.setattr(launch, "HAS_PROCESSES", False)
    result = evaluate(bot, settings).result
    assert (result.isolation, result.plays) == ([], expected.plays)
    assert (sys.path, {"my_bot", "helper"} & sys.modules.keys()) == (path, set())
    assert not hasattr(sys.modules["__main__"], "MyBot")
    assert GameEngine.__init__.__kwdefaults__["seed"] is None
