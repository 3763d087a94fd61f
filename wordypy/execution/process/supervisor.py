"""The parent of a bot's processes. It runs none of the student's code, and cleans up after it.

The grader holds the other end of its lifeline. However the grader ends, even by SIGKILL, that
pipe closes, and the supervisor kills every descendant.
"""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from wordypy.execution.process.channel import MARKER_BYTES, OVERDUE, Channel
from wordypy.execution.process.sandbox import linux

_TIME_TO_PRINT_A_STACK = 0.3


def keep_watch(
    lifeline: int,
    channel: Channel,
    tidy: Callable[[], None],
    start: Callable[[bytes], NoReturn],
) -> None:
    """For each marker that the grader sends, end the old bot and `start` a new one."""
    if sys.platform == "linux":
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)  # Orphans come to us, not to init.
    group = 0
    try:
        while marker := os.read(lifeline, MARKER_BYTES):
            if marker == OVERDUE:
                _signal(group, signal.SIGPROF)
                time.sleep(_TIME_TO_PRINT_A_STACK)
                return
            _end_descendants(group)
            _reset(channel)
            tidy()
            if not (group := os.fork()):
                os.close(lifeline)
                os.setpgid(0, 0)
                start(marker)
            with suppress(OSError):
                os.setpgid(group, group)  # Whichever of the two runs first.
    finally:
        _end_descendants(group)


def _signal(group: int, number: int) -> None:
    if group:
        with suppress(OSError):
            os.killpg(group, number)


def _end_descendants(group: int) -> None:
    _signal(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            for child in _children():  # Any that left the group, where no filter prevents it.
                with suppress(OSError):
                    os.kill(child, signal.SIGKILL)
            os.wait()


def _children() -> list[int]:
    with suppress(OSError), open(f"/proc/self/task/{os.getpid()}/children", "rb") as file:
        return [int(child) for child in file.read().split()]
    return []


def _reset(channel: Channel) -> None:
    """Throw away what the last bot left unread, and undo what it may have set."""
    os.set_blocking(channel.requests, False)
    with suppress(BlockingIOError):
        while os.read(channel.requests, 65536):
            pass
    os.set_blocking(channel.requests, True)
    os.set_blocking(channel.replies, True)
