"""Small games like a given one, for the checks. They are made the same way everywhere.

Built-in rules get made-up words. A rules file gets a few of its own answers, since nothing is known
of what it does with other words.
"""

import hashlib
from collections import Counter
from functools import lru_cache
from itertools import cycle, islice, product
from typing import Any

from wordypy.errors import RulesError
from wordypy.games import AnyGame, LetterGame, WordGame, number_game

_CONSONANTS = "BDKLMNPRSTVZ"
_VOWELS = "AEIOU"
_FIRST_NUMBER = 1001
_FOUR_LETTERS = ("BDKL", "AEIO", "MNPR", "AEIO", "STVZ")
_DOUBLED = (0, 2, 3, 1)  # Twice each element of the field of four, where adding is xor.

_FAIR_WITHOUT_GREENS = 20
_FAIR_WORDS = 32
_FAIR_ROUNDS = 4
_FAIR_SHARE = 0.9

ATTEMPTS = 6


def small_game(like: AnyGame, size: int) -> AnyGame:
    """The same rules on another list of about this size, or on an unusual range."""
    if not isinstance(like, WordGame):
        return number_game(_FIRST_NUMBER, _FIRST_NUMBER + size - 1, ATTEMPTS)
    if like.file:  # With an attempt for each word, however hard the game is.
        words = _some_answers(like, min(size, (len(like.answers) + 1) // 2))
        return like.with_words(words, attempts=len(words))
    made_up = dict.fromkeys(_made_up_word(like.length, index) for index in range(size * 10))
    return _in_its_letters(like, sorted(list(made_up)[:size]))


@lru_cache(maxsize=8)
def fair_game(like: AnyGame) -> AnyGame | None:
    """A game that is easy for a bot that uses its feedback. None if these rules give none.

    With built-in colours, any two of its 16 words share a place, and only four words have that
    letter there. So a bot that keeps its greens has three words left after the first, while blind
    guesses win a third of the games. In other built-in word games they win under a third.
    """
    if isinstance(like, WordGame) and like.file:
        return _with_enough_attempts(like.with_words(_some_answers(like, _FAIR_WORDS)))
    if not isinstance(like, WordGame):  # Counting upwards is one of the ways to find a number.
        return small_game(like, ATTEMPTS)
    if not isinstance(like, LetterGame) or like.length < len(_FOUR_LETTERS):
        return small_game(like, _FAIR_WITHOUT_GREENS)
    words = []
    for a, b in product(range(4), repeat=2):
        picks = (a, b, a ^ b, a ^ _DOUBLED[b], a ^ b ^ _DOUBLED[b])
        word = [letters[pick] for letters, pick in zip(_FOUR_LETTERS, picks, strict=True)]
        words.append("".join(islice(cycle(word), like.length)))
    return _in_its_letters(like, words)


def _some_answers(like: WordGame[Any], count: int) -> tuple[str, ...]:
    return like.answers[:: max(len(like.answers) // count, 1)][:count]


def _with_enough_attempts(game: WordGame[Any]) -> AnyGame | None:
    """The game, with the fewest attempts in which guesses that fit the feedback win nearly all."""
    games = list(product(game.answers, range(_FAIR_ROUNDS)))
    lengths = [_guesses_to_win(game, target, variation) for target, variation in games]
    for attempts in range(2, len(game.words) + 2):
        wins = sum(length is not None and length <= attempts for length in lengths)
        if wins >= _FAIR_SHARE * len(games):
            return game.with_words(game.words, attempts=attempts)
    return None


def _guesses_to_win(game: WordGame[Any], target: str, variation: int) -> int | None:
    """None if the target is never found: on so short a list, the rules may leave no legal word."""
    history: list[tuple[str, Any]] = []
    while len(history) < len(game.words):
        try:
            choices = game.choices(game.candidates(history), history)
        except RulesError:
            return None
        guess = choices[(7 * variation + len(history)) % len(choices)]
        history.append((guess, game.feedback(guess, target)))
        if guess == target:
            return len(history)
    return None


def _in_its_letters(like: WordGame[Any], words: list[str]) -> AnyGame:
    """A bot for a Russian list may know no other letters, so use the commonest of the real list."""
    if like.alphabet.letters != "a-z" and not (text := "".join(like.words)).isascii():
        ours = _VOWELS + _CONSONANTS
        theirs = dict.fromkeys([*(letter for letter, _ in Counter(text).most_common()), *ours])
        table = str.maketrans(dict(zip(ours, theirs, strict=False)))
        words = [word.translate(table) for word in words]
    return like.with_words(words, attempts=ATTEMPTS)


def _made_up_word(length: int, index: int) -> str:
    draws = hashlib.shake_128(str(index).encode()).digest(length)
    alphabets = (_VOWELS if place % 2 else _CONSONANTS for place in range(length))
    return "".join(each[draw % len(each)] for each, draw in zip(alphabets, draws, strict=True))
