"""The number game: higher or lower, hot or cold."""

import operator
import re
import reprlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from wordypy.errors import IllegalGuessError
from wordypy.games.base import Game

# The greatest distance that is still hot, or still warm, as a percentage of the range.
HOT_PERCENT = 5
WARM_PERCENT = 20

_TYPED_NUMBER = r"\s*[-+]?(\d{1,30}|\d{1,3}(,\d{3}){1,9})\s*"


@dataclass(frozen=True)
class Hint:
    """Whether a guess was too low or too high, and how near it came."""

    direction: Literal["too low", "too high", "correct"]
    warmth: Literal["hot", "warm", "cold"]

    def __str__(self) -> str:
        return self.direction if self.direction == "correct" else f"{self.direction}, {self.warmth}"


@dataclass(frozen=True, eq=False)
class NumberGame(Game[int, Hint]):
    """Guess a whole number from `low` to `high`, both included."""

    kind = usual_rules = "number"
    bot_prefix = "number_"
    noun = "number"
    reference_bots = ("sequential", "random", "binary")
    standard_bot = "binary"

    answers: range

    @property
    def low(self) -> int:
        return self.answers[0]

    @property
    def high(self) -> int:
        return self.answers[-1]

    @property
    def description(self) -> str:
        return (
            "After each guess, you are told whether it was too low or too high, and how near it "
            f"came: hot within {HOT_PERCENT}% of the range, warm within {WARM_PERCENT}%, or cold."
        )

    @property
    def goal(self) -> str:
        return f"a hidden whole number from {self.low} to {self.high}"

    @property
    def told(self) -> str:
        return (
            'a `Hint`. Its `direction` is "too low",\n'
            '  "too high" or "correct", and its `warmth` is "hot", "warm" or "cold".'
        )

    def could_be(self, candidates: Sequence[int]) -> str:
        if len(candidates) == 1:
            return f"It must be {candidates[0]:,}."
        return f"It must be from {candidates[0]:,} to {candidates[-1]:,}."

    def size(self) -> list[str]:
        return [f"numbers from {self.low:,} to {self.high:,}"]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"range": [self.low, self.high]}

    def feedback(self, guess: int, target: int) -> Hint:
        if guess == target:
            return Hint("correct", "hot")
        direction: Literal["too low", "too high"] = "too low" if guess < target else "too high"
        distance, size = abs(guess - target), len(self.answers)
        if 100 * distance <= HOT_PERCENT * size:
            return Hint(direction, "hot")
        return Hint(direction, "warm" if 100 * distance <= WARM_PERCENT * size else "cold")

    def read_guess(self, guess: Any) -> int:
        if isinstance(guess, bool) or not hasattr(guess, "__index__"):
            raise IllegalGuessError(f"A guess must be a whole number, not {reprlib.repr(guess)}.")
        number = operator.index(guess)
        if number not in self.answers:
            shown = number if number.bit_length() < 100 else "The guess"
            raise IllegalGuessError(f"{shown} is not from {self.low} to {self.high}.")
        return number

    def parse(self, text: object) -> int:
        if isinstance(text, str) and re.fullmatch(_TYPED_NUMBER, text):
            text = int(text.replace(",", ""))
        return self.read_guess(text)

    def partition(self, guess: int, candidates: Iterable[int]) -> dict[Hint, Sequence[int]]:
        if not isinstance(candidates, range):
            return super().partition(guess, candidates)
        # Each hint covers one run of numbers, so even a huge range splits without being listed.
        groups: dict[Hint, Sequence[int]] = {}
        rest = candidates
        while rest:
            hint = self.feedback(guess, rest[0])
            end = self._run_length(guess, rest, hint)
            groups[hint], rest = rest[:end], rest[end:]
        return groups

    def _run_length(self, guess: int, targets: range, hint: Hint) -> int:
        return bisect_right(targets, False, key=lambda target: self.feedback(guess, target) != hint)
