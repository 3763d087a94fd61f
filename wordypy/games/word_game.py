"""What the games played on a word list have in common, and the simplest of them: match."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import eq

from wordypy.alphabet import A_TO_Z, Alphabet
from wordypy.errors import IllegalGuessError
from wordypy.games.base import Feedback, Game, History


@dataclass(frozen=True, eq=False)
class WordGame(Game[str, Feedback]):
    """A game whose guesses are `words` and whose targets are `answers`, all in upper case."""

    answers: tuple[str, ...]
    words: tuple[str, ...]
    alphabet: Alphabet = A_TO_Z

    @property
    def length(self) -> int:
        """The number of letters in every word."""
        return len(self.words[0])

    def read_guess(self, guess: object) -> str:
        if not isinstance(guess, str):
            raise IllegalGuessError(f"A guess must be a string, not {reprlib.repr(guess)}.")
        word = self.alphabet.normalise(guess) or self.alphabet.normalise(guess.strip())
        if len(word) == len(self.words[0]):
            return word
        if not (text := guess.strip()):
            raise IllegalGuessError(f"The guess is empty; it needs {self.length} letters.")
        if not word:
            allowed = "the letters A to Z" if self.alphabet.letters == "a-z" else "letters"
            raise IllegalGuessError(f"{reprlib.repr(text)} must have only {allowed}.")
        raise IllegalGuessError(f"{reprlib.repr(text)} must have {self.length} letters.")

    def judge(self, guess: object, history: History[str, Feedback], *, listed: bool = True) -> str:
        word = self.read_guess(guess)
        if listed and word not in _listed(self):
            raise IllegalGuessError(f"{word} is not in the word list.")
        return word

    def legal_guesses(self, history: History[str, Feedback]) -> Sequence[str]:
        """Every word that may be guessed now."""
        return self.words

    def narrow(self, candidates: Sequence[str], guess: str, feedback: Feedback) -> Sequence[str]:
        return _remembered_partition(self, guess, tuple(candidates)).get(feedback, ())

    def __repr__(self) -> str:
        return f"<{self.rules} game: {len(self.words)} words, {self.attempts} attempts>"


class MatchGame(WordGame[int]):
    """Guess a word, and learn how many letters are in the right place."""

    kind = "match"

    def feedback(self, guess: str, target: str) -> int:
        return count_matches(guess, target)


def count_matches(guess: str, target: str) -> int:
    """The number of places where two words of one length have the same letter."""
    return sum(map(eq, guess, target))


def words_hash(words: Sequence[str]) -> str:
    """The SHA-256 of a cleaned list, which does not depend on how its file was saved."""
    import hashlib  # It loads OpenSSL, which would slow down every fork of a bot.

    return hashlib.sha256("".join(f"{word}\n" for word in words).encode()).hexdigest()


# Not kept on the game, whose attributes are saved with each copy of a bot.
@lru_cache(maxsize=16)
def _listed(game: WordGame[Feedback]) -> frozenset[str]:
    return frozenset(game.words)


# The grader tries each feedback to one guess in turn, and they all need the same partition.
@lru_cache(maxsize=256)
def _remembered_partition(
    game: WordGame[Feedback], guess: str, candidates: tuple[str, ...]
) -> dict[Feedback, Sequence[str]]:
    return game.partition(guess, candidates)
