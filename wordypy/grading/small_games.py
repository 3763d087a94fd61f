"""Small games that no bot has seen, made the same way everywhere."""

import hashlib
from collections import Counter
from itertools import cycle, islice, product
from typing import Any

from wordypy.games import AnyGame, LetterGame, WordGame, number_game, word_game

_CONSONANTS = "BDKLMNPRSTVZ"
_VOWELS = "AEIOU"
_FIRST_NUMBER = 1001
_FOUR_LETTERS = ("BDKL", "AEIO", "MNPR", "AEIO", "STVZ")
_DOUBLED = (0, 2, 3, 1)  # Twice each element of the field of four, where adding is xor.

ATTEMPTS = 6


def small_game(like: AnyGame, size: int) -> AnyGame:
    """The same rules on made-up words of the same length, or on an unusual range."""
    if not isinstance(like, WordGame):
        return number_game(_FIRST_NUMBER, _FIRST_NUMBER + size - 1, ATTEMPTS)
    made_up = dict.fromkeys(_made_up_word(like.length, index) for index in range(size * 10))
    return _in_its_letters(like, sorted(list(made_up)[:size]))


def fair_game(like: AnyGame) -> AnyGame:
    """A game that any bot wins if it keeps its greens and never repeats a guess.

    Any two of its 16 words share a place, and only four words have that letter there. So the first
    green leaves three words, while blind guesses win a third of the games. Where that cannot be
    built, or there are no greens, there are as many targets as attempts.
    """
    if not isinstance(like, LetterGame) or like.length < len(_FOUR_LETTERS):
        return small_game(like, ATTEMPTS)
    words = []
    for a, b in product(range(4), repeat=2):
        picks = (a, b, a ^ b, a ^ _DOUBLED[b], a ^ b ^ _DOUBLED[b])
        word = [letters[pick] for letters, pick in zip(_FOUR_LETTERS, picks, strict=True)]
        words.append("".join(islice(cycle(word), like.length)))
    return _in_its_letters(like, words)


def _in_its_letters(like: WordGame[Any], words: list[str]) -> AnyGame:
    """A bot for a Russian list may know no other letters, so use the commonest of the real list."""
    if like.alphabet.letters != "a-z" and not (text := "".join(like.words)).isascii():
        ours = _VOWELS + _CONSONANTS
        theirs = dict.fromkeys([*(letter for letter, _ in Counter(text).most_common()), *ours])
        table = str.maketrans(dict(zip(ours, theirs, strict=False)))
        words = [word.translate(table) for word in words]
    return word_game(like.rules, words, attempts=ATTEMPTS, alphabet=like.alphabet)


def _made_up_word(length: int, index: int) -> str:
    draws = hashlib.shake_128(str(index).encode()).digest(length)
    alphabets = (_VOWELS if place % 2 else _CONSONANTS for place in range(length))
    return "".join(each[draw % len(each)] for each, draw in zip(alphabets, draws, strict=True))
