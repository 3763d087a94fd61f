"""Runs a submission in a child process."""

import threading
import time

from wordypy.errors import GraderError
from wordypy.execution.backend import Reply, Request, Setup
from wordypy.execution.process.child import Child


class ProcessBackend:
    """A submission, limited and confined in a child process that starts on first use."""

    def __init__(self, setup: Setup) -> None:
        self.isolation: list[str] = []
        self._setup = setup
        seconds = setup.limits.deadline
        self._deadline = float("inf") if seconds is None else time.monotonic() + seconds
        self._child: Child | None = None
        self._reloads = False  # Can the process make a fresh bot without being replaced?
        self._stopped = False
        self._lock = threading.Lock()

    def ask(self, request: Request) -> Reply:
        if request.action != "load":
            return self._ask(request)
        if request.again and self._reloads:
            reply = self._ask(request)
            if self._reloads:
                return reply
        self._refresh()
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
        if request.action == "load":
            self._reloads = reply.reloads and not reply.failure
        self._reloads &= not (reply.ended or reply.stale)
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
