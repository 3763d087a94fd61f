"""The match game: only a count comes back."""

from operator import eq

from wordypy.games.word_game import WordGame

MAX_LENGTH = 20


def count_matches(guess: str, target: str) -> int:
    """The number of places where two words of one length have the same letter."""
    return sum(map(eq, guess, target))


class MatchGame(WordGame[int]):
    """Guess a word, and learn how many letters are in the right place."""

    kind = "match"

    def feedback(self, guess: str, target: str) -> int:
        return count_matches(guess, target)
