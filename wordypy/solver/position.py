"""A point in a game, what it costs, and the least that it could cost.

The cost is the number of guesses over all the candidates' games, plus LOSS for each game lost. A
lost game uses every attempt, so the least cost means the fewest losses, then the fewest guesses.
"""

from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from wordypy.solver.board import Board

LOSS = 2**40  # More than the guesses of all the games together.
NO_CUT_OFF = 2**62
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


@lru_cache(maxsize=2**16)
def least_cost(count: int, attempts: int, groups: int, is_candidate: bool, branching: int) -> int:
    """No strategy for `count` candidates does better, if its guess makes so many groups.

    At best each group wins one game with the next guess, and splits the rest of its candidates
    `branching` ways. Usually that comes to 3 * count - groups, less 1 for a candidate.
    """
    cost, playing, positions = count, count - is_candidate, groups - is_candidate
    for _ in range(attempts - 1):
        cost += playing
        playing -= positions
        if playing <= 0:
            return cost
        positions *= branching
    return cost + LOSS * playing
