"""A word game whose feedback is a colour for each letter. A bot is told it as Letters."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from wordypy.errors import InputError
from wordypy.games.base import History
from wordypy.games.patterns import (
    ABSENT,
    GREEN,
    YELLOW,
    contradiction,
    counted_pattern,
    is_pattern,
    typed_pattern,
)
from wordypy.games.word_game import WordGame
from wordypy.letter import Letter


class LetterGame(WordGame[str]):
    """Guess a word, and learn a colour for each letter. Feedback is a pattern such as "G..Y."."""

    shows_tiles = True

    @property
    def has_usual_colours(self) -> bool:
        return not self.file or self.file.has_usual_colours

    @property
    def told(self) -> str:
        return (
            "a `Letter` for each letter of that guess.\n"
            "  Its `letter` is the character. `is_in_correct_place()` is true for a `G`, and "
            "`is_in_word()`\n  is true for a `G` or a `Y`. "
            "The guess and the letters are always in capitals."
        )

    @property
    def examples(self) -> list[tuple[str, str]]:
        return super().examples if self.file else [("DRIVE", "DOGGY"), ("DADDY", "DOGGY")]

    @property
    def starter(self) -> str:
        return "own_tiles" if self.file else self.kind

    def results(
        self, guess: str, feedback: str, make_letter: Callable[[str], Any] = Letter
    ) -> list[Letter]:
        letters = [make_letter(character) for character in guess]
        for letter, colour in zip(letters, feedback, strict=True):
            if colour != ABSENT:
                letter.in_word = True
            if colour == GREEN:
                letter.in_correct_place = True
        return letters

    @staticmethod
    def pattern(guess_results: Iterable[Letter]) -> str:
        """The pattern that these Letters spell: the reverse of `results`."""
        return "".join(
            GREEN if letter.in_correct_place else YELLOW if letter.in_word else ABSENT
            for letter in guess_results
        )

    def read_feedback(self, guess: str, text: str) -> str:
        pattern = typed_pattern(text)
        if is_pattern(pattern, self.length):
            return pattern
        problem = (
            f"the pattern needs {self.length} marks, each G (right place), Y (elsewhere), "
            ". or B (absent), or a coloured square."
        )
        if text.isdigit() and len(text) < max(2, self.length):
            problem += " For a count, add --rules match."
        raise InputError(problem)

    def why_impossible(self, guess: str, feedback: str) -> str:
        if self.file:
            return ""
        return contradiction(guess, feedback, self.book.feedback is counted_pattern)

    def other_rules_that_fit(self, history: History[str, str]) -> str:
        other = "wordypy" if self.book.feedback is counted_pattern else "wordle"
        if self.file or not replace(self, rules=other).candidates(history):
            return ""
        return f" The clues do fit --rules {other}, which colours repeated letters differently."
