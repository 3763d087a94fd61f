"""Processes that search openings side by side, and never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, cast

from wordypy.errors import GraderError
from wordypy.games import WordGame
from wordypy.solver.board import Board
from wordypy.solver.search import Found, Search

_POLL_SECONDS = 0.1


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
    # Spawn works everywhere, and is safe beside the thread that draws the progress display.
    context = multiprocessing.get_context("spawn")
    workers, waiting = {}, iter(openings.items())
    try:
        with _ignoring_interrupts():
            for _ in range(jobs):
                ours, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(theirs,), daemon=True)
                worker.start()
                theirs.close()
                workers[ours] = worker
        for pipe in workers:
            pipe.send((game, width))
        idle, busy = list(workers), {}
        while True:
            while idle and (opening := next(waiting, None)):
                rank, guess = opening
                busy[pipe := idle.pop()] = rank
                pipe.send((guess, cut_off(rank)))
            if not busy:
                return
            tick()
            for pipe in cast(list[Connection], wait(list(busy), _POLL_SECONDS)):
                yield busy.pop(pipe), pipe.recv()
                idle.append(pipe)
    except (EOFError, ConnectionError):
        raise GraderError("A search process died, perhaps out of memory. Try --jobs 1.") from None
    finally:
        for worker in workers.values():
            worker.kill()
        for pipe, worker in workers.items():
            worker.join()
            pipe.close()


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


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        game, width = pipe.recv()
        search = Search(Board(game), width)
        while True:
            pipe.send(search.open_with(*pipe.recv()))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
