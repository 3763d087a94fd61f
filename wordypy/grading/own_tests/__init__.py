"""The instructor's own pytest files. They run beside the grader, never in a student's process."""

import importlib.util
import os
import pickle
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordypy.engine import Play
from wordypy.errors import GraderError, InputError
from wordypy.execution.launch import Playable
from wordypy.files import PACKAGE_FOLDER
from wordypy.grading.results import Check, Checks, Result
from wordypy.grading.settings import Settings

NEEDS_PYTEST = "The assignment's own tests need pytest: python -m pip install pytest"
_BOOT = (
    "import sys; sys.path[0] = sys.argv[1]; from wordypy.grading.own_tests import _main; _main()"
)


class BrokenTestsError(InputError):
    """This is the instructor's to fix, and is never a student's score."""


@dataclass(frozen=True)
class Tested:
    """A check for each test."""

    checks: list[Check]
    doubts: list[str]
    # By test, why it failed, where the student must not be told. Only `class show` prints these.
    withheld: dict[str, str] = field(default_factory=dict)

    def added_to(self, result: Result, checks: Checks) -> tuple[Result, Checks]:
        result = replace(result, doubts=[*result.doubts, *self.doubts])
        return result, replace(checks, checks=[*checks.checks, *self.checks])


Outcome = tuple[Tested, list[str]]  # The list says what is broken in the test files.


@dataclass(frozen=True)
class Job:
    bot: Playable
    settings: Settings
    games: list[Play]  # Those that were played.


def run_tests(bot: Playable, settings: Settings, plays: Sequence[Play]) -> Tested:
    """`plays` are all the graded games."""
    if importlib.util.find_spec("pytest") is None:
        raise InputError(NEEDS_PYTEST)
    job = Job(bot, settings, [play for play in plays if play.outcome != "unplayed"])
    # A class cannot leave this process.
    tested, broken = _run_here(job) if isinstance(bot, type) else _run_apart(job)
    if broken:
        raise BrokenTestsError(f"The assignment's own tests are broken. {' '.join(broken[:3])}")
    return tested


def _run_apart(job: Job) -> Outcome:
    import subprocess  # Pyodide, where only classes are graded, can start no process.

    # pytest takes over its process's streams and imports, which a shared worker cannot allow.
    command = [sys.executable, "-c", _BOOT, os.path.dirname(PACKAGE_FOLDER)]
    done = subprocess.run(command, input=pickle.dumps(job), capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise GraderError(f"The instructor's tests could not be run. {cause}")
    outcome: Outcome = pickle.loads(done.stdout)
    return outcome


def _main() -> None:
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        answer.write(pickle.dumps(_run_here(pickle.load(sys.stdin.buffer))))


def _run_here(job: Job) -> Outcome:
    from wordypy.grading.own_tests.plugin import run_pytest

    with tempfile.TemporaryDirectory(prefix="wordypy_tests_") as folder:  # Closed to other users.
        return run_pytest(job, Path(folder).resolve())
