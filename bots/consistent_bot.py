"""Rung 3: do not favour the start of the alphabet."""

import random

from wordypy import Bot, Letter, LetterGame


class ConsistentBot(Bot):
    """Guesses a random candidate: any word that could still be the target."""

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.candidates = game.candidates([])
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        return random.choice(self.game.choices(self.candidates, self.history))

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        pattern = self.game.pattern(guess_results)
        self.candidates = self.game.narrow(self.candidates, guess, pattern)
        self.history.append((guess, pattern))
