"""A person's record, worked out from their games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Statistics:
    """The record under one rule set. `distribution` counts the wins by their guesses."""

    played: int
    wins: int
    current_streak: int
    best_streak: int
    distribution: dict[int, int]


def summarise(games: Sequence[tuple[bool, int]]) -> Statistics:
    """From whether each game was won and how many guesses it took, oldest first."""
    streak = best_streak = 0
    for won, _ in games:
        streak = streak + 1 if won else 0
        best_streak = max(best_streak, streak)
    wins = Counter(guesses for won, guesses in games if won)
    return Statistics(len(games), wins.total(), streak, best_streak, dict(sorted(wins.items())))
