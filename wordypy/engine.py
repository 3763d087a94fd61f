"""The engine: it hides a target, and answers guesses."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from wordypy.bot import WordBot
from wordypy.errors import IllegalGuessError, InputError
from wordypy.files import FilePath
from wordypy.games import AnyGame, read_target
from wordypy.interfaces import introduce, tell
from wordypy.options import GameOptions
from wordypy.submissions.explain import ending_at_own_line
from wordypy.words.for_bots import reread_words

Outcome = Literal["won", "out_of_attempts", "illegal_guess", "crash", "timeout", "unplayed"]


@dataclass(frozen=True)
class Play:
    """One finished game. `guesses` are the legal ones; `rejected` is an illegal last one."""

    target: Any
    outcome: Outcome
    guesses: list[Any]
    reason: str = ""
    rejected: Any = None
    error: str = ""  # The type of the exception that ended the game, if one did.

    @property
    def won(self) -> bool:
        return self.outcome == "won"


class GameEngine:
    """Plays any number of games, one after another: a whole bot, or one guess at a time."""

    game: AnyGame

    def __init__(
        self,
        rules: FilePath = "wordypy",
        *,
        attempts: int | None = None,
        length: int | None = None,
        answers: FilePath | None = None,
        range: tuple[int, int] | None = None,
        seed: int | None = None,
        letters: str = "a-z",
    ) -> None:
        self._options = GameOptions(rules, None, answers, length, range, attempts, letters)
        self._random = random.Random(seed)
        self._targets: Sequence[Any] = ()  # Just one, unless the engine is an adversary.
        self._strict = True
        self.history: list[tuple[Any, Any]] = []  # Each legal guess, with its feedback.
        self.err_guess = False  # Has this game had an illegal guess?

    @ending_at_own_line()
    def play(
        self, bot: Any, word_list_file: FilePath | None = None, target_word: str | int | None = None
    ) -> Play:
        """Let a bot play one game. An illegal guess loses it; an error in the bot is raised."""
        if isinstance(bot, type):
            raise InputError(f"play needs a bot, not its class: write {bot.__name__}(...).")
        self.start(word_list_file, target_word)
        if isinstance(bot, WordBot) and self._options.letters != "a-z":
            reread_words(bot, word_list_file, self._options.letters)
        introduce(bot, self.game)  # This calls the bot's start.
        while not self.over:
            guess = bot.make_guess()
            try:
                self.guess(guess)
            except IllegalGuessError as error:
                return Play(self.target, "illegal_guess", self.prev_guesses, str(error), guess)
            guess, feedback = self.history[-1]
            tell(bot, self.game, guess, feedback, as_built=True)  # Its record_guess_results.
        return self.result()

    def start(
        self, word_list_file: FilePath | None = None, target_word: str | int | None = None
    ) -> None:
        """Hide the given target, or a random one, for a game played through `guess`."""
        game, _ = replace(self._options, words=word_list_file).load()
        self.host(game, target_word)

    def host(
        self, game: AnyGame, target: object = None, *, adversary: bool = False, strict: bool = True
    ) -> None:
        """Like `start`, for a game that is already loaded.

        An adversary keeps every answer possible for as long as it can. Unless `strict`, a guess
        need not be in the word list.
        """
        if adversary:
            self._targets = game.answers
        elif target is None:
            self._targets = [self._random.choice(game.answers)]
        elif (target := read_target(game, target)) in game.answers:
            self._targets = [target]
        else:
            raise InputError(f"The target {target} is not in the list of possible answers.")
        self.game = game
        self._strict = strict
        self.history = []
        self.err_guess = False

    def guess(self, guess: object) -> Any:
        """Answer one guess. An illegal one raises IllegalGuessError, and costs no attempt."""
        if not self._targets or self.over:
            raise InputError("No game is being played: call start() first.")
        try:
            guess = self.game.judge(guess, self.history, listed=self._strict)
        except IllegalGuessError:
            self.err_guess = True
            raise
        # A fixed target gives just one feedback. An adversary picks the feedback that keeps the
        # most targets possible, and loses only when no other target is left.
        if groups := self.game.unsolved(guess, self._targets):
            feedback = max(groups, key=lambda key: len(groups[key]))
            self._targets = groups[feedback]
        else:
            feedback = self.game.feedback(guess, guess)
        self.history.append((guess, feedback))
        return self.game.results(guess, feedback)

    def result(self) -> Play:
        """The record of the game that is over."""
        return Play(self.target, "won" if self.won else "out_of_attempts", self.prev_guesses)

    @property
    def prev_guesses(self) -> list[Any]:
        return [guess for guess, _ in self.history]

    @property
    def target(self) -> Any:
        """The hidden target; for an adversary, one that fits all the feedback it has given."""
        if not self._targets:
            raise InputError("No game has been started: call start() or play() first.")
        return self._targets[0]

    @property
    def won(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.target

    @property
    def over(self) -> bool:
        return bool(self.history) and (self.won or len(self.history) == self.game.attempts)
