"""The instructor's own pytest files. They run beside the grader, never in a student's process."""

import os
import pickle
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wordypy.engine import Play
from wordypy.errors import GraderError, InputError
from wordypy.execution.launch import Playable
from wordypy.files import PACKAGE_FOLDER
from wordypy.grading.own_tests.outcome import Outcome, Tested, TestRun
from wordypy.grading.settings import Settings
from wordypy.pool import HAS_PROCESSES

__all__ = ["BrokenTestsError", "Tested", "run_tests"]

PRIVATE_REASON = (
    "It failed on the private list but not the public one, so its message is not shown."
)
_BOOT = (
    "import sys; sys.path[0] = sys.argv[1]; from wordypy.grading.own_tests import _main; _main()"
)


class BrokenTestsError(InputError):
    """This is the instructor's to fix, and is never a student's score."""


def run_tests(bot: Playable, settings: Settings, plays: Sequence[Play]) -> Tested:
    """`plays` are all the graded games. Each reason in the result may be shown to the student."""
    played = [play for play in plays if play.outcome != "unplayed"]
    tested = _run(TestRun(bot, settings, played))
    if settings.public_game is None or all(check.status == "passed" for check in tested.checks):
        return tested
    # Any message of that run could quote a private word. So the student's come from a second run
    # of the public tests, in a process that is never given one.
    public_files = tuple(file for file in settings.tests if not file.hidden)
    public = replace(
        settings, game=settings.public_game, public_game=None, seed=0, tests=public_files
    )
    failed = [check for check in tested.checks if check.status == "failed"]
    withheld = {check.code: check.reason for check in failed if check.code not in tested.withheld}
    again = _run(TestRun(bot, public, None)).checks if withheld else []
    reasons = {check.code: check.reason for check in again if check.status == "failed"}
    checks = [
        replace(check, reason=reasons.get(check.code, PRIVATE_REASON))
        if check.code in withheld
        else check
        for check in tested.checks
    ]
    unexplained = {name: reason for name, reason in withheld.items() if name not in reasons}
    return Tested(checks, tested.doubts, tested.withheld | unexplained)


def _run(job: TestRun) -> Tested:
    stays_here = isinstance(job.bot, type) or not HAS_PROCESSES
    tested, broken = _run_here(job) if stays_here else _run_apart(job)
    if broken:
        raise BrokenTestsError(f"The assignment's own tests are broken. {' '.join(broken[:3])}")
    return tested


def _run_apart(job: TestRun) -> Outcome:
    import subprocess  # A browser has none.

    # pytest takes over its process's streams and imports, which a shared worker cannot allow.
    command = [sys.executable, "-c", _BOOT, os.path.dirname(PACKAGE_FOLDER)]
    # The current folder may be a hand-in, and a new Python would import from it.
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(command, input=pickle.dumps(job), capture_output=True, cwd=empty)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise GraderError(f"The instructor's tests could not be run. {cause}")
    outcome: Outcome = pickle.loads(done.stdout)
    return outcome


def _main() -> None:
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        answer.write(pickle.dumps(_run_here(pickle.load(sys.stdin.buffer))))


def _run_here(job: TestRun) -> Outcome:
    from wordypy.grading.own_tests.plugin import run_pytest

    with tempfile.TemporaryDirectory(prefix="wordypy_tests_") as folder:  # Closed to other users.
        return run_pytest(job, Path(folder).resolve())
