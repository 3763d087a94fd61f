"""Openings searched side by side, in processes that each keep a search of their own."""

import ctypes
import multiprocessing
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any

from wordypy.errors import GraderError
from wordypy.games import WordGame
from wordypy.pool import worker_pool
from wordypy.solver.board import Board
from wordypy.solver.by_history import AnySearch, new_search
from wordypy.solver.search import Found

_POLL_SECONDS = 0.1

_search: AnySearch  # Only a worker has one. It remembers positions from one opening to the next.


def search_openings(
    game: WordGame[Any],
    width: int | None,
    openings: dict[int, int],
    cut_off: Callable[[int], int],
    jobs: int,
    tick: Callable[[], None],
) -> Generator[tuple[int, Found | None], None, None]:
    """Yield each opening's rank and result as it finishes. Close the iterator to stop them all.

    `openings` are guesses by rank. They are started in order, each with the `cut_off` of its rank.
    """
    waiting = iter(openings.items())
    ranks: dict[Future[Found | None], int] = {}
    try:
        with worker_pool(jobs, _prepare, (_shared(game), width)) as pool:

            def fill_idle_workers() -> None:
                for rank, guess in islice(waiting, jobs - len(ranks)):
                    ranks[pool.submit(_open_with, guess, cut_off(rank))] = rank

            with _ignoring_interrupts():  # The pool starts a process for each of its first tasks.
                fill_idle_workers()
            while ranks:
                tick()
                for future in wait(ranks, _POLL_SECONDS, FIRST_COMPLETED).done:
                    yield ranks.pop(future), future.result()
                fill_idle_workers()
    except (BrokenExecutor, MemoryError):
        raise GraderError("A search process died, perhaps out of memory. Try --jobs 1.") from None


def _shared(game: WordGame[Any]) -> "ctypes.Array[ctypes.c_char]":
    """A long list would fill the pipe to a new process, and hang us if it died while loading."""
    pickled = pickle.dumps(game)
    memory = multiprocessing.RawArray(ctypes.c_char, len(pickled))
    memory.raw = pickled
    return memory


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """A process started now inherits this, so Ctrl-C cannot break it while it is still loading."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare(game: "ctypes.Array[ctypes.c_char]", width: int | None) -> None:
    global _search
    played = pickle.loads(game.raw)
    played.watch_rules()
    _search = new_search(Board(played), width)


def _open_with(guess: int, cut_off: int) -> Found | None:
    return _search.open_with(guess, cut_off)
