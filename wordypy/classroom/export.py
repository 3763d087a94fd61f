"""Which grades of a class may go to a platform, and under which of its ids."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from wordypy.classroom import Say, a_few
from wordypy.classroom.intake.roster import match, read_roster
from wordypy.classroom.pages.feedback import feedback_page, points_text
from wordypy.classroom.platforms import PLATFORMS
from wordypy.classroom.platforms.export import Export, Outgoing
from wordypy.classroom.platforms.people import Roster
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.records import Student
from wordypy.errors import InputError
from wordypy.text import counted


def refuse_unmarked(export: Export, allow: bool) -> None:
    """Ask this after the platform's export has run, so that those whom it left out do not count."""
    sent = [*export.grades.values(), *(one for one in export.without_id if one.feedback_prefix)]
    if names := [f"{one.name} ({', '.join(one.unmarked)})" for one in sent if one.unmarked]:
        lacking = f"Marks by hand are missing for {counted(len(names), 'student')}: {a_few(names)}."
        if not allow:
            raise InputError(f"{lacking} Enter them with `class marks`, or give --allow-unmarked.")
        export.say(f"{lacking} Those lines count as 0.")


def prepare(
    gradebook: Gradebook,
    grades: list[Grade],
    to: str,
    roster_file: Path | None,
    column: str | None,
    zero_missing: bool,
    say: Say,
) -> Export:
    """The grades that can be sent. Each student who is left out gets a line."""
    if early := sum(grade.is_waiting for grade in grades):
        raise InputError(
            f"Grading is not finished: the class has {counted(early, 'provisional result')}. "
            "Let `class grade` finish, or run it again."
        )
    stored = gradebook.store.roster_file(gradebook.register)
    roster = read_roster(stored) if stored else None
    was_graded_with_one = roster is not None and roster.platform == to
    roster = read_roster(roster_file) if roster_file else roster if was_graded_with_one else None
    if roster and roster.platform != to:
        raise InputError(f"{roster_file} is not a file that {PLATFORMS[to].title} exported.")
    for warning in roster.warnings if roster else ():
        say(warning)

    ids = _platform_ids([grade.student for grade in grades], to, roster, was_graded_with_one)
    assignment = gradebook.assignment
    export = Export(assignment.title, assignment.rubric.total, roster, column, say)
    strays = [one.student for one in grades if _may_be_anyones(one.student, ids, to)]
    groups = {grade.student.group for grade in grades if grade.status != "missing"} - {""}
    for grade in grades:
        student = grade.student
        if grade.status == "not_graded":
            say(f"Left out: {student.name} is not graded yet.")
        elif grade.points is None and not zero_missing:
            say(f"Left out: {student.name} handed in nothing; --zero-missing would send a 0.")
        elif grade.points is None and student.group in groups:
            say(f"Left out: {student.name} is in {student.group}, which handed in work.")
        elif grade.points is None and student.notes and not grade.checked:
            say(
                f"Left out: {student.name} may have handed in work. {student.notes[0]} "
                "Download again, or if a 0 is right, say so with `class checked`."
            )
        elif grade.points is None and strays and student.id in ids:
            say(
                f"Left out: {student.name} may have handed in the work of {strays[0].name}, "
                "who is not on the roster. Rename or remove that work, and grade again with "
                "--take-back for the download as it was."
            )
        elif student.id in ids:
            export.grades[ids[student.id]] = _outgoing(gradebook, grade, to)
        else:
            reason = "is not on the roster" if roster else f"has no {PLATFORMS[to].title} id"
            say(f"Left out: {student.name} {reason}.")
            export.without_id.append(_outgoing(gradebook, grade, to))
    return export


def _may_be_anyones(student: Student, ids: dict[str, str], to: str) -> bool:
    """Could this unmatched work be that of someone on the roster? Not if it has a true id."""
    has_true_id = student.platform == to and PLATFORMS[to].ids != "private"
    return student.platform is not None and student.id not in ids and not has_true_id


def _platform_ids(
    students: list[Student], to: str, roster: Roster | None, was_graded_with_one: bool
) -> dict[str, str]:
    """The platform's id for each of ours. An id from another roster is never taken for one."""
    if roster is None:
        return {one.id: one.id for one in students if one.platform == to and not one.group}
    if not was_graded_with_one:
        # A group's members go by the other roster's ids, as those who handed in nothing do.
        students = [replace(one, platform=None) if one.group else one for one in students]
        return {who: person.id for who, person in match(students, roster).items()}
    listed = {person.id for person in roster.people}
    ids = {one.id: one.roster_id for one in students if one.roster_id and one.roster_id in listed}
    taken = set(ids.values())
    joined = match([student for student in students if not student.roster_id], roster)
    return ids | {who: person.id for who, person in joined.items() if person.id not in taken}


def _outgoing(gradebook: Gradebook, grade: Grade, to: str) -> Outgoing:
    student = grade.student
    is_downloaded = student.platform == to
    score, *rest = points_text(grade, gradebook.assignment)
    return Outgoing(
        student.name,
        grade.points,
        rest if grade.points is None else [score, *rest],  # Not "no score", beside a 0.
        partial(_page, gradebook, grade),
        student.group,
        is_downloaded,
        student.feedback_prefix if is_downloaded else "",
        grade.unmarked,
        grade.late_penalty,
    )


def _page(gradebook: Gradebook, grade: Grade, name: str) -> str:
    grade = replace(grade, student=replace(grade.student, name=name))
    return feedback_page(grade, gradebook.assignment, gradebook.settings.game)
