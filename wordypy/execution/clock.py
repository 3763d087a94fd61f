"""Times a move, and interrupts one that runs over.

Time is CPU time, so that a busy machine changes no grade, plus any time spent asleep.
"""

import ctypes
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

if sys.platform != "win32":
    import resource

# A bot with a bare `except:` can swallow the interruption. After so many, its process ends.
MAX_INTERRUPTIONS = 10
TICK = 0.01
# Without signals, a spell must be this long and still before it counts as sleep.
STILL_SPELL = 0.2


class OutOfTime(BaseException):
    """Raised inside a bot that has run over. Its traceback shows where the bot was."""


class Clock:
    """Measures, and never interrupts: enough for our own bots, and for a debugger."""

    def __init__(self) -> None:
        self.expired = False
        self._running = False
        self._limit = self._began = self._slept = self._used = 0.0
        self._block_limit = float("inf")

    def start(self, limit: float) -> None:
        self.expired = False
        self._limit, self._slept, self._began = limit, 0.0, time.process_time()
        self._running = True

    def stop(self) -> float:
        """The seconds used. Stopping twice is harmless."""
        if self._running:
            self._running = False
            self._used = self.elapsed()
        return self._used

    @contextmanager
    def cut_off_after(self, seconds: float) -> Iterator[None]:
        """Interrupt this block alone if it takes so long. The move itself goes on."""
        outer = self._block_limit
        self._block_limit = min(outer, self.elapsed() + seconds)
        try:
            yield
        finally:
            self._block_limit = outer

    def elapsed(self) -> float:
        return time.process_time() - self._began + self._slept

    def close(self) -> None:
        """Release what the clock holds."""


class _WatchingClock(Clock):
    def __init__(self, give_up: Callable[[], None] | None) -> None:
        super().__init__()
        self._give_up = give_up
        self._interruptions = 0
        self._wall = self._cpu = 0.0

    def start(self, limit: float) -> None:
        self._interruptions = 0
        self._wall, self._cpu = time.monotonic(), time.process_time()
        super().start(limit)

    def stop(self) -> float:
        used = super().stop()
        self.expired |= used > self._limit
        return used

    def _count_sleep(self, idle_share: float, blocked: bool) -> None:
        wall, cpu = time.monotonic(), time.process_time()
        if blocked and cpu - self._cpu < idle_share * (wall - self._wall):
            self._slept += (wall - self._wall) - (cpu - self._cpu)
        self._wall, self._cpu = wall, cpu

    def _must_interrupt(self) -> bool:
        if not self._running or self.elapsed() <= min(self._limit, self._block_limit):
            return False
        if self.elapsed() <= self._limit:
            return True
        self.expired = True
        self._interruptions += 1
        if self._interruptions > MAX_INTERRUPTIONS and self._give_up:
            self._give_up()
        return True


class SignalClock(_WatchingClock):
    """Needs no thread, so that its process can still fork."""

    def __init__(self, give_up: Callable[[], None]) -> None:
        super().__init__(give_up)
        self._waits = 0
        signal.signal(signal.SIGALRM, self._tick)

    def start(self, limit: float) -> None:
        self._waits = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        super().start(limit)
        # The tick runs on from one quick move to the next, since setting it is slow.
        if not signal.getitimer(signal.ITIMER_REAL)[1]:
            signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
        # No handler runs during one endless call into C. SIGPROF prints the stack, as the
        # worker has arranged, and then SIGVTALRM ends the process.
        signal.setitimer(signal.ITIMER_PROF, max(limit, 0) + 0.2)
        signal.setitimer(signal.ITIMER_VIRTUAL, max(limit, 0) + 0.25)

    def stop(self) -> float:
        if self._running:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return super().stop()

    def _tick(self, *signal_and_frame: object) -> None:
        if not self._running:
            signal.setitimer(signal.ITIMER_REAL, 0)
            return
        # A process that only waits its turn on a busy machine never gives up the CPU by choice.
        waits = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        self._count_sleep(0.25, blocked=waits > self._waits)
        self._waits = waits
        if self._must_interrupt():
            raise OutOfTime


class ThreadClock(_WatchingClock):
    """For Windows, and for a caller's own process, whose signals are not ours to take."""

    def __init__(self, give_up: Callable[[], None] | None = None) -> None:
        import threading  # Importing it makes every fork slower.

        super().__init__(give_up)
        self._watched = ctypes.c_ulong(threading.get_ident())
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> float:
        with self._lock:
            return super().stop()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(2 * TICK):
            with self._lock:
                if self._running and time.monotonic() - self._wall > STILL_SPELL:
                    self._count_sleep(0.03, blocked=True)
                if self._must_interrupt():
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(self._watched, ctypes.py_object(OutOfTime))
