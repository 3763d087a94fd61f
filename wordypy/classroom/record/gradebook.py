"""The grades of a class, worked out afresh from the facts in its record."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Literal

from wordypy.assignment.file import Late, read_assignment
from wordypy.classroom import a_few
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.record.decisions import History, Marks, histories, log
from wordypy.classroom.record.records import Decision, Student, Team, Upload, Work
from wordypy.classroom.record.saved_results import SavedResults
from wordypy.classroom.record.store import Store
from wordypy.classroom.spreadsheet import comparable
from wordypy.errors import InputError
from wordypy.evaluation.scoring import References, Score, score
from wordypy.grading.results import Check, Checks, Result

# The record's flags. Each is set with the change that makes it true, so a kill cannot lose it.
UNFINISHED = "A run has begun and not ended"
UNPUBLISHED = "The reports lack a change"
_AND = re.compile(r"(, and | and |, )")  # How Canvas joins the sections of one student.


@dataclass(frozen=True)
class Grade:
    """The automatic score, plus marks by hand, less any penalty for late work.

    `result`, `checks` and `score` are there together, once the upload has been graded. Until then
    a provisional grade has only the `result` of its first games, and no points.
    """

    student: Student
    repair: Decision | None = None
    override: Decision | None = None
    result: Result | None = None
    checks: Checks | None = None
    score: Score | None = None
    grader: str = ""  # The release that played the games.
    alias: str = ""  # On the leaderboard. A group has one.
    provisional: bool = False
    marks: Marks = field(default_factory=Marks)
    unmarked: list[str] = field(default_factory=list)  # Manual lines that lack a mark.
    set_aside: list[str] = field(default_factory=list)  # Those marked under another rubric.
    swallowed: list[str] = field(default_factory=list)  # Columns marked after the override.
    withheld: dict[str, str] = field(default_factory=dict)  # As in `Tested`.
    days_late: int | None = None  # None where [late] does not apply.
    late_penalty: float = 0.0  # Already taken off `points`.
    checked: bool = False  # By `class checked`, with the files that the student has now.
    sections: list[str] = field(default_factory=list)
    is_run_unfinished: bool = False

    @property
    def upload(self) -> Upload | None:
        return self.repair.upload if self.repair else self.student.upload

    @property
    def work(self) -> Work | None:
        named = (self.repair.entry, self.repair.class_name) if self.repair else (None, None)
        return Work(self.upload, *named) if self.upload else None

    @property
    def notes(self) -> list[str]:
        """The doubts that came with the download. A repair answers those about its files."""
        if self.repair and self.repair.original == self.student.upload_key:
            return self.student.notes
        return self.student.doubts + self.student.notes

    @property
    def status(self) -> str:
        if self.override:
            return "overridden"
        if self.result is None:
            if self.upload:
                return "waiting" if self.is_run_unfinished else "not_graded"
            if self.student.unread:
                return "not_graded"
            return "not_loaded" if self.student.refused else "missing"
        if self.provisional:
            return "provisional"
        if self.result.status == "not_loaded" and not self.passes_without_a_bot:
            return "not_loaded"
        return "partial" if self.result.partial else "repaired" if self.repair else "graded"

    @property
    def is_waiting(self) -> bool:
        """An unfinished run has yet to give this a score."""
        return self.status in ("waiting", "provisional")

    @property
    def is_ungraded(self) -> bool:
        """Work was handed in, and has no score through no fault of the student's."""
        return self.is_waiting or self.status == "not_graded"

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
    def passes_without_a_bot(self) -> bool:
        """No bot loaded, and this stage of the assignment asks for none."""
        if not (self.result and self.checks):
            return False
        return self.result.status == "not_loaded" and self.checks.passed

    @property
    def doubts(self) -> list[str]:
        """Whatever was seen in grading that could have changed the grade."""
        return self.result.doubts if self.result and not self.passes_without_a_bot else []

    @property
    def bot(self) -> str:
        """Such as "MyBot in my_bot.py". Empty if that is not known."""
        bot = self.result.bot if self.result else None
        return " in ".join(filter(None, (bot["class"], bot["file"]))) if bot else ""


class Gradebook:
    def __init__(self, folder: Path | Store) -> None:
        self.store = folder if isinstance(folder, Store) else Store(folder)
        register = self.store.graded_register()
        self.register, self.record = register, self.store.record
        self.assignment_folder = self.store.written_out(register.copies["assignment"])
        self.assignment = read_assignment(self.assignment_folder)
        self.settings = self.assignment.settings(register.seed)
        self.results = SavedResults(self.record, self.settings)
        self.histories = histories(self.record, register.students)
        # Only whoever grades, or finds the folder locked, knows that a run is "running".
        self.run: Literal["finished", "running", "stopped"] = "finished"
        if self.record.flags.get(UNFINISHED):
            self.run = "stopped"
        self._references: dict[str, References | None] = {}

    def decide(self, decisions: list[Decision]) -> None:
        """Record what was done by hand: all of it, or after a kill none."""
        with self.record.transaction():
            log(self.record, decisions)
            self.record.flags.put(UNPUBLISHED, True)
            if decisions:
                self.store.withdraw_reports({each.student for each in decisions})
        self.histories = histories(self.record, self.register.students)

    def is_ahead_of_reports(self) -> bool:
        return bool(self.record.flags.get(UNPUBLISHED)) or self.store.lacks_grades_file()

    def grades(self) -> list[Grade]:
        """Everyone's grade, in order of name."""
        students = sorted(self.register.students, key=lambda one: (comparable(one.name), one.id))
        return [self.grade_of(student) for student in students]

    def works(self) -> list[Work]:
        """All that is to be graded. Students who handed in the same files share one."""
        repairs = (
            (one, self.histories[one.id].standing("repair")) for one in self.register.students
        )
        works = (Grade(student, repair).work for student, repair in repairs)
        return list({work.key: work for work in works if work}.values())

    def grade_of(self, student: Student) -> Grade:
        history = self.histories[student.id]
        check = history.standing("checked")
        grade = Grade(
            student,
            history.standing("repair"),
            history.standing("override"),
            alias=self.register.aliases.get(self.members(student)[-1].id, ""),
            checked=check is not None and check.original == student.attempt_key,
            sections=self._sections[student.section],
            is_run_unfinished=self.run != "finished",
        )
        return self._with_marks(self._scored(grade), history)

    def find(self, who: str) -> Grade:
        """The grade of the one student with this id or name, or with these words in their name."""
        students, name = self.register.students, comparable(who)
        words = [key for word in who.split() if (key := comparable(word))]
        found = (
            [student for student in students if student.id == who]
            or [student for student in students if student.roster_id == who]
            or [student for student in students if comparable(student.name) == name]
            or [student for student in students if words and _has_all(student, words)]
        )
        if not found:
            raise InputError(f"No student is called {who!r}. See {self.store.grades_file}.")
        if len(found) > 1:
            some = a_few([f"{student.id} ({student.name})" for student in found])
            raise InputError(f"{who!r} fits {len(found)} students. Give an id: {some}.")
        return self.grade_of(found[0])

    def members(self, student: Student) -> list[Student]:
        """Everyone whose work this student's is, with the student."""
        return self._teams.get(student.team, [student])

    @cached_property
    def _teams(self) -> dict[Team, list[Student]]:
        teams = defaultdict(list)
        for student in self.register.students:
            teams[student.team].append(student)
        return teams

    @cached_property
    def _sections(self) -> dict[str, list[str]]:
        written = {student.section for student in self.register.students}
        return {text: sections_in(text, written) for text in written}

    def _scored(self, grade: Grade) -> Grade:
        """The grade with its result and its score, as far as the record has them."""
        if not (grade.work and (saved := self.results.latest(grade.work))):
            return grade
        if saved.checks is None:
            return replace(grade, result=saved.result, provisional=True)
        rubric, tested = self.assignment.rubric, self.results.tested(grade.work)
        references = self._references.get(saved.grader)
        if references is None:
            references = self.results.references(rubric.reference_bots, saved.grader)
            self._references[saved.grader] = references
        if tested is None or references is None:
            return grade
        result, checks = tested.added_to(saved.result, saved.checks)
        if not self.assignment.shows_causes:
            result, checks = replace(result, causes=[]), replace(checks, causes=[])
        return replace(
            grade,
            result=result,
            checks=rubric.staged(checks),
            score=score(rubric, result, checks, references),
            grader=saved.grader,
            withheld=tested.withheld,
        )

    def _with_marks(self, grade: Grade, history: History) -> Grade:
        """The grade with its marks and its late penalty. An override stands in place of both."""
        rubric, late = self.assignment.rubric, self.assignment.late
        marks = history.marks(rubric.manual)
        days = days_late(grade.student, late, marks.extra_days) if late else None
        grade = replace(
            grade,
            marks=marks,
            set_aside=history.set_aside(rubric.manual),
            swallowed=history.swallowed(),
            days_late=days,
        )
        if grade.override or grade.points is None:
            return grade
        share = min(days * late.per_day, late.most) / 100 if late and days else 0
        return replace(
            grade,
            unmarked=[name for name in rubric.manual if name not in marks.lines],
            late_penalty=min(round(share * rubric.total, 2), grade.points),
        )


def _has_all(student: Student, words: list[str]) -> bool:
    # Part of a name will do, but part of an id is a slip of the finger.
    return all(word in comparable(student.name) and not word.isdigit() for word in words)


def sections_in(text: str, written: set[str]) -> list[str]:
    """The sections in "A and B". It is one name, unless a part of it is someone's whole section."""
    cuts = [(text[: joint.start()], text[joint.end() :]) for joint in _AND.finditer(text)]
    for first, rest in cuts:
        if first in written:
            return [first, *sections_in(rest, written)]
    if cuts and not written.isdisjoint(later := sections_in(cuts[0][1], written)):
        return [cuts[0][0], *later]
    return [text]


def days_late(student: Student, late: Late, extra_days: float) -> int | None:
    """Each day begun counts. None without a time, or if the platform applies its own policy."""
    if student.submitted is None or platform_for(student.platform).penalises_late_work:
        return None
    zone = late.zone or late.due.tzinfo
    submitted = datetime.fromisoformat(student.submitted)
    if submitted.tzinfo:
        submitted = submitted.astimezone(zone)
    # By the clock on the wall, so that a day on which the clocks change is one day too.
    delay = submitted.replace(tzinfo=None) - late.due.astimezone(zone).replace(tzinfo=None)
    return max(math.ceil(delay / timedelta(days=1) - extra_days), 0)
