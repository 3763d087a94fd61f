"""Why a grade may need a look by hand. This is for instructors: it may quote a private list."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wordypy.assignment.file import Assignment
from wordypy.classroom import a_few
from wordypy.classroom.gradebook import Grade
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.records import Student
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted, percent

# A bot that breaks in this share of its games may have one slip that is quick to repair.
_OFTEN = 0.1
_PLAYS_WELL = 0.5


class Concerns(NamedTuple):
    doubts: list[str]  # Whatever could have changed the grade.
    others: list[str]

    @property
    def lines(self) -> list[str]:
        return self.doubts + self.others


def concerns(grades: list[Grade], assignment: Assignment) -> dict[str, Concerns]:
    """By id, for each student who needs a look."""
    owners, members = defaultdict(list), defaultdict(list)
    for grade in grades:
        members[grade.student.team].append(grade)
        if grade.student.upload:
            owners[grade.student.upload.sha256].append(grade.student)
    found = {}
    for grade in grades:
        student = grade.student
        doubts = list(_resubmissions(grade))
        others: list[str] = []
        if not grade.override:  # An instructor who set the score has looked already.
            doubts += [*student.notes, *_doubts(grade, assignment)]
            if len({each.points for each in members[student.team] if not each.override}) > 1:
                doubts.append(f"The members of {student.group} have different scores.")
            others += _troubles(grade)
            if student.upload:
                others += _same_files(student, owners[student.upload.sha256])
        if doubts or others:
            found[student.id] = Concerns(list(dict.fromkeys(doubts)), others)
    return found


def _same_files(student: Student, owners: list[Student]) -> Iterator[str]:
    if names := [other.name for other in owners if other.team != student.team]:
        yield f"Handed in the same files as {a_few(names, 3)}."


def _resubmissions(grade: Grade) -> Iterator[str]:
    upload = grade.student.upload
    for name, adjustment in (("repair", grade.repair), ("override", grade.override)):
        if adjustment and upload and upload.key != adjustment.original:
            yield f"Has other files than at the time of the {name}, which still stands."


def _doubts(grade: Grade, assignment: Assignment) -> Iterator[str]:
    student, result, marks = grade.student, grade.result, grade.marks
    if result:
        yield from result.doubts
        if result.partial and not (result.doubts or grade.provisional):  # As from release 1.0.
            yield f"Ran out of time, with {counted(result.losses['unplayed'], 'game')} not played."
    if any(marks.lines.values()) or marks.adjustment:
        if grade.status == "missing":
            yield "Has marks, but no work in the download, and so no score."
        elif student.upload and student.upload.key != marks.original:
            yield "Has other files than were marked. The marks still stand."
    is_ours_to_judge = assignment.late and not platform_for(student.platform).penalises_late_work
    if is_ours_to_judge and grade.late and grade.days_late is None:
        yield "Marked as late, but with no time, so no penalty was taken."
    if grade.late_penalty and student.late is False and not marks.extra_days:
        yield "Lost points as late, but the platform has it as on time. Was there an extension?"


def _troubles(grade: Grade) -> Iterator[str]:
    result, failed = grade.result, grade.failed_checks
    if grade.status == "not_graded":
        yield f"Not graded, through no fault of the student's. {grade.student.unread}".strip()
    elif grade.status == "not_loaded" or (result and result.status == "not_loaded"):
        reason = failed[0].reason if failed else "" if result else grade.student.refused
        cause_and_place = " - ".join(line.strip() for line in reason.splitlines()[:2])
        yield f"Did not load. {cause_and_place:.300}".strip()
    elif result:
        for outcome in ("crash", "timeout", "illegal_guess"):
            if (share := result.losses.get(outcome, 0) / (result.counted or 1)) >= _OFTEN:
                yield f"{OUTCOMES[outcome]} in {percent(share)} of its games."
        # A good bot may well fail one of the instructor's own tests.
        if failed and not failed[0].code.startswith("test") and result.win_rate >= _PLAYS_WELL:
            yield f"Wins {percent(result.win_rate)}, yet fails the check: {failed[0].title}."
