"""One letter of a guess, and what the engine said about it."""

from dataclasses import dataclass


@dataclass(eq=False)
class Letter:
    """A guessed letter: green (in the correct place), yellow (in the word) or absent.

    A green letter is also in the word, so ask `is_in_correct_place()` first.
    """

    letter: str
    in_word: bool = False
    in_correct_place: bool = False

    def is_in_word(self) -> bool:
        """Is this letter in the target, here or elsewhere?"""
        return self.in_word

    def is_in_correct_place(self) -> bool:
        """Does the target have this letter in this very place?"""
        return self.in_correct_place
