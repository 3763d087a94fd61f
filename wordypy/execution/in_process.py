"""Runs a bot in this very process."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from wordypy.execution.backend import Reply, Request
from wordypy.execution.clock import Clock, ThreadClock
from wordypy.execution.copies.in_memory import CopyingHost
from wordypy.execution.host import ClassLoader, Host
from wordypy.execution.loader import load_class
from wordypy.execution.process.channel import Setup
from wordypy.execution.streams import Streams
from wordypy.games import AnyGame
from wordypy.submissions.scratch import Scratch


class InProcessBackend:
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
        self._cleanup.enter_context(self._host.random_state.watching())
        self._cleanup.callback(self._copying.close)

    @classmethod
    def for_reference(cls, bot: type, game: AnyGame, handed: Sequence[str]) -> "InProcessBackend":
        """One of ours needs no watching. Its word file lasts for each load only, so that a
        worker which is killed leaves none behind."""
        backend = cls(game, lambda reply: bot)
        backend._passing_words = handed
        return backend

    @classmethod
    def for_class(
        cls, bot: type, game: AnyGame, handed: Sequence[str], output: int
    ) -> "InProcessBackend":
        backend = cls(game, lambda reply: bot, Streams(output))
        backend._cleanup.callback(backend._furnish(Scratch.temporary(), {}, handed).remove)
        return backend

    @classmethod
    def for_debugging(cls, setup: Setup) -> "InProcessBackend":
        """A submission that keeps the terminal, and has all the time it wants."""
        scratch = Scratch.temporary()
        backend = cls(setup.game, partial(load_class, setup, scratch, Clock()))
        backend._cleanup.callback(backend._furnish(scratch, setup.files, setup.handed).remove)
        backend._cleanup.callback(os.chdir, os.getcwd())
        return backend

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
