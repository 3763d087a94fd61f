"""Serves the grader's requests, and forks where a copy in memory will not do.

The parent then waits, unchanged, while its child plays on.
"""

import gc
import os
import random
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from wordypy.errors import MissingPackageError
from wordypy.execution.copies.stack import CopyStack
from wordypy.execution.host import MachineError
from wordypy.execution.messages import (
    Answer,
    Back,
    Call,
    Copies,
    Load,
    MachineFault,
    Open,
    PackageMissing,
    Request,
    Tell,
)
from wordypy.execution.process.channel import Channel
from wordypy.execution.process.deaths import WENT_BACK, death_notice
from wordypy.execution.process.side_effects import SideEffects

# Seconds. Copies in memory die with their process, so an opening this slow is kept by a fork.
SLOW_OPENING = 0.5
# Accelerate, which NumPy uses on macOS, does not survive a fork.
NUMPY_SURVIVES_FORK = sys.platform != "darwin"
Fork = Callable[[], int]


class Server:
    """Answers requests until the grader goes back past this process."""

    def __init__(
        self, channel: Channel, copies: CopyStack, side_effects: SideEffects, fork: Fork | None
    ) -> None:
        self._channel = channel
        self._copies = copies
        self._side_effects = side_effects
        self._fork = fork
        self._inherited = 0  # The copies that this process's ancestors keep.

    @property
    def _level(self) -> int:
        return self._inherited + len(self._copies.kept)

    def serve(self, *, only_fork: bool) -> NoReturn:
        while True:
            request = self._channel.receive()
            if isinstance(request, Back):
                self._copies.back() if self._copies.kept else os._exit(WENT_BACK)
                continue
            obstacle = ""
            keep = isinstance(request, Tell) and request.keep
            if keep and self._fork and (NUMPY_SURVIVES_FORK or "numpy" not in sys.modules):
                is_slow = not self._level and self._copies.host.opening_seconds > SLOW_OPENING
                must_fork = only_fork or is_slow or self._copies.keep(could_fork=True)
                if must_fork and not self._keep_by_forking(self._fork):
                    continue
            elif keep:
                obstacle = self._copies.keep()
            try:
                answer = self._answer(request)
            except MachineError as error:
                self._channel.send(MachineFault(*error.args))
            except MissingPackageError as error:
                self._channel.send(PackageMissing(*error.args))
            else:
                self._channel.send(answer._replace(copies=self._standing(obstacle)))

    def _answer(self, request: Request) -> Answer:
        if isinstance(request, Load):
            return self._copies.load(request)
        if isinstance(request, Call):
            return self._copies.call(request)
        moved = self._copies.move(request)
        if isinstance(request, Open) and self._fork:
            gc.freeze()  # Or the collector would touch, and so copy, every page in every fork.
        return moved

    def _standing(self, obstacle: str) -> Copies:
        side_effect = self._side_effects.inspect(is_plain=self._copies.is_plain)
        return Copies(
            self._level,
            side_effect or obstacle,
            self._copies.count_spoiled(),
            stale=bool(side_effect),
            reloads=self._copies.can_reload() and not self._side_effects.has_written,
            needs_same_seed=self._copies.drew_while_loading,
        )

    def _keep_by_forking(self, fork: Fork) -> bool:
        """True for the process that plays on; False for the parent, once its child is done."""
        state = random.getstate()
        try:
            child = fork()
        except OSError as error:
            self._channel.send(MachineFault(f"No process could start: {error.strerror}."))
            return False
        if not child:
            random.setstate(state)  # Python reseeds it in a child, and a true copy carries on.
            self._inherited = self._level + 1
            self._copies.leave_to_parent()
            return True
        # When the supervisor asks where the bot is stuck, only the live one should answer.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF])
        exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
        if exit_code != WENT_BACK:
            self._channel.send(death_notice(exit_code, self._level))
        self._side_effects.rewind()
        return False
