"""Rung 2: keep only the words that fit the feedback."""

from wordypy import Bot, Letter, LetterGame


class FirstBot(Bot):
    """Guesses the first candidate: the first word that could still be the target."""

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.candidates = game.candidates([])
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        # These are just the candidates, unless the rules ban some of them.
        return self.game.choices(self.candidates, self.history)[0]

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        # A word stays a candidate if, as the target, it would have given this very pattern.
        pattern = self.game.pattern(guess_results)
        self.candidates = self.game.narrow(self.candidates, guess, pattern)
        self.history.append((guess, pattern))
