"""Copies a bot by forking: the parent waits, unchanged, while its child plays on.

Where a bot's state is plain data, a copy in memory is just as exact, and ten times as quick.
"""

import gc
import os
import random
import signal
from collections.abc import Callable
from typing import NoReturn

from wordypy.execution.backend import Reply
from wordypy.execution.copies.exactness import is_plain_data, is_self_contained
from wordypy.execution.copies.shared_state import SharedState
from wordypy.execution.copies.snapshots import Snapshot, Snapshots
from wordypy.execution.host import SLOW_OPENING, ClassLoader, Host
from wordypy.execution.process.channel import Channel
from wordypy.execution.process.side_effects import SideEffects
from wordypy.interfaces import letter_class

# Exit statuses that no bot is likely to choose.
WENT_BACK = 86
GAVE_UP = 87


def supervise(channel: Channel, run: Callable[[], NoReturn]) -> NoReturn:
    """Run the first bot process as a child too, so that its death has a witness."""
    if not (child := os.fork()):
        run()
    channel.send(_death_of_child(os.waitpid(child, 0)[1], level=-1))
    os._exit(0)


class ForkingHost:
    """Answers requests until the grader goes back past this process."""

    def __init__(
        self, channel: Channel, host: Host, side_effects: SideEffects, fork: Callable[[], int]
    ) -> None:
        self._channel = channel
        self._host = host
        self._side_effects = side_effects
        self._fork = fork
        self._snapshots: Snapshots | None = None
        self._is_examined = False
        self._kept: list[Snapshot] = []  # This process's own copies.
        self._level = 0  # Those, and all that its ancestors keep.

    def serve(self, load_class: ClassLoader, *, only_fork: bool) -> NoReturn:
        self._is_examined = only_fork
        while True:
            request = self._channel.receive()
            if request.action == "back":
                self._back()
                continue
            level = self._level
            if request.keep and not self._keep_in_memory() and not self._keep_by_forking():
                continue
            if request.action == "load":
                self._host.random_state.seed(request.seed)
                reply = self._host.load(request, load_class)
            else:
                reply = self._host.answer(request)
            if request.action == "open":
                gc.freeze()  # Or the collector would touch, and so copy, every page in every fork.
            if request.keep and self._level == level:
                reply.obstacle = "has reached the limit on processes"
            reply.level = self._level
            self._side_effects.inspect(reply, is_self_contained=self._snapshots is not None)
            self._channel.send(reply)

    def _back(self) -> None:
        if not (self._snapshots and self._kept):
            os._exit(WENT_BACK)
        self._snapshots.restore(self._kept.pop())
        self._level -= 1

    def _snapshots_if_exact(self) -> Snapshots | None:
        # Copies in memory die with their process, and a slow bot's opening is worth insuring.
        if self._host.opening_seconds > SLOW_OPENING:
            return None
        bot_class = type(self._host.bot)
        shared = SharedState(bot_class, letter_class(bot_class))
        return Snapshots(self._host, shared) if is_self_contained(bot_class, shared) else None

    def _keep_in_memory(self) -> bool:
        try:
            if not self._is_examined:
                self._is_examined = True
                self._snapshots = self._snapshots_if_exact()
            if not (snapshots := self._snapshots):
                return False
            live = snapshots.live()
            if not is_plain_data(live.variables(), snapshots.shared, snapshots.is_flat):
                return False
            self._kept.append(snapshots.copy(live))
        except Exception:  # Copying can run the student's code. A fork runs none.
            return False
        self._level += 1
        return True

    def _keep_by_forking(self) -> bool:
        """True for the process that plays on; False for the parent, once its child is done."""
        try:
            child = _fork_exactly(self._fork)
        except OSError:
            return True
        if child:
            # When the supervisor asks where the bot is stuck, only the live one should answer.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF])
            status = os.waitpid(child, 0)[1]
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
            if os.waitstatus_to_exitcode(status) != WENT_BACK:
                self._channel.send(_death_of_child(status, self._level))
            self._side_effects.rewind()
            return False
        self._kept = []
        self._level += 1
        return True


def _fork_exactly(fork: Callable[[], int]) -> int:
    """Python reseeds `random` in a forked child; a true copy carries on where it was."""
    state = random.getstate()
    if not (child := fork()):
        random.setstate(state)
    return child


def _death_of_child(status: int, level: int) -> Reply:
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
