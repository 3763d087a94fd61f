"""Times a move, and interrupts one that runs over.

Time is CPU time, so that a busy machine changes no grade, plus any time spent asleep.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, ClassVar

from wordypy.files import PACKAGE_FOLDER
from wordypy.submissions.explain import is_students

# A bot with a bare `except:` can swallow the interruption. After so many, its process ends.
MAX_INTERRUPTIONS = 10
TICK = 0.01
# Seconds for a library to return to the student's code, where an interruption does no harm.
LIBRARY_GRACE = 0.5
_RULES = os.path.join(PACKAGE_FOLDER, "games")


class Interruption(BaseException):
    """Stops a bot. If the bot catches and discards it, its deletion makes the clock try again."""

    def __del__(self) -> None:
        if clock := WatchingClock.current:
            clock.insist()


class OutOfTime(Interruption):
    """Raised inside a bot that has run over. Its traceback shows where the bot was."""


class Clock:
    """Measures, and never interrupts: enough for our own bots, and for a debugger."""

    # A browser has no measure of CPU time.
    cpu_time = staticmethod(time.monotonic if sys.platform == "emscripten" else time.process_time)

    def __init__(self) -> None:
        self.expired = False
        self._running = False
        self._limit = self._began = self._slept = self._used = 0.0
        self._block_limit = float("inf")

    def start(self, limit: float) -> None:
        self.expired = False
        self._limit, self._slept, self._began = limit, 0.0, self.cpu_time()
        self._running = True

    def stop(self) -> float:
        """The seconds used. Stopping twice is harmless."""
        if self._running:
            self._running = False
            self._used = self.elapsed()
        return self._used

    @contextmanager
    def cut_off_after(self, seconds: float) -> Iterator[None]:
        """Interrupt this block alone if it takes so long, or half of what is left of the move."""
        outer = self._block_limit
        self._block_limit = min(outer, self.elapsed() + seconds, (self.elapsed() + self._limit) / 2)
        try:
            yield
        finally:
            self._block_limit = outer

    def elapsed(self) -> float:
        return self.cpu_time() - self._began + self._slept

    def close(self) -> None:
        """Release what the clock holds."""


class WatchingClock(Clock):
    """Decides when to interrupt. Each kind has its own way to look in on the bot.

    This one has none: a host that has a timer of its own must call `on_tick`.
    """

    current: ClassVar["WatchingClock | None"] = None  # The one that is running.
    library_grace = LIBRARY_GRACE

    def __init__(self, give_up: Callable[[], None] | None = None) -> None:
        super().__init__()
        self._give_up = give_up
        self._interruptions = 0
        self._wall = self._cpu = 0.0
        self._outer_trace: Any = None

    def start(self, limit: float) -> None:
        self._interruptions, self._outer_trace = 0, sys.gettrace()
        self._wall, self._cpu = time.monotonic(), self.cpu_time()
        WatchingClock.current = self
        super().start(limit)

    def stop(self) -> float:
        WatchingClock.current = None
        used = super().stop()
        self.expired |= used > self._limit
        if sys.gettrace() is not self._outer_trace:
            sys.settrace(self._outer_trace)
        return used

    def _count_sleep(self, idle_share: float, blocked: bool) -> None:
        wall, cpu = time.monotonic(), self.cpu_time()
        if blocked and cpu - self._cpu < idle_share * (wall - self._wall):
            self._slept += (wall - self._wall) - (cpu - self._cpu)
        self._wall, self._cpu = wall, cpu

    def _must_interrupt(self, frame: FrameType | None) -> bool:
        elapsed = self.elapsed()
        over = elapsed - min(self._limit, self._block_limit)
        if not self._running or over <= 0 or not frame or _is_importing_a_library(frame):
            return False
        file = frame.f_code.co_filename
        if over < self.library_grace and not (is_students(file) or file.startswith(_RULES)):
            return False
        if elapsed > self._limit:
            self.expired = True
            self._interruptions += 1
            if self._interruptions > MAX_INTERRUPTIONS and self._give_up:
                self._give_up()
        return True

    def insist(self) -> None:
        """Interrupt again on the bot's next line, which is outside the `try` that caught it."""
        if self.expired or self.elapsed() > self._block_limit:
            self._follow_lines()

    def _follow_lines(self) -> None:
        for frame in _frames_of_the_move(sys._getframe()):
            if is_students(frame.f_code.co_filename):
                frame.f_trace = self._on_line
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_line if is_students(frame.f_code.co_filename) else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" and self._must_interrupt(frame):
            raise OutOfTime


def on_tick(number: int, frame: FrameType | None) -> None:
    """A signal handler, for a host that can send a signal every few hundredths of a second."""
    if (clock := WatchingClock.current) and clock._must_interrupt(frame):
        raise OutOfTime


def _frames_of_the_move(frame: FrameType | None) -> Iterator[FrameType]:
    """The innermost first, down to the host's."""
    while frame and frame.f_globals.get("__name__") != "wordypy.execution.host":
        yield frame
        frame = frame.f_back


def _is_importing_a_library(innermost: FrameType) -> bool:
    """A library that is interrupted as it loads, as NumPy is, may never work again."""
    if innermost.f_code.co_filename.startswith("<frozen importlib"):
        return True
    codes = (frame.f_code for frame in _frames_of_the_move(innermost))
    return any(code.co_name == "<module>" and not is_students(code.co_filename) for code in codes)
