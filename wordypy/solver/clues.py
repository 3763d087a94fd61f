"""Clues as a person types them, such as CRANE=..Y.G, and which one is at fault if none fit."""

import reprlib
from collections.abc import Iterable
from typing import Any

from wordypy.alphabet import check_script
from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import History, LetterGame, WordGame, word_game
from wordypy.games.letters import RULE_SETS
from wordypy.games.patterns import ABSENT, GREEN, YELLOW, counted_pattern

# What else a mark may be typed as: B for black, or a square of a shared grid, where orange and blue
# are the high-contrast green and yellow. A pasted square may bring a variation selector.
_MARKS = str.maketrans(
    dict.fromkeys("\N{LARGE GREEN SQUARE}\N{LARGE ORANGE SQUARE}", GREEN)
    | dict.fromkeys("\N{LARGE YELLOW SQUARE}\N{LARGE BLUE SQUARE}", YELLOW)
    | dict.fromkeys("B\N{BLACK LARGE SQUARE}\N{WHITE LARGE SQUARE}", ABSENT)
    | dict.fromkeys("\N{BLACK MEDIUM SQUARE}\N{WHITE MEDIUM SQUARE}", ABSENT)
    | dict.fromkeys("\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16} ", "")
    | {"\N{HORIZONTAL ELLIPSIS}": ABSENT * 3}  # Phones and word processors join three dots.
)


def read_clues(game: WordGame[Any], texts: Iterable[str]) -> History[str, Any]:
    """The history that the clues spell. Raises InputError unless some answer fits them all."""
    history = [_read_clue(game, text) for text in texts]
    for number, clue in enumerate(history, 1):
        if isinstance(game, LetterGame) and (reason := _contradiction(game, *clue)):
            fault = f"The pattern of {_name(number, clue)} is impossible for any word: {reason}."
            raise InputError(fault + _other_colouring(game, history))
    for number in range(1, len(history) + 1):
        if not game.candidates(history[:number]):
            raise InputError(_fault(game, history[:number]) + _other_colouring(game, history))
    return history


def clue_text(clue: tuple[str, Any]) -> str:
    return f"{clue[0]}={clue[1]}"


def _read_clue(game: WordGame[Any], text: str) -> tuple[str, Any]:
    word, equals, feedback = (part.strip() for part in text.partition("="))
    shown = reprlib.repr(text)
    if not equals:
        example = "CRANE=..Y.G" if isinstance(game, LetterGame) else "CRANE=2"
        raise InputError(f"The clue {shown} must be a guess, =, and its feedback, as in {example}.")
    try:
        guess = game.read_guess(word)
        check_script(guess, game.words)
    except IllegalGuessError as error:
        raise InputError(f"In the clue {shown}: {error}") from None

    if not isinstance(game, LetterGame):
        if feedback not in map(str, range(game.length + 1)):
            raise InputError(f"In the clue {shown}: the count must be from 0 to {game.length}.")
        return guess, int(feedback)
    pattern = feedback.upper().translate(_MARKS)
    if len(pattern) != game.length or not set(pattern) <= {GREEN, YELLOW, ABSENT}:
        is_count = feedback.isdigit() and len(feedback) < max(2, game.length)
        raise InputError(
            f"In the clue {shown}: the pattern needs {game.length} marks, each G (right place), "
            "Y (elsewhere), . or B (absent), or a coloured square."
            + " For a count, add --rules match."
            * is_count
        )
    return guess, pattern


def _contradiction(game: LetterGame, guess: str, pattern: str) -> str:
    """Why no string of letters, listed or not, could give this pattern. Empty if one could."""
    counts_copies = RULE_SETS[game.rules].colour is counted_pattern
    marks: dict[str, str] = {}
    for letter, mark in zip(guess, pattern, strict=True):
        marks[letter] = marks.get(letter, "") + mark
    for letter, own in marks.items():
        if counts_copies:
            if YELLOW in own.partition(ABSENT)[2]:
                return f"the earlier {letter} would be the yellow one"
            unplaced = own.count(YELLOW)
        else:
            if ABSENT in own and set(own) != {ABSENT}:
                return f"{letter} is marked both absent and present"
            unplaced = YELLOW in own and GREEN not in own
        # A yellow letter stands where neither a green nor that same letter was guessed.
        if unplaced > len(pattern) - pattern.count(GREEN) - len(own) + own.count(GREEN):
            return f"the yellow {letter} has no other place to go"
    return ""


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


def _other_colouring(game: WordGame[Any], history: History[str, Any]) -> str:
    """Repeated letters are coloured in two ways, and it is easy to ask for the wrong one."""
    if isinstance(game, LetterGame):
        other = "wordypy" if RULE_SETS[game.rules].colour is counted_pattern else "wordle"
        if word_game(other, game.answers).candidates(history):
            return f" The clues do fit --rules {other}, which colours repeated letters differently."
    return ""
