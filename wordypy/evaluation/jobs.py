"""Keeps an executor busy with jobs, and tries again those that the machine fails."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from wordypy.errors import GraderError
from wordypy.evaluation.workers import Workers

Key = TypeVar("Key")
Value = TypeVar("Value")

# On Windows, Ctrl-C cannot interrupt a wait, so each is short.
_WAIT_SECONDS = 0.25


@dataclass(frozen=True)
class Done:
    """What a job returned, and how long it took."""

    value: Any
    seconds: float


@dataclass
class _Queued:
    key: Any
    job: Callable[[], Any]
    workers: Workers
    failures: int = 0

    @property
    def is_last_try(self) -> bool:
        return 0 < self.failures == self.workers.tries - 1


class JobQueue:
    """Jobs that are waiting or running. It is true while there are any."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: deque[_Queued] = deque()
        self._running: dict[Future[Done], _Queued] = {}
        self.size = max(workers.count(), 1)

    def __bool__(self) -> bool:
        return bool(self._waiting or self._running)

    @property
    def has_room(self) -> bool:
        """It holds a few more than the workers can take, so that none of them waits for us."""
        return len(self._waiting) + len(self._running) <= self.size + self.size // 4

    def add(self, key: Any, job: Callable[[], Any], workers: Workers | None = None) -> None:
        """Queue a job for the usual workers, or for these."""
        self._waiting.append(_Queued(key, job, workers or self._workers))

    def collect(self) -> list[tuple[Any, Done | BaseException]]:
        """Wait a moment. Return the key and the outcome of each job that has ended."""
        self.size = max(self._workers.count(), 1)
        while self._waiting and self._may_start(self._waiting[0]):
            queued = self._waiting.popleft()
            self._running[queued.workers.submit(_timed, queued.job)] = queued
        ended: list[tuple[Any, Done | BaseException]] = []
        for future in wait(self._running, _WAIT_SECONDS, FIRST_COMPLETED).done:
            queued = self._running.pop(future)
            error = (
                GraderError("A job was cancelled.") if future.cancelled() else future.exception()
            )
            if error and queued.failures + 1 < queued.workers.tries:
                queued.failures += 1
                self._waiting.appendleft(queued)
            else:
                ended.append((queued.key, error or future.result()))
        return ended

    def _may_start(self, queued: _Queued) -> bool:
        """A last try has the workers to itself, since one that dies takes other jobs with it."""
        if not self._running:
            return True
        return not any(each.is_last_try for each in (queued, *self._running.values()))


def run_jobs(
    jobs: Iterable[tuple[Key, Callable[[], Value]]], workers: Workers
) -> Iterator[tuple[Key, Value | BaseException]]:
    """Each job's key, with what it returned or raised, as it ends. Few jobs are held at once."""
    queue, unread = JobQueue(workers), iter(jobs)
    while True:
        while queue.has_room and (keyed := next(unread, None)):
            queue.add(*keyed)
        if not queue:
            return
        for key, outcome in queue.collect():
            yield key, outcome.value if isinstance(outcome, Done) else outcome


def _timed(job: Callable[[], Any]) -> Done:
    began = time.monotonic()
    return Done(job(), time.monotonic() - began)
