"""Rung 1: follow the rules, and think no further."""

import random

from wordypy import Bot, Letter, LetterGame


class RandomBot(Bot):
    """Guesses any word that the rules allow, whether or not it could be the target."""

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        return random.choice(self.game.legal_guesses(self.history))

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        self.history.append((guess, self.game.pattern(guess_results)))
