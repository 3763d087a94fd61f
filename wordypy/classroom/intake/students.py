"""The students of a class: who is in the download, who is on the roster, and what each sent."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from wordypy.classroom import Say
from wordypy.classroom.intake.roster import match, match_groups
from wordypy.classroom.platforms.base import Handin
from wordypy.classroom.platforms.downloads import sort_by_student
from wordypy.classroom.platforms.listing import open_source
from wordypy.classroom.platforms.people import Person, Roster, could_be
from wordypy.classroom.record.records import Student, Upload
from wordypy.errors import InputError
from wordypy.submissions.archives import Files, Tally
from wordypy.submissions.submission import Submission, gather


def read_class(
    sources: list[Path],
    roster: Roster | None,
    keep: Callable[[Submission], Upload],
    own_files: Collection[Path],
    say: Say,
) -> tuple[list[Student], list[str]]:
    """The students of one or several downloads, and a line for each file that is nobody's."""
    for warning in roster.warnings if roster else ():
        say(warning)
    are_sections = len({source.stem for source in sources}) > 1
    found: dict[str, Student] = {}
    left_out, is_anonymous = [], True
    for source in sources:
        with open_source(source, own_files) as listing:
            handins, strays = sort_by_student(listing, roster)
            if not handins:
                raise InputError(f"{source} holds no submissions. {' '.join(strays[:1])}".strip())
            for handin in handins:
                new = replace(_receive(handin, keep), section=source.stem if are_sections else "")
                found[new.id] = _later(found[new.id], new) if new.id in found else new
        left_out += strays
        is_anonymous &= all(handin.is_anonymous for handin in handins)
    if roster and is_anonymous:
        say("This download is anonymous, so it is not matched with the roster.")
        roster = None
    students = enrol(list(found.values()), roster)
    if roster and not any(student.platform and student.roster_id for student in students):
        first = students[0]
        raise InputError(
            f"{first.name} seems to be a group, but the roster's Group column names no such group."
            if first.group == first.name
            else f"Nobody in {sources[0]} is on the roster, whose ids look like "
            f"{roster.people[0].id} and not {first.id}. Is it the roster of this class?"
        )
    return students, left_out


def _later(first: Student, second: Student) -> Student:
    """Of two submissions under one id, the later: by their times, or else as they were given."""
    if first.id not in (first.name, second.name) and not could_be(first.name, second.name):
        raise InputError(f"Both {first.name} and {second.name} have the id {first.id}.")
    times = [datetime.fromisoformat(one.submitted) for one in (first, second) if one.submitted]
    if len(times) == 2 and times[0].timestamp() > times[1].timestamp():
        first, second = second, first
    if first.upload == second.upload:
        return second
    which = second.submitted or second.section or "the last download"
    return second.noted(f"Handed in twice. Graded the work of {which}.")


def _receive(handin: Handin, keep: Callable[[Submission], Upload]) -> Student:
    """Read one student's files, and have a copy kept."""
    facts = vars(handin).keys() - {"entries", "is_anonymous", "earlier"}
    student = Student(**{name: getattr(handin, name) for name in facts})
    tally = Tally()
    try:
        for entry in handin.entries:
            tally.add(entry.path, entry.size)
    except InputError as error:
        return replace(student, refused=str(error))
    try:
        files = {entry.path: entry.read() for entry in handin.entries}
    except InputError as error:
        return replace(student, unread=str(error))
    try:
        submission = unpack(files)
    except InputError as error:
        return replace(student, refused=str(error))
    return replace(student, upload=keep(submission))


def unpack(files: Files) -> Submission:
    """What was handed in, with its archives opened. An InputError here is the student's doing."""
    submission = gather("submission", files)
    if not submission.files:
        raise InputError("The submission holds no files.")
    return submission


def enrol(students: list[Student], roster: Roster | None) -> list[Student]:
    """Give students their real names and groups their members, and add those who sent nothing."""
    if roster is None:
        return students
    matches = match(students, roster)
    groups = match_groups([one for one in students if one.id not in matches], roster)
    named_work = {groups[student.id]: student for student in students if student.id in groups}
    enrolled = [
        _as_person(student, matches[student.id])
        if student.id in matches
        else student.noted("Not found on the roster.")
        for student in students
        if student.id not in groups
    ]
    present = {person.id for person in matches.values()}
    taken = {student.id for student in enrolled}
    for person in (person for person in roster.people if person.id not in present):
        own_id = f"roster-{person.id}" if person.id in taken else person.id
        student = named_work.get(person.group) or Student(own_id, person.name)
        enrolled.append(_as_person(replace(student, id=own_id), person))
    return _share_work(enrolled)


def _share_work(students: list[Student]) -> list[Student]:
    """Give a member who sent nothing the work of their group, if it has only one."""
    senders: dict[str, list[Student]] = defaultdict(list)
    for student in (student for student in students if student.platform and student.group):
        senders[student.group].append(student)
    # Each section may have a "Group 1" of its own. That shows when two of them hand in.
    is_by_section = any(
        _are_different(sent) and len({one.section for one in sent}) > 1 for sent in senders.values()
    )
    shared = []
    for student in students:
        sent = senders.get(student.group, [])
        near = [one for one in sent if student.section in ("", one.section)]
        sent = near if near or is_by_section else sent
        if _are_different(sent):
            student = student.noted("This group handed in different work, so none is shared.")
        elif sent and not student.platform:
            own = {name: getattr(student, name) for name in ("id", "name", "roster_id")}
            student = replace(sent[0], **own, section=student.section or sent[0].section)
            if not near:
                student = student.noted(f"Has the work of {sent[0].name}, of another section.")
        shared.append(student)
    return shared


def _are_different(students: list[Student]) -> bool:
    return len({student.upload.sha256 if student.upload else None for student in students}) > 1


def _as_person(student: Student, person: Person) -> Student:
    student = replace(
        student,
        name=person.name,
        roster_id=person.id,
        group=person.group or student.group,
        section=person.section or student.section,
    )
    if student.platform is None:
        lacking = f"The roster shows work of {person.submitted}, which is not in the download."
        return student.noted(lacking) if person.submitted else student
    return replace(
        student,
        late=person.late if student.late is None else student.late,
        submitted=student.submitted or person.submitted,
        notes=[*student.notes, *person.notes],
    )
