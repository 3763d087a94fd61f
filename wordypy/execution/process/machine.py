"""What the grader finds out about the machine, so as not to blame a bot for its faults."""

import mmap
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from wordypy.execution.backend import Limits
from wordypy.execution.messages import Failure
from wordypy.execution.process.deaths import children_of
from wordypy.files import MEGABYTE
from wordypy.submissions.scratch import Scratch

WATCH_INTERVAL = 0.05
HAS_PROC = sys.platform == "linux"


class Usage(NamedTuple):
    memory: int  # Bytes resident in the largest process.
    is_paused: bool  # Some process has been stopped, as by Ctrl-Z.


class RunningTime:
    """Wall time, less any pause. Another thread ticks it, so a long gap can only be a pause."""

    def __init__(self) -> None:
        self._counted_until = 0.0, time.monotonic()

    def now(self) -> float:
        counted, until = self._counted_until
        return counted + min(time.monotonic() - until, 3 * WATCH_INTERVAL)

    def tick(self, *, was_paused: bool) -> None:
        self._counted_until = self._counted_until[0] if was_paused else self.now(), time.monotonic()


def usage(pid: int) -> Usage:
    """Of a process and its descendants."""
    found = _from_proc(pid) if HAS_PROC else _from_psutil(pid)
    return Usage(max((each.memory for each in found), default=0), any(e.is_paused for e in found))


def _from_proc(pid: int) -> list[Usage]:
    with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as file:
        fields = file.read().rpartition(b")")[2].split()
        own = Usage(int(fields[21]) * mmap.PAGESIZE, fields[0] in b"Tt")
        return [own, *(each for child in children_of(pid) for each in _from_proc(child))]
    return []


def _from_psutil(pid: int) -> list[Usage]:
    try:
        import psutil  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError:
        return []
    found = []
    with suppress(psutil.Error):
        for process in (root := psutil.Process(pid), *root.children(recursive=True)):
            with suppress(psutil.Error):
                is_paused = process.status() == psutil.STATUS_STOPPED
                found.append(Usage(process.memory_info().rss, is_paused))
    return found


def find_fault(failure: Failure | None, scratch: Scratch, limits: Limits) -> str:
    """Try what the bot may have been refused. The bot could have caught the error itself."""
    try:
        scratch.try_writing()
        if failure and failure.error == "MemoryError":
            mmap.mmap(-1, limits.memory * MEGABYTE).close()
        elif failure and failure.error == "RuntimeError":
            threading.Thread().start()
    except (OSError, RuntimeError) as error:
        return f"{error.strerror if isinstance(error, OSError) else error}."
    return ""
