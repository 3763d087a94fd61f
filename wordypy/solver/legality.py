"""The demands of `games/demands.py` as bits, so that the legal guesses come from a few `&`.

Each letter of a guess could lead to a demand: to keep it in place, to use it, or to avoid it. The
demands that do follow are just those that the target itself meets.

The rule against repeating a guess needs no bit: a repeat tells nothing, so it is never chosen.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial, reduce

import numpy as np

from wordypy.games import WordGame
from wordypy.games.demands import avoid_absent, hold_shown, keep_greens
from wordypy.solver.table import Array, number_letters

_REMEMBERED_CELLS = 2**24


class Legality:
    """Which of a game's words may be guessed. Demands are an int; combine them with `|`."""

    def __init__(self, game: WordGame[str] | WordGame[int]) -> None:
        rules = game.book.demands
        alphabet, self._letters = number_letters(game.words)
        # A row has a bit for each letter. There is a row for each place, one for each number of
        # copies, and one of letters to avoid.
        self._row, self._length = len(alphabet), game.length
        self._bit_of = {letter: 1 << number for number, letter in enumerate(alphabet)}
        self._every_letter = (1 << self._row) - 1
        self.keeps_greens = keep_greens in rules
        self._hold, self._avoid = hold_shown in rules, avoid_absent in rules
        self._raised_by = cache(partial(self._bits, flip_avoided=0))
        self._met_by = cache(partial(self._bits, flip_avoided=self._every_letter))
        self._every_word = np.ones(len(game.words), bool)
        self._meeting = cache(self._words_meeting)
        self.legal = lru_cache(_REMEMBERED_CELLS // len(game.words))(self._legal)

    def demands(self, guess: str, target: str) -> int:
        """What the rules ask of later guesses, once this guess has been coloured."""
        return self._raised_by(guess) & self._met_by(target)

    def _bits(self, word: str, flip_avoided: int) -> int:
        """A guess raises Avoid for the letters that it has; a target meets it for the others."""
        places = copies = 0
        for place, character in enumerate(word):
            bit = self._bit_of.get(character, 0)  # A letter that no word has rules none out.
            places |= bit << (self._row * place)
            while copies & bit:
                bit <<= self._row
            copies |= bit
        avoided = (copies & self._every_letter) ^ flip_avoided
        rows = self._row * self._length
        return (
            (places if self.keeps_greens else 0)
            | (copies << rows if self._hold else 0)
            | (avoided << 2 * rows if self._avoid else 0)
        )

    def _legal(self, demands: int) -> Array:
        """The numbers of the words that meet these demands, in order."""
        return self._all(map(self._meeting, _set_bits(demands))).nonzero()[0]

    def raising(self, demands: int) -> Array:
        """For each word: would it raise all these demands, against a target that meets them?"""
        first_avoid = 2 * self._row * self._length
        return self._all(
            self._meeting(bit) if bit < first_avoid else ~self._meeting(bit)
            for bit in _set_bits(demands)
        )

    def _all(self, conditions: Iterable[Array]) -> Array:
        return reduce(np.logical_and, conditions, self._every_word)

    def _words_meeting(self, bit: int) -> Array:
        row, letter = divmod(bit, self._row)
        if row < self._length:
            in_place: Array = self._letters[row] == letter
            return in_place
        copies: Array = np.add.reduce(self._letters == letter, dtype=np.uint16)
        return copies > row - self._length if row < 2 * self._length else np.equal(copies, 0)


def _set_bits(number: int) -> Iterator[int]:
    while number:
        bit = number.bit_length() - 1
        yield bit
        number ^= 1 << bit
