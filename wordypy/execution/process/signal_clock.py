"""The clock of a bot's own process, where the system has signals."""

import resource
import signal
import time
from collections.abc import Callable
from types import FrameType

from wordypy.execution.clock import TICK, OutOfTime, WatchingClock

# Ticks go on while a bot sleeps. A longer gap means that the whole process was paused.
_LONGEST_GAP = 5 * TICK


class SignalClock(WatchingClock):
    """Needs no thread, so that its process can still fork."""

    library_grace = 0.1  # Less than the timers below allow.

    def __init__(self, give_up: Callable[[], None]) -> None:
        super().__init__(give_up)
        self._waits = 0
        signal.signal(signal.SIGALRM, self._tick)

    @staticmethod
    def cpu_time() -> float:
        """While a CPU timer is set, Linux's `process_time` lags, and would miss a quick move."""
        used = resource.getrusage(resource.RUSAGE_SELF)
        return used.ru_utime + used.ru_stime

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

    def _tick(self, number: int, frame: FrameType | None) -> None:
        if not self._running:
            signal.setitimer(signal.ITIMER_REAL, 0)
            return
        # A process that only waits its turn on a busy machine never gives up the CPU by choice.
        waits = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        was_paused = time.monotonic() - self._wall > _LONGEST_GAP
        self._count_sleep(0.25, blocked=waits > self._waits and not was_paused)
        self._waits = waits
        if self._must_interrupt(frame):
            raise OutOfTime
