"""Which grades of a class may go to a platform, and under which of its ids."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from wordypy.classroom.feedback import feedback_page, points_text
from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.grades import Grade
from wordypy.classroom.matching import match
from wordypy.classroom.platforms.base import Platform
from wordypy.classroom.platforms.export import Export, Outgoing
from wordypy.classroom.roster import Roster, read_roster
from wordypy.classroom.students import Student
from wordypy.errors import InputError
from wordypy.text import counted


def refuse_unfinished(
    grades: list[Grade], allow_unmarked: bool, say: Callable[[str], None]
) -> None:
    if early := sum(grade.status == "provisional" for grade in grades):
        raise InputError(
            f"The class has {counted(early, 'provisional score')}, from the first games only. "
            "Let `class grade` finish, or run it again."
        )
    unmarked = [grade for grade in grades if grade.unmarked and grade.points is not None]
    some = "; ".join(f"{one.student.name} ({', '.join(one.unmarked)})" for one in unmarked[:5])
    lacking = f"Marks by hand are missing for {counted(len(unmarked), 'student')}: {some}."
    if unmarked and not allow_unmarked:
        raise InputError(f"{lacking} Enter them with `class marks`, or give --allow-unmarked.")
    if unmarked:
        say(f"{lacking} Those lines count as 0.")


def prepare(
    gradebook: Gradebook,
    grades: list[Grade],
    platform: Platform,
    roster_file: Path | None,
    column: str | None,
    zero_missing: bool,
    say: Callable[[str], None],
) -> Export:
    """The grades that can be sent. Each student who is left out gets a line."""
    stored = gradebook.store.roster_file
    roster = read_roster(stored) if stored.exists() else None
    was_graded_with_one = roster is not None and roster.platform == platform.key
    roster = read_roster(roster_file) if roster_file else roster if was_graded_with_one else None
    if roster and roster.platform != platform.key:
        raise InputError(f"{roster_file} is not a file that {platform.title} exported.")
    if roster and roster.warning:
        say(roster.warning)

    ids = _platform_ids([grade.student for grade in grades], platform, roster, was_graded_with_one)
    assignment = gradebook.assignment
    export = Export(assignment.title, assignment.rubric.total, roster, column, say)
    strays = [one.student for one in grades if _may_be_anyones(one.student, ids, platform)]
    groups = {grade.student.group for grade in grades if grade.status != "missing"} - {""}
    for grade in grades:
        student = grade.student
        if grade.status == "not_graded":
            say(f"Left out: {student.name} is not graded yet.")
        elif grade.points is None and not zero_missing:
            say(f"Left out: {student.name} handed in nothing; --zero-missing would send a 0.")
        elif grade.points is None and student.group in groups:
            say(f"Left out: {student.name} is in {student.group}, which handed in work.")
        elif grade.points is None and strays and student.id in ids:
            say(
                f"Left out: {student.name} may have handed in the work of {strays[0].name}, "
                "who is not on the roster. Rename or remove that work, and grade again."
            )
        elif student.id in ids:
            export.grades[ids[student.id]] = _outgoing(gradebook, grade, platform)
        else:
            reason = "is not on the roster" if roster else f"has no {platform.title} id"
            say(f"Left out: {student.name} {reason}.")
            export.without_id.append(_outgoing(gradebook, grade, platform))
    return export


def _may_be_anyones(student: Student, ids: dict[str, str], platform: Platform) -> bool:
    """Is this work matched with nobody, and without an id to show that its author has left?"""
    has_true_id = student.platform == platform.key and platform.ids != "private"
    return student.platform is not None and student.id not in ids and not has_true_id


def _platform_ids(
    students: list[Student], platform: Platform, roster: Roster | None, was_graded_with_one: bool
) -> dict[str, str]:
    """By our ids. The ids of any other roster mean nothing to the platform, even if they fit."""
    if roster is None:
        own = (one for one in students if one.platform == platform.key and not one.group)
        return {one.id: one.id for one in own if one.id.isdigit() or platform.ids == "login"}
    if not was_graded_with_one:
        # A group's members go by the other roster's ids, as those who handed in nothing do.
        students = [replace(one, platform=None) if one.group else one for one in students]
        return {who: person.id for who, person in match(students, roster).items()}
    listed = {person.id for person in roster.people}
    ids = {one.id: one.roster_id for one in students if one.roster_id and one.roster_id in listed}
    taken = set(ids.values())
    joined = match([student for student in students if not student.roster_id], roster)
    return ids | {who: person.id for who, person in joined.items() if person.id not in taken}


def _outgoing(gradebook: Gradebook, grade: Grade, platform: Platform) -> Outgoing:
    student = grade.student
    is_downloaded = student.platform == platform.key
    score, *rest = points_text(grade, gradebook.assignment)
    return Outgoing(
        student.name,
        grade.points,
        rest if grade.points is None else [score, *rest],  # "No score" would belie the 0.
        partial(_page, gradebook, grade),
        student.group,
        is_downloaded,
        student.feedback_prefix if is_downloaded else "",
    )


def _page(gradebook: Gradebook, grade: Grade, name: str) -> str:
    grade = replace(grade, student=replace(grade.student, name=name))
    return feedback_page(grade, gradebook.assignment, gradebook.settings.game)
