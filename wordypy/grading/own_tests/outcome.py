"""What a run of the instructor's tests is given, and what it gives back."""

from dataclasses import dataclass, field, replace

from wordypy.engine import Play
from wordypy.execution.launch import Playable
from wordypy.grading.results import Check, Checks, Result
from wordypy.grading.settings import Settings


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
class TestRun:
    """All that one run of pytest is given."""

    bot: Playable
    settings: Settings
    games: list[Play] | None  # Those that were played. None: play a few, if a test asks for them.
