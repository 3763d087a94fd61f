"""A good strategy without a long wait: the tree that comes with WordyPy, or a short search.

A search here is bounded by its work and not by the clock, so every machine gives the same answer.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from wordypy.errors import InputError
from wordypy.games import History, WordGame
from wordypy.solver.board import Board, remaining_game
from wordypy.solver.by_history import new_search
from wordypy.solver.position import LOSS, NO_CUT_OFF
from wordypy.solver.search import Found
from wordypy.solver.solving import Proven, Solution, solution_of, solve
from wordypy.solver.strategy import Tree, read_tree
from wordypy.words import SHIPPED_WORDS

SHIPPED_TREE = Path(SHIPPED_WORDS).parent / "bots" / "search_tree.json"
QUICK_WIDTH = 5
QUICK_OPENINGS = 2

# With more pairs of a candidate and a guess than this, even the narrowest search is too slow.
# The pattern of a longer word does not fit in a byte, and such a pair counts once for each letter.
MAX_PAIRS = 60_000_000
_SHORT_WORD = 5
WORK_FOR_THE_BEST = 600_000_000
WORK_FOR_ONE_GUESS = 400_000_000
# Each search is wider than the last, until the work is used up. None is an exact search.
_WIDTHS = (1, 3, 10, 30, None)

_last_tree: dict[object, Tree] = {}


class _Best(NamedTuple):
    """The best strategy so far, and the widths up to that of the search that found it."""

    found: Found
    widths: Sequence[int | None]

    def solution(self, game: WordGame[Any], first: str | None = None) -> Solution:
        proven: Proven = None if self.widths[-1] else "opening" if first else "all"
        return solution_of(self.found, game, proven)


class _OutOfWorkError(Exception):
    """Ends the search."""


def good_tree(game: WordGame[Any]) -> Tree:
    """The shipped tree if it was made for this very game, and otherwise that of a quick search."""
    # Remembered by content, because the engine makes a new Game for every game that it plays.
    key = game.rules, game.file, game.words, game.answers, game.attempts
    if key not in _last_tree:
        tree = _new_tree(game)
        _last_tree.clear()
        _last_tree[key] = tree
    return _last_tree[key]


def _new_tree(game: WordGame[Any]) -> Tree:
    if tree := _shipped_tree(game):
        return tree
    solution = solve(game, width=QUICK_WIDTH, openings=QUICK_OPENINGS)
    if solution.stopped_early:  # The search took a Ctrl-C for itself, but it was meant for us all.
        raise KeyboardInterrupt
    return solution.tree


@lru_cache(maxsize=1)
def _shipped_tree(game: WordGame[Any]) -> Tree | None:
    """The tree of a long search that comes with WordyPy, if it was made for this very game."""
    try:
        return read_tree(SHIPPED_TREE, game)
    except InputError:
        return None


def search_position(game: WordGame[Any], history: History[str, Any]) -> Solution | None:
    """The best strategy found from here on, or None if the position is too large to search."""
    position = remaining_game(game, history)
    best = _best(game, history, position)
    return best and best.solution(position)


def compare_guess(
    game: WordGame[Any], history: History[str, Any], guess: str
) -> tuple[Solution, Solution] | None:
    """What `search_position` finds, and the best strategy that makes this guess, listed or not."""
    position = remaining_game(game, history)
    if (best := _best(game, history, position)) is None:
        return None
    if best.found.tree.guess == guess:
        return best.solution(position), best.solution(position, guess)
    # A search no wider than that for the best, or the guess would gain from the search alone.
    board = Board(position.with_words((*position.words, guess), position.answers))
    own = _widen(board, [board.words.index(guess)], best.widths, WORK_FOR_ONE_GUESS)
    return best.solution(position), own.solution(position, guess)


def _best(game: WordGame[Any], history: History[str, Any], position: WordGame[Any]) -> _Best | None:
    pairs = len(position.answers) * len(position.words)
    if pairs * (1 if game.length <= _SHORT_WORD else game.length) > MAX_PAIRS:
        return None
    best = _widen(Board(position), None, _WIDTHS, WORK_FOR_THE_BEST)
    if tree := _branch(_shipped_tree(game), history):
        cost = _cost(tree, position, position.answers)
        if cost < best.found.cost:
            return _Best(Found(cost, tree), _WIDTHS[:-1])
    return best


def _widen(
    board: Board, guesses: list[int] | None, widths: Sequence[int | None], work: int
) -> _Best:
    """Search these guesses, or else the most promising, at each width while the work lasts."""
    ranked = guesses or new_search(board, None).openings(_WIDTHS[-2])
    search = new_search(board, widths[0])  # This one always finishes, so that there is an answer.
    found = search.open_with(ranked[0], NO_CUT_OFF)
    assert found is not None
    best = _Best(found, widths[:1])

    def tick() -> None:
        if search.work > work:
            raise _OutOfWorkError

    with suppress(_OutOfWorkError):
        for count, width in enumerate(widths[1:], 2):
            work -= search.work
            search = new_search(board, width, tick)
            for guess in ranked[:width] if width or guesses else [None]:
                # A tie goes to the wider search, and within one to the more promising guess.
                cut_off = best.found.cost + (len(best.widths) < count)
                found = search.best(cut_off) if guess is None else search.open_with(guess, cut_off)
                best = _Best(found, widths[:count]) if found else best
    return best


def _branch(tree: Tree | None, history: History[str, Any]) -> Tree | None:
    """The rest of a tree, if the game has followed it."""
    for guess, feedback in history:
        tree = tree.branches.get(feedback) if tree and tree.guess == guess else None
    return tree


def _cost(tree: Tree, game: WordGame[Any], candidates: Sequence[str]) -> int:
    return len(candidates) + sum(
        _cost(tree.branches[feedback], game, group) if tree.branches else LOSS * len(group)
        for feedback, group in game.unsolved(tree.guess, candidates).items()
    )
