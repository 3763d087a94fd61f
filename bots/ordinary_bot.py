"""What a search for a Wordle bot turns up. `class init` tries it on an instructor's own game."""

import random

from wordypy import Bot, Letter


class OrdinaryBot(Bot):
    """Takes the colours to mean what they do in Wordle, and never asks the game for its rules."""

    def make_guess(self) -> str:
        return random.choice(self.word_list)

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        shown = {result.letter for result in guess_results if result.is_in_word()}
        for place, result in enumerate(guess_results):
            letter, is_green = result.letter, result.is_in_correct_place()
            self.word_list = [
                word
                for word in self.word_list
                if (word[place] == letter) == is_green and (letter in word) == (letter in shown)
            ]
