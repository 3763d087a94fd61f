"""A whole search: each opening in turn, keeping the best tree so far."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import count
from time import monotonic, process_time
from typing import Any, Literal

from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import History, WordGame
from wordypy.solver.board import Board, remaining_game, require_words
from wordypy.solver.by_history import AnySearch, new_search
from wordypy.solver.position import LOSS, NO_CUT_OFF
from wordypy.solver.search import Found
from wordypy.solver.strategy import Tree

USUAL_WIDTH = 10
# No strategy is better: none with this opening, or none at all.
Proven = Literal["opening", "all"] | None

# If a search has no tree after so many steps, narrower ones go first, so that there is a good one
# to keep should it be stopped. Steps are counted, not timed, so every machine does the same.
STEPS_BEFORE_NARROWING = 3000
_NARROWER_WIDTHS = (1, 5, 25, 100)
# A new process takes a while to load, and remembers nothing. Only a longer wait is worth it.
SECONDS_WORTH_WORKERS = 2.0
_MEGABYTES_FOR_WORKERS = 2000
_SECONDS_BETWEEN_REPORTS = 0.2


@dataclass(frozen=True)
class Solution:
    """A strategy and its score. `total` and `worst` count the guesses of the games that it wins."""

    tree: Tree
    total: int
    worst: int
    losses: int
    proven: Proven
    stopped_early: bool = False

    @property
    def first(self) -> str:
        return self.tree.guess


def solution_of(found: Found, game: WordGame[Any], proven: Proven) -> Solution:
    losses, guesses = divmod(found.cost, LOSS)
    # Where no candidate is legal, a tree's deepest guesses may win nothing.
    worst = _longest_win(found.tree, game, game.answers) if losses else found.tree.depth
    return Solution(found.tree, guesses - losses * game.attempts, worst, losses, proven)


def _longest_win(tree: Tree, game: WordGame[Any], candidates: Sequence[str]) -> int:
    """In guesses from here, or 0 if the tree wins none of these games."""
    groups = game.unsolved(tree.guess, candidates) if tree.branches else {}
    later = (_longest_win(tree.branches[told], game, group) for told, group in groups.items())
    longest = max(later, default=0)
    return longest + 1 if longest or tree.guess in candidates else 0


@dataclass(frozen=True)
class SearchProgress:
    """How many openings have been searched at this width, which is None in an exact search."""

    width: int | None
    done: int
    openings: int
    best: Solution | None


def solve(
    game: WordGame[Any],
    *,
    history: History[str, Any] = (),
    first: str | None = None,
    width: int | None = USUAL_WIDTH,
    openings: int | None = None,
    seconds: float | None = None,
    jobs: int = 1,
    report: Callable[[SearchProgress], None] = lambda progress: None,
) -> Solution:
    """The strategy with the fewest losses, and then the fewest guesses, that the search can find.

    It tries `width` guesses in each position; None tries them all, which proves the result. It
    opens with `first`, or else tries so many `openings`, by default `width`. After `seconds`, or
    on Ctrl-C, it returns the best tree so far. `jobs` changes only the speed.

    With a `history` it starts from there: `first` is the next guess, and only the guesses still to
    come are counted.
    """
    deadline = monotonic() + (math.inf if seconds is None else seconds)
    require_words(game)
    for name, value in (("width", width), ("openings", openings), ("jobs", jobs)):
        if value is not None and value < 1:
            raise InputError(f"{name} must be at least 1, not {value}.")
    if first is not None and openings is not None:
        raise InputError("Give either a first guess or a number of openings to try, not both.")
    position = remaining_game(game, history)
    try:
        first = None if first is None else game.judge(first, history)
    except IllegalGuessError as error:
        raise InputError(f"That cannot be the first guess. {error}") from None

    board = Board(position)
    if width is not None and width >= len(board.words):
        width = None
    openings = openings or width
    guesses = [board.words.index(first)] if first else new_search(board, width).openings(openings)
    tries_all = first is None and (openings is None or openings >= len(board.words))
    search = _OpeningSearch(board, deadline, jobs, report)
    try:
        search.run(guesses, width)
    except (_OutOfTimeError, KeyboardInterrupt):
        return search.stop(guesses[0])
    return search.solution(tried_all=tries_all)


class _OutOfTimeError(Exception):
    """Ends the search."""


class _NoTreeYetError(Exception):
    """Pauses a search that has no tree yet. It resumes from what it remembers."""


@dataclass(frozen=True)
class _BestSoFar:
    """The best tree so far, the search that found it, and the rank of its opening."""

    found: Found
    search: AnySearch
    rank: int


class _OpeningSearch:
    """Finds the best opening. A tie goes to the later search, and then to the earlier opening."""

    def __init__(
        self, board: Board, deadline: float, jobs: int, report: Callable[[SearchProgress], None]
    ) -> None:
        self._board, self._deadline, self._report = board, deadline, report
        self._jobs = min(jobs, _MEGABYTES_FOR_WORKERS // (2 * board.megabytes + 1))
        self._best: _BestSoFar | None = None
        self._progress = SearchProgress(None, 0, 0, None)
        self._next_report = 0.0

    def run(self, guesses: list[int], width: int | None) -> None:
        steps = count()

        def tick_or_pause() -> None:
            self._tick()
            if self._best is None and next(steps) == STEPS_BEFORE_NARROWING and width != 1:
                raise _NoTreeYetError

        search = new_search(self._board, width, tick_or_pause)
        with suppress(_NoTreeYetError):
            self._search_each(search, guesses)
            return
        for narrower in _NARROWER_WIDTHS:
            if width is None or 4 * narrower <= width:
                few = guesses[: min(narrower, USUAL_WIDTH)]
                self._search_each(new_search(self._board, narrower, self._tick), few)
        self._search_each(search, guesses)

    def stop(self, guess: int) -> Solution:
        """The best tree so far; failing that, the quickest one to make."""
        if self._best is None:
            search = new_search(self._board, 1)
            self._record(search, 0, search.open_with(guess, NO_CUT_OFF))
        return self.solution(stopped_early=True)

    def solution(self, *, tried_all: bool = False, stopped_early: bool = False) -> Solution:
        assert self._best is not None
        proven: Proven = None
        if self._best.search.width is None:
            proven = "all" if tried_all else "opening"
        solution = solution_of(self._best.found, self._board.game, proven)
        return replace(solution, stopped_early=stopped_early)

    def _search_each(self, search: AnySearch, guesses: list[int]) -> None:
        """Search each opening; here at first, and on several cores once that looks worth it."""
        self._progress = SearchProgress(search.width, 0, len(guesses), self._progress.best)
        started = process_time()
        for rank, guess in enumerate(guesses):
            left, spent = len(guesses) - rank, process_time() - started
            is_slow = rank and min(spent, spent / rank * left) > SECONDS_WORTH_WORKERS
            if is_slow and min(left, self._jobs) > 1:
                self._search_in_parallel(search, dict(enumerate(guesses[rank:], rank)))
                return
            self._record(search, rank, search.open_with(guess, self._cut_off(search, rank)))

    def _search_in_parallel(self, search: AnySearch, openings: dict[int, int]) -> None:
        from wordypy.solver.parallel import search_openings  # A quick search never loads this.

        results = search_openings(
            self._board.game,
            search.width,
            openings,
            lambda rank: self._cut_off(search, rank),
            min(self._jobs, len(openings)),
            self._tick,
        )
        with closing(results):
            for rank, found in results:
                self._record(search, rank, found)

    def _cut_off(self, search: AnySearch, rank: int) -> int:
        if (best := self._best) is None:
            return NO_CUT_OFF
        wins_a_tie = search is not best.search or rank < best.rank
        return best.found.cost + wins_a_tie

    def _record(self, search: AnySearch, rank: int, found: Found | None) -> None:
        before = self._progress
        best = before.best
        if found and found.cost < self._cut_off(search, rank):
            self._best = _BestSoFar(found, search, rank)
            best = self.solution()
        self._progress = SearchProgress(before.width, before.done + 1, before.openings, best)
        self._report(self._progress)

    def _tick(self) -> None:
        now = monotonic()
        if now >= self._deadline:
            raise _OutOfTimeError
        if now >= self._next_report:
            self._next_report = now + _SECONDS_BETWEEN_REPORTS
            self._report(self._progress)
