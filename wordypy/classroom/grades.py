"""One student's grade: the automatic score, plus marks by hand, less any penalty for late work."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from wordypy.assignment.file import Assignment, Late
from wordypy.classroom.records import Adjustment, Marks, Work
from wordypy.classroom.students import Student, Upload
from wordypy.grading.results import Check, Checks, Result
from wordypy.grading.scoring import Score


@dataclass(frozen=True)
class Grade:
    """`result`, `checks` and `score` are there together, once the upload has been graded."""

    student: Student
    repair: Adjustment | None = None
    override: Adjustment | None = None
    result: Result | None = None
    checks: Checks | None = None
    score: Score | None = None
    grader: str = ""  # The release that played the games.
    alias: str = ""  # On the leaderboard. A group has one.
    provisional: bool = False  # Only the first of its games have been played.
    marks: Marks = field(default_factory=Marks)
    unmarked: list[str] = field(default_factory=list)  # Manual lines that lack a mark.
    days_late: int | None = None  # None without a time that we may judge by.
    late_penalty: float = 0.0  # Already taken off `points`.

    @property
    def upload(self) -> Upload | None:
        return self.repair.upload if self.repair else self.student.upload

    @property
    def work(self) -> Work | None:
        named = (self.repair.entry, self.repair.class_name) if self.repair else (None, None)
        return Work(self.upload, *named) if self.upload else None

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
        if not self.score and self.status != "not_loaded":
            return None
        automatic = self.score.points if self.score else 0
        by_hand = math.fsum([*self.marks.lines.values(), self.marks.adjustment])
        return max(0, round(automatic + by_hand - self.late_penalty, 2))

    @property
    def late(self) -> bool | None:
        return self.student.late if self.days_late is None else self.days_late > 0

    @property
    def failed_checks(self) -> list[Check]:
        checks = self.checks.checks if self.checks else []
        return [check for check in checks if check.status == "failed" and check.required]

    @property
    def unmet_extras(self) -> list[Check]:
        checks = self.checks.checks if self.checks else []
        return [check for check in checks if check.status == "failed" and not check.required]

    @property
    def bot(self) -> str:
        """Such as "MyBot in my_bot.py". Empty if nothing loaded, or release 1.0 graded it."""
        bot = self.result.bot if self.result else None
        return " in ".join(filter(None, (bot["class"], bot["file"]))) if bot else ""


def with_marks(grade: Grade, marks: Marks, assignment: Assignment) -> Grade:
    """Add the marks and the late penalty. An override stands in place of both."""
    rubric, late = assignment.rubric, assignment.late
    # A mark above a line's points, which were lowered since, must be given again.
    lines = {
        name: mark for name, mark in marks.lines.items() if mark <= rubric.manual.get(name, -1)
    }
    days = days_late(grade.student, late, marks.extra_days) if late else None
    grade = replace(grade, marks=replace(marks, lines=lines), days_late=days)
    if grade.override or grade.points is None:
        return grade
    share = min(days * late.per_day, late.most) / 100 if late and days else 0
    return replace(
        grade,
        unmarked=[name for name in rubric.manual if name not in lines],
        late_penalty=min(round(share * rubric.total, 2), grade.points),
    )


def days_late(student: Student, late: Late, extra_days: float) -> int | None:
    """Each day begun counts. Canvas applies its own policy, so its work is never judged here."""
    if student.submitted is None or student.platform == "canvas":
        return None
    submitted = datetime.fromisoformat(student.submitted)
    if submitted.tzinfo is None:
        submitted = submitted.replace(tzinfo=late.due.tzinfo)
    return max(math.ceil((submitted - late.due) / timedelta(days=1) - extra_days), 0)
