"""A point in a game, and what is known so far about the best way on from it."""

from dataclasses import dataclass
from operator import itemgetter

from wordypy.solver.board import Board
from wordypy.solver.bounds import LOSS

# More candidates than this are hardly ever told apart by one guess, so do not look for one.
_FEW_CANDIDATES = 28


@dataclass(slots=True)
class Position:
    """`floor` is the least that it can cost. Once it is solved, that is the cost of `guess`."""

    candidates: tuple[int, ...]
    attempts: int
    demands: int
    floor: int
    guess: int | None = None
    is_scanned: bool = False
    # No legal guess makes more groups than this, if it is known.
    most_groups: int | None = None

    @property
    def excess(self) -> int:
        """The cost beyond the ideal, which wins one game in one guess and the others in two."""
        return self.floor - 2 * len(self.candidates) + 1


def new_position(
    board: Board, candidates: tuple[int, ...], attempts: int, demands: int
) -> Position:
    """A position, solved at once if the candidates alone show how. They are always legal."""
    count = len(candidates)
    if attempts == 1:
        return Position(candidates, attempts, demands, count + LOSS * (count - 1), candidates[0])
    ideal = 2 * count - 1
    if count <= 2:
        return Position(candidates, attempts, demands, ideal, candidates[0])
    if count > _FEW_CANDIDATES:
        return Position(candidates, attempts, demands, ideal)
    pick, column = itemgetter(*candidates), board.column
    leaves_a_pair = None
    for guess in candidates:
        groups = len(set(pick(column(guess))))
        if groups == count:
            return Position(candidates, attempts, demands, ideal, guess)
        if groups == count - 1 and leaves_a_pair is None and attempts > 2:
            leaves_a_pair = guess
    # Only a candidate can reach the ideal, so one that misses it by a single guess is the best.
    return Position(candidates, attempts, demands, ideal + 1, leaves_a_pair)
