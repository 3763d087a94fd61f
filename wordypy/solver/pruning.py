"""The guesses that are still worth trying in a position. Each one that fails rules out others."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordypy.solver.board import split
from wordypy.solver.groups import count_true
from wordypy.solver.legality import Legality
from wordypy.solver.position import LOSS, Position
from wordypy.solver.scan import Scan
from wordypy.solver.table import cells

# With fewer guesses left than this, trying them is quicker than ruling them out.
WORTH_RULING_OUT = 2


class QueuedGuess(NamedTuple):
    """A guess with its groups. They cost `ideal`, and one of them at least `excess` more."""

    guess: int
    groups: list[list[int]]
    ideal: int
    excess: int = 0


class GuessQueue:
    """Yields the guesses that might still cost less than `cut_off`, which may fall meanwhile."""

    def __init__(self, scan: Scan, cut_off: int, width: int | None) -> None:
        self._scan = scan
        self._ideals = scan.ideals()
        # The scan's columns that are left to try, in order, and the least that each can cost.
        self._columns = scan.order(cut_off, width)
        self._floors = self._ideals[self._columns]
        self._learned: set[tuple[int, ...]] = set()
        self.lower_cut_off(cut_off)

    def __iter__(self) -> Iterator[QueuedGuess]:
        scan = self._scan
        while len(self._columns):
            column, floor = self._columns.item(0), self._floors.item(0)
            self._columns, self._floors = self._columns[1:], self._floors[1:]
            if scan.floor(column) < self.cut_off:
                groups = split(scan.position.candidates, scan.codes[:, column].tolist())
                ideal = self._ideals.item(column)
                yield QueuedGuess(scan.guesses.item(column), groups, ideal, floor - ideal)

    def lower_cut_off(self, cut_off: int) -> None:
        self.cut_off = cut_off
        is_open = self._floors < cut_off
        self._columns, self._floors = self._columns[is_open], self._floors[is_open]

    def learn(self, hard: Position, legality: Legality) -> None:
        """Raise the floor of each guess that keeps much of a hard group together.

        Such groups are often families, like BILLS, FILLS, GILLS and HILLS. A strategy for a group
        is also one for any part of it, and each word taken out saves at most one guess of excess,
        or one loss. This holds only if the guess allows no later guess that `hard` did not.
        """
        count, scan = len(hard.candidates), self._scan
        # Each word of the group that is kept together, beyond so many, costs the penalty.
        if losses := hard.floor // LOSS:
            manageable, penalty = count - losses, LOSS
        else:
            manageable, penalty = hard.most_groups or count, 1
        is_news = manageable < count and hard.candidates not in self._learned
        if not is_news or len(self._columns) < WORTH_RULING_OUT:
            return
        self._learned.add(hard.candidates)

        affected = np.arange(len(self._columns))
        if demands := hard.demands & ~scan.position.demands:
            affected = legality.raising(demands)[scan.guesses[self._columns]].nonzero()[0]
        columns = self._columns[affected]
        rows = [bisect_left(scan.position.candidates, candidate) for candidate in hard.candidates]
        codes = cells(scan.codes, rows, columns)
        # The largest part is likely to hold the first word or the last, and any part will do.
        together = np.maximum(count_true(codes == codes[0]), count_true(codes == codes[-1]))
        floors = self._ideals[columns] + (together.astype(np.int64) - manageable) * penalty
        self._floors[affected] = np.maximum(self._floors[affected], floors)
        self.lower_cut_off(self.cut_off)
