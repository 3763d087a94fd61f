"""Runs a bot in this very process, with no need of fork, threads, signals or ctypes."""

import copy
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial

from wordypy.execution.clock import Clock
from wordypy.execution.copies.stack import CopyStack
from wordypy.execution.host import ClassLoader, Host
from wordypy.execution.messages import Call, Copies, Load, Loaded, Moved, Open, Returned, Tell
from wordypy.execution.streams import Streams
from wordypy.games import AnyGame
from wordypy.submissions.scratch import Scratch
from wordypy.words.for_bots import utf8_by_default

UNSAVED_DOUBT = (
    "The bot {}, which cannot be put back between games in your own Python. If it changes, one "
    'game may affect the next. To be sure, grade the file: grade("my_bot.py").'
)
SET_DOUBT = (
    "The bot changes a set that it keeps outside `self`. The order of that set cannot be put back "
    'between games in your own Python. To be sure, grade the file: grade("my_bot.py").'
)
SEEDING_DOUBT = (
    "Your code has `{}` outside the bot. That line has no effect on these games, but it does when "
    "the file is graded, so the two grades may differ. Take it out: the grader seeds each game."
)

Surroundings = Callable[[], AbstractContextManager[object]]


class InProcessBackend:
    """A bot with no isolation at all. Closing puts back whatever it changed."""

    def __init__(
        self,
        game: AnyGame,
        load: ClassLoader,
        words: Sequence[str],
        clock: Clock,
        *,
        streams: Streams | None = None,
        scratch: Scratch | None = None,
        seeding: str = "",
    ) -> None:
        """Without `streams`, the bot keeps the terminal.

        Without `scratch`, it is a reference bot. Its word file then lasts only while it loads, and
        it shares the caller's game, and so the solver's tables.
        `seeding` is a line that would seed `random`, if the bot's file were loaded afresh.
        """
        self.isolation: list[str] = []
        self._words, self._seeding = words, seeding
        self._scratch = scratch
        self._installed: Surroundings = streams.installed if streams else nullcontext
        if scratch and not "".join(words).isascii():
            self._installed = partial(_with_utf8, self._installed)
        game = copy.copy(game) if scratch else game
        host = Host(game, clock, streams or Streams(0))
        host.interruptible = True
        self._copies = CopyStack(host, load, reloads=scratch is not None, is_ours=scratch is None)
        self._cleanup = ExitStack()
        self._cleanup.callback(clock.close)
        self._cleanup.callback(clock.stop)
        if scratch:
            self._cleanup.callback(scratch.remove)
            self._cleanup.callback(os.chdir, os.getcwd())
        self._cleanup.enter_context(host.random_state.watching())
        self._cleanup.callback(self._put_back)

    def load(self, request: Load) -> Loaded:
        scratch = self._scratch or Scratch.temporary()
        try:
            scratch.hand_out(self._words)
            self._copies.host.word_file = scratch.word_file
            with self._installed():
                loaded = self._copies.load(request)
            scratch.note_words()
        finally:
            if not self._scratch:
                scratch.remove()
        if unsaved := self._copies.unused.unsaved:
            loaded.report.doubt(UNSAVED_DOUBT.format(unsaved))
        return loaded

    def move(self, request: Open | Tell) -> Moved:
        with self._installed():
            obstacle = self._copies.keep() if isinstance(request, Tell) and request.keep else ""
            guess, failure, activity, _ = self._copies.move(request)
        doubts = []
        if self._seeding and activity.drew:
            doubts.append(SEEDING_DOUBT.format(self._seeding))
        if self._copies.unused.is_spoiled():
            doubts.append(SET_DOUBT)
        if doubts:
            activity = activity._replace(notes=(*activity.notes, *doubts), doubts=tuple(doubts))
        copies = Copies(len(self._copies.kept), obstacle, self._copies.count_spoiled())
        if self._scratch and isinstance(request, Tell) and self._scratch.has_changed_words():
            copies = Copies(copies.level, "writes to its word list as it plays", stale=True)
        return Moved(guess, failure, activity, copies)

    def call(self, request: Call) -> Returned:
        with self._installed():
            return self._copies.call(request)

    def back(self) -> None:
        with self._installed():
            self._copies.back()

    def stop(self) -> None:
        """Nothing runs here unless the calling thread runs it."""

    def close(self) -> None:
        self._cleanup.close()

    def _put_back(self) -> None:
        # The snapshot was taken with the streams installed, and may have saved them.
        with self._installed():
            self._copies.unused.restore()


@contextmanager
def _with_utf8(installed: Surroundings) -> Iterator[None]:
    with utf8_by_default(), installed():
        yield
