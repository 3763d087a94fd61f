"""Why a grade may need a look by hand. This is for instructors: it may quote a private list."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wordypy.assignment.file import Assignment
from wordypy.classroom import a_few
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.record.gradebook import Grade
from wordypy.classroom.record.records import Student
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted, percent

# A bot that breaks in this share of its games may have one slip that is quick to repair.
_OFTEN = 0.1
_PLAYS_WELL = 0.5


class Concerns(NamedTuple):
    doubts: list[str]  # Whatever could have changed the grade.
    others: list[str]
    is_minor: bool  # The bot was graded without doubt, and only lost points.

    @property
    def lines(self) -> list[str]:
        return self.doubts + self.others


def concerns(grades: list[Grade], assignment: Assignment) -> dict[str, Concerns]:
    """By id, for each student who needs a look. Those with only minor concerns come last."""
    owners, scores = defaultdict(list), defaultdict(set)
    for grade in grades:
        if not grade.override:
            scores[grade.student.team].add(grade.points)
        if grade.student.upload:
            owners[grade.student.upload.sha256].append(grade.student)
    timed = {grade.student.platform for grade in grades if grade.days_late is not None}
    found = {}
    for grade in grades:
        student, doubts = grade.student, list(_resubmissions(grade))
        others, losses = [], []
        if not grade.override:  # An instructor who set the score has looked already.
            doubts += [*student.notes, *_doubts(grade)]
            doubts += _lateness(grade, student.platform in timed) if assignment.late else []
            if len(scores[student.team]) > 1:
                doubts.append(
                    f"The members of {student.group} have different scores. If only some of them "
                    "have the group's marks, give the marks sheet to `class marks` again."
                )
            others = [*_no_result(grade), *_same_files(student, owners)]
            losses = list(_losses(grade))
        if doubts or others or losses:
            found[student.id] = Concerns(
                [*dict.fromkeys(doubts)], others + losses, not doubts + others
            )
    return dict(sorted(found.items(), key=lambda item: item[1].is_minor))


def _same_files(student: Student, owners: dict[str, list[Student]]) -> Iterator[str]:
    same = owners[student.upload.sha256] if student.upload else []
    if names := [other.name for other in same if other.team != student.team]:
        yield f"Handed in the same files as {a_few(names, 3)}."


def _resubmissions(grade: Grade) -> Iterator[str]:
    upload = grade.student.upload
    for name, adjustment in (("repair", grade.repair), ("override", grade.override)):
        if adjustment and upload and upload.key != adjustment.original:
            yield f"Has other files than at the time of the {name}, which still stands."


def _doubts(grade: Grade) -> Iterator[str]:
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


def _lateness(grade: Grade, others_have_times: bool) -> Iterator[str]:
    student = grade.student
    if grade.days_late is None and not platform_for(student.platform).penalises_late_work:
        if grade.late:
            yield "Marked as late, but with no time, so no penalty was taken."
        elif others_have_times:
            yield "Has no time of hand-in that can be read, so no late penalty could be taken."
    if grade.late_penalty and student.late is False and not grade.marks.extra_days:
        yield "Lost points as late, but the platform has it as on time. Was there an extension?"


def _no_result(grade: Grade) -> Iterator[str]:
    result, failed = grade.result, grade.failed_checks
    if grade.status == "not_graded":
        yield f"Not graded, through no fault of the student's. {grade.student.unread}".strip()
    elif grade.status == "not_loaded":
        reason = failed[0].reason if failed else "" if result else grade.student.refused
        cause_and_place = " - ".join(line.strip() for line in reason.splitlines()[:2])
        yield f"Did not load. {cause_and_place:.300}".strip()


def _losses(grade: Grade) -> Iterator[str]:
    """Signs of one slip that cost many points."""
    result, failed = grade.result, grade.failed_checks
    if not result or result.status == "not_loaded":
        return
    for outcome in ("crash", "timeout", "illegal_guess"):
        if (share := result.losses.get(outcome, 0) / (result.counted or 1)) >= _OFTEN:
            yield f"{OUTCOMES[outcome]} in {percent(share)} of its games."
    # A good bot may well fail one of the instructor's own tests.
    if failed and not failed[0].code.startswith("test") and result.win_rate >= _PLAYS_WELL:
        yield f'Wins {percent(result.win_rate)}, but failed the check "{failed[0].title}".'
    elif any(check.code == "adapts" for check in failed):
        yield f"Wins only {percent(result.win_rate)}, which is little better than blind guessing."
