"""The classes that a student builds on: one for each game."""

from typing import Generic, TypeVar

from wordypy.files import FilePath
from wordypy.games import AnyGame, Hint, LetterGame, MatchGame, NumberGame
from wordypy.letter import Letter
from wordypy.words.for_bots import words_for_a_bot

Played = TypeVar("Played", bound=AnyGame)
Guess = TypeVar("Guess")
Results = TypeVar("Results")


class BaseBot(Generic[Played, Guess, Results]):
    """What the engine asks of every bot. A bot plays one game; the next game gets a new bot."""

    def start(self, game: Played) -> None:
        """Called before the first guess with the game's public facts, never the target."""

    def make_guess(self) -> Guess:
        """Return the next guess."""
        raise NotImplementedError(f"{type(self).__name__} needs a make_guess method.")

    def record_guess_results(self, guess: Guess, guess_results: Results) -> None:
        """Called after each guess with its feedback. Remember here what the next guess needs."""


class WordBot(BaseBot[Played, str, Results]):
    """A bot with a `word_list`: the words of its file, in upper case and without repeats."""

    def __init__(
        self, word_list_file: FilePath | None = None, *, letters: str | None = None
    ) -> None:
        self.word_list = list(words_for_a_bot(word_list_file, letters))


class Bot(WordBot[LetterGame, list[Letter]]):
    """Guesses a word, and is told a Letter for each of its letters, or what the rules file says."""


class MatchBot(WordBot[MatchGame, int]):
    """Guesses a word, and is told how many of its letters are in the right place."""


class NumberBot(BaseBot[NumberGame, int, Hint]):
    """Guesses a whole number, and is told a Hint."""


BASE_CLASSES: dict[str, type] = {"letter": Bot, "match": MatchBot, "number": NumberBot}


def kind_of(bot_class: type) -> str | None:
    """The kind of game that a class plays, or None if it has none of these base classes."""
    return next((kind for kind, base in BASE_CLASSES.items() if issubclass(bot_class, base)), None)
