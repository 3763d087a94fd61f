"""Branch and bound for rules whose `why_illegal` could depend on anything in the history.

`Search` takes it that a candidate is always legal, and that only the candidates tell one position
from another. Here neither holds, and even a guess that tells nothing can be the best, if it frees
the next one. So this search remembers nothing, and asks the rules about each guess that it tries.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from wordypy.solver.board import Board
from wordypy.solver.groups import count_groups
from wordypy.solver.position import LOSS, NO_CUT_OFF, least_cost
from wordypy.solver.search import Found, Search
from wordypy.solver.strategy import Tree
from wordypy.solver.table import Array

Turns = tuple[tuple[str, Any], ...]

_FEW_CANDIDATES = 12  # With more, a candidate hardly ever tells all the others apart.
_CELLS_PER_STEP = 20_000  # `Search` counts its work in these.


class HistorySearch:
    """Like `Search`. Unless it is exact, it tries half as many guesses at each further turn."""

    def __init__(
        self, board: Board, width: int | None, tick: Callable[[], None] = lambda: None
    ) -> None:
        self.board = board
        self.width = width
        self.tick = tick
        self.work = 0
        self._words = np.array(board.words, object)
        self._number_of = {word: number for number, word in enumerate(board.words)}

    def open_with(self, guess: int, cut_off: int) -> Found | None:
        return self._try(self.board.answers, (), guess, cut_off)

    def best(self, cut_off: int) -> Found | None:
        return self._solve(self.board.answers, (), cut_off)

    def openings(self, wanted: int | None) -> list[int]:
        """The `wanted` most promising legal openings; for None, all of them."""
        ranked = self._ranked(self.board.answers, (), NO_CUT_OFF)
        return [guess for guess, _ in islice(ranked, wanted)]

    def _solve(self, candidates: Sequence[int], history: Turns, cut_off: int) -> Found | None:
        """The best strategy from here, if it costs less than the cut-off."""
        ideal = self._ideal(len(candidates), len(history))
        if ideal >= cut_off:
            return None
        width = self.width and max(1, self.width >> max(0, len(history) - 1))
        best = None
        for guess, floor in islice(self._ranked(candidates, history, cut_off), width):
            if floor >= cut_off:
                break
            if found := self._try(candidates, history, guess, cut_off):
                best, cut_off = found, found.cost
            if cut_off == ideal:
                break
        return best

    def _try(
        self, candidates: Sequence[int], history: Turns, guess: int, cut_off: int
    ) -> Found | None:
        """The best strategy that makes this guess now, if it costs less than the cut-off."""
        self.tick()
        self.work += _CELLS_PER_STEP
        game, words = self.board.game, self.board.words
        groups = [group for group in self.board.split(candidates, guess) if group[0] != guess]
        cost = len(candidates)
        if len(history) + 1 == game.attempts:
            cost += LOSS * sum(map(len, groups))
            return Found(cost, Tree(words[guess])) if cost < cut_off else None

        floors = [self._ideal(len(group), len(history) + 1) for group in groups]
        cost += sum(floors)
        branches = {}
        for group, floor in zip(groups, floors, strict=True):
            feedback = game.feedback(words[guess], words[group[0]])
            cost -= floor
            found = self._solve(group, (*history, (words[guess], feedback)), cut_off - cost)
            if not found:
                return None
            cost += found.cost
            branches[feedback] = found.tree
        return Found(cost, Tree(words[guess], branches)) if cost < cut_off else None

    def _ranked(
        self, candidates: Sequence[int], history: Turns, cut_off: int
    ) -> Iterator[tuple[int, int]]:
        """Each legal guess that might beat the cut-off, and its floor. The lowest come first."""
        count, attempts = len(candidates), self.board.game.attempts - len(history)
        # Most positions are settled by one of these, and need no look at the other words.
        few = candidates if count <= _FEW_CANDIDATES else ()
        perfect = [guess for guess in few if self._tells_apart(guess, candidates)]
        for guess in self._allowed(perfect, history):
            yield guess, self._ideal(count, len(history))

        codes = self.board.codes(candidates, np.arange(len(self.board.words)))
        self.work += codes.size
        groups = count_groups(codes).astype(np.int64)
        wins = np.zeros(len(groups), np.int64)
        wins[list(candidates)] = 1
        # At best, the next guess wins one game in each group, and the one after it all the others.
        if attempts == 1:
            floors = count + LOSS * (count - wins)
        else:
            floors = 2 * count - wins + (LOSS if attempts == 2 else 1) * (count - groups)
        hopeful = (floors < cut_off).nonzero()[0]
        for guess in self._allowed(hopeful[floors[hopeful].argsort(kind="stable")], history):
            if guess not in perfect:
                yield guess, floors.item(guess)
        self.board.game.require_a_legal_guess(history)

    def _tells_apart(self, guess: int, candidates: Sequence[int]) -> bool:
        column = self.board.column(guess)
        return len({column[candidate] for candidate in candidates}) == len(candidates)

    def _ideal(self, count: int, played: int) -> int:
        return least_cost(count, self.board.game.attempts - played, count, True, count)

    def _allowed(self, guesses: Array | list[int], history: Turns) -> Iterator[int]:
        """Asking the rules is the slow part, so each is asked about only when it is wanted."""
        allowed = self.board.game.allowed(self._words[guesses], history)
        return map(self._number_of.__getitem__, allowed)


AnySearch = Search | HistorySearch


def new_search(
    board: Board, width: int | None, tick: Callable[[], None] = lambda: None
) -> AnySearch:
    """The quickest search that is right for the board's rules."""
    return (HistorySearch if board.game.may_ban_candidates else Search)(board, width, tick)
