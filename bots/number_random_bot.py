"""Guessing at random, among the numbers that are not yet too low or too high."""

import random

from wordypy import Hint, NumberBot, NumberGame


class RandomBot(NumberBot):
    """Never repeats, yet needs no list: each guess falls outside the bounds that it leaves."""

    def start(self, game: NumberGame) -> None:
        self.low = game.low
        self.high = game.high

    def make_guess(self) -> int:
        return random.randint(self.low, self.high)

    def record_guess_results(self, guess: int, guess_results: Hint) -> None:
        if guess_results.direction == "too low":
            self.low = guess + 1
        elif guess_results.direction == "too high":
            self.high = guess - 1
