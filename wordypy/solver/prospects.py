"""The guesses that are still worth trying in a position. Each one that fails rules out others."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordypy.solver.board import split
from wordypy.solver.bounds import LOSS
from wordypy.solver.groups import count_true
from wordypy.solver.legality import Legality
from wordypy.solver.position import Position
from wordypy.solver.scan import Scan

# With fewer guesses left than this, trying them is quicker than ruling them out.
_WORTH_RULING_OUT = 4


class Prospect(NamedTuple):
    """A guess with its groups. They cost `ideal`, and one of them at least `excess` more."""

    guess: int
    groups: list[list[int]]
    ideal: int
    excess: int = 0


class Prospects:
    """Yields the guesses that might still cost less than `cut_off`, which may fall meanwhile."""

    def __init__(self, scan: Scan, cut_off: int, width: int | None) -> None:
        self.cut_off = cut_off
        self._scan = scan
        self._columns = scan.order(cut_off, width)
        self._codes = scan.codes.take(self._columns, axis=1)
        self._guesses = scan.guesses[self._columns]
        self._ideals = scan.ideals()[self._columns]
        self._floors = self._ideals.copy()
        self._next = 0
        self._learned: set[tuple[int, ...]] = set()

    def __iter__(self) -> Iterator[Prospect]:
        candidates = self._scan.position.candidates
        while len(is_open := self._floors[self._next :] < self.cut_off):
            skipped = int(is_open.argmax())
            if not is_open[skipped]:
                return
            at = self._next + skipped
            self._next = at + 1
            if self._scan.floor(self._columns[at]) < self.cut_off:
                groups = split(candidates, self._codes[:, at].tolist())
                ideal = int(self._ideals[at])
                yield Prospect(int(self._guesses[at]), groups, ideal, int(self._floors[at]) - ideal)

    def learn(self, hard: Position, legality: Legality) -> None:
        """Raise the floor of each guess that keeps much of a hard group together.

        Such groups are often families, like BILLS, FILLS, GILLS and HILLS. A strategy for a group
        is also one for any part of it, and each word taken out saves at most one guess of excess,
        or one loss. This holds only if the guess leaves no more legal guesses than `hard` had.
        """
        count, rest = len(hard.candidates), slice(self._next, None)
        if losses := hard.floor // LOSS:
            manageable, penalty = count - losses, LOSS
        else:
            manageable, penalty = hard.most_groups or count, 1
        if (
            manageable == count
            or len(self._columns) - self._next < _WORTH_RULING_OUT
            or hard.candidates in self._learned
        ):
            return
        self._learned.add(hard.candidates)
        position = self._scan.position
        rows = [bisect_left(position.candidates, candidate) for candidate in hard.candidates]
        codes = self._codes[rows, rest]
        # The largest part is likely to hold the first word or the last, and any part will do.
        together = np.maximum(count_true(codes == codes[0]), count_true(codes == codes[-1]))
        if demands := hard.demands & ~position.demands:
            together *= legality.raising(demands)[self._guesses[rest]]
        floors = self._ideals[rest] + np.subtract(together, manageable, dtype=np.int64) * penalty
        np.maximum(self._floors[rest], floors, out=self._floors[rest])
