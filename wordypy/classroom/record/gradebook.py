"""A class as its results folder records it: the settings, the students and their grades."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path

from wordypy.assignment.file import Assignment, Late, read_assignment
from wordypy.classroom import a_few
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.record.records import Adjustment, Marks, Student, Upload, Work
from wordypy.classroom.record.saved_results import SavedResults
from wordypy.classroom.record.store import Store
from wordypy.classroom.spreadsheet import comparable
from wordypy.errors import InputError
from wordypy.evaluation.scoring import References, Score, score
from wordypy.grading.results import Check, Checks, Result


@dataclass(frozen=True)
class Grade:
    """The automatic score, plus marks by hand, less any penalty for late work.

    `result`, `checks` and `score` are there together, once the upload has been graded. Until then
    a provisional grade has only the `result` of its first games, and no points.
    """

    student: Student
    repair: Adjustment | None = None
    override: Adjustment | None = None
    result: Result | None = None
    checks: Checks | None = None
    score: Score | None = None
    grader: str = ""  # The release that played the games.
    alias: str = ""  # On the leaderboard. A group has one.
    provisional: bool = False
    marks: Marks = field(default_factory=Marks)
    unmarked: list[str] = field(default_factory=list)  # Manual lines that lack a mark.
    set_aside: list[str] = field(default_factory=list)  # Those marked under another rubric.
    withheld: dict[str, str] = field(default_factory=dict)  # As in `Tested`.
    days_late: int | None = None  # None where [late] does not apply.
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
        """None, not zero, if nothing was handed in or grading is not finished."""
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


class Gradebook:
    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        register = self.store.register()
        if register is None:
            raise InputError(
                f"{folder} holds no graded class. Give the --out folder of `wordypy class grade`."
            )
        self.register = register
        self.store.check_assignment(register)
        self.assignment = read_assignment(self.store.assignment_file)
        self.settings = self.assignment.settings(register.seed)
        self.results = SavedResults(self.store, self.settings)

    def grades(self) -> list[Grade]:
        """Everyone's grade, in order of name, scored afresh from the saved results."""
        by_hand, students = self.store.adjustments(), self.register.students
        references = cache(partial(self.results.references, self.assignment.rubric.reference_bots))
        aliases = {each.team: self.register.aliases.get(each.id, "") for each in students}
        grades = []
        for student in sorted(students, key=lambda each: (comparable(each.name), each.id)):
            repair, override = by_hand.repairs.get(student.id), by_hand.overrides.get(student.id)
            grade = self._scored(Grade(student, repair, override), references)
            grade = _with_marks(grade, by_hand.marks.get(student.id, Marks()), self.assignment)
            grades.append(replace(grade, alias=aliases[student.team]))
        return grades

    def _scored(self, grade: Grade, references_of: Callable[[str], References | None]) -> Grade:
        """With its saved result and its score. As it is, if any record for those is lacking."""
        if not (work := grade.work):
            return grade
        if not (saved := self.results.final(work)):
            early = self.results.provisional(work)
            return replace(grade, result=early.result, provisional=True) if early else grade
        tested, references = self.results.tested(work), references_of(saved.grader)
        if not (saved.checks and tested) or references is None:
            return grade
        result, checks = tested.added_to(saved.result, saved.checks)
        if not self.assignment.shows_causes:
            result, checks = replace(result, causes=[]), replace(checks, causes=[])
        points = score(self.assignment.rubric, result, checks, references)
        grade = replace(grade, grader=saved.grader, withheld=tested.withheld)
        return replace(grade, result=result, checks=checks, score=points)

    def lost_results(self) -> list[str]:
        """A line for each saved result that is missing, or that was damaged when it was read."""
        paths = (self.store.results / name for name in self.register.results)
        return [
            *self.results.damage,
            *(f"{path} is missing." for path in paths if not path.exists()),
        ]

    def find(self, who: str) -> Grade:
        """The one student with this id or name, or with these words in their name."""
        grades = self.grades()
        words = [key for word in who.split() if (key := comparable(word))]
        found = (
            [grade for grade in grades if grade.student.id == who]
            or [grade for grade in grades if grade.student.roster_id == who]
            or [grade for grade in grades if comparable(grade.student.name) == comparable(who)]
            or [grade for grade in grades if words and _has_all(grade.student, words)]
        )
        if not found:
            raise InputError(f"No student is called {who!r}. See {self.store.grades_file}.")
        if len(found) > 1:
            some = a_few([f"{grade.student.id} ({grade.student.name})" for grade in found])
            raise InputError(f"{who!r} fits {len(found)} students. Give an id: {some}.")
        return found[0]

    def members(self, student: Student) -> list[Student]:
        """Everyone whose work this student's is, with the student."""
        return [other for other in self.register.students if other.team == student.team]


def _has_all(student: Student, words: list[str]) -> bool:
    # Part of a name will do, but part of an id is a slip of the finger.
    return all(word in comparable(student.name) and not word.isdigit() for word in words)


def _with_marks(grade: Grade, marks: Marks, assignment: Assignment) -> Grade:
    """Add the marks and the late penalty. An override stands in place of both."""
    rubric, late = assignment.rubric, assignment.late
    counting = marks.counting(rubric.manual)
    set_aside = [name for name in marks.lines if name not in counting.lines]
    days = days_late(grade.student, late, marks.extra_days) if late else None
    grade = replace(grade, marks=counting, set_aside=set_aside, days_late=days)
    if grade.override or grade.points is None:
        return grade
    share = min(days * late.per_day, late.most) / 100 if late and days else 0
    return replace(
        grade,
        unmarked=[name for name in rubric.manual if name not in counting.lines],
        late_penalty=min(round(share * rubric.total, 2), grade.points),
    )


def days_late(student: Student, late: Late, extra_days: float) -> int | None:
    """Each day begun counts. None without a time, or if the platform applies its own policy."""
    if student.submitted is None or platform_for(student.platform).penalises_late_work:
        return None
    submitted = datetime.fromisoformat(student.submitted)
    if submitted.tzinfo is None:
        submitted = submitted.replace(tzinfo=late.due.tzinfo)
    return max(math.ceil((submitted - late.due) / timedelta(days=1) - extra_days), 0)
