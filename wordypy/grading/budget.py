"""Shares out a bot's total time, so that games in which it hangs do not starve the others."""

import threading
import time

from wordypy.execution.backend import Limits, Reply

PATIENT_HANGS = 3
SHORTEST_SLICE, LONGEST_FIRST_SLICE = 0.02, 0.1
# A crash that takes this long, such as filling the memory, wastes time as a hang does.
SLOW_FAILURE = 0.5


class Budget:
    """After three hangs, moves get a short slice. Each later pass makes it ten times as long."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._deadline = limits.deadline and time.monotonic() + limits.deadline
        self._moves = self._opening = self._slowest = 0.0
        self._hangs = self._passes = 0
        self._lock = threading.Lock()

    @property
    def left(self) -> float:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            return 0.0
        return self.limits.time - self._opening - self._moves

    def allowance(self) -> float:
        """The time for the next move. One that runs over less than the full limit is put off."""
        full = min(self.limits.move_time, self.left)
        if self._hangs >= PATIENT_HANGS:
            first_slice = min(max(3 * self._slowest, SHORTEST_SLICE), LONGEST_FIRST_SLICE)
            return min(full, first_slice * 10.0 ** min(self._passes, 9))
        return full if self._passes else min(full, self.limits.time / 20)

    def spend(self, reply: Reply, opening_seconds: float) -> None:
        """The opening counts once, however many lots and jobs repeat it."""
        with self._lock:
            self._moves += reply.seconds
            self._opening = max(self._opening, opening_seconds)
            if not reply.failure:
                self._slowest = max(self._slowest, reply.seconds)
            elif reply.failure == "timeout" or reply.seconds > SLOW_FAILURE:
                self._hangs += 1

    def begin_next_pass(self) -> None:
        self._hangs = 0
        self._passes += 1
