"""An unfinished bot is shown the line of its mistake, or the function that lacks a line."""

from dataclasses import replace

import pytest

from benchmarks.causes import HALF_WRITTEN, as_class, read_half_written, verdict_on
from tests.grading.test_causes import (
    WORDS,
    graded,
    graded_here,
    settings,
    slipped,
    time_to_finish,  # noqa: F401
)
from tests.submissions import line_of
from wordypy.diagnosis.causes import add_causes
from wordypy.evaluation.evaluate import evaluate
from wordypy.games import number_game, word_game
from wordypy.grading.habits import is_ruled_out
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions

KINDS = sorted(path.stem for path in HALF_WRITTEN.glob("*.txt"))
GREENS = """\
import random
from wordypy import Bot

class MyBot(Bot):
    def make_guess(self):
        return random.choice(self.word_list)

    def record_guess_results(self, guess, results):
        pass
        for i, r in enumerate(results):
            if r.is_in_correct_place():
                self.word_list = [w for w in self.word_list if w[i] == r.letter]
"""
GENERAL = """\
import random

class MyBot:
    def __init__(self, path):
        self.words = open(path).read().split()

    def make_guess(self):
        return random.choice(self.words)

    def record_guess_results(self, guess, count):
        self.words = [w for w in self.words if sum(map(str.__eq__, w, guess)) == count]
"""


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_mistake_gets_its_line(kind):
    slip = read_half_written(kind)[0]
    # A bot that loses no game gets no cause, and a mild mistake loses few.
    result = evaluate(as_class(slip.source), replace(settings(), sample=100)).result
    assert result.losses and verdict_on(result.causes, slip) == "right"


def test_a_bot_that_is_left_with_only_its_last_guess_has_dropped_the_target():
    source = slipped(GREENS, "is_in_correct_place()", "is_in_correct_place")
    [cause] = graded_here(source).causes
    assert (cause.code, cause.source) == ("target_dropped", "if r.is_in_correct_place:")


def test_a_function_that_lacks_a_line_is_named_without_its_def():
    [cause] = graded(GREENS).causes
    assert (cause.function, cause.source) == ("record_guess_results", "")
    assert cause.line == line_of(GREENS, "def record")
    assert "what an absent letter tells you" in cause.text


def test_a_cause_keeps_the_game_that_it_quotes():
    [cause] = graded_here(GREENS).causes
    game = settings().game
    history = [(guess, game.feedback(guess, cause.target)) for guess in cause.guesses]
    assert f"The target was {cause.target}." in cause.text
    assert cause.wrong_guess in cause.text
    assert any(f"{guess} ({told})" in cause.text for guess, told in history)
    assert is_ruled_out(game, history, cause.wrong_guess)


@pytest.mark.parametrize(
    "harmless",
    [
        "self.log = [*getattr(self, 'log', []), (guess, results)]",
        "if results == 'GGGGG': return",
        "for w in self.word_list:\n            if w == guess: self.word_list.remove(w)",
        "self.word_list = [w for w in self.word_list if w.find('?') == guess.find('?')]",
        "self.has_all = all(guess.find(c) >= 0 for c in guess)",
    ],
    ids=["log", "guard", "removal", "lookup", "lookup of two"],
)
def test_what_is_odd_but_harmless_is_not_blamed(harmless):
    [cause] = graded_here(slipped(GREENS, "pass", harmless)).causes
    assert cause.function == "record_guess_results"


def test_a_game_without_colours_gets_its_line_and_no_word_of_them():
    source = slipped(GENERAL, "self.words = [w", "self.left = [w")
    [cause] = graded_here(source, "match").causes
    assert cause.line == line_of(source, "self.left")
    assert not any(colour in cause.text for colour in ("green", "yellow", "absent"))


def test_a_number_bot_is_told_that_nothing_reads_its_hints():
    source = """\
from wordypy import NumberBot

class MyBot(NumberBot):
    def make_guess(self):
        return 7

    def record_guess_results(self, guess, hint):
        self.last = hint
"""
    [cause] = evaluate(as_class(source), Settings(number_game(1, 50, 7))).result.causes
    assert cause.source == "self.last = hint"


@pytest.mark.slow
def test_a_guess_that_only_breaks_an_instructors_rule_is_explained(tmp_path):
    (rules := tmp_path / "rules.py").write_text("""\
def feedback(guess, target):
    return sum(g == t for g, t in zip(guess, target))

def why_illegal(guess, history):
    if history and guess[0] == history[-1][0][0]:
        return "It begins as the last guess did."
""")
    game = GameOptions(rules=str(rules)).game().with_words(WORDS)
    [cause] = evaluate(as_class(GENERAL), replace(settings(), game=game)).result.causes
    assert (cause.code, cause.function) == ("forbidden_guess", "make_guess")
    assert "It begins as the last guess did." in cause.text


def test_a_few_games_are_enough():
    bot = as_class(slipped(GREENS, "self.word_list = [", "word_list = ["))
    chosen = Settings(word_game("wordypy", WORDS), sample=4, finds_causes=False)
    few = Result.of("bot", "graded", evaluate(bot, chosen).result.plays)
    assert add_causes(bot, chosen, few).causes[0].line == line_of(GREENS, "self.word_list = [")
