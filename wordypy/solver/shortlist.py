"""A cheap first opinion of every guess, from its letters alone, for a search that may skip some."""

from collections.abc import Sequence

import numpy as np

from wordypy.solver.groups import count_true
from wordypy.solver.table import LETTERS, Array, spell


class Shortlist:
    """Each letter of a guess asks two questions: is it in this place, and is it in the target?

    A question is worth the number of pairs of candidates that it tells apart.
    """

    def __init__(self, words: Sequence[str], answers: int, *, by_place_only: bool) -> None:
        letters = spell(words).astype(np.intp) - ord("A")
        is_repeat = [(letters[:at] == letters[at]).any(axis=0) for at in range(len(letters))]
        # A tile from 26 up asks only the first question: a repeated letter has asked the second.
        self._tiles = letters + LETTERS * (np.array(is_repeat) | by_place_only)
        in_place = letters.T[:answers, :, None] == np.arange(LETTERS)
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
