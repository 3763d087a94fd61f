"""One student's grade, and the reasons that it may need a look by hand."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from wordypy.classroom.store import Adjustment
from wordypy.classroom.students import Student, Upload
from wordypy.grading.results import Check, Checks, Result
from wordypy.grading.scoring import Score
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted, percent

# A bot that breaks in this share of its games may have one slip that is quick to repair.
_OFTEN = 0.1
_PLAYS_WELL = 0.5


@dataclass(frozen=True)
class Grade:
    """`result`, `checks` and `score` are there together, once the upload has been graded."""

    student: Student
    repair: Adjustment | None = None
    override: Adjustment | None = None
    result: Result | None = None
    checks: Checks | None = None
    score: Score | None = None
    provisional: bool = False  # Only the first of its games have been played.
    unmarked: list[str] = field(default_factory=list)  # Manual lines that lack a mark.
    late_penalty: float = 0.0  # Already taken off `points`.

    @property
    def upload(self) -> Upload | None:
        """What is graded."""
        return self.repair.upload if self.repair else self.student.upload

    @property
    def status(self) -> str:
        if self.override:
            return "overridden"
        if self.result is None:
            if self.upload or self.student.unread:
                return "not_graded"
            return "not_loaded" if self.student.refused else "missing"
        if self.provisional:
            return "provisional"
        if self.result.status == "not_loaded":
            return "not_loaded"
        return "partial" if self.result.partial else "repaired" if self.repair else "graded"

    @property
    def points(self) -> float | None:
        """None, not zero, if nothing was handed in or the grader itself failed."""
        if self.override:
            return self.override.score
        if self.score:
            return round(self.score.points - self.late_penalty, 2)
        return 0 if self.status == "not_loaded" else None

    @property
    def failed_checks(self) -> list[Check]:
        checks = self.checks.checks if self.checks else []
        return [check for check in checks if check.status == "failed"]


def concerns(grades: list[Grade]) -> dict[str, list[str]]:
    """Why each of some students needs a look, by id. No line quotes a private word list."""
    owners = defaultdict(list)
    for grade in grades:
        if grade.student.upload:
            owners[grade.student.upload.sha256].append(grade.student)
    found = {}
    for grade in grades:
        student = grade.student
        lines = list(_resubmissions(grade))
        if not grade.override:  # Then the instructor has had that look.
            lines += [*_troubles(grade), *student.notes]
            if student.upload and len(same := owners[student.upload.sha256]) > 1:
                lines.append(_same_files(student, same))
        if lines:
            found[student.id] = lines
    return found


def _same_files(student: Student, owners: list[Student]) -> str:
    named = [other.name for other in owners[:4] if other is not student][:3]
    more = len(owners) - 1 - len(named)
    return f"Handed in the same files as {'; '.join(named)}{f' and {more} more' if more else ''}."


def _resubmissions(grade: Grade) -> Iterator[str]:
    upload = grade.student.upload
    for name, adjustment in (("repair", grade.repair), ("override", grade.override)):
        if adjustment and upload and upload.key != adjustment.original:
            yield f"Handed in new files after the {name}, which still stands."


def _troubles(grade: Grade) -> Iterator[str]:
    result, failed = grade.result, grade.failed_checks
    if grade.status == "not_graded":
        yield f"Not graded, through no fault of the student's. {grade.student.unread}".strip()
    elif grade.status == "not_loaded":
        reason = failed[0].reason if failed else "" if result else grade.student.refused
        cause_and_place = " - ".join(line.strip() for line in reason.splitlines()[:2])
        yield f"Did not load. {cause_and_place:.300}".strip()
    elif result:
        if result.partial:
            yield f"Ran out of time, with {counted(result.losses['unplayed'], 'game')} not played."
        for outcome in ("crash", "timeout", "illegal_guess"):
            if (share := result.losses.get(outcome, 0) / result.games) >= _OFTEN:
                yield f"{OUTCOMES[outcome]} in {percent(share)} of its games."
        if failed and result.win_rate >= _PLAYS_WELL:
            yield f"Wins {percent(result.win_rate)}, yet fails the check: {failed[0].title}."
