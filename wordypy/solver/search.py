"""Branch and bound: the best guess in a position, by trying guesses and solving their groups.

Every cost is asked for with a cut-off. Below the cut-off the answer is exact; otherwise it is only
a floor, at or above the cut-off, and usually far cheaper to find.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from wordypy.solver.board import Board
from wordypy.solver.position import LOSS, NO_CUT_OFF, Position, new_position
from wordypy.solver.pruning import GuessQueue, QueuedGuess
from wordypy.solver.scan import Scan, rank_openings
from wordypy.solver.strategy import Tree

# About 150 MB. Forgetting them costs time, and changes no result.
MAX_POSITIONS = 400_000
# Work is counted in the cells of the table that a scan reads. Other steps take about as long as:
_CELLS_PER_SCAN = 100_000
_CELLS_PER_CANDIDATE_TRIED = 1500


class Found(NamedTuple):
    cost: int
    tree: Tree


class Search:
    """Tries the `width` most promising guesses in each position, or with None all of them.

    `tick` is called often, and may raise an exception to stop the search. `work` grows with the
    time spent, and is the same on every machine.
    """

    def __init__(
        self, board: Board, width: int | None, tick: Callable[[], None] = lambda: None
    ) -> None:
        self.board = board
        self.width = width
        self.tick = tick
        self.work = 0
        self._positions: dict[tuple[tuple[int, ...], int, int], Position] = {}

    def open_with(self, guess: int, cut_off: int) -> Found | None:
        """The best strategy with this opening, if it costs less than the cut-off."""
        self.tick()
        answers, attempts = self.board.answers, self.board.game.attempts
        start = Position(answers, attempts, demands=0, floor=0, guess=guess)
        groups, is_candidate = self.board.split(answers, guess), guess < len(answers)
        if attempts == 1:
            cost = len(answers) + LOSS * (len(answers) - is_candidate)
        else:
            ideal = 3 * len(answers) - len(groups) - is_candidate
            cost = self._try(start, QueuedGuess(guess, groups, ideal), cut_off, [])
        return Found(cost, self._tree(start)) if cost < cut_off else None

    def best(self, cut_off: int) -> Found | None:
        """The best strategy with any opening, if it costs less than the cut-off."""
        start = new_position(self.board, self.board.answers, self.board.game.attempts, demands=0)
        cost = self._solve(start, cut_off)
        return Found(cost, self._tree(start)) if cost < cut_off else None

    def openings(self, wanted: int | None) -> list[int]:
        """The `wanted` most promising openings; for None, all that could be the best."""
        return rank_openings(self.board, wanted)

    def _solve(self, position: Position, cut_off: int, scan: Scan | None = None) -> int:
        if _is_settled(position, cut_off):
            return position.floor
        scan = scan or self._scan(position)
        if _is_settled(position, cut_off):
            return position.floor
        queue, best = GuessQueue(scan, cut_off, self.width), None
        for queued in queue:
            children: list[Position] = []
            cost = self._try(position, queued, queue.cut_off, children)
            if cost < queue.cut_off:
                best = queued.guess
                queue.lower_cut_off(cost)
                if cost == position.floor:
                    break
            # A narrow search may overrate a group, and must not hold that against other guesses.
            if children and not self.width:
                queue.learn(max(children, key=attrgetter("excess")), self.board.legality)
        position.floor, position.guess = queue.cut_off, best
        return position.floor

    def _try(
        self, position: Position, queued: QueuedGuess, cut_off: int, children: list[Position]
    ) -> int:
        """The cost of a guess. Its groups' floors rise in three passes, each dearer than the last.

        The groups that are looked at are added to `children`.
        """
        self.work += _CELLS_PER_CANDIDATE_TRIED * len(position.candidates)
        cost, unclaimed = queued.ideal, queued.excess
        smallest = 3 if position.attempts > 2 else 2  # Any smaller group has no excess.

        # From memory, or from the candidates alone.
        for group in queued.groups:
            if len(group) < smallest:
                break
            child = self._child(position, queued.guess, group)
            children.append(child)
            if excess := child.excess:
                cost += excess
                # The guess's known excess may be this very group's, so count only the rest.
                unclaimed = max(0, min(unclaimed, queued.excess - excess))
                if cost + unclaimed >= cut_off:
                    return cost + unclaimed

        # From a scan of each group.
        unsolved = [child for child in children if child.guess is None]
        scans = {}
        for child in unsolved:
            if not child.is_scanned and cut_off < NO_CUT_OFF:
                cost -= child.floor
                scans[child.candidates] = self._scan(child)
                cost += child.floor
                unclaimed = max(0, min(unclaimed, queued.excess - child.excess))
                if cost + unclaimed >= cut_off:
                    return cost + unclaimed

        # From solving each group, with whatever the others leave of the cut-off.
        for child in unsolved:
            cost -= child.floor
            cost += self._solve(child, cut_off - cost, scans.pop(child.candidates, None))
            if cost >= cut_off:
                break
        return cost

    def _scan(self, position: Position) -> Scan:
        self.tick()
        if len(self._positions) > MAX_POSITIONS:
            self._positions.clear()
        scan = Scan(self.board, position, self.width)
        self.work += _CELLS_PER_SCAN + scan.codes.size
        return scan

    def _child(self, position: Position, guess: int, group: list[int]) -> Position:
        # Every useful guess rules out a candidate, so more attempts than candidates are no help.
        attempts = min(position.attempts - 1, len(group))
        key = (tuple(group), attempts, position.demands | self.board.demands(guess, group[0]))
        if (child := self._positions.get(key)) is None:
            child = self._positions[key] = new_position(self.board, *key)
        return child

    def _tree(self, position: Position) -> Tree:
        self._solve(position, NO_CUT_OFF)  # At once, unless it has been forgotten.
        guess, words, feedback = position.guess, self.board.words, self.board.game.feedback
        assert guess is not None
        groups = self.board.split(position.candidates, guess) if position.attempts > 1 else []
        branches = {
            feedback(words[guess], words[group[0]]): (
                self._tree(self._child(position, guess, group))
                if len(group) > 1
                else Tree(words[group[0]])
            )
            for group in groups
            if group[0] != guess
        }
        return Tree(words[guess], branches)


def _is_settled(position: Position, cut_off: int) -> bool:
    return position.guess is not None or position.floor >= cut_off
