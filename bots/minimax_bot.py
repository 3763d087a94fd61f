"""Rung 5: look one step ahead, and expect the worst."""

from wordypy import Bot, Letter, LetterGame
from wordypy.solver import best_guess


class MinimaxBot(Bot):
    """Makes the guess whose largest group is smallest, even one that cannot be the target.

    A guess splits the candidates into groups, one for each pattern that might come back. In plain
    Python, which is far slower, this bot minimises over `game.legal_guesses(history)`:

        max(len(group) for group in game.partition(guess, candidates).values())
    """

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        return best_guess(self.game, self.history, cost=lambda size: size, combine=max)

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        self.history.append((guess, self.game.pattern(guess_results)))
