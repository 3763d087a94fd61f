"""Tells a deliberate probe from a slip. Both are guesses that cannot be the target."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from wordypy.games import AnyGame
from wordypy.runner.player import Turns

Move = tuple[Turns, Any]

# A bot whose probes are this often good is taken to mean the others too: it may see further.
DELIBERATE_SHARE = 0.8
_RIVALS = 3
_MOST_CANDIDATES = 40


def excused_guesses(game: AnyGame, moves: Sequence[Move]) -> set[Move]:
    """Of these guesses, which all disregard a clue, those that do so to learn more."""
    informative, good = set(), set()
    for move in moves:
        history, guess = move
        if len(history) + 1 == game.attempts:
            continue  # Nothing learnt on the last attempt can be used.
        candidates = _spread(game.candidates(history), _MOST_CANDIDATES)
        groups = len(game.partition(guess, candidates))
        if groups > 1:
            informative.add(move)
            rivals = _spread(candidates, _RIVALS)
            if groups >= median(len(game.partition(rival, candidates)) for rival in rivals):
                good.add(move)
    return informative if len(good) >= DELIBERATE_SHARE * len(moves) else good


def _spread(words: Sequence[Any], most: int) -> Sequence[Any]:
    return words[:: -(-len(words) // most)]
