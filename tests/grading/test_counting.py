"""The figures of a result, against games worked out by hand."""

import statistics

import pytest

from tests.grading.classes import bot_class
from tests.helpers import some_words
from tests.submissions import bot_source, grade_bot, grade_files, settings_for
from wordypy import NumberBot
from wordypy.engine import Play
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.execution.host import Host
from wordypy.execution.launch import open_player
from wordypy.games import number_game
from wordypy.grading.figures import margins
from wordypy.grading.results import Result
from wordypy.grading.settings import LOTS, Settings
from wordypy.grading.walk import Pace, Walk
from wordypy.submissions.reference import reference_class

FAMILY = ["BILLS", "DILLS", "FILLS", "GILLS", "HILLS", "KILLS", "MILLS", "PILLS"]


def test_the_sixth_guess_can_win_and_there_is_no_seventh():
    result = grade_files(bot_source(), FAMILY)
    assert result.distribution == {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1}
    assert (result.games, result.wins, result.win_rate) == (8, 6, 0.75)
    assert (result.total, result.mean_guesses, result.worst) == (21, 3.5, 6)
    assert result.plays[-1] == Play("PILLS", "out_of_attempts", FAMILY[:6])


def test_dropping_a_green_loses_the_game():
    result = grade_files(bot_source(guess="if self.turn == 2: return 'CRANE'"), [*FAMILY, "CRANE"])
    assert result.losses == {"illegal_guess": 7}
    assert (result.plays[1].guesses, result.plays[1].rejected) == (["BILLS"], "CRANE")


def test_every_target_is_in_the_denominator_and_the_better_bot_ranks_first():
    def result(*lengths):
        plays = [Play(1, "won" if n else "unplayed", [1] * n) for n in lengths]
        return Result.of("bot", "graded", plays)

    assert (result(2, 0, 0, 0).win_rate, result(2, 0).partial) == (0.25, True)
    ranked = [result(2, 2), result(5, 5), result(1, 0), result(0, 0)]
    assert sorted([ranked[n] for n in (3, 1, 2, 0)], key=lambda each: each.rank_key) == ranked


def test_without_a_win_there_is_no_mean():
    result = grade_files(bot_source(guess="return 'ZZZZZ'"), FAMILY)
    assert (result.win_rate, result.mean_guesses, result.worst) == (0, None, None)


def test_a_guess_in_lower_case_counts():
    assert grade_files(bot_source(guess="return self.words[0].lower()"), FAMILY).wins == 6


def test_a_walk_thinks_about_each_position_once(monkeypatch):
    asked, binary, answer = [], reference_class("binary", "number"), Host.move
    monkeypatch.setattr(Host, "move", lambda *both: asked.append(1) or answer(*both))
    game = number_game(1, 100)
    with open_player(binary, game, Limits()) as player:
        walk = Walk(player, Settings(game), Pace(), seconds=100)
        walk.play(0, game.answers)
    result = Result.of("binary", "graded", list(walk.walked.plays.values()))
    positions = {
        tuple(game.feedback(guess, play.target) for guess in play.guesses[:turn])
        for play in result.plays
        for turn in range(len(play.guesses))
    }
    assert (result.total, len(asked)) == (580, len(positions))


@pytest.mark.slow
def test_a_long_game_needs_no_deep_recursion():
    class Counter(NumberBot):
        last = 0

        def make_guess(self):
            self.last += 1
            return self.last

    result = grade_bot(Counter, Settings(number_game(1, 1100, 1100), sample=3))
    assert [len(play.guesses) for play in result.plays] == [play.target for play in result.plays]


def test_a_sample_follows_the_seed_and_has_a_margin():
    game = number_game(1, 10**9)
    first, again, other = (Settings(game, seed, sample=50).targets for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 50
    result = grade_bot(reference_class("binary", "number"), Settings(game, sample=50))
    assert (result.win_rate, result.mean_guesses_margin > 0) == (1, True)
    with pytest.raises(InputError, match="--sample"):
        len(Settings(game).targets)


@pytest.mark.parametrize(
    ("parts", "has_luck"),
    [
        ({}, True),
        ({"guess": "if self.turn == 1: return self.words[0]"}, True),
        ({"init": "random.seed(42)"}, False),
        ({"guess": "random.seed(42)"}, False),
        ({"guess": "random.random(); return self.words[0]"}, False),
        ({"guess": "assert random.random() < 0.8; return self.words[0]"}, True),
    ],
)
def test_only_draws_that_change_the_games_earn_a_margin(parts, has_luck):
    guess = parts.get("guess", "") + "\nreturn random.choice(self.words)"
    source = bot_source("import random", **parts | {"guess": guess})
    result = grade_bot(bot_class(source), settings_for(some_words(80)))
    assert (result.mean_guesses_margin > 0) == has_luck


def test_every_lot_is_used_and_has_a_seed_of_its_own():
    chosen = settings_for()
    assert {chosen.lot(number) for number in range(500)} == set(range(LOTS))
    assert len({chosen.lot_seed(lot) for lot in range(LOTS)}) == LOTS


def test_the_margin_is_students_t_interval():
    lengths = [3, 4, 4, 5, 2, 6, 4, 3, 5, 4, 4, 3, 6, 5, 4, 2]
    groups = [[Play(1, "won", [1] * length)] for length in lengths]
    expected = 2.131 * statistics.stdev(lengths) / 4
    assert margins(groups) == (0, pytest.approx(expected, rel=0.001))
