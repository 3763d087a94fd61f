"""The one-step choosers agree with their formulas, written out in plain Python."""

from math import log2, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import some_words
from tests.solver.games import games, random_history
from wordypy.errors import InputError
from wordypy.games import number_game, word_game
from wordypy.solver import best_guess, choose, rank_guesses


def sizes(game, history, guess):
    return [len(group) for group in game.partition(guess, game.candidates(history)).values()]


def plain_choice(game, history, measure, probe):
    candidates = game.candidates(history)
    may_probe = probe and len(history) + 1 < game.attempts
    return min(
        game.legal_guesses(history) if may_probe else candidates,
        key=lambda guess: (measure(sizes(game, history, guess)), guess not in candidates, guess),
    )


def exact_entropy(sizes):
    """2 to the power of sum(size * log2(size)): the same order, with no rounding."""
    return prod(size**size for size in sizes)


@settings(max_examples=120)
@given(games((2, 3, 5, 12), most_words=50), st.randoms(use_true_random=True), st.booleans())
def test_minimax_and_entropy_choose_as_their_formulas_do(game, rng, probe):
    history, _ = random_history(game, rng, rng.randint(0, 2))
    minimax = best_guess(game, history, lambda size: size, max, probe=probe)
    entropy = best_guess(game, history, lambda size: size * log2(size), sum, probe=probe)
    assert minimax == plain_choice(game, history, max, probe)
    assert entropy == plain_choice(game, history, exact_entropy, probe)


@settings(max_examples=60)
@given(games(most_words=50, attempts=[6]), st.randoms(use_true_random=True))
def test_every_legal_guess_is_rated_and_the_best_comes_first(game, rng):
    history, _ = random_history(game, rng, rng.randint(0, 2))
    rows, candidates = rank_guesses(game, history), game.candidates(history)
    assert sorted(row.guess for row in rows) == sorted(game.legal_guesses(history))
    for row in rows:
        shares = [size / len(candidates) for size in sizes(game, history, row.guess)]
        assert row.expected_left == pytest.approx(len(candidates) * sum(p * p for p in shares))
        assert row.worst_left == max(sizes(game, history, row.guess))
        assert row.bits == pytest.approx(-sum(p * log2(p) for p in shares))
        assert row.is_candidate == (row.guess in candidates)
    keys = [(row.expected_left, not row.is_candidate, row.worst_left, row.guess) for row in rows]
    assert keys == sorted(keys)
    assert rank_guesses(game, history, limit=2) == rows[:2]


FAMILY = ["BILLS", "FILLS", "GILLS", "HILLS"]


def test_a_probe_comes_first_except_on_the_last_attempt():
    for attempts, best in ((2, "FIGHT"), (1, "BILLS")):
        game = word_game("wordle", [*FAMILY, "FIGHT"], FAMILY, attempts)
        assert rank_guesses(game, [])[0].guess == best
        assert best_guess(game, [], lambda size: size, max) == best


def test_words_outside_the_list_can_be_rated():
    rows = rank_guesses(word_game("wordle", FAMILY), [], guesses=["zzzzz", "bfgzz"])
    assert [(row.guess, row.expected_left) for row in rows] == [("BFGZZ", 1), ("ZZZZZ", 4)]
    assert rank_guesses(word_game("wordle", FAMILY), [], guesses=[]) == []


def test_rating_in_blocks_changes_nothing(monkeypatch):
    game = word_game("hard", some_words(200))
    whole = [(row.guess, row.expected_left) for row in rank_guesses(game, [])]
    monkeypatch.setattr(choose, "CELLS_AT_ONCE", 1400)
    assert [(row.guess, row.expected_left) for row in rank_guesses(game, [])] == whole
    assert best_guess(game, [], lambda size: size * size) == whole[0][0]


def test_bad_arguments_are_refused():
    game = word_game("wordle", FAMILY)
    with pytest.raises(InputError, match="No answer fits"):
        rank_guesses(game, [("BILLS", ".....")])
    with pytest.raises(InputError, match="5 letters"):
        rank_guesses(game, [], guesses=["FOUR"])
    with pytest.raises(InputError, match="needs no solver"):
        rank_guesses(number_game(1, 9), [])
    with pytest.raises(InputError, match="sum or max"):
        best_guess(game, [], float, min)


def test_the_opening_is_chosen_afresh_for_other_costs_and_without_probes():
    game = word_game("wordle", [*FAMILY, "FIGHT"], FAMILY)
    assert best_guess(game, [], lambda size: size * size) == "FIGHT"
    assert best_guess(game, [], lambda size: size * size, probe=False) == "BILLS"
    assert best_guess(game, [], lambda size: size) == "BILLS"
    assert best_guess(game, [], lambda size: size, max) == "FIGHT"
