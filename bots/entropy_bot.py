"""Rung 6: look one step ahead, and weigh every outcome by how likely it is."""

from math import log2

from wordypy import Bot, Letter, LetterGame
from wordypy.solver import best_guess


class EntropyBot(Bot):
    """Makes the guess whose feedback tells the most, on average.

    A guess splits the candidates into groups, one for each pattern that might come back. If the
    target is in a group of `size` words, log2(size) bits are still missing, and `size` targets end
    up there. The fewer bits are missing in all, the greater the entropy of the feedback.
    """

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        return best_guess(self.game, self.history, cost=lambda size: size * log2(size), combine=sum)

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        self.history.append((guess, self.game.pattern(guess_results)))
