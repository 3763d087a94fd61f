"""Where a class is graded: in processes on this machine, or on a Dask cluster."""

import importlib
import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from wordypy import __version__
from wordypy.errors import GraderError, InputError
from wordypy.evaluation.workers import Processes, Workers, run_parcel

_CONNECT_SECONDS = 10
_REMINDER_SECONDS = 60


def open_workers(cores: int, address: str | None, say: Callable[[str], None]) -> Workers:
    """The workers of the Dask scheduler at this address, or else so many local ones."""
    return Cluster(address, say) if address else Processes(cores)


class Cluster(Workers):
    """The workers of a Dask scheduler, which itself sends on the jobs of one that dies."""

    tries = 3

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
        self._here = Processes(1)
        self._address, self._say = address, say
        self._remind_at = 0.0

    def count(self) -> int:
        """While there are no workers, it says so once a minute."""
        try:
            count = int(sum(self._client.nthreads().values()))
        except Exception as error:  # Dask has no one class for a connection that has gone.
            raise _lost(error) from None
        if count:
            self._remind_at = 0.0
        elif time.monotonic() >= self._remind_at:
            self._remind_at = time.monotonic() + _REMINDER_SECONDS
            self._say(
                f"The Dask scheduler has no workers, so nothing is being graded. Start one with "
                f"`dask worker {self._address} --nthreads 1`, or stop with Ctrl-C."
            )
        return count

    def for_our_bots(self) -> Workers:
        return self._here

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        parcel = pickle.dumps(partial(job, *args, **kwargs))
        try:
            future: Future[Any] = self._executor.submit(run_parcel, __version__, parcel)
        except Exception as error:
            raise _lost(error) from None
        return future

    def shutdown(self, *args: Any, **kwargs: Any) -> None:
        self._here.shutdown()
        self._client.close()


def _lost(error: Exception) -> GraderError:
    return GraderError(f"Lost the Dask scheduler ({error}). The same command goes on from here.")
