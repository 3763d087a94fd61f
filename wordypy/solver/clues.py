"""Clues as a person types them, such as CRANE=..Y.G, and which one is at fault if none fit."""

import reprlib
from collections.abc import Iterable
from typing import Any

from wordypy.alphabet import check_script
from wordypy.errors import InputError, RulesError
from wordypy.games import History, WordGame


def read_clues(game: WordGame[Any], texts: Iterable[str]) -> History[str, Any]:
    """The history that the clues spell. Raises InputError unless some answer fits them all."""
    history = [_read_clue(game, text) for text in texts]
    for number, clue in enumerate(history, 1):
        if reason := game.why_impossible(*clue):
            fault = f"The pattern of {_name(number, clue)} is impossible for any word: {reason}."
            raise InputError(fault + game.other_rules_that_fit(history))
    for number in range(1, len(history) + 1):
        if not game.candidates(history[:number]):
            raise InputError(_fault(game, history[:number]) + game.other_rules_that_fit(history))
    return history


def clue_text(clue: tuple[str, Any]) -> str:
    return f"{clue[0]}={WordGame.label(clue[1])}"


def _read_clue(game: WordGame[Any], text: str) -> tuple[str, Any]:
    word, equals, feedback = (part.strip() for part in text.partition("="))
    shown = reprlib.repr(text)
    if not equals:
        example = game.words[0], game.feedback(game.words[0], game.answers[-1])
        raise InputError(
            f"The clue {shown} must be a guess, =, and its feedback, as in {clue_text(example)}."
        )
    try:
        guess = game.read_guess(word)
        check_script(guess, game.words)
        return guess, game.read_feedback(guess, feedback)
    except RulesError:
        raise
    except InputError as error:
        raise InputError(f"In the clue {shown}: {error}") from None


def _fault(game: WordGame[Any], history: History[str, Any]) -> str:
    """Why the last clue leaves no candidate."""
    *earlier, last = history
    culprit = _name(len(history), last)
    if not game.candidates([last]):
        return f"No answer in the list fits {culprit}."
    for number, clue in enumerate(earlier, 1):
        if not game.candidates([clue, last]):
            return f"No answer in the list fits both {culprit} and {_name(number, clue)}."
    return f"No answer in the list fits {culprit} together with the clues before it."


def _name(number: int, clue: tuple[str, Any]) -> str:
    return f"clue {number} ({clue_text(clue)})"
