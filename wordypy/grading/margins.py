"""Margins of error, for a random bot or a sample of the targets."""

import math
from collections.abc import Callable, Sequence

from wordypy.engine import Play


def margins(groups: Sequence[Sequence[Play]]) -> tuple[float, float]:
    """Half the 95% interval of the win rate, and of the mean guesses.

    Games within a group may share their luck; the groups are independent of each other.
    """
    return (
        _ratio_margin(groups, lambda play: play.won, lambda play: 1),
        _ratio_margin(groups, lambda play: len(play.guesses) * play.won, lambda play: play.won),
    )


def _ratio_margin(
    groups: Sequence[Sequence[Play]], above: Callable[[Play], int], below: Callable[[Play], int]
) -> float:
    sums = [(sum(map(above, group)), sum(map(below, group))) for group in groups]
    count, total = len(sums), sum(weight for _, weight in sums)
    if count < 2 or not total:
        return 0.0
    ratio = sum(value for value, _ in sums) / total
    spread = sum((value - ratio * weight) ** 2 for value, weight in sums)
    return _student_t(count - 1) * math.sqrt(spread * count / (count - 1)) / total


def _student_t(freedom: int) -> float:
    """The 97.5th percentile, by its series in 1/freedom: within 1% from three degrees up."""
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
