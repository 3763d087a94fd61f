"""Rung 4: prefer common letters, since a clue about them rules out the most words."""

from collections import Counter

from wordypy import Bot, Letter, LetterGame


class FrequencyBot(Bot):
    """Guesses the candidate whose letters the most candidates share."""

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.candidates = game.candidates([])
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        # Sets, because the second copy of a letter in a word tells us little.
        words_with = Counter(letter for word in self.candidates for letter in set(word))
        choices = self.game.choices(self.candidates, self.history)
        return max(choices, key=lambda word: sum(words_with[each] for each in set(word)))

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        pattern = self.game.pattern(guess_results)
        self.candidates = self.game.narrow(self.candidates, guess, pattern)
        self.history.append((guess, pattern))
