"""What a position costs, and the least that it could cost.

The cost is the number of guesses over all the candidates' games, plus LOSS for each game lost. A
lost game uses every attempt, so the least cost means the fewest losses, then the fewest guesses.
"""

from functools import lru_cache

LOSS = 2**40  # More than the guesses of all the games together.
NO_CUT_OFF = 2**62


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
