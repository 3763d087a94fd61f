"""Clocks for a Python with no threads or signals. They count a bot's steps, which slows it."""

import sys
import time
from types import CodeType, FrameType
from typing import Any

from wordypy.execution.clock import TICK, OutOfTime, WatchingClock
from wordypy.submissions.explain import is_students

# Reading the time is slow in a browser, so up to this many quick steps are let by.
_LONGEST_STRIDE = 128
_TOOL = 4  # One of the numbers that `sys.monitoring` leaves free.


class CountingClock(WatchingClock):
    """Looks at the time after a stride of steps, which grows for as long as they are quick."""

    def __init__(self) -> None:
        super().__init__()
        self._stride = self._steps_to_go = 1
        self._looked = 0.0

    def start(self, limit: float) -> None:
        self._stride = self._steps_to_go = 1
        super().start(limit)

    def _look(self, frame: FrameType) -> None:
        now = time.monotonic()
        are_quick = now - self._looked < TICK / 10 and not self.expired
        self._stride = min(2 * self._stride, _LONGEST_STRIDE) if are_quick else 1
        self._steps_to_go, self._looked = self._stride, now
        if (gap := now - self._wall) > TICK or self.expired:
            # One long sleep looks just like a pause, so no gap counts for more than a tick.
            self._wall += max(gap - TICK, 0)
            self._count_sleep(0.03, blocked=True)
            if self._must_interrupt(frame):
                raise OutOfTime


class TracingClock(CountingClock):
    """Its steps are the student's lines. It works in any Python."""

    def start(self, limit: float) -> None:
        super().start(limit)
        self._follow_lines()

    def insist(self) -> None:
        self._steps_to_go = 1
        if sys.gettrace() is None:  # Python stops tracing once a trace function has raised.
            self._follow_lines()

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self._steps_to_go -= 1
        if self._steps_to_go <= 0 and event == "line":
            self._look(frame)


class MonitoringClock(CountingClock):
    """Its steps are calls and turns of loops, which are far fewer. It needs Python 3.12."""

    def __init__(self) -> None:
        super().__init__()
        self._monitoring: Any = sys.monitoring  # type: ignore[attr-defined, unused-ignore]
        events = self._monitoring.events
        self._monitoring.use_tool_id(_TOOL, "wordypy")
        for event in (events.PY_START, events.JUMP):
            self._monitoring.register_callback(_TOOL, event, self._on_step)
        self._monitoring.set_events(_TOOL, events.PY_START | events.JUMP)

    def close(self) -> None:
        self._monitoring.set_events(_TOOL, 0)
        self._monitoring.free_tool_id(_TOOL)

    def _on_step(self, code: CodeType, offset: int, destination: int = 0) -> Any:
        self._steps_to_go -= 1
        if self._steps_to_go > 0:
            return None
        if not is_students(code.co_filename):
            return self._monitoring.DISABLE  # This place is never reported again.
        self._look(sys._getframe(1))
        return None
