"""Counting: the slowest way that is sure to get there."""

from wordypy import Hint, NumberBot, NumberGame


class SequentialBot(NumberBot):
    """Counts up from the lowest number. It meets the target before it can leave the range."""

    def start(self, game: NumberGame) -> None:
        self.next_number = game.low

    def make_guess(self) -> int:
        return self.next_number

    def record_guess_results(self, guess: int, guess_results: Hint) -> None:
        self.next_number = guess + 1
