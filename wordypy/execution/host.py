"""Asks one live bot for its guesses, and turns whatever it does into a reply."""

import dis
import errno
import importlib
import json
import os
from collections.abc import Callable
from typing import Any

from wordypy.errors import GraderError, IllegalGuessError, MissingPackageError
from wordypy.execution.backend import MAX_NOTES, MAX_TEXT, Reply, Request
from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.random_state import RandomState
from wordypy.execution.streams import INPUTS_A_MOVE, INPUTS_TO_LOAD, Streams
from wordypy.games import AnyGame
from wordypy.interfaces import INTERFACES, interface_of, tell
from wordypy.interfaces.construct import construct
from wordypy.submissions.explain import explain, innermost, is_students, own_lines

_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO)

# Gives the bot's class, and adds to the reply its file and any notes and doubts.
ClassLoader = Callable[[Reply], type]


def overtime(limit: float, lines: list[str]) -> str:
    return "\n".join([f"Ran over the time limit of {limit:.3g} s.", *lines])


def raise_machine_fault(reply: Reply) -> None:
    if reply.lacks and any(reply.lacks in each.packages for each in INTERFACES.values()):
        raise MissingPackageError(reply.lacks)
    if reply.machine_fault:
        raise GraderError(f"This machine failed while the bot ran: {reply.machine_fault}")


def _machine_fault(error: BaseException) -> str:
    """A full or broken disk, unless the bot's own `raise` only says so."""
    last = innermost(error)
    if not (last and isinstance(error, OSError) and error.errno in _MACHINE_ERRORS):
        return ""
    code = last.tb_frame.f_code
    is_raised = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return "" if is_raised and is_students(code.co_filename) else f"{os.strerror(error.errno)}."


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

    def load(self, request: Request, load_class: ClassLoader) -> Reply:
        """Make a fresh bot."""

        def build(reply: Reply) -> None:
            self._streams.max_inputs = INPUTS_TO_LOAD
            cls = load_class(reply)
            reply.class_name, reply.feedback = cls.__name__, interface_of(cls).name
            self._streams.max_inputs = INPUTS_A_MOVE
            self.bot = construct(cls, self.game, self.word_file)

        self.bot = None
        reply = self._attempt(request, build)
        self.opening_seconds = reply.seconds
        if len(reply.notes) > MAX_NOTES:
            reply.notes[MAX_NOTES - 1 :] = [f"... and {len(reply.notes) - MAX_NOTES + 1} more."]
        reply.notes = [note[: MAX_TEXT // 2] for note in reply.notes]
        return reply

    def answer(self, request: Request) -> Reply:
        """Carry out an "open", a "tell" or a "call" request."""

        def play(reply: Reply) -> None:
            if request.action == "tell":
                tell(self.bot, self.game, request.guess, request.feedback)
            if request.ask:
                self._ask(reply)

        def call(reply: Reply) -> None:
            module, _, name = request.function.partition(":")
            function = getattr(importlib.import_module(module), name)
            reply.value = json.dumps(function(self, *request.arguments))

        reply = self._attempt(request, call if request.action == "call" else play)
        if request.action == "open":
            self.opening_seconds += reply.seconds
        return reply

    def _ask(self, reply: Reply) -> None:
        guess = self.bot.make_guess()
        try:
            reply.guess = self.game.read_guess(guess)
        except IllegalGuessError as error:
            reply.failure, reply.reason = "illegal_guess", str(error)
            reply.reason += " Does make_guess always `return` one?" if guess is None else ""

    def _attempt(self, request: Request, action: Callable[[Reply], None]) -> Reply:
        reply = Reply(request.serial)
        stuck_at: list[str] = []
        try:
            try:
                self._clock.start(request.limit)
                action(reply)
            finally:
                self._clock.stop()
        except OutOfTime as error:
            self._clock.stop()  # The interruption may have hit the line above.
            stuck_at = own_lines(error.__traceback__)
        except BaseException as error:
            if self.interruptible and _is_stop_request(error):
                raise KeyboardInterrupt from None
            self._reserve = None
            reply.failure, reply.reason = "crash", explain(error)
            reply.error, reply.machine_fault = type(error).__name__, _machine_fault(error)
            reply.lacks = str(error.args[0]) if isinstance(error, MissingPackageError) else ""
        reply.seconds = self._clock.stop()
        if self._clock.expired:
            reply.failure, reply.reason = "timeout", overtime(request.limit, stuck_at)
        reply.reason = reply.reason[:MAX_TEXT]
        reply.random = self.random_state.was_used()
        reply.printed, reply.lines, input_note = self._streams.take()
        if input_note:
            reply.notes.append(input_note)
        return reply
