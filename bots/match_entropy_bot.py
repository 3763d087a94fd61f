"""Match count, rung 3: look one step ahead, and weigh every outcome by how likely it is."""

from math import log2

from wordypy import MatchBot, MatchGame
from wordypy.solver import best_guess


class MatchEntropyBot(MatchBot):
    """Guesses the candidate whose score tells the most, on average.

    A guess splits the candidates into groups, one for each score that might come back. If the
    target is in a group of `size` words, log2(size) bits are still missing, and `size` targets end
    up there. The fewer bits are missing in all, the greater the entropy of the score.
    """

    def start(self, game: MatchGame) -> None:
        self.game = game
        self.history: list[tuple[str, int]] = []

    def make_guess(self) -> str:
        return best_guess(
            self.game, self.history, cost=lambda size: size * log2(size), combine=sum, probe=False
        )

    def record_guess_results(self, guess: str, guess_results: int) -> None:
        self.history.append((guess, guess_results))
