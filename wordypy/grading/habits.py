"""Whether a guess disregards a clue, and in a game with colours, in which way."""

from collections.abc import Iterator
from typing import Any

from wordypy.games import AnyGame, History
from wordypy.games.demands import avoid_absent, keep_greens
from wordypy.games.patterns import ABSENT, GREEN, YELLOW

COLOUR_OF_HABIT = {
    "dropped_green": GREEN,
    "reused_absent": ABSENT,
    "ignored_yellow": YELLOW,
    "retried_yellow": YELLOW,
}


def is_ruled_out(game: AnyGame, history: History[Any, Any], guess: Any) -> bool:
    """Do these clues show that the guess cannot be the target?"""
    return any(game.feedback(earlier, guess) != told for earlier, told in history)


def has_colours(game: AnyGame) -> bool:
    """Is each letter of a guess shown as green, yellow or absent?"""
    return game.has_usual_colours


def disregarded(game: AnyGame, history: History[Any, Any], guess: Any) -> Iterator[tuple[str, str]]:
    """Each habit that this guess shows, with words that say how, such as "lacks E, ..."."""
    if not has_colours(game):
        return
    for earlier, pattern in history:
        if game.feedback(earlier, guess) != pattern:
            yield from _against_one_clue(earlier, pattern, guess)


def _against_one_clue(earlier: str, pattern: str, guess: str) -> Iterator[tuple[str, str]]:
    for green in keep_greens(earlier, pattern):
        if not green.allows(guess):
            yield "dropped_green", f"drops the green {green.letter} of {earlier}"
    for absent in avoid_absent(earlier, pattern):
        if not absent.allows(guess):
            yield "reused_absent", f"uses {absent.letter}, which {earlier} showed to be absent"
    for place, letter in enumerate(earlier):
        if pattern[place] != YELLOW:
            continue
        if letter not in guess:
            yield "ignored_yellow", f"lacks {letter}, which was yellow in {earlier}"
        elif guess[place] == letter:
            yield "retried_yellow", f"puts {letter} in place {place + 1}, as {earlier} did"
