"""The options that choose a game, as the engine and every command take them."""

import os
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from wordypy.errors import InputError
from wordypy.files import FilePath, decode, read_bytes
from wordypy.games import USUAL_RANGE, AnyGame, RulesFile, number_game, word_game
from wordypy.text import counted, note
from wordypy.words import read_words

USUAL_RULES = "wordypy"
_MAX_RULES_MEGABYTES = 1

# An engine that plays thousands of games loads the same list for each of them.
_remembered_game = lru_cache(maxsize=4)(word_game)


@dataclass(frozen=True)
class GameOptions:
    """Each field is the command-line option of the same name; None means its default."""

    rules: FilePath = USUAL_RULES  # The name of a built-in game, or the path of a rules file.
    words: FilePath | None = None
    answers: FilePath | None = None
    length: int | None = None
    range: tuple[int, int] | None = None
    attempts: int | None = None
    letters: str = "a-z"

    @property
    def rules_path(self) -> FilePath | None:
        """The rules file, unless the rules are built in."""
        return self.rules if str(self.rules).lower().endswith(".py") else None

    def load(self) -> tuple[AnyGame, list[str]]:
        """The game, and a line for each word file that needed cleaning."""
        check_positive("length", self.length)
        check_positive("attempts", self.attempts)
        if self.rules == "number":
            if self.words or self.answers or self.length:
                raise InputError("The number game takes a range, not words, answers or a length.")
            if self.letters != GameOptions.letters:
                raise InputError("The number game has no letters to choose.")
            return number_game(*_low_and_high(self.range or USUAL_RANGE), self.attempts), []
        if self.range:
            raise InputError("A range is for the number game only (--rules number).")

        rules = read_rules(self.rules_path) if self.rules_path else str(self.rules)
        words = answers = read_words(self.words, self.length, self.letters)
        alphabet = words.alphabet
        if self.answers:
            answers = read_words(self.answers, len(words.words[0]), alphabet)
        game = _remembered_game(rules, words.words, answers.words, self.attempts, alphabet)
        notes = [words.note, answers.note]
        if added := len(game.words) - len(words.words):
            more = counted(added, "answer")
            notes.append(f"{self.answers}: added {more} that the word list lacked.")
        return game, list(filter(None, dict.fromkeys(notes)))

    def game(self) -> AnyGame:
        """Load the game, and tell the user what was left out of its word files."""
        game, notes = self.load()
        for line in notes:
            note(line)
        return game

    def flags(self) -> list[str]:
        """The command-line arguments that choose this same game."""
        flags = []
        for name in ("rules", "words", "answers", "length", "attempts", "letters"):
            if (value := getattr(self, name)) != getattr(GameOptions, name):
                flags += [f"--{name}", str(value)]
        return flags + (["--range", *map(str, self.range)] if self.range else [])


def read_rules(path: FilePath) -> RulesFile:
    """A rules file, read and not yet run."""
    source = decode(read_bytes(path, _MAX_RULES_MEGABYTES))
    return RulesFile(os.path.basename(path), source.replace("\r\n", "\n"))


def check_positive(name: str, value: Any, *, whole: bool = True) -> None:
    """Refuse a keyword's value as the command line would. None stands for the default."""
    is_number = isinstance(value, Integral if whole else Real)
    if value is not None and not (is_number and value > 0):
        wanted = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {wanted} above 0, not {value!r}.")


def _low_and_high(given: object) -> tuple[int, int]:
    match given:
        case (Integral() as low, Integral() as high):
            return int(low), int(high)
    raise InputError(f"range must be two whole numbers, such as (1, 100), not {given!r}.")
