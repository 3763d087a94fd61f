"""What every guessing game has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NoReturn, TypeVar

from wordypy.errors import IllegalGuessError, InputError

Guess = TypeVar("Guess")
Feedback = TypeVar("Feedback")

# The judged guesses of one game, each with its feedback.
History = Sequence[tuple[Guess, Feedback]]

_HELPERS = ("narrow", "candidates", "partition", "feedback")


def _withheld(*arguments: object, **keywords: object) -> NoReturn:
    names = ", ".join(_HELPERS)
    raise AttributeError(f"This assignment withholds the game's {names}. Write your own filter.")


@dataclass(frozen=True, eq=False)
class Game(ABC, Generic[Guess, Feedback]):
    """The public facts and the rules of a game. It never holds a target."""

    kind: ClassVar[str]

    rules: str
    attempts: int
    answers: Sequence[Guess]
    lends_helpers: bool = field(default=True, kw_only=True)  # May a bot call _HELPERS?

    @abstractmethod
    def feedback(self, guess: Guess, target: Guess) -> Feedback:
        """What a player would be told about this guess, if that were the target."""

    @abstractmethod
    def read_guess(self, guess: object) -> Guess:
        """The guess in its standard form. Raises IllegalGuessError if it has the wrong shape."""

    def judge(
        self, guess: object, history: History[Guess, Feedback], *, listed: bool = True
    ) -> Guess:
        """The guess in its standard form. Raises IllegalGuessError if the rules forbid it now.

        With `listed=False`, a word need not be in the word list.
        """
        return self.read_guess(guess)

    def parse(self, text: object) -> Guess:
        """Like `read_guess`, but it also takes what a person would type, such as "1,000"."""
        return self.read_guess(text)

    def results(self, guess: Guess, feedback: Feedback) -> Any:
        """The feedback in the form that `record_guess_results` receives."""
        return feedback

    def for_bot(self) -> "Game[Guess, Feedback]":
        """The game as `start` receives it."""
        if self.lends_helpers:
            return self
        lent = replace(self)
        vars(lent).update(dict.fromkeys(_HELPERS, _withheld))
        return lent

    def partition(
        self, guess: Guess, candidates: Iterable[Guess]
    ) -> dict[Feedback, Sequence[Guess]]:
        """The candidates, grouped by the feedback that each would give to this guess."""
        groups: dict[Feedback, list[Guess]] = {}
        for candidate in candidates:
            groups.setdefault(self.feedback(guess, candidate), []).append(candidate)
        return {feedback: tuple(group) for feedback, group in groups.items()}

    def narrow(
        self, candidates: Sequence[Guess], guess: Guess, feedback: Feedback
    ) -> Sequence[Guess]:
        """The candidates that would have given this feedback."""
        return self.partition(guess, candidates).get(feedback, ())

    def candidates(self, history: History[Guess, Feedback]) -> Sequence[Guess]:
        """The answers that fit all the feedback so far."""
        candidates = self.answers
        for guess, feedback in history:
            candidates = self.narrow(candidates, guess, feedback)
        return candidates

    def __deepcopy__(self, memo: object) -> "Game[Guess, Feedback]":
        return self  # A game never changes, so copies of a bot can share it.


AnyGame = Game[Any, Any]


def read_target(game: AnyGame, target: object) -> Any:
    """A target that a user names, in its standard form. It need not be one of the answers."""
    try:
        return game.parse(target)
    except IllegalGuessError as error:
        raise InputError(f"That cannot be the target. {error}") from None
