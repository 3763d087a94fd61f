"""Trial games, played beside the bot on a short list, and what went wrong in each."""

import ast
import random
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Literal

from wordypy.diagnosis.program import BotProgram, Place
from wordypy.diagnosis.shared import SharedValue, shared_values
from wordypy.errors import IllegalGuessError, RulesError
from wordypy.execution.clock import Clock, Interruption, OutOfTime
from wordypy.games import AnyGame, Game
from wordypy.grading.habits import disregarded, is_ruled_out
from wordypy.interfaces import tell
from wordypy.interfaces.construct import construct

# A move hangs if it runs so many of the student's lines. Lines, unlike seconds, repeat exactly.
FEWEST_STEPS, MOST_STEPS = 10_000, 200_000
_STEPS_BETWEEN_CLOCKS = 500
# A probe is a guess that cannot win, made on purpose to learn more. A bot may open with this
# many, however few words are left.
_OPENING_PROBES = 4

READER = "_process_image"

# A guess that the clues have ruled out is "illegal" if it breaks a rule too. One that fits the
# clues, and breaks a rule, is "forbidden".
Problem = Literal[
    "", "crash", "hang", "no_guess", "unlisted", "forbidden", "illegal", "ruled_out", "misread"
]
# Is called before each of the student's lines, and at each return and exception.
Watcher = Callable[["TrialGame", FrameType, str, Any], None]


class TimeIsUp(Interruption):
    """The search has had its share of the grade's time."""


class WatcherError(BaseException):
    """A watcher failed. This passes through the bot's own `except`, and is no crash of the bot."""


class _Hung(Interruption):
    """Raised inside a move that has run too many lines."""


@dataclass
class TrialGame:
    """One game, as far as its first problem."""

    target: Any
    seed: int
    history: list[tuple[Any, Any]] = field(default_factory=list)
    problem: Problem = ""
    method: str = "__init__"  # The one that was last called.
    bot: Any = None
    guess: Any = None  # The last one, as the bot returned it if it could not be read.
    error: BaseException | None = None

    @property
    def won(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.target

    @property
    def kept_a_word(self) -> bool:
        """Did it end at a guess that the clues had ruled out?"""
        return self.problem in ("illegal", "ruled_out")

    @property
    def moves(self) -> str:
        """All that the bot was seen to do, in a form that can be compared."""
        return f"{self.history} {self.guess!r} {self.problem}"

    @property
    def when(self) -> str:
        """The start of a sentence about the last move."""
        if not self.history:
            return "Before any feedback,"
        return f"The target was {self.target}. After {spelled(self.history)},"


class Trials:
    """Plays fresh bots. The values that bots share are put back before each game."""

    # A picture bot's games are searched only if it reads its pictures rightly.
    unwatched = READER

    def __init__(self, program: BotProgram, game: AnyGame, word_file: str, seconds: float) -> None:
        self.program = program
        self.game = game
        self.word_file = word_file
        self.shared = shared_values(program)
        self.most_steps = MOST_STEPS
        self.longest_move = 0  # In lines, of those that finished.
        self.must_be_listed = False  # Is a guess from outside the word list a problem?
        self.may_probe = False  # May a bot whose own list is right guess from outside it?
        self.may_probe_unchecked = False  # May one that keeps no list do so, early in a game?
        self.overlooked: Collection[str] = ()  # Habits that do not end a game, if they are legal.
        self.overlooks_illegal = False  # Nor even if they are not?
        self._seconds, self._began = seconds, Clock.cpu_time()
        self._steps = 0
        constants = [node.value for _, node in program.nodes() if isinstance(node, ast.Constant)]
        favourites = [each.value for each in self.shared if _is_short(each.value)]
        self._written = " ".join(map(str, constants + favourites)).upper()

    def share_used(self) -> float:
        """Of the time for the whole search."""
        return (Clock.cpu_time() - self._began) / self._seconds

    def has_guesses(self, value: Any) -> bool:
        """Is this a collection of the game's words or numbers?"""
        if not isinstance(value, list | tuple | set | frozenset) or not value:
            return False
        first = next(iter(value))
        return isinstance(first, type(self.game.answers[0])) and first in self.game.answers

    def limit_steps(self) -> None:
        """From now on, a move hangs if it runs far longer than any that has finished."""
        self.most_steps = max(FEWEST_STEPS, 4 * self.longest_move)

    def restore(self, keep: Sequence[SharedValue] = ()) -> None:
        for shared in self.shared:
            if shared not in keep:
                shared.restore()

    def play(
        self,
        target: Any,
        seed: int,
        watcher: Watcher | None = None,
        *,
        keep: Sequence[SharedValue] = (),
        feedback: Any = None,
    ) -> TrialGame:
        """`keep` is left as the last game left it. Given `feedback`, that is all the bot hears."""
        self._check_time()
        self.restore(keep)
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed)
        trial = TrialGame(target, seed)
        try:
            with self._tracing(trial, watcher):
                trial.bot = construct(self.program.cls, self.game, self.word_file)
                self.take_turns(trial, feedback)
        except _Hung as error:
            trial.problem, trial.error = "hang", error
        except (TimeIsUp, WatcherError, RulesError, OutOfTime, KeyboardInterrupt):
            raise
        except BaseException as error:
            trial.problem, trial.error = "crash", error
        return trial

    def again(self, trial: TrialGame, watcher: Watcher | None = None) -> TrialGame:
        return self.play(trial.target, trial.seed, watcher)

    def lines_run(self, games: Sequence[TrialGame]) -> list[Place]:
        """The statements that run in those of these games that do not hang."""
        ran = set()
        for game in games:
            if game.problem != "hang":
                self.again(game, lambda _, frame, *__: ran.add(self.program.running(frame)))
        return sorted(ran)

    def take_turns(self, trial: TrialGame, feedback: Any) -> None:
        while not trial.won and len(trial.history) < self.game.attempts:
            trial.method, self._steps = "make_guess", 0
            trial.guess = trial.bot.make_guess()
            self.longest_move = max(self.longest_move, self._steps)
            if feedback and trial.history:
                return
            trial.problem = self._judge(trial)
            if trial.problem:
                return
            told = feedback or self.game.feedback(trial.guess, trial.target)
            trial.history.append((trial.guess, told))
            trial.method, self._steps = "record_guess_results", 0
            tell(trial.bot, self.game, trial.guess, told)
            self.longest_move = max(self.longest_move, self._steps)

    def _judge(self, trial: TrialGame) -> Problem:
        game, history = self.game, trial.history
        problem: Problem = "no_guess"
        try:
            guess = trial.guess = game.read_guess(trial.guess)
            if self.must_be_listed:
                problem = "unlisted"
                game.judge(guess, [])
            fits = not is_ruled_out(game, history, guess)
            problem = "forbidden" if fits else "illegal"
            if fits or not self.overlooks_illegal:
                game.judge(guess, history, listed=False)
        except IllegalGuessError as error:
            trial.error = error
            return problem
        if fits:
            return ""
        if self.overlooked and dict(disregarded(game, history, guess)).keys() <= {*self.overlooked}:
            return ""
        return "" if self._is_a_probe(trial) else "ruled_out"

    def _is_a_probe(self, trial: TrialGame) -> bool:
        """It is if the guess is written in the code, or if the bot knows which words are left."""
        if any(trial.guess == earlier for earlier, _ in trial.history):
            return False
        if isinstance(trial.guess, str) and trial.guess in self._written:
            return True
        if not self.may_probe:
            return False
        right = set(self.game.candidates(trial.history))
        lists = [
            {str(word).strip().upper() for word in kept}
            for kept in getattr(trial.bot, "__dict__", {}).values()
            if isinstance(kept, list | tuple | set | frozenset)
            and len(kept) < len(self.game.answers)
        ]
        if right in lists:
            return True
        is_thought_possible = any({trial.guess, trial.target} <= words for words in lists)
        is_early = len(trial.history) < (
            self.game.attempts - 1 if len(right) > 1 else _OPENING_PROBES
        )
        return self.may_probe_unchecked and is_early and not is_thought_possible

    @contextmanager
    def _tracing(self, trial: TrialGame, watcher: Watcher | None) -> Iterator[None]:
        files = self.program.files

        def on_line(frame: FrameType, event: str, value: Any) -> Any:
            self._steps += 1
            if not self._steps % _STEPS_BETWEEN_CLOCKS:
                self._check_time()
                if self._steps > self.most_steps:
                    raise _Hung
            if watcher:
                try:
                    watcher(trial, frame, event, value)
                except Exception as error:
                    raise WatcherError(repr(error)) from error
            return on_line

        def on_call(frame: FrameType, event: str, value: Any) -> Any:
            # A comprehension has a frame of its own only before Python 3.12, so none is traced.
            code = frame.f_code
            if code.co_filename not in files or code.co_name[0] == "<":
                return None
            if trial.method == "record_guess_results" and self._is_unwatched(frame):
                return None
            return on_line

        self._steps, before = 0, sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(before)

    def _is_unwatched(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code.co_filename in self.program.files:
            if frame.f_code.co_name == self.unwatched:
                return True
            frame = frame.f_back
        return False

    def _check_time(self) -> None:
        if self.share_used() > 1:
            raise TimeIsUp


def spelled(history: Sequence[tuple[Any, Any]]) -> str:
    labels = ((guess, Game.label(getattr(told, "name", told))) for guess, told in history)
    return ", ".join(f"{guess} ({label})" for guess, label in labels)


def _is_short(value: Any) -> bool:
    """Short enough to be a few favourite guesses, and not a list of words."""
    return isinstance(value, str | list | tuple) and len(value) <= 6
