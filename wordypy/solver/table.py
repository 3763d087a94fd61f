"""The feedback for many guesses and targets at once, as a table of small numbers.

It repeats the feedback of `games/built_in/`, for speed. A property test holds the two together.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Beyond this length there are too many pairs of masks to tabulate.
_MAX_MASKED_LENGTH = 8
# A pattern is a number in base 3 (absent, yellow, green), and 64 bits hold 39 such digits.
_DIGITS = 39
_BLOCK_CELLS = 2**19
# To get fewer than one column in so many, pick the cells singly rather than copy whole rows.
_SPARSE = 100


def spell(words: Sequence[str]) -> Array:
    """Words of one length as numbers: `letters[place, word]`."""
    characters = np.array(words, dtype=f"U{len(words[0])}").view(np.uint32)
    letters = characters.reshape(len(words), -1).T
    return letters.astype(np.min_scalar_type(letters.max()), order="C")


def number_letters(words: Sequence[str]) -> tuple[str, Array]:
    """The alphabet that the words use, and the words spelled by its numbers, from 0."""
    letters = spell(words)
    is_used = np.bincount(letters.ravel()) > 0
    alphabet = "".join(map(chr, np.flatnonzero(is_used)))
    return alphabet, (is_used.cumsum() - 1).astype(letters.dtype)[letters]


class Table:
    """The feedback that each target gives to each guess, worked out when it is asked for."""

    def __init__(self, way: str, guesses: Sequence[str], targets: Sequence[str]) -> None:
        """`way` is the `FAST_TABLE` of a built-in game."""
        if way not in ("membership", "counted", "matches"):
            raise ValueError(f"There is no fast table called {way!r}.")
        self._guesses, self._targets = spell(guesses), spell(targets)
        self._is_match = way == "matches"
        self._counted = way == "counted"
        length = len(self._guesses)
        self.dtype = np.min_scalar_type(length if self._is_match else 3 ** min(length, _DIGITS))
        self._is_masked = not self._is_match and length <= _MAX_MASKED_LENGTH
        if self._is_masked:
            self._shares, self._parts = self._tabulate_shares()

    def codes(self, targets: Array, guesses: Array | None = None) -> Array:
        """`codes[target, guess]`, for these targets and these guesses, which are in order.

        Two codes in a column are equal just when the two targets give that guess the same feedback.
        """
        if self._is_masked:
            return self._add_shares(targets, guesses)
        guessed = self._guesses if guesses is None else self._guesses.take(guesses, axis=1)
        hidden = self._targets.take(targets, axis=1)
        if self._is_match:
            return self._count_matches(guessed[:, None, :], hidden[:, :, None])
        codes = np.empty((len(targets), guessed.shape[1]), self.dtype)
        for block in blocks(guessed.shape[1], len(targets)):
            codes[:, block] = self._colour(guessed[:, None, block], hidden[:, :, None])
        return codes

    def _count_matches(self, guessed: Array, hidden: Array) -> Array:
        counts = np.zeros((hidden.shape[1], guessed.shape[2]), self.dtype)
        for guess_letters, target_letters in zip(guessed, hidden, strict=True):
            counts += guess_letters == target_letters
        return counts

    def _colour(self, guessed: Array, hidden: Array) -> Array:
        """The way for any length: one place at a time. The first axis of each is the place."""
        missed = guessed != hidden
        codes = np.zeros(missed.shape[1:], self.dtype)
        for place, letter in enumerate(guessed):
            if self._counted:
                copies = ((hidden == letter) & missed).sum(axis=0, dtype=np.uint16)
                taken = ((guessed[:place] == letter) & missed[:place]).sum(axis=0, dtype=np.uint16)
                yellow = copies > taken
            else:
                yellow = (hidden == letter).any(axis=0)
            # Only equality matters, so renumber when there is no room for another digit.
            if codes.max() >= 3 ** (_DIGITS - 1):
                codes = np.unique(codes, return_inverse=True)[1].reshape(codes.shape)
            codes = codes.astype(self.dtype) * 3 + np.where(missed[place], yellow, np.uint8(2))
        return codes

    def _tabulate_shares(self) -> tuple[Array, Array]:
        """The fast way. A letter's colours depend only on where it stands in the two words.

        So for each letter and each mask of places that it has in some target, make one row: its
        share of the code for every guess. Returns those rows, and which ones make up each target.
        """
        length, count = self._targets.shape
        share = _shares_by_mask(length, self._counted).astype(self.dtype)
        rows = [np.zeros((1, self._guesses.shape[1]), self.dtype)]
        parts = np.zeros((length, count), np.intp)  # A repeated letter adds row 0, which is empty.
        for letter in np.flatnonzero(np.bincount(self._targets.ravel())):
            holders = np.flatnonzero((self._targets == letter).any(axis=0))
            places = self._targets[:, holders] == letter
            masks, which = np.unique(_mask(places), return_inverse=True)
            parts[places.argmax(axis=0), holders] = sum(map(len, rows)) + which
            rows.append(share[masks].take(_mask(self._guesses == letter), axis=1))
        return np.concatenate(rows), parts

    def _add_shares(self, targets: Array, guesses: Array | None) -> Array:
        shares, parts = self._shares, self._parts.take(targets, axis=1)
        if guesses is not None and len(guesses) < shares.shape[1]:
            if parts.size < len(shares):  # Few targets: pick their rows first, then the columns.
                shares = shares[parts.ravel()]
                parts = np.arange(parts.size).reshape(parts.shape)
            shares = shares.take(guesses, axis=1)
        codes = np.empty((len(targets), shares.shape[1]), self.dtype)
        for block in blocks(len(targets), parts.shape[0] * shares.shape[1]):
            shares[parts[:, block]].sum(axis=0, dtype=self.dtype, out=codes[block])
        return codes


def cells(codes: Array, rows: Sequence[int], columns: Array) -> Array:
    """Some rows and columns of a table. The rows are in order."""
    if len(columns) * _SPARSE < codes.shape[1]:
        picked: Array = codes[np.array(rows)[:, None], columns]
        return picked
    if len(rows) < len(codes):
        codes = codes.take(rows, axis=0)
    return codes.take(columns, axis=1)


def blocks(count: int, cells_each: int, limit: int = _BLOCK_CELLS) -> list[slice]:
    """Cut `count` rows or columns into blocks that are small enough to stay in the cache."""
    step = max(1, limit // cells_each)
    return [slice(start, start + step) for start in range(0, count, step)]


def _mask(places: Array) -> Array:
    """One bit for each place."""
    bits = 1 << np.arange(len(places), dtype=np.uint8)
    mask: Array = (places * bits[:, None]).sum(axis=0, dtype=np.uint8)
    return mask


@cache
def _shares_by_mask(length: int, counted: bool) -> Array:
    """`share[target mask, guess mask]`: what one letter in those places adds to the code."""
    in_guess = np.arange(2**length)
    in_target = in_guess[:, None]
    unmatched = sum((in_target & ~in_guess) >> place & 1 for place in range(length))
    share = np.zeros((2**length, 2**length), np.intp)
    for place in range(length):
        guessed, hidden = in_guess >> place & 1, in_target >> place & 1
        yellow = guessed * (1 - hidden) * (unmatched > 0 if counted else in_target > 0)
        unmatched = unmatched - yellow
        share += (2 * guessed * hidden + yellow) * 3**place
    return share
