"""The match game on plain lists of strings: find a word when only a count comes back.

Case never matters, and a word is always returned as it was given.
"""

# ruff: noqa: RUF002

import operator
import reprlib
from collections.abc import Callable, Iterable
from math import log2
from typing import Any, Literal, Protocol

import numpy as np

from wordypy.alphabet import Alphabet, composed
from wordypy.errors import InputError
from wordypy.games.built_in.match import feedback as count_matches
from wordypy.solver.choose import Combine, Cost, cheapest
from wordypy.solver.table import Table

__all__ = ["find_secret", "next_guess", "score"]

Strategy = Literal["minimax", "entropy", "first"]

# What a group of candidates costs, and how the costs of a guess's groups are combined.
_STRATEGIES: dict[str, tuple[Cost, Combine] | None] = {
    "minimax": (lambda size: size, max),
    "entropy": (lambda size: size * log2(size), sum),
    "first": None,
}
# A candidate that could survive a lie takes more ruling out, so it counts as several.
_WEIGHT_WITH_A_LIE_TO_SPARE = 4


class Oracle(Protocol):
    def guess(self, word: str, /) -> int: ...


def score(a: str, b: str) -> int:
    """The number of places where two words of one length have the same letter."""
    alphabet = _alphabet([a, b])
    first = _read_word(a, alphabet)
    return count_matches(first, _read_word(b, alphabet, len(first)))


def next_guess(
    words: Iterable[str],
    guesses: Iterable[str] = (),
    scores: Iterable[int] = (),
    *,
    strategy: Strategy = "minimax",
    probe: bool = False,
) -> str:
    """The best of the words that fit every score so far; on a tie, the alphabetically first.

    "minimax" makes the largest score group smallest, "entropy" learns the most on average, and
    "first" does not look ahead. With `probe`, a word that is ruled out is guessed if it is better.
    """
    hunt = _Hunt(words, strategy, probe, lies=0)
    guesses, scores = _as_list(guesses, "guesses"), _as_list(scores, "scores")
    if len(guesses) != len(scores):
        raise InputError(
            f"Each guess needs one score, but len(guesses) is {len(guesses)} "
            f"and len(scores) is {len(scores)}."
        )
    for guess, points in zip(guesses, scores, strict=True):
        hunt.record(guess, points)
    return hunt.choose()


def find_secret(
    words: Iterable[str],
    oracle: Callable[[str], int] | Oracle,
    *,
    strategy: Strategy = "minimax",
    probe: bool = False,
    lies: int = 0,
) -> str:
    """Ask the oracle to score guesses until one has a full score, and return that word.

    The oracle is a function, or an object with a `guess` method. If it may give up to `lies` wrong
    scores, a full score is believed only once no other word could explain them all.
    """
    ask = getattr(oracle, "guess", oracle)
    if not callable(ask):
        raise InputError("The oracle must be a function, or an object with a guess(word) method.")
    if not isinstance(lies, int) or lies < 0:
        raise InputError(f"lies must be a whole number from 0 up, not {reprlib.repr(lies)}.")
    hunt = _Hunt(words, strategy, probe, lies)
    while (secret := hunt.secret()) is None:
        guess = hunt.choose()
        hunt.record(guess, ask(guess))
    return secret


class _Hunt:
    """The candidates, each with the number of lies that it could still survive."""

    def __init__(self, words: Iterable[str], strategy: str, probe: bool, lies: int) -> None:
        if strategy not in _STRATEGIES:
            names = ", ".join(map(repr, _STRATEGIES))
            raise InputError(f"There is no strategy {strategy!r}. Choose from {names}.")
        if not (listed := _as_list(words, "words")):
            raise InputError("The word list is empty.")
        self._alphabet = _alphabet(listed)
        self._length = len(_read_word(listed[0], self._alphabet))
        self._as_given: dict[str, str] = {}
        for word in listed:
            self._as_given.setdefault(_read_word(word, self._alphabet, self._length), word)
        self._words = sorted(self._as_given)
        self._spare_lies = dict.fromkeys(self._words, lies)
        self._scored_in_full: set[str] = set()
        self._measure, self._probe, self._lies = _STRATEGIES[strategy], probe, lies

    def record(self, guess: str, reply: Any) -> None:
        word = _read_word(guess, self._alphabet, self._length)
        if isinstance(reply, bool) or not hasattr(reply, "__index__"):
            shown = reprlib.repr(reply)
            raise InputError(f"The score of {guess!r} must be a whole number, not {shown}.")
        points = operator.index(reply)
        if points == self._length:
            self._scored_in_full.add(word)
        spare_lies = {
            candidate: spare - (count_matches(word, candidate) != points)
            for candidate, spare in self._spare_lies.items()
        }
        self._spare_lies = {word: spare for word, spare in spare_lies.items() if spare >= 0}
        if not self._spare_lies:
            allowance = f", even if up to {self._lies} of them were wrong" if self._lies else ""
            raise InputError(
                f"No word in the list explains the scores{allowance}. "
                f"The last candidate went when {guess!r} scored {points} of {self._length}."
            )

    def secret(self) -> str | None:
        word, *others = self._spare_lies
        return self._as_given[word] if word in self._scored_in_full and not others else None

    def choose(self) -> str:
        spare_lies = self._spare_lies
        if self._measure is None or len(spare_lies) == 1:
            return self._as_given[max(spare_lies, key=spare_lies.__getitem__)]
        candidates = list(spare_lies)
        guesses = self._words if self._probe else candidates
        weights = [_WEIGHT_WITH_A_LIE_TO_SPARE if spare else 1 for spare in spare_lies.values()]
        targets = np.repeat(np.arange(len(candidates)), weights)
        table = Table("matches", guesses, candidates)
        cost, combine = self._measure
        costs = [0, *map(cost, range(1, len(targets) + 1))]
        best = cheapest(table, targets, np.arange(len(guesses)), costs, combine)
        tied: list[str] = [guesses[number] for number in best.tolist()]
        # Of equal guesses, take the one that is most likely to be the secret.
        return self._as_given[max(tied, key=lambda word: spare_lies.get(word, -1))]


def _as_list(items: Iterable[Any], name: str) -> list[Any]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"{name} must be a list, not {reprlib.repr(items)}.")
    return list(items)


def _alphabet(words: list[Any]) -> Alphabet:
    """One ı or İ makes it Turkish, so that two words are read as they are in their whole list."""
    text = composed("".join(word for word in words if isinstance(word, str)))
    return Alphabet("any", dotted="\N{LATIN SMALL LETTER DOTLESS I}" in text or "İ" in text)


def _read_word(word: object, alphabet: Alphabet, length: int | None = None) -> str:
    if not isinstance(word, str) or not word:
        raise InputError(f"A word must be a string of letters, not {reprlib.repr(word)}.")
    capitals = alphabet.capitals(word)
    if length is not None and len(capitals) != length:
        raise InputError(
            f"The words must all be of one length, but {reprlib.repr(word)} has length "
            f"{len(capitals)} and the first has {length}."
        )
    return capitals
