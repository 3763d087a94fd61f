"""Where jobs are done: in processes on this machine, or on a Dask cluster."""

import importlib
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Protocol

from wordypy import __version__
from wordypy.errors import GraderError, InputError
from wordypy.grading.evaluate import evaluate
from wordypy.grading.results import Findings
from wordypy.grading.settings import Settings
from wordypy.pool import worker_pool
from wordypy.submissions.submission import Submission

_CONNECT_SECONDS = 10
_POLL_SECONDS = 2
_MOST_ON_WINDOWS = 61


@dataclass(frozen=True)
class Job:
    """Grading that any process, on any machine, can do. It carries all that it needs."""

    key: str
    submission: Submission
    settings: Settings
    version: str = __version__


def do_job(job: Job) -> Findings:
    if job.version != __version__:
        raise GraderError(f"A worker has WordyPy {__version__}, but the job needs {job.version}.")
    result, checks = evaluate(job.submission, job.settings)
    return Findings(result.abridged(), checks)


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs can be worked on at once, just now."""

    def submit(self, job: Job) -> Future[Findings]: ...

    def close(self) -> None:
        """Stop, without waiting for unfinished jobs."""


def run_jobs(
    workers: Workers, jobs: Iterable[Job], *, singly: bool = False
) -> Iterator[tuple[str, Findings | str]]:
    """Each job's key with its result, or with why the grader failed, as they finish.

    Only a few jobs are drawn ahead of the workers, so a class of any size takes the same memory.
    """
    waiting = iter(jobs)
    running: dict[Future[Findings], str] = {}
    while True:
        room = 1 if singly else 2 * workers.capacity() + 1
        while len(running) < room and (job := next(waiting, None)):
            running[workers.submit(job)] = job.key
        if not running:
            return
        for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(future), _outcome(future)


def _outcome(future: Future[Findings]) -> Findings | str:
    if future.cancelled():
        return "The job was cancelled."
    error = future.exception()
    return f"{type(error).__name__}: {error}" if error else future.result()


class LocalWorkers:
    """Processes, since the grader's side of a game is Python work that threads cannot share."""

    def __init__(self, count: int) -> None:
        self._count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self._pool: Executor | None = None
        self._open_pool = ExitStack()

    def capacity(self) -> int:
        return self._count

    def submit(self, job: Job) -> Future[Findings]:
        if self._pool:
            with suppress(BrokenExecutor):  # One worker's death ends a pool. Start another.
                return self._pool.submit(do_job, job)
        self.close()
        self._pool = self._open_pool.enter_context(worker_pool(self._count))
        return self._pool.submit(do_job, job)

    def close(self) -> None:
        self._open_pool.close()


class ClusterWorkers:
    """The workers of a Dask scheduler, which itself sends on the jobs of one that dies."""

    def __init__(self, address: str, say: Callable[[str], None]) -> None:
        try:
            distributed = importlib.import_module("distributed")
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install "dask[distributed]"') from None
        # Dask logs a traceback for a lost connection, which is reported here in one line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        if not self.capacity():
            say(f"Waiting for workers to join {address}.")

    def capacity(self) -> int:
        try:
            return int(sum(self._client.nthreads().values()))
        except Exception as error:  # Dask has no one class for a connection that has gone.
            raise GraderError(
                f"Lost the Dask scheduler ({error}). The same command goes on from here."
            ) from None

    def submit(self, job: Job) -> Future[Findings]:
        future: Future[Findings] = self._executor.submit(do_job, job)
        return future

    def close(self) -> None:
        self._client.close()
