"""Halving: each guess rules out half of the numbers that are left."""

from wordypy import Hint, NumberBot, NumberGame


class BinaryBot(NumberBot):
    """Guesses the midpoint, rounded down."""

    def start(self, game: NumberGame) -> None:
        self.low = game.low
        self.high = game.high

    def make_guess(self) -> int:
        return (self.low + self.high) // 2

    def record_guess_results(self, guess: int, guess_results: Hint) -> None:
        if guess_results.direction == "too low":
            self.low = guess + 1
        elif guess_results.direction == "too high":
            self.high = guess - 1
