"""Where a bot sits while it plays: in a child process, or in this one."""

import os
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Protocol

from wordypy.errors import GraderError
from wordypy.games import AnyGame
from wordypy.runner.child import Child
from wordypy.runner.hosting.clock import Clock, ThreadClock
from wordypy.runner.hosting.copying import CopyingHost
from wordypy.runner.hosting.host import ClassLoader, Host
from wordypy.runner.hosting.streams import Streams
from wordypy.runner.loading.loader import load_class
from wordypy.runner.protocol import Reply, Request, Setup
from wordypy.runner.scratch import Scratch


class Seat(Protocol):
    """Holds one live bot, and a stack of copies that were put aside."""

    isolation: list[str]

    def ask(self, request: Request) -> Reply:
        """Carry out a request. After "load", there is a fresh bot and no copy."""

    def back(self) -> None:
        """Drop the live bot, and go on with the last copy."""

    def stop(self) -> None:
        """Cut short whatever the bot is doing. Another thread may call this."""

    def close(self) -> None:
        """Leave no process or file behind."""


class ChildSeat:
    """A submission, limited and confined in a child process that starts on first use."""

    def __init__(self, setup: Setup, deadline: float, *, always_fresh: bool = False) -> None:
        self.isolation: list[str] = []
        self._setup = setup
        self._deadline = deadline
        self._always_fresh = always_fresh or setup.forks
        self._child: Child | None = None
        # The seed of a process that can make a fresh bot by itself, without being replaced.
        self._reusable_for: int | None = None
        self._stopped = False
        self._lock = threading.Lock()

    def ask(self, request: Request) -> Reply:
        if request.action != "load":
            return self._ask(request)
        if self._reusable_for == request.seed:
            reply = self._ask(request)
            if self._reusable_for is not None:
                return reply
        self._refresh()
        self._reusable_for = None if self._always_fresh else request.seed
        return self._ask(request)

    def back(self) -> None:
        assert self._child
        self._child.post(Request("back"))

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._child:
                self._child.stop()

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _ask(self, request: Request) -> Reply:
        assert self._child
        reply = self._child.ask(request)
        if reply.ended or reply.spoiled or (reply.failure and request.action == "load"):
            self._reusable_for = None
        return reply

    def _refresh(self) -> None:
        with self._lock:
            if self._stopped:
                raise GraderError("Grading was stopped.")
            if not (self._child and self._child.can_refresh):
                self.close()
                self._child = Child(self._setup, self._deadline)
        self._child.refresh()
        self.isolation = self._child.isolation


class LocalSeat:
    """A bot in this very process, with no isolation at all."""

    def __init__(self, game: AnyGame, load: ClassLoader, streams: Streams | None = None) -> None:
        """Given `streams`, the bot is watched: timed, silenced, and its shared state copied."""
        self.isolation: list[str] = []
        self._streams = streams
        self._passing_words: Sequence[str] | None = None
        clock = ThreadClock() if streams else Clock()
        self._host = Host(game, "", clock, streams or Streams(0), interruptible=True)
        self._copying = CopyingHost(self._host, load, trusted=streams is None)
        self._cleanup = ExitStack()
        self._cleanup.callback(clock.close)
        self._cleanup.enter_context(self._host.dice.watching())
        self._cleanup.callback(self._copying.close)

    @classmethod
    def for_reference(cls, bot: type, game: AnyGame, handed: Sequence[str]) -> "LocalSeat":
        """One of ours needs no watching. Its word file lasts for each load only, so that a
        worker which is killed leaves none behind."""
        seat = cls(game, lambda notes: bot)
        seat._passing_words = handed
        return seat

    @classmethod
    def for_class(cls, bot: type, game: AnyGame, handed: Sequence[str], output: int) -> "LocalSeat":
        seat = cls(game, lambda notes: bot, Streams(output))
        seat._cleanup.callback(seat._furnish(Scratch.temporary(), {}, handed).remove)
        return seat

    @classmethod
    def for_debugging(cls, setup: Setup) -> "LocalSeat":
        """A submission that keeps the terminal, and has all the time it wants."""
        scratch = Scratch.temporary()
        seat = cls(setup.game, partial(load_class, setup, scratch))
        seat._cleanup.callback(seat._furnish(scratch, setup.files, setup.handed).remove)
        seat._cleanup.callback(os.chdir, os.getcwd())
        return seat

    def ask(self, request: Request) -> Reply:
        if self._streams:
            with self._streams.installed():
                return self._copying.answer(request)
        if request.action != "load" or self._passing_words is None:
            return self._copying.answer(request)
        scratch = self._furnish(Scratch.temporary(), {}, self._passing_words)
        try:
            return self._copying.answer(request)
        finally:
            scratch.remove()

    def back(self) -> None:
        self._copying.back()

    def stop(self) -> None:
        """Nothing runs here unless the calling thread runs it."""

    def close(self) -> None:
        self._cleanup.close()

    def _furnish(self, scratch: Scratch, files: dict[str, bytes], words: Sequence[str]) -> Scratch:
        scratch.lay_out(files, words)
        self._host.word_file = scratch.word_file
        return scratch
