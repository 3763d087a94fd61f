"""Match count, rung 1: keep only the words that fit the scores."""

from wordypy import MatchBot, MatchGame


class MatchFirstBot(MatchBot):
    """Guesses the candidate that comes first in alphabetical order."""

    def start(self, game: MatchGame) -> None:
        self.game = game
        self.candidates = game.candidates([])

    def make_guess(self) -> str:
        return min(self.candidates)

    def record_guess_results(self, guess: str, guess_results: int) -> None:
        # A word stays a candidate if, as the target, it would have given this very score.
        self.candidates = self.game.narrow(self.candidates, guess, guess_results)
