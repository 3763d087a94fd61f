"""A game with its words numbered and its whole table worked out: what a search runs on."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from wordypy.errors import InputError
from wordypy.files import MEGABYTE
from wordypy.games import AnyGame, History, WordGame
from wordypy.solver.groups import count_true
from wordypy.solver.legality import Legality
from wordypy.solver.pair_table import PairTable, pair_table
from wordypy.solver.table import Array, Table, cells, number_letters

AnyTable = Table | PairTable

MAX_MEGABYTES = 800
_COLUMNS_AT_ONCE = 64


def require_words(game: AnyGame) -> WordGame[Any]:
    if not isinstance(game, WordGame):
        raise InputError("The number game needs no solver: guess the middle of what is left.")
    return game


def remaining_game(game: WordGame[Any], history: History[str, Any]) -> WordGame[Any]:
    """The rest of a game, as a game of its own: the candidates, legal guesses and attempts left."""
    if not history:
        return game
    candidates = game.candidates(history)
    if not candidates:
        raise InputError("No answer fits all of that feedback.")
    if any(guess in candidates for guess, _ in history):
        raise InputError(f"That game is over: {candidates[0]} has won it.")
    if len(history) >= game.attempts:
        raise InputError(f"No attempt is left of the {game.attempts}; --attempts allows more.")
    return game.after(history)


def table_for(game: WordGame[Any], guesses: Sequence[str], targets: Sequence[str]) -> AnyTable:
    if game.file:
        return pair_table(game.file, guesses, targets)
    assert game.book.fast_table
    return Table(game.book.fast_table, guesses, targets)


class Board:
    """The answers are numbered first, so a candidate has one number as target and as guess.

    They are sorted, as are the other words, so the order of a word file changes nothing.
    """

    def __init__(self, game: WordGame[Any]) -> None:
        answers = sorted(game.answers)
        words = answers + sorted(game.words)
        self.game = game.with_words(words, answers)
        self.words = self.game.words
        self.answers = tuple(range(len(answers)))
        table = table_for(game, self.words, answers)
        # The answers' own columns may come to be held three times.
        size = len(answers) * (len(self.words) + 2 * len(answers))
        self.megabytes = size * table.dtype.itemsize // MEGABYTE
        if self.megabytes > MAX_MEGABYTES:
            raise InputError(
                f"A search of {len(self.words):,} words and {len(answers):,} answers would need "
                f"{self.megabytes:,} MB; the limit is {MAX_MEGABYTES}. Give fewer --answers."
            )
        self._codes = table.codes(np.arange(len(answers)))
        self.legality = Legality(self.game)
        self.column = _column_reader(self._codes)

    @cached_property
    def shortlist(self) -> "Shortlist | None":
        """None unless the feedback is known to be about single letters."""
        by_place_only = self.game.book.fast_table == "matches"
        if not (by_place_only or self.game.has_usual_colours):
            return None
        return Shortlist(self.words, len(self.answers), by_place_only=by_place_only)

    def codes(self, candidates: Sequence[int], guesses: Array) -> Array:
        """`codes[candidate, guess]`, for guesses that are in order."""
        if len(guesses) < len(self.words):
            return cells(self._codes, candidates, guesses)
        is_all = len(candidates) == len(self.answers)
        return self._codes if is_all else self._codes.take(candidates, axis=0)

    def split(self, candidates: Sequence[int], guess: int) -> list[list[int]]:
        """The groups that a guess makes, largest first."""
        return split(candidates, self._codes[candidates, guess].tolist())

    def demands(self, guess: int, target: int) -> int:
        return self.legality.demands(self.words[guess], self.words[target])


def _column_reader(codes: Array) -> Callable[[int], Sequence[int]]:
    """Gives one guess's code for each answer, in a form that plain Python reads fast."""

    @cache
    def transposed(start: int) -> Array:
        return codes[:, start : start + _COLUMNS_AT_ONCE].copy().T.copy()

    @cache
    def column(guess: int) -> Sequence[int]:
        offset = guess % _COLUMNS_AT_ONCE
        row: memoryview = transposed(guess - offset)[offset].data
        return row.tobytes() if row.itemsize == 1 else row

    return column


def split(candidates: Iterable[int], codes: Iterable[int]) -> list[list[int]]:
    """The candidates, grouped by their codes, largest group first."""
    groups: dict[int, list[int]] = {}
    for candidate, code in zip(candidates, codes, strict=True):
        if code in groups:
            groups[code].append(candidate)
        else:
            groups[code] = [candidate]
    return sorted(groups.values(), key=len, reverse=True)


class Shortlist:
    """A cheap first opinion of every guess, from its letters alone, for a search that skips some.

    Each letter of a guess asks two questions: is it in this place, and is it in the target?
    A question is worth the number of pairs of candidates that it tells apart.
    """

    def __init__(self, words: Sequence[str], answers: int, *, by_place_only: bool) -> None:
        alphabet, letters = number_letters(words)
        letters = letters.astype(np.intp)
        is_repeat = [(letters[:at] == letters[at]).any(axis=0) for at in range(len(letters))]
        # A repeated letter asks only the first question, so its tile is numbered past the alphabet.
        self._tiles = letters + len(alphabet) * (np.array(is_repeat) | by_place_only)
        in_place = letters.T[:answers, :, None] == np.arange(len(alphabet))
        self._replies = np.concatenate([in_place, in_place.any(axis=1, keepdims=True)], axis=1)

    def pick(self, candidates: Sequence[int], guesses: Array, count: int) -> Array:
        """The candidates and the best `count` of the guesses, or more on a tie, in order."""
        yes = count_true(self._replies.take(candidates, axis=0)).astype(np.int64)
        worth = yes * (len(candidates) - yes)
        by_place, anywhere = worth[:-1], worth[-1]
        by_tile = np.concatenate([by_place + anywhere, by_place], axis=1)
        tiles = self._tiles
        if len(guesses) < tiles.shape[1]:
            tiles = tiles.take(guesses, axis=1)
        scores = np.zeros(len(guesses), np.int64)
        for worth_here, tiles_here in zip(by_tile, tiles, strict=True):
            scores += worth_here.take(tiles_here, mode="wrap")  # Quicker than checking bounds.
        chosen = scores >= np.partition(scores, -count)[-count]
        chosen[guesses.searchsorted(candidates)] = True
        return guesses.compress(chosen)
