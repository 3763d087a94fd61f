"""Copies a bot by forking: the parent waits, unchanged, while its child plays on."""

import gc
import os
import random
import signal
from collections.abc import Callable
from typing import NoReturn

from wordypy.runner.hosting.host import ClassLoader, Host
from wordypy.runner.hosting.outside import Outside
from wordypy.runner.protocol import Channel, Reply, Request

# Exit statuses that no bot is likely to choose.
WENT_BACK = 86
GAVE_UP = 87


def supervise(channel: Channel, run: Callable[[], NoReturn]) -> NoReturn:
    """Run the first bot process as a child too, so that its death has a witness."""
    if not (child := os.fork()):
        run()
    channel.send(_obituary(os.waitpid(child, 0)[1], level=-1))
    os._exit(0)


def serve_by_forking(
    channel: Channel, host: Host, outside: Outside, load_class: ClassLoader, fork: Callable[[], int]
) -> NoReturn:
    level = 0
    while True:
        request = channel.receive()
        if request.action == "back":
            os._exit(WENT_BACK)
        obstacle = ""
        if request.keep:
            try:
                child = _fork_exactly(fork)
            except OSError:
                obstacle = "has reached the limit on processes"
            else:
                if child:
                    _wait_for(child, level, channel)
                    outside.rewind()
                    continue
                level += 1
        reply = _carry_out(request, host, load_class)
        if request.action == "open":
            gc.freeze()  # Or the collector would touch, and so copy, every page in every fork.
        reply.level, reply.obstacle = level, obstacle
        outside.inspect(reply)
        channel.send(reply)


def _carry_out(request: Request, host: Host, load_class: ClassLoader) -> Reply:
    if request.action != "load":
        return host.answer(request)
    host.dice.seed(request.seed)
    return host.load(request, load_class)


def _fork_exactly(fork: Callable[[], int]) -> int:
    """Python reseeds `random` in a forked child; a true copy carries on where it was."""
    state = random.getstate()
    if not (child := fork()):
        random.setstate(state)
    return child


def _wait_for(child: int, level: int, channel: Channel) -> None:
    status = os.waitpid(child, 0)[1]
    if os.waitstatus_to_exitcode(status) != WENT_BACK:
        channel.send(_obituary(status, level))


def _obituary(status: int, level: int) -> Reply:
    return death_notice(os.waitstatus_to_exitcode(status), level)


def death_notice(exit_code: int, level: int) -> Reply:
    """The reply for a process that ended with this code; a negative one is a signal."""
    if exit_code == GAVE_UP or -exit_code == getattr(signal, "SIGVTALRM", None):
        return Reply(level=level, ended=True, failure="timeout")
    if exit_code < 0:
        how = f"was killed: {signal.strsignal(-exit_code)} (signal {-exit_code})"
    else:
        how = f"ended with exit status {exit_code} before it had answered"
    return Reply(level=level, ended=True, failure="crash", reason=f"The bot's process {how}.")
