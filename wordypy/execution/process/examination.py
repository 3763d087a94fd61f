"""Finds out whether this machine has a sandbox that holds a bot in, and still lets it work."""

import socket
import sys
from dataclasses import replace
from functools import cache

from wordypy.errors import GraderError
from wordypy.execution.backend import Limits, Sandbox
from wordypy.execution.player import Player
from wordypy.execution.process.backend import ProcessBackend, prepare
from wordypy.execution.process.sandbox.confinement import unproved
from wordypy.games import number_game
from wordypy.submissions.submission import Submission

_KNOWN_GOOD_BOT = b"""
import numpy
from wordypy import NumberBot

class KnownGoodBot(NumberBot):
    def make_guess(self):
        numpy.save("matrix.npy", numpy.random.default_rng(0).random((3, 3)))
        return int(numpy.linalg.matrix_rank(numpy.load("matrix.npy")))

    def record_guess_results(self, guess, guess_results):
        pass
"""
_ITS_GUESS = 3
_WAYS_ON = """You can:
  - grade on a Linux machine that has Landlock (Linux 5.13 or later),
  - on Windows, grade inside WSL 2, or
  - add --unconfined, if you trust this code with everything that you can read or change."""


@cache
def examine_sandbox() -> Sandbox:
    """What the sandbox does to a known-good bot. Raises GraderError if it cannot play at all."""
    confined = Sandbox(_this_machine())
    try:
        return confined._replace(problem=unproved(_play_known_good_bot(confined)))
    except GraderError:
        _play_known_good_bot(confined._replace(is_too_tight=True))
    try:  # Once more, since a passing fault of the machine must not switch the sandbox off.
        return confined._replace(problem=unproved(_play_known_good_bot(confined)))
    except GraderError as error:
        return confined._replace(problem=f"It is too tight. {error}", is_too_tight=True)


def sandbox_for_class(*, unconfined: bool) -> Sandbox:
    """The sandbox for other people's code. Raises GraderError if it is needed, and unproved."""
    sandbox = examine_sandbox()._replace(is_required=not unconfined)
    if sandbox.is_required and not sandbox.is_proved:
        raise GraderError(
            "No student's code was run, because the sandbox could not be proved on "
            f"{socket.gethostname()}. {sandbox.problem}\n{_WAYS_ON}"
        )
    return sandbox


def examined_here(limits: Limits) -> Limits:
    """The limits for this machine. Those that come from another, as on a cluster, do not hold."""
    if limits.sandbox is None or limits.sandbox.machine == _this_machine():
        return limits
    return replace(limits, sandbox=sandbox_for_class(unconfined=not limits.sandbox.is_required))


def _this_machine() -> str:
    return f"{socket.gethostname()} {sys.executable}"


def _play_known_good_bot(sandbox: Sandbox) -> list[str]:
    """Return the protections that were proved in its process."""
    bot = Submission("known_good", {"known_good.py": _KNOWN_GOOD_BOT}, "known_good.py")
    limits = Limits(sandbox=sandbox)
    backend = ProcessBackend(prepare(bot, number_game(1, 10), limits))
    try:
        moved = Player(backend, limits).move(0, (), limits.move_time)
    finally:
        backend.close()
    if moved.guess != _ITS_GUESS:
        reason = " ".join(moved.failure.reason.split()) if moved.failure else "a wrong guess."
        raise GraderError(f"A known-good bot that imports NumPy failed: {reason}")
    return backend.isolation
