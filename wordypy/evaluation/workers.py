"""The executors that run jobs on this machine. A job is a function that takes no arguments."""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from wordypy import __version__
from wordypy.errors import GraderError
from wordypy.execution.launch import stop_players
from wordypy.pool import worker_pool

_MOST_ON_WINDOWS = 61


class Workers(Executor):
    """An executor that knows its size. Leaving its `with` block stops any unfinished jobs."""

    tries = 1  # How often a job is run before its failure is believed.

    def count(self) -> int:
        """How many jobs can run at once, just now."""
        return 1

    def for_our_bots(self) -> "Workers":
        """Where a reference bot can play. It needs a process, and its `random`, to itself."""
        return self


class ThisThread(Workers):
    """Runs each job at once. It serves a bot that is a class, and a Python without threads."""

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(job(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class Threads(Workers):
    """For submissions. Each thread mostly waits for a confined process of its own."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads: set[int] = set()
        self._futures: list[Future[Any]] = []
        self._pool = ThreadPoolExecutor(count, initializer=self._note_thread)

    def count(self) -> int:
        return self._count

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self._futures.append(self._pool.submit(job, *args, **kwargs))
        return self._futures[-1]

    def shutdown(self, *args: Any, **kwargs: Any) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        while running := [future for future in self._futures if future.running()]:
            stop_players(self._threads)  # Again and again, since a job may start another bot.
            wait(running, 0.05)
        self._pool.shutdown()

    def _note_thread(self) -> None:
        self._threads.add(threading.get_ident())


class Processes(Workers):
    """For a class, since the grader's side of a game is Python work that threads cannot share."""

    tries = 3

    def __init__(self, count: int) -> None:
        self._count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self._pool: Executor | None = None
        self._open_pool = ExitStack()

    def count(self) -> int:
        return self._count

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        parcel = pickle.dumps(partial(job, *args, **kwargs))
        if self._pool:
            with suppress(BrokenExecutor):  # One worker's death ends a pool. Start another.
                return self._pool.submit(run_parcel, __version__, parcel)
        self.shutdown()
        self._pool = self._open_pool.enter_context(worker_pool(self._count))
        return self._pool.submit(run_parcel, __version__, parcel)

    def shutdown(self, *args: Any, **kwargs: Any) -> None:
        self._pool = None
        self._open_pool.close()


def run_parcel(version: str, parcel: bytes) -> Any:
    """Run a pickled job. It travels as bytes, so that no release unpacks another's."""
    if version != __version__:
        raise GraderError(f"A worker has WordyPy {__version__}, but the job needs {version}.")
    from wordypy.execution.process.forked import keep_nurseries  # A browser has no processes.

    keep_nurseries()  # For as long as this worker lives.
    return pickle.loads(parcel)()


@contextmanager
def workers_for_files(count: int) -> Iterator[Workers]:
    """For a few submissions. Each is loaded many times, but Python starts once for each worker."""
    from wordypy.execution.process.forked import keep_nurseries, release_nurseries

    keep_nurseries()
    try:
        with Threads(count) if count > 1 else ThisThread() as workers:
            yield workers
    finally:
        release_nurseries()
