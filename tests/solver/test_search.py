"""The search finds what trying everything finds, by the plain rules."""

import os
import random
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import ROOT, WORDS, some_words
from tests.solver.games import WORD_RULES, games, random_history, replay
from wordypy.errors import InputError
from wordypy.games import number_game, word_game
from wordypy.solver import pruning, search, solve, solving
from wordypy.solver.board import Board
from wordypy.solver.position import LOSS, Position
from wordypy.solver.scan import Scan


def brute_force(game, first=None, history=()):
    """The least (losses, total) of any strategy. No bounds and no table, only the plain rules."""

    @cache
    def best(candidates, legal, attempt):
        if attempt > game.attempts:
            return len(candidates), 0
        if len(candidates) == 1:
            return 0, attempt
        return min(after(guess, candidates, legal, attempt) for guess in legal)

    def after(guess, candidates, legal, attempt):
        losses = total = 0
        for feedback, group in game.partition(guess, candidates).items():
            if group == (guess,):
                total += attempt
            else:
                lost, guesses = best(group, legal & allowed(guess, feedback), attempt + 1)
                losses, total = losses + lost, total + guesses
        return losses, total

    @cache
    def allowed(guess, feedback):
        return frozenset(game.legal_guesses([(guess, feedback)]))

    start = (game.candidates(history), frozenset(game.legal_guesses(history)), 1 + len(history))
    return after(first, *start) if first else best(*start)


def score(solution):
    return solution.losses, solution.total


def assert_replays(solution, game):
    assert replay(solution.tree, game) == (solution.losses, solution.total, solution.worst)


@settings(max_examples=150)
@given(games(lengths=(1, 2, 3, 4, 6, 9), most_words=16))
def test_an_exact_search_equals_brute_force(game):
    solution = solve(game, width=None)
    assert score(solution) == brute_force(game)
    assert solution.proven == "all"
    assert_replays(solution, game)


@settings(max_examples=80)
@given(games(most_words=16), st.randoms(use_true_random=True))
def test_an_exact_search_from_any_opening_equals_brute_force(game, rng):
    first = rng.choice(game.words)
    solution = solve(game, first=first.lower(), width=None)
    assert (solution.first, solution.proven) == (first, "opening")
    assert score(solution) == brute_force(game, first)
    assert_replays(solution, game)


@settings(max_examples=80)
@given(games(most_words=16, attempts=(3, 4, 6)), st.randoms(use_true_random=True))
def test_an_exact_search_from_any_position_equals_brute_force(game, rng):
    history, _ = random_history(game, rng, rng.randint(1, 2))
    solution = solve(game, history=history, width=None)
    wins = len(game.candidates(history)) - solution.losses
    whole_games = solution.total + wins * len(history)
    assert (solution.losses, whole_games) == brute_force(game, history=history)
    assert solution.first in game.legal_guesses(history) and solution.proven == "all"


def families(rules, seed, size):
    """Real words that are mostly near misses of each other, which is where pruning is risky."""
    rng = random.Random(seed)
    ending = rng.choice(["S", "ED", "ER", "ES", "Y"])
    model = rng.choice([word for word in WORDS if word.endswith(ending)])
    nearest = sorted(WORDS, key=lambda word: sum(map(str.__ne__, word, model)) + 2 * rng.random())
    return word_game(rules, nearest[:size] + rng.sample(WORDS, 5), nearest[:size], 3 + seed % 3)


@pytest.mark.parametrize("rules", WORD_RULES)
@pytest.mark.parametrize(
    ("seeds", "size"),
    [
        (range(1), 18),
        pytest.param(range(1, 3), 18, marks=pytest.mark.slow),
        pytest.param(range(3, 9), 30, marks=pytest.mark.slow),
        pytest.param(range(9, 15), 30, marks=pytest.mark.slow),
    ],
)
def test_families_of_near_misses_equal_brute_force(rules, seeds, size):
    for seed in seeds:
        game = families(rules, seed, size)
        solution = solve(game, width=None)
        assert score(solution) == brute_force(game)
        assert_replays(solution, game)


@settings(max_examples=50)
@given(games(most_words=16), st.integers(1, 20))
def test_a_narrow_search_is_legal_and_claims_no_false_proof(game, width):
    solution = solve(game, width=width)
    assert_replays(solution, game)
    assert score(solution) >= brute_force(game)
    assert solution.proven == ("all" if width >= len(game.words) else None)
    if solution.proven:
        assert score(solution) == brute_force(game)


def test_an_exact_search_of_a_few_openings_proves_only_its_own():
    game = families("hard", 1, 20)
    solution = solve(game, width=None, openings=2)
    assert solution.proven == "opening"
    assert score(solution) == brute_force(game, solution.first)


@pytest.mark.parametrize("width", [4, None])
def test_forgetting_narrowing_and_file_order_change_nothing(monkeypatch, width):
    game = families("wordypy", 2, 60)
    expected = solve(game, width=width, openings=4)
    assert (
        solve(
            word_game("wordypy", game.words[::-1], game.answers[::-1], game.attempts),
            width=width,
            openings=4,
        )
        == expected
    )
    monkeypatch.setattr(search, "MAX_POSITIONS", 20)
    monkeypatch.setattr(solving, "STEPS_BEFORE_NARROWING", 2)
    reports = []
    assert solve(game, width=width, openings=4, report=reports.append) == expected
    assert {1, width} <= {progress.width for progress in reports}


@pytest.mark.slow
@pytest.mark.parametrize("width", [8, None])
def test_jobs_change_nothing(monkeypatch, width):
    monkeypatch.setattr(solving, "SECONDS_WORTH_WORKERS", 0)
    game = word_game("hard", some_words(60))  # Many of its openings tie.
    assert solve(game, width=width, jobs=2) == solve(game, width=width)


@pytest.mark.slow
def test_workers_that_cannot_load_are_reported_even_with_a_long_list(tmp_path):
    script = tmp_path / "dies_in_a_worker.py"
    script.write_text(
        "import os\n"
        "if __name__ != '__main__': os._exit(1)\n"
        "from itertools import product\n"
        "from wordypy.games import word_game\n"
        "from wordypy.solver import solving\n"
        "solving.SECONDS_WORTH_WORKERS = 0\n"
        "words = list(map(''.join, product('ABCDEFGH', repeat=5)))\n"
        "solving.solve(word_game('wordle', words, words[:60]), jobs=2)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, script], env=environment, capture_output=True, text=True, timeout=120
    )
    assert "A search process died" in done.stderr


def test_a_search_with_no_time_still_gives_a_whole_tree():
    game = word_game("hard", some_words(300))
    solution = solve(game, width=None, seconds=0)
    assert solution.stopped_early and solution.proven is None
    assert_replays(solution, game)


def test_an_interrupt_keeps_the_best_tree_and_its_proof():
    game = families("wordle", 4, 20)

    def interrupt(progress):
        if progress.best:
            raise KeyboardInterrupt

    solution = solve(game, width=None, report=interrupt)
    assert solution.stopped_early and solution.proven == "opening"
    assert score(solution) == brute_force(game, solution.first)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"first": "ZZZZZ"}, "ZZZZZ is not in the word list"),
        ({"first": ""}, "empty"),
        ({"width": 0}, "at least 1"),
        ({"first": WORDS[0], "openings": 2}, "not both"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(word_game("wordle", WORDS[:9]), **arguments)


def test_the_number_game_is_refused():
    with pytest.raises(InputError, match="needs no solver"):
        solve(number_game(1, 9))


def test_a_list_too_long_for_memory_is_refused():
    words = [word + letter for word in WORDS for letter in "ABCDEFGHIJ"]
    with pytest.raises(InputError, match="MB; the limit is"):
        solve(word_game("wordle", words))


@pytest.mark.parametrize("rules", WORD_RULES)
@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 12), marks=pytest.mark.slow)])
def test_ruling_out_by_hard_groups_loses_nothing_on_lists_too_big_for_brute_force(
    monkeypatch, rules, seeds
):
    for seed in seeds:
        game = families(rules, seed, 30 if rules == "match" else 70)
        pruned = solve(game, width=None, openings=3)
        with monkeypatch.context() as patch:
            patch.setattr(pruning, "WORTH_RULING_OUT", len(game.words))
            assert solve(game, width=None, openings=3) == pruned


@pytest.mark.slow
def test_the_safer_opening_loses_fewer_games_where_greens_are_kept():
    game = word_game("wordypy", WORDS)
    assert solve(game, width=1, openings=2).losses < solve(game, width=1, openings=1).losses


@pytest.mark.parametrize("rules", WORD_RULES)
def test_another_alphabet_changes_nothing(rules):
    latin = some_words(250)  # Enough for a narrow search to use its shortlist.
    cyrillic = [
        word.translate({65 + number: 0x410 + number for number in range(26)}) for word in latin
    ]
    ours, theirs = (solve(word_game(rules, words), width=1) for words in (latin, cyrillic))
    assert score(ours) == score(theirs)


def test_the_demands_of_every_earlier_guess_still_hold():
    game = families("course", 13, 40)  # Here a search that forgot one would find a better tree.
    assert_replays(solve(game, width=None, openings=3), game)


def test_a_hard_group_rules_out_only_the_guesses_that_would_lock_the_same_greens():
    family = ["BILLS", "FILLS", "GILLS", "HILLS"]
    board = Board(word_game("wordypy", ["CRANE", "MILLS", "PILLS"], [*family, "ZONED"], 4))
    scan = Scan(board, Position(board.answers, 4, demands=0, floor=0), None)
    queue = pruning.GuessQueue(scan, LOSS, None)
    locked = board.demands(board.words.index("MILLS"), 0)
    queue.learn(Position((0, 1, 2, 3), 3, locked, floor=LOSS), board.legality)
    left = {board.words[each.guess] for each in queue}
    assert left & {"CRANE", "MILLS", "PILLS"} == {"CRANE"}
