"""Match count, rung 2: look one step ahead, and expect the worst."""

from wordypy import MatchBot, MatchGame
from wordypy.solver import best_guess


class MatchMinimaxBot(MatchBot):
    """Guesses the candidate whose largest group is smallest.

    A guess splits the candidates into groups, one for each score that might come back.
    """

    def start(self, game: MatchGame) -> None:
        self.game = game
        self.history: list[tuple[str, int]] = []

    def make_guess(self) -> str:
        return best_guess(self.game, self.history, cost=lambda size: size, combine=max, probe=False)

    def record_guess_results(self, guess: str, guess_results: int) -> None:
        self.history.append((guess, guess_results))
