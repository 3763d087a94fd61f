"""A clock that costs a bot no speed, for any Python that has threads and ctypes."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable

from wordypy.execution.clock import TICK, OutOfTime, WatchingClock

# A spell must be this long and still before it counts as sleep.
STILL_SPELL = 0.2


class ThreadClock(WatchingClock):
    """For Windows, and for a caller's own process, whose signals are not ours to take."""

    def __init__(self, give_up: Callable[[], None] | None = None) -> None:
        super().__init__(give_up)
        self._interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
        self._watched = threading.get_ident()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def stop(self) -> float:
        with self._lock:
            return super().stop()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        looked = time.monotonic()
        while not self._closed.wait(2 * TICK):
            with self._lock:
                now = time.monotonic()
                was_paused = now - looked > STILL_SPELL / 2  # This thread could not run either.
                if self._running and (was_paused or now - self._wall > STILL_SPELL):
                    self._count_sleep(0.03, blocked=not was_paused)
                looked = now
                if self._must_interrupt(sys._current_frames().get(self._watched)):
                    error = ctypes.py_object(OutOfTime)
                    self._interrupt(ctypes.c_ulong(self._watched), error)
