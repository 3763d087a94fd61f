"""A review agrees with trying everything, and its figures add up to the game that was played."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from tests.helpers import ROOT, WORDS, some_words
from tests.solver.games import games, replay
from tests.solver.test_search import brute_force
from wordypy.errors import InputError
from wordypy.games import number_game, word_game
from wordypy.report.review import review_notes, review_rows, show_review
from wordypy.solver import advice, good_tree
from wordypy.solver.board import remaining_game
from wordypy.solver.review import review_game

FAMILY = ["BILLS", "FILLS", "GILLS", "HILLS"]
GAME = word_game("wordle", [*FAMILY, "FIGHT"], FAMILY)


def rows(game, target, *guesses):
    return [" ".join(row).split() for row in review_rows(review_game(game, target, guesses))[1]]


def test_skill_is_told_apart_from_luck():
    # FIGHT tells all four apart, for a mean of 2. BILLS, then FIGHT, makes it (1 + 3 * 3) / 4;
    # BILLS and then the others in turn is no better.
    assert rows(GAME, "BILLS", "BILLS") == [["BILLS", "GGGGG", "1", "FIGHT", "0.50", "+1.50"]]
    assert rows(GAME, "hills", "bills", "fight", "zzzzz", "hills") == [
        ["BILLS", ".GGGG", "3", "FIGHT", "0.50", "-0.50"],
        ["FIGHT", ".G.Y.", "1", "FIGHT", "0.00", "+0.00"],
        ["ZZZZZ", ".....", "1", "HILLS", "1.00", "+0.00"],
        ["HILLS", "GGGGG", "1", "HILLS", "0.00", "+0.00"],
    ]


def test_a_guess_that_cannot_win_on_the_last_attempt_is_a_risk():
    review = review_game(word_game("wordle", GAME.words, FAMILY, 1), "HILLS", ["FIGHT"])
    assert review_rows(review) == (
        ["Guess", "Feedback", "Left", "Best", "Cost", "Risk", "Luck"],
        [["FIGHT", ".G.Y.", "1", "BILLS", "0.25", "25.0%", "+0.00"]],
    )
    assert "lost, which counts as 2" in review_notes(review)[0]


@settings(max_examples=60)
@given(games(), st.randoms(use_true_random=True))
def test_every_turn_equals_brute_force_and_the_figures_add_up(game, rng):
    target, history = rng.choice(game.answers), []
    while len(history) < game.attempts and target not in dict(history):
        guess = rng.choice(game.legal_guesses(history))
        history.append((guess, game.feedback(guess, target)))
    review = review_game(game, target, [guess for guess, _ in history])

    for played, turn in enumerate(review.turns):
        rest = remaining_game(game, history[:played])
        best, own = brute_force(rest), brute_force(rest, turn.guess)
        lost, guesses = own[0] - best[0], own[1] - best[1]
        assert turn.proven and brute_force(rest, turn.best) == best
        assert turn.left == len(game.candidates(history[: played + 1]))
        assert turn.risk == pytest.approx(lost / turn.before)
        assert turn.cost == pytest.approx((guesses + lost * (rest.attempts + 1)) / turn.before)
    taken = review.expected + sum(turn.cost - turn.luck for turn in review.turns)
    assert taken == pytest.approx(len(history) + (not review.won))


@pytest.mark.parametrize("rules", ["wordypy", "match"])
def test_luck_averages_nothing_over_all_the_targets(rules):
    game = word_game(rules, some_words(12), attempts=3)
    lucks = [review_game(game, target, [game.words[3]]).turns[0].luck for target in game.answers]
    assert sum(lucks) == pytest.approx(0) and max(lucks) > 0


def test_an_unlisted_guess_can_be_the_best_and_an_unlisted_target_is_added():
    assert rows(word_game("wordle", FAMILY), "HILLS", "FIGHT")[0][3:5] == ["FIGHT", "0.00"]
    review = review_game(GAME, "MILLS", ["FIGHT", "MILLS"])
    assert [(turn.before, turn.left) for turn in review.turns] == [(5, 2), (2, 1)]
    assert review_notes(review)[0].startswith("MILLS is not among the answers")


@pytest.mark.parametrize(
    ("guesses", "rated", "reason"),
    [
        ([], 0, ""),
        ([None], 0, "must be a string"),
        (["BILLS", "FIGHT", "HILLS"], 1, "must keep the green L"),
        (["HILLS", "BILLS"], 1, "after the game was won"),
        (["BILLS", "FILLS", "GILLS"], 2, "one too many"),
    ],
)
def test_a_review_stops_at_a_guess_that_cannot_be_played(guesses, rated, reason):
    review = review_game(word_game("hard", GAME.words, FAMILY, 2), "HILLS", guesses)
    console = Console(record=True, width=200)
    show_review(console, review)
    shown = console.export_text()
    assert len(review.turns) == rated and ("Best" in shown) == bool(rated)
    assert reason in shown and bool(review.refused) == bool(reason)


def test_a_target_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match=r"cannot be the target.*5 letters"):
        review_game(GAME, "HILL", ["BILLS"])


def test_the_number_game_is_set_beside_halving():
    review = review_game(number_game(1, 100, attempts=2), 73, [50, "73"])
    assert review_rows(review) == (
        ["Guess", "Feedback", "Left", "Middle"],
        [["50", "too low, cold", "30", "50"], ["73", "correct", "1", "85"]],
    )
    assert review_notes(review)[0] == "Halving would have taken 6 guesses: 50, 75, 62, 68, 71, 73."


def test_a_search_that_runs_out_of_work_is_whole_and_says_so(monkeypatch):
    monkeypatch.setattr(advice, "WORK_FOR_THE_BEST", 0)
    game = word_game("hard", some_words(200))
    solution = advice.search_position(game, [])
    assert solution.proven is None
    assert replay(solution.tree, game) == (solution.losses, solution.total, solution.worst)
    review = review_game(game, game.words[0], [game.words[1]])
    assert not review.turns[0].proven and review_rows(review)[1][0][3].endswith("~")
    assert any("Not proven" in note for note in review_notes(review))


def test_a_position_too_large_to_search_has_no_cost_and_says_so(monkeypatch):
    monkeypatch.setattr(advice, "MAX_PAIRS", 15)
    review = review_game(GAME, "HILLS", ["BILLS", "HILLS"])
    assert [(turn.best, turn.cost) for turn in review.turns] == [("FIGHT", None), ("HILLS", 0)]
    assert review.expected is None and "too many words" in review_notes(review)[-1]


@pytest.mark.slow
def test_the_shipped_tree_gives_the_opening_where_it_fits():
    game = word_game("wordypy", WORDS)
    solution = advice.search_position(game, [])
    assert (solution.losses, solution.total, solution.worst) == replay(good_tree(game), game)
    [turn] = review_game(game, "DUCHY", ["TARES"]).turns
    assert (turn.best, turn.proven) == ("SPARE", False) and turn.risk > 0


def test_the_rows_need_neither_rich_nor_numpy():
    code = "import sys, wordypy.report.review; sys.exit(bool({'rich', 'numpy'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_a_turn_is_unproven_if_only_the_search_of_its_own_guess_is_cut_short(monkeypatch):
    game = word_game("hard", some_words(60))
    assert review_game(game, game.words[0], [game.words[1]]).turns[0].proven
    monkeypatch.setattr(advice, "WORK_FOR_ONE_GUESS", -1)
    assert not review_game(game, game.words[0], [game.words[1]]).turns[0].proven
