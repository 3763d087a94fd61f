"""Why a grade may need a look by hand. This is for instructors: it may quote a private list."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wordypy.assignment.file import Assignment, Late
from wordypy.classroom import a_few
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.record.gradebook import Grade
from wordypy.classroom.record.records import Student
from wordypy.classroom.spreadsheet import write_number
from wordypy.report.wording import OUTCOMES
from wordypy.text import percent

# A bot that breaks in this share of its games may have one slip that is quick to repair.
_OFTEN = 0.1
_PLAYS_WELL = 0.5

Cure = Literal["grade", "repair", "undo repair", "override", "undo override", "marks"]


class Concern(NamedTuple):
    """What was seen, how many points it could move, and the command that would move them."""

    seen: str
    at_stake: float
    cure: Cure


@dataclass(frozen=True)
class Concerns:
    """All that was seen about one student's grade."""

    grade: Grade
    doubts: list[Concern]  # Whatever could have changed the grade.
    others: list[Concern]  # No score, a bot that did not load, or the same files as someone else.
    slips: list[Concern]  # The bot was graded without doubt, but one fault cost it many points.

    @property
    def all(self) -> list[Concern]:
        return self.doubts + self.others + self.slips

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(concern.seen for concern in self.all))

    @property
    def at_stake(self) -> float:
        return round(max(concern.at_stake for concern in self.all), 2)

    @property
    def is_settled(self) -> bool:
        return self.grade.checked and not self.grade.swallowed

    @property
    def needs_a_look(self) -> bool:
        return bool(self.doubts or self.others) and not self.is_settled


def concerns(grades: list[Grade], assignment: Assignment) -> dict[str, Concerns]:
    """By id, for each student about whom anything was seen. The most points at stake come first."""
    owners, scores = defaultdict(list), defaultdict(set)
    for grade in grades:
        if grade.points is not None and not grade.override:
            # One member may have an extension, so the penalty for late work is left aside.
            scores[grade.student.team].add(round(grade.points + grade.late_penalty, 2))
        if grade.student.upload:
            owners[grade.student.upload.sha256].append(grade.student)
    timed = {grade.student.platform for grade in grades if grade.days_late is not None}
    rubric, late = assignment.rubric, assignment.late
    total, by_hand = rubric.total, sum(rubric.manual.values())
    found = []
    for grade in grades:
        student, doubts = grade.student, list(_outdated_decisions(grade, total))
        others, slips = [], []
        if not grade.override:  # An instructor who set the score has looked already.
            lost = total - by_hand - (grade.score.points if grade.score else 0)
            doubts += _about_the_work(grade, lost, total)
            doubts += _about_the_marks(grade, scores[student.team])
            if late:
                doubts += _about_lateness(grade, late, total, student.platform in timed)
            others = [*_no_result(grade, lost), *_same_files(grade, owners, total)]
            slips = [Concern(seen, lost, "repair") for seen in _slips(grade)]
        if doubts or others or slips:
            found.append(Concerns(grade, list(dict.fromkeys(doubts)), others, slips))
    found.sort(key=lambda each: (not each.needs_a_look, -each.at_stake))
    return {each.grade.student.id: each for each in found}


def _outdated_decisions(grade: Grade, total: float) -> Iterator[Concern]:
    """A repair or an override stands, whatever is handed in or marked after it."""
    upload, points = grade.student.upload, grade.points or 0
    if grade.repair and upload and upload.key != grade.repair.original and not grade.override:
        seen = "Has other files than at the time of the repair, which still stands."
        yield Concern(seen, max(total - points, 0), "undo repair")
    if not grade.override:
        return
    automatic = grade.score.points if grade.score else 0
    earned = automatic + sum(grade.marks.lines.values()) + grade.marks.adjustment
    if upload and upload.key != grade.override.original:
        seen = "Has other files than at the time of the override, which still stands."
        yield Concern(seen, abs(earned - points), "undo override")
    if grade.swallowed:
        seen = (
            f"The override of {write_number(points)} stands, so what was marked after it does not "
            f"count: {', '.join(grade.swallowed)}."
        )
        yield Concern(seen, abs(earned - points), "undo override")


def _about_the_work(grade: Grade, lost: float, total: float) -> Iterator[Concern]:
    for note in grade.notes:
        if note in grade.student.doubts:  # Other files might have earned the points that were lost.
            yield Concern(note, lost, "repair")
        else:  # The work may be someone else's, or may not count at all.
            yield Concern(note, max(grade.points or total, lost), "override")
    failure = _load_failure(grade)
    for doubt in grade.doubts:
        # A doubt that only quotes the whole failure gets the short form, so that it is said once.
        seen = _did_not_load(failure) if failure and doubt.endswith(failure) else doubt
        yield Concern(seen, lost, "repair")


def _about_the_marks(grade: Grade, group_scores: set[float]) -> Iterator[Concern]:
    student, marks = grade.student, grade.marks
    if given := sum(marks.lines.values()) + abs(marks.adjustment):
        if grade.status == "missing":
            seen = "Has marks, but no work in the download, and so no score."
            yield Concern(seen, given, "override")
        elif student.upload and student.upload.key != marks.original:
            seen = "Has other files than were marked. The marks still stand."
            yield Concern(seen, given, "marks")
    if len(group_scores) > 1:
        seen = (
            f"The members of {student.group} have different scores. If only some of them "
            "have the group's marks, give the marks sheet to `class marks` again."
        )
        yield Concern(seen, max(group_scores) - min(group_scores), "marks")


def _about_lateness(
    grade: Grade, late: Late, total: float, others_have_times: bool
) -> Iterator[Concern]:
    """An extension answers each of these, and an adjustment can stand for a missing penalty."""
    student, marks = grade.student, grade.marks
    if marks.extra_days or platform_for(student.platform).penalises_late_work:
        return
    if grade.late_penalty and student.late is False:
        seen = "Lost points as late, but the platform has it as on time. Was there an extension?"
        yield Concern(seen, grade.late_penalty, "marks")
    if grade.days_late is None and not marks.adjustment and grade.points != 0:
        most = min(late.most / 100 * total, grade.points or total)
        if grade.late:
            seen = "Marked as late, but with no time, so no penalty was taken."
            yield Concern(seen, most, "marks")
        elif others_have_times:
            seen = "Has no time of hand-in that can be read, so no late penalty could be taken."
            yield Concern(seen, most, "marks")


def _no_result(grade: Grade, lost: float) -> Iterator[Concern]:
    if grade.status == "not_graded":
        seen = f"Not graded, through no fault of the student's. {grade.student.unread}"
        yield Concern(seen.strip(), lost, "grade")
    elif grade.status == "not_loaded":
        yield Concern(_did_not_load(_load_failure(grade)), lost, "repair")


def _load_failure(grade: Grade) -> str:
    """Why no bot was loaded. Empty if one was."""
    if grade.result is None:
        return grade.student.refused
    failed = grade.failed_checks
    return failed[0].reason if failed and grade.result.status == "not_loaded" else ""


def _did_not_load(failure: str) -> str:
    cause_and_place = " - ".join(line.strip() for line in failure.splitlines()[:2])
    return f"Did not load. {cause_and_place:.300}".strip()


def _same_files(grade: Grade, owners: dict[str, list[Student]], total: float) -> Iterator[Concern]:
    student = grade.student
    same = owners[student.upload.sha256] if student.upload else []
    if names := [other.name for other in same if other.team != student.team]:
        at_stake = total if grade.points is None else grade.points
        yield Concern(f"Handed in the same files as {a_few(names, 3)}.", at_stake, "override")


def _slips(grade: Grade) -> Iterator[str]:
    """Signs of one slip that cost many points."""
    result, failed = grade.result, grade.failed_checks
    if not (result and grade.score) or result.status == "not_loaded":
        return
    for outcome in ("crash", "timeout", "illegal_guess"):
        if (share := result.losses.get(outcome, 0) / (result.counted or 1)) >= _OFTEN:
            yield f"{OUTCOMES[outcome]} in {percent(share)} of its games."
    # A good bot may well fail one of the instructor's own tests.
    if failed and not failed[0].code.startswith("test") and result.win_rate >= _PLAYS_WELL:
        yield f'Wins {percent(result.win_rate)}, but failed the check "{failed[0].title}".'
    elif any(check.code == "adapts" for check in failed):
        yield f"Wins only {percent(result.win_rate)}, which is little better than blind guessing."
