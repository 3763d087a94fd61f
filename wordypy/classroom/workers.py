"""Where steps are run: in processes on this machine, or on a Dask cluster."""

import importlib
import logging
import pickle
import sys
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, suppress
from typing import Protocol

from wordypy import __version__
from wordypy.errors import GraderError, InputError
from wordypy.evaluation.evaluate import Step, run_step
from wordypy.pool import worker_pool

_CONNECT_SECONDS = 10
_MOST_ON_WINDOWS = 61

# What a step gave, pickled, and the seconds that it took.
Done = tuple[bytes, float]


def do_step(version: str, pickled: bytes) -> Done:
    """Steps travel as bytes, so no release unpacks another's, and Dask does not look inside."""
    if version != __version__:
        raise GraderError(f"A worker has WordyPy {__version__}, but the job needs {version}.")
    began = time.monotonic()
    return pickle.dumps(run_step(pickle.loads(pickled))), time.monotonic() - began


class Workers(Protocol):
    def capacity(self) -> int:
        """How many steps can be worked on at once, just now."""

    def submit(self, step: Step) -> Future[Done]: ...

    def submit_here(self, step: Step) -> Future[Done]:
        """For a reference bot, which must have a process, and its `random`, to itself."""

    def close(self) -> None:
        """Stop, without waiting for unfinished steps."""


class LocalWorkers:
    """Processes, since the grader's side of a game is Python work that threads cannot share."""

    def __init__(self, count: int) -> None:
        self._count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self._pool: Executor | None = None
        self._open_pool = ExitStack()

    def capacity(self) -> int:
        return self._count

    def submit(self, step: Step) -> Future[Done]:
        job = __version__, pickle.dumps(step)
        if self._pool:
            with suppress(BrokenExecutor):  # One worker's death ends a pool. Start another.
                return self._pool.submit(do_step, *job)
        self.close()
        self._pool = self._open_pool.enter_context(worker_pool(self._count))
        return self._pool.submit(do_step, *job)

    def submit_here(self, step: Step) -> Future[Done]:
        return self.submit(step)

    def close(self) -> None:
        self._pool = None
        self._open_pool.close()


class ClusterWorkers:
    """The workers of a Dask scheduler, which itself sends on the steps of one that dies."""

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
        self._here = LocalWorkers(1)
        if not self.capacity():
            say(f"Waiting for workers to join {address}.")

    def capacity(self) -> int:
        try:
            return int(sum(self._client.nthreads().values()))
        except Exception as error:  # Dask has no one class for a connection that has gone.
            raise _lost(error) from None

    def submit(self, step: Step) -> Future[Done]:
        pickled = pickle.dumps(step)
        try:
            future: Future[Done] = self._executor.submit(do_step, __version__, pickled)
        except Exception as error:
            raise _lost(error) from None
        return future

    def submit_here(self, step: Step) -> Future[Done]:
        return self._here.submit(step)

    def close(self) -> None:
        self._here.close()
        self._client.close()


def _lost(error: Exception) -> GraderError:
    return GraderError(f"Lost the Dask scheduler ({error}). The same command goes on from here.")
