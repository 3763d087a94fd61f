"""Compares two bots on the same targets, and tests whether the difference is more than luck."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal

from wordypy.engine import Play
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings

Side = Literal["first", "second"]
# Of each of the two tests, so that equal bots are called different less than one time in twenty.
LEVEL = 0.02
_MOST_COUNTED_EXACTLY = 40


@dataclass(frozen=True)
class Difference:
    """By how much the second bot is ahead, and the chance of so large a gap between equal bots."""

    games: int
    gain: int
    chance: float

    @property
    def better(self) -> Side | None:
        return None if self.chance > LEVEL else "second" if self.gain > 0 else "first"


@dataclass(frozen=True)
class Comparison:
    first: Result
    second: Result
    wins: Difference  # Over the games that both played.
    guesses: Difference  # The guesses saved, over the games that both won.
    split: list[tuple[Play, Play]] = field(repr=False)  # The games that just one of them won.

    @property
    def better(self) -> Side | None:
        """Wins decide. Where they are too close to call, guesses do."""
        return self.wins.better or self.guesses.better

    @property
    def only_first(self) -> list[Any]:
        return [first.target for first, _ in self.split if first.won]

    @property
    def only_second(self) -> list[Any]:
        return [second.target for _, second in self.split if second.won]


def compare_results(first: Result, second: Result, settings: Settings) -> Comparison:
    """A game that either bot left unplayed is left out, unless that bot did not load at all."""
    pairs = [
        (a, b)
        for a, b in zip(first.plays, second.plays, strict=True)
        if not (first.partial and a.outcome == "unplayed")
        and not (second.partial and b.outcome == "unplayed")
    ]
    # The games of a lot share a random bot's luck, so they count as one observation.
    is_random = first.uses_randomness or second.uses_randomness

    def difference(gains: Sequence[tuple[Any, int]]) -> Difference:
        sums: Counter[Any] = Counter()
        for target, gain in gains:
            sums[settings.lot(target) if is_random else target] += gain
        return Difference(len(gains), sum(sums.values()), chance_of(sums.values()))

    wins = [(a.target, b.won - a.won) for a, b in pairs]
    saved = [(a.target, len(a.guesses) - len(b.guesses)) for a, b in pairs if a.won and b.won]
    split = [(a, b) for a, b in pairs if a.won != b.won]
    return Comparison(first, second, difference(wins), difference(saved), split)


def chance_of(gains: Iterable[int]) -> float:
    """The sign-flip test: between equal bots, each gain would as likely have been a loss."""
    sizes = [gain for gain in gains if gain]
    gap = abs(sum(sizes))
    if len(sizes) > _MOST_COUNTED_EXACTLY:
        return math.erfc(gap / math.sqrt(2 * sum(size * size for size in sizes)))
    ways = Counter({0: 1})
    for size in sizes:
        plus, minus = ({total + step: ways[total] for total in ways} for step in (size, -size))
        ways = Counter(plus) + Counter(minus)
    return sum(count for total, count in ways.items() if abs(total) >= gap) / ways.total()


def parting_turn(first: Play, second: Play) -> int:
    """The first guess, counted from 1, that is not the same in both games."""
    turns = enumerate(zip_longest(first.guesses, second.guesses), start=1)
    return next(turn for turn, (a, b) in turns if a != b)
