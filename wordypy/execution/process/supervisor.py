"""The parent of a bot's processes. It runs none of the student's code, and cleans up after it.

The grader holds the other end of its control pipe. However the grader ends, even by SIGKILL,
that pipe closes, and the supervisor kills every descendant.
"""

import os
import selectors
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from wordypy.execution.process.channel import MARKER_BYTES, OVERDUE, Channel
from wordypy.execution.process.deaths import children_of, death_notice
from wordypy.execution.process.sandbox import linux

_TIME_TO_PRINT_A_STACK = 0.3


def supervise(
    control: int, channel: Channel, tidy: Callable[[], None], start: Callable[[], NoReturn]
) -> None:
    """For each marker that the grader sends, end the old bot and `start` a new one."""
    if sys.platform == "linux":
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)  # Orphans come to us, not to init.
    deaths, wake_up = os.pipe()
    os.set_blocking(wake_up, False)
    signal.signal(signal.SIGCHLD, lambda number, frame: None)
    signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)
    # Some Pythons for macOS have no `poll`, and `select` cannot take a high descriptor.
    waiting = selectors.DefaultSelector()
    for descriptor in (control, deaths):
        waiting.register(descriptor, selectors.EVENT_READ)
    group = 0
    try:
        while True:
            if control not in [ready.fd for ready, _ in waiting.select()]:
                os.read(deaths, 1024)
                _report_if_dead(group, channel)
                continue
            marker = os.read(control, MARKER_BYTES)
            if marker == OVERDUE:
                _signal(group, signal.SIGPROF)
                time.sleep(_TIME_TO_PRINT_A_STACK)
            if marker in (b"", OVERDUE):
                return
            _end_descendants(group)
            _reset(channel)
            tidy()
            channel.mark(marker)
            if not (group := os.fork()):
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                with suppress(OSError):  # On macOS, a fork has closed it already.
                    waiting.close()
                for descriptor in (control, deaths, wake_up):
                    os.close(descriptor)
                os.setpgid(0, 0)
                start()
            with suppress(OSError):
                os.setpgid(group, group)  # Whichever of the two runs first.
    finally:
        _end_descendants(group)


def _report_if_dead(bot: int, channel: Channel) -> None:
    with suppress(ChildProcessError):
        ended, status = os.waitpid(bot, os.WNOHANG)
        if ended:
            _signal(bot, signal.SIGKILL)
            channel.send(death_notice(os.waitstatus_to_exitcode(status), level=-1))


def _signal(group: int, number: int) -> None:
    if group:
        with suppress(OSError):
            os.killpg(group, number)


def _end_descendants(group: int) -> None:
    _signal(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            for child in children_of(os.getpid()):  # Any that managed to leave the group.
                with suppress(OSError):
                    os.kill(child, signal.SIGKILL)
            os.wait()


def _reset(channel: Channel) -> None:
    """Throw away what the last bot left unread, and undo what it may have set."""
    os.set_blocking(channel.requests, False)
    with suppress(BlockingIOError):
        while os.read(channel.requests, 65536):
            pass
    os.set_blocking(channel.requests, True)
    os.set_blocking(channel.replies, True)
