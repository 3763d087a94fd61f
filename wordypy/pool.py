"""Pools of worker processes that never outlive the process that started them."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from wordypy.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.connection import Connection

HAS_PROCESSES = sys.platform != "emscripten"  # A browser has none.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def worker_pool(
    count: int, prepare: Callable[..., None] | None = None, arguments: tuple[Any, ...] = ()
) -> Iterator["ProcessPoolExecutor"]:
    """Workers end at once, busy or not, when the block is left or this process is killed."""
    import multiprocessing  # Most commands never need a pool, and these are slow to import.
    from concurrent.futures import ProcessPoolExecutor

    # A worker ends when its pipe closes. A forked one would hold that pipe open itself.
    context = multiprocessing.get_context("spawn")
    with _current_folder_kept_out():
        theirs, lifeline = context.Pipe(duplex=False)
        pool = ProcessPoolExecutor(count, context, _start, (theirs, prepare, arguments))
        try:
            yield pool
        finally:
            lifeline.close()
            pool.shutdown(cancel_futures=True)
            theirs.close()


@contextmanager
def _current_folder_kept_out() -> Iterator[None]:
    """A new Python would import from there first, and that folder may be a hand-in."""
    if sys.version_info < (3, 11):  # It has no PYTHONSAFEPATH.
        import pkgutil

        for module in pkgutil.iter_modules([os.getcwd()]):
            if module.name in sys.stdlib_module_names:
                raise InputError(
                    f"{module.name}, in this folder, would run in place of Python's own module. "
                    "Run this from another folder."
                )
    before = os.environ.get("PYTHONSAFEPATH", "")  # Empty is the same as unset.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


def _start(
    lifeline: "Connection", prepare: Callable[..., None] | None, arguments: tuple[Any, ...]
) -> None:
    import threading

    def end_with_parent() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    threading.Thread(target=end_with_parent, daemon=True).start()
    if prepare:
        prepare(*arguments)
