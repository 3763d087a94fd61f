"""What every guessing game has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NoReturn, TypeVar

from wordypy.alphabet import A_TO_Z, Alphabet
from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import watchdog
from wordypy.games.rules_file import RulesFile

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

    kind: ClassVar[str]  # The name of its family: its base class, and its bots in `bots/`.
    usual_rules: ClassVar[str]  # The `--rules` to suggest for a bot of that family.
    bot_prefix: ClassVar[str]  # How the files of those bots begin.
    noun: ClassVar[str]  # What a target is, such as "word".
    reference_bots: ClassVar[tuple[str, ...]]  # The weakest first.
    solver_bots: ClassVar[tuple[str, ...]] = ()  # Those of them that need a table of all pairs.
    standard_bot: ClassVar[str]  # The simplest of them that uses all of its feedback.
    shows_tiles: ClassVar[bool] = False  # Is each feedback a pattern, to be drawn as tiles?

    rules: str
    attempts: int
    answers: Sequence[Guess]
    alphabet: Alphabet = field(default=A_TO_Z, kw_only=True)
    file: RulesFile | None = field(default=None, kw_only=True)  # None for built-in rules.
    lends_helpers: bool = field(default=True, kw_only=True)  # May a bot call _HELPERS?

    @property
    def listed_words(self) -> tuple[str, ...]:
        """The lines of the word file that a bot is given. A game without words has none."""
        return ()

    @property
    def accepted_words(self) -> tuple[str, ...]:
        """The listed words, and any others that are taken as guesses."""
        return ()

    @property
    def letters(self) -> str | None:
        """The choice of `--letters` by which its words were read, if it has any."""
        return None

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

    def as_private(self, public: "AnyGame") -> "Game[Guess, Feedback]":
        """The same game with secret answers, in which the public words are legal guesses too."""
        return self

    def without_secrets(self) -> "Game[Guess, Feedback]":
        """What a bot's process may be told. In a private game, any word could be the answer."""
        return self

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
        return grouped(self.feedback, guess, candidates)

    def unsolved(self, guess: Guess, targets: Iterable[Guess]) -> dict[Feedback, Sequence[Guess]]:
        """Like `partition`, without the target that the guess wins. Others may get its feedback."""
        groups = self.partition(guess, targets)
        for feedback, group in list(groups.items()):
            if guess in group:
                groups[feedback] = tuple(target for target in group if target != guess)
                if not groups[feedback]:
                    del groups[feedback]
        return groups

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

    def watch_rules(self) -> None:
        """From now on, rules that hang in this process raise RulesError."""
        if self.file:
            watchdog.start()

    def try_rules(self, history: History[Guess, Feedback]) -> None:
        """Ask the rules all that a bot might in this position. Faulty ones raise RulesError."""

    def require_a_legal_guess(self, history: History[Guess, Feedback]) -> None:
        """Raise RulesError if the rules allow no guess at all in this position."""

    @property
    def may_ban_candidates(self) -> bool:
        """Could the rules forbid a guess that fits every clue?"""
        return False

    @property
    def has_usual_colours(self) -> bool:
        """Do green, yellow and absent mean: in place, elsewhere, and not in the word?"""
        return False

    @staticmethod
    def label(feedback: object) -> str:
        """A feedback at its shortest, as it is typed in a clue."""
        return ",".join(map(str, feedback)) if isinstance(feedback, tuple) else str(feedback)

    def show(self, feedback: Feedback) -> str:
        """A feedback as a person reads it, beside its guess."""
        return str(feedback)

    @abstractmethod
    def could_be(self, candidates: Sequence[Guess]) -> str:
        """A line that tells a player what could still be the target."""

    @property
    @abstractmethod
    def description(self) -> str:
        """The rules in words, for the handout and for a player."""

    @property
    @abstractmethod
    def goal(self) -> str:
        """What a player must find, such as "a hidden 5-letter word"."""

    @property
    @abstractmethod
    def told(self) -> str:
        """What `record_guess_results` is given, in Markdown, for the handout."""

    @property
    def examples(self) -> list[tuple[Guess, Guess]]:
        """Pairs of a guess and a target whose feedback makes the description clearer."""
        return []

    @property
    def starter(self) -> str:
        """The name of the template that a student's bot starts from."""
        return self.kind

    @abstractmethod
    def size(self) -> list[str]:
        """How much there is to choose from, such as "4,405 words"."""

    def facts(self) -> dict[str, Any]:
        """All that tells this game from another, as JSON has it."""
        lists = dict.fromkeys(["words_sha256", "answers_sha256", "letters", "range"])
        return {"rules": self.rules, "attempts": self.attempts, **lists}

    def __deepcopy__(self, memo: object) -> "Game[Guess, Feedback]":
        return self  # A game never changes, so copies of a bot can share it.


AnyGame = Game[Any, Any]


def grouped(
    feedback: Callable[[Guess, Guess], Feedback], guess: Guess, candidates: Iterable[Guess]
) -> dict[Feedback, Sequence[Guess]]:
    groups: dict[Feedback, list[Guess]] = {}
    for candidate in candidates:
        groups.setdefault(feedback(guess, candidate), []).append(candidate)
    return {answer: tuple(group) for answer, group in groups.items()}


def read_target(game: AnyGame, target: object) -> Any:
    """A target that a user names, in its standard form. It need not be one of the answers."""
    try:
        return game.parse(target)
    except IllegalGuessError as error:
        raise InputError(f"That cannot be the target. {error}") from None
