"""What a rule set can demand of later guesses, once a guess has been coloured."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from wordypy.games.base import History
from wordypy.games.patterns import ABSENT, GREEN


@dataclass(frozen=True)
class Keep:
    """This letter must stand in this place."""

    letter: str
    place: int

    def allows(self, word: str) -> bool:
        return word[self.place] == self.letter

    def __str__(self) -> str:
        return f"must keep the green {self.letter} in place {self.place + 1}"


@dataclass(frozen=True)
class Avoid:
    """This letter must not be used."""

    letter: str

    def allows(self, word: str) -> bool:
        return self.letter not in word

    def __str__(self) -> str:
        return f"must not use {self.letter}, which was shown absent"


@dataclass(frozen=True)
class Hold:
    """This letter must be used at least so many times."""

    letter: str
    times: int

    def allows(self, word: str) -> bool:
        return word.count(self.letter) >= self.times

    def __str__(self) -> str:
        return f"must hold {self.letter}" + (f" {self.times} times" if self.times > 1 else "")


@dataclass(frozen=True)
class Differ:
    """This guess must not be made again."""

    guess: str

    def allows(self, word: str) -> bool:
        return word != self.guess

    def __str__(self) -> str:
        return "was already guessed"


Demand = Keep | Avoid | Hold | Differ

# A rule turns one guess and its pattern into demands on every later guess.
Rule = Callable[[str, str], Sequence[Demand]]


def keep_greens(guess: str, pattern: str) -> list[Keep]:
    return [Keep(guess[place], place) for place, colour in enumerate(pattern) if colour == GREEN]


def avoid_absent(guess: str, pattern: str) -> list[Avoid]:
    shown = _shown_letters(guess, pattern)
    return [Avoid(letter) for letter in dict.fromkeys(guess) if letter not in shown]


def hold_shown(guess: str, pattern: str) -> list[Hold]:
    return [Hold(letter, times) for letter, times in _shown_letters(guess, pattern).items()]


def never_repeat(guess: str, pattern: str) -> list[Differ]:
    return [Differ(guess)]


@lru_cache(maxsize=1024)
def demands_after(rules: tuple[Rule, ...], guess: str, pattern: str) -> list[Demand]:
    return [demand for rule in rules for demand in rule(guess, pattern)]


def first_unmet(rules: tuple[Rule, ...], guess: str, history: History[str, str]) -> str | None:
    """A sentence on the first demand that the guess does not meet, if there is one."""
    for turn in history:
        for demand in demands_after(rules, *turn):
            if not demand.allows(guess):
                return f"{guess} {demand}."
    return None


def _shown_letters(guess: str, pattern: str) -> Counter[str]:
    return Counter(guess[place] for place, colour in enumerate(pattern) if colour != ABSENT)
