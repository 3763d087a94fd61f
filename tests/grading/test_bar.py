"""The bar for full points, and what a private list may not change."""

from dataclasses import replace

import pytest

from tests.grading.classes import bot_class
from tests.helpers import some_words
from tests.submissions import bot_source, submission
from wordypy.assignment.file import read_assignment
from wordypy.evaluation.evaluate import evaluate
from wordypy.evaluation.scoring import expected_score, play_references
from wordypy.grading.replay import replay_game
from wordypy.grading.results import Result
from wordypy.submissions.reference import reference_class

WORDS = some_words(120)


@pytest.fixture
def assignment(tmp_path):
    """Makes an assignment from its word lists, such as private_words=[...]."""

    def make(**lists):
        lines = ["format = 2"]
        for name, words in lists.items():
            (tmp_path / f"{name}.txt").write_text("\n".join(words))
            lines.append(f"{name.replace('_', '.')} = '{name}.txt'")
        (tmp_path / "assignment.toml").write_text("\n".join([*lines, "game.attempts = 3"]))
        return read_assignment(tmp_path / "assignment.toml")

    return make


def test_a_bot_without_chance_has_one_score_whatever_the_seed(assignment):
    course, careless = (
        assignment(game_words=WORDS),
        bot_class(bot_source(record="results[3:] = []")),
    )
    scores = []
    for seed in (0, 1, 2, 12345):
        settings = replace(course.settings(seed), finds_causes=False)
        scores.append(expected_score(course.rubric, settings, evaluate(careless, settings)))
    assert all(score == scores[0] for score in scores)
    assert 0 < scores[0].lines[-2].points < scores[0].lines[-2].max_points


def test_the_bar_is_not_told_the_private_answers(assignment):
    answers = WORDS[::15]
    told = assignment(game_words=WORDS, game_answers=answers)
    private = assignment(game_words=WORDS, private_answers=answers)
    whole = assignment(game_words=WORDS)
    [bar] = play_references(private.rubric, private.settings()).values()
    [knowing] = play_references(told.rubric, told.settings()).values()
    settings = replace(whole.settings(), checks=False, diagnose=False)
    plays = evaluate(reference_class("consistent", "letter"), settings).result.plays
    unknowing = Result.of("", "graded", [play for play in plays if play.target in answers])
    assert bar.distribution == unknowing.distribution != knowing.distribution


GUESSES_AN_ANSWER = """
from wordypy import Bot

class MyBot(Bot):
    def start(self, game):
        self.guess = game.answers[-1]

    def make_guess(self):
        return self.guess
"""


@pytest.mark.parametrize(("table", "guess"), [("game", WORDS[15]), ("private", WORDS[-1])])
def test_a_bot_is_told_only_public_answers(assignment, table, guess):
    course = assignment(game_words=WORDS, **{f"{table}_answers": [WORDS[0], WORDS[15]]})
    settings = replace(course.settings(), checks=False, diagnose=False)
    bot = submission(GUESSES_AN_ANSWER)
    assert {play.guesses[0] for play in evaluate(bot, settings).result.plays} == {guess}
    assert replay_game(bot, settings, WORDS[0]).play.guesses[0] == guess


def test_a_public_word_is_a_legal_guess_on_the_private_list(assignment):
    course = assignment(game_words=WORDS[:60], private_words=WORDS[60:])
    settings = replace(course.settings(), checks=False, diagnose=False)

    def opening_with(word):
        opener = bot_source(
            guess=f"if self.turn == 1: return {word!r}", init="assert len(self.words) == 60"
        )
        return evaluate(bot_class(opener), settings).result

    assert set(opening_with(WORDS[0]).losses) <= {"out_of_attempts"}
    assert opening_with("QQQQQ").losses == {"illegal_guess": 60}
