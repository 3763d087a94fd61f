"""Asks one live bot for its guesses, and turns whatever it does into an answer."""

import dis
import errno
import json
import os
from collections.abc import Callable
from typing import Any

from wordypy.errors import GraderError, IllegalGuessError, MissingPackageError
from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.messages import (
    MAX_NOTES,
    MAX_TEXT,
    Activity,
    Call,
    Failure,
    Loaded,
    LoadReport,
    Moved,
    Open,
    Returned,
    Tell,
    overtime,
)
from wordypy.execution.random_state import RandomState
from wordypy.execution.streams import INPUTS_A_MOVE, INPUTS_TO_LOAD, Streams
from wordypy.games import AnyGame
from wordypy.interfaces import INTERFACES, interface_of, tell
from wordypy.interfaces.construct import construct
from wordypy.submissions.explain import explain, innermost, is_students, own_lines

_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO)

# Gives the bot's class, and adds to the report its file and any notes and doubts.
ClassLoader = Callable[[LoadReport], type]


class MachineError(GraderError):
    """The machine failed, and not the bot. Its one argument is the cause."""

    def __str__(self) -> str:
        return f"This machine failed while the bot ran: {self.args[0]}"


def is_needed_by_an_interface(package: str) -> bool:
    return any(package in each.packages for each in INTERFACES.values())


def _raise_if_not_the_bots_fault(error: BaseException) -> None:
    """Raise for a missing package of ours, and for a full or broken disk."""
    if isinstance(error, MissingPackageError) and is_needed_by_an_interface(str(error.args[0])):
        raise MissingPackageError(str(error.args[0])) from None
    last = innermost(error)
    if last and isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
        code = last.tb_frame.f_code
        is_raised = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
        if not (is_raised and is_students(code.co_filename)):  # Or else the bot only says so.
            raise MachineError(f"{os.strerror(error.errno)}.") from None


def _is_stop_request(error: BaseException) -> bool:
    """Ctrl-C, or `quit` in the debugger."""
    return isinstance(error, KeyboardInterrupt) or type(error).__name__ == "BdbQuit"


class Host:
    """The object beside a live bot, which calls its methods and times them."""

    def __init__(self, game: AnyGame, clock: Clock, streams: Streams, word_file: str = "") -> None:
        self.bot: Any = None
        self.random_state = RandomState()
        self.opening_seconds = 0.0
        self.game = game
        self.word_file = word_file
        self._clock = clock
        self._streams = streams
        self.interruptible = False  # True in a caller's own process, where Ctrl-C is the caller's.
        # Let go when memory runs out, so that there is room to say so.
        self._reserve: bytes | None = bytes(8 * 1024 * 1024)

    def load(self, limit: float, load_class: ClassLoader) -> Loaded:
        """Make a fresh bot."""
        report = LoadReport()

        def build() -> None:
            self._streams.max_inputs = INPUTS_TO_LOAD
            cls = load_class(report)
            report.class_name, report.interface = cls.__name__, interface_of(cls).name
            self._streams.max_inputs = INPUTS_A_MOVE
            self.bot = construct(cls, self.game, self.word_file)

        self.bot = None
        _, failure, activity = self._attempt(limit, build)
        self.opening_seconds = activity.seconds
        if len(report.notes) > MAX_NOTES:
            report.notes[MAX_NOTES - 1 :] = [f"... and {len(report.notes) - MAX_NOTES + 1} more."]
        report.notes = [note[: MAX_TEXT // 2] for note in report.notes]
        return Loaded(report, failure, activity)

    def move(self, request: Open | Tell) -> Moved:
        """Tell the bot any feedback, and ask for its guess."""

        def play() -> str | int | Failure | None:
            if isinstance(request, Tell):
                tell(self.bot, self.game, request.guess, request.feedback)
                if not request.ask:
                    return None
            return self._guess()

        guess, failure, activity = self._attempt(request.limit, play)
        if isinstance(request, Open):
            self.opening_seconds += activity.seconds
        if isinstance(guess, Failure):
            return Moved(None, failure or guess, activity)
        return Moved(guess, failure, activity)

    def call(self, request: Call) -> Returned:
        value, failure, activity = self._attempt(
            request.limit, lambda: json.dumps(request.function(self, *request.arguments))
        )
        return Returned(value or "null", failure, activity)

    def _guess(self) -> str | int | Failure:
        guess = self.bot.make_guess()
        try:
            read: str | int = self.game.read_guess(guess)
        except IllegalGuessError as error:
            reason = str(error)
            if guess is None:
                reason += " Does make_guess always `return` one?"
            return Failure("illegal_guess", reason[:MAX_TEXT])
        return read

    def _attempt(
        self, limit: float, action: Callable[[], Any]
    ) -> tuple[Any, Failure | None, Activity]:
        """Run the student's code on the clock. Returns the action's result, and how it went."""
        result, failure = None, None
        stuck_at: list[str] = []
        try:
            try:
                self._clock.start(limit)
                result = action()
            finally:
                self._clock.stop()
        except OutOfTime as error:
            self._clock.stop()  # The interruption may have hit the line above.
            stuck_at = own_lines(error.__traceback__)
        except BaseException as error:
            if self.interruptible and _is_stop_request(error):
                raise KeyboardInterrupt from None
            self._reserve = None
            _raise_if_not_the_bots_fault(error)
            failure = Failure("crash", explain(error)[:MAX_TEXT], type(error).__name__)
        seconds = self._clock.stop()
        if self._clock.expired:
            failure = overtime(limit, stuck_at)
        printed, lines, input_note = self._streams.take()
        notes = (input_note,) if input_note else ()
        drew = self.random_state.was_used()
        return result, failure, Activity(seconds, drew, printed, lines, notes)
