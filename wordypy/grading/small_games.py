"""Small games that no bot has seen, made the same way everywhere."""

import hashlib

from wordypy.games import AnyGame, WordGame, number_game, word_game

_CONSONANTS = "BDKLMNPRSTVZ"
_VOWELS = "AEIOU"
_FIRST_NUMBER = 1001


def small_game(like: AnyGame, size: int, attempts: int) -> AnyGame:
    """The same rules on made-up words of the same length, or on an unusual range."""
    if not isinstance(like, WordGame):
        return number_game(_FIRST_NUMBER, _FIRST_NUMBER + size - 1, attempts)
    made_up = dict.fromkeys(_made_up_word(like.length, index) for index in range(size * 10))
    return word_game(like.rules, sorted(list(made_up)[:size]), attempts=attempts)


def _made_up_word(length: int, index: int) -> str:
    draws = hashlib.shake_128(str(index).encode()).digest(length)
    alphabets = (_VOWELS if place % 2 else _CONSONANTS for place in range(length))
    return "".join(each[draw % len(each)] for each, draw in zip(alphabets, draws, strict=True))
