import random
import tracemalloc

import pytest

from wordypy import GameEngine
from wordypy.submissions.reference import REFERENCE_BOTS, reference_class


def play(name, target, **options):
    return GameEngine("number", **options).play(reference_class(name, "number")(), None, target)


def test_binary_plays_the_worked_case():
    assert play("binary", 73).guesses == [50, 75, 62, 68, 71, 73]


def test_binary_needs_580_guesses_in_all_and_7_at_most():
    lengths = [len(play("binary", target).guesses) for target in range(1, 101)]
    assert (sum(lengths), max(lengths)) == (580, 7)


@pytest.mark.parametrize(("low", "high"), [(1, 1), (1, 127), (1, 128), (-20, 11)])
def test_binary_always_wins_within_the_default_attempts(low, high):
    assert all(play("binary", target, range=(low, high)).won for target in range(low, high + 1))


def test_sequential_averages_fifty_and_a_half():
    plays = [play("sequential", target, attempts=100) for target in range(1, 101)]
    assert sum(len(game.guesses) for game in plays if game.won) == 5050


@pytest.mark.parametrize("name", REFERENCE_BOTS["number"])
def test_with_attempts_to_spare_every_bot_wins_without_repeating(name):
    random.seed(0)
    for target in range(-5, 16):
        game = play(name, target, range=(-5, 15), attempts=50)
        assert game.won
        assert len(set(game.guesses)) == len(game.guesses)


def test_random_follows_the_global_seed():
    def guesses(seed):
        random.seed(seed)
        return play("random", 73).guesses

    assert guesses(1) == guesses(1) != guesses(2)


@pytest.mark.parametrize("name", REFERENCE_BOTS["number"])
def test_a_range_of_a_billion_takes_no_memory(name):
    random.seed(0)
    reference_class(name, "number")
    tracemalloc.start()
    game = play(name, 987_654_321, range=(1, 10**9))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert game.outcome in ("won", "out_of_attempts")
    assert peak < 1_000_000
