"""The students of a class: who is in the download, who is on the roster, and what each sent."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordypy.classroom.platforms.downloads import Handin, sort_by_student
from wordypy.classroom.platforms.listing import open_source
from wordypy.classroom.roster import Person, Roster, heading_key
from wordypy.errors import InputError
from wordypy.files import MEGABYTE
from wordypy.submissions.archives import MAX_FILES, MAX_MEGABYTES
from wordypy.submissions.submission import Submission, gather


@dataclass(frozen=True)
class Upload:
    """A submission that the results folder keeps a copy of. `key` also covers its file names."""

    key: str
    sha256: str
    files: list[str]


@dataclass(frozen=True)
class Student:
    """One row of the gradebook. `platform` is None for someone who handed in nothing."""

    id: str
    name: str
    platform: str | None = None
    roster_id: str | None = None
    late: bool | None = None
    feedback_prefix: str = ""
    upload: Upload | None = None
    refused: str = ""  # Why the upload cannot be used. This is the student's doing.
    unread: str = ""  # Why we could not read it. This is not.
    notes: list[str] = field(default_factory=list)
    group: str = ""  # Its members have the same upload.
    section: str = ""
    submitted: str | None = None  # An ISO time, without a zone if the download gives none.


def read_class(
    sources: list[Path],
    roster: Roster | None,
    keep: Callable[[Submission], Upload],
    own_files: Collection[Path],
    say: Callable[[str], None],
) -> tuple[list[Student], list[str]]:
    """The students of one or several downloads, and a line for each file that is nobody's."""
    known_ids = [person.id for person in roster.people] if roster else []
    found: dict[str, Student] = {}
    left_out = []
    for source in sources:
        with open_source(source, own_files) as listing:
            handins, strays = sort_by_student(listing, known_ids)
            if not handins:
                raise InputError(f"{source} holds no submissions. {' '.join(strays[:1])}".strip())
            for handin in handins:
                if handin.id in found:
                    say(f"{handin.name} is in two downloads. The one in {source} is graded.")
                found[handin.id] = receive(handin, keep)
        left_out += strays
    students = enrol(list(found.values()), roster)
    if roster and not any(student.platform and student.roster_id for student in students):
        raise InputError(
            f"Nobody in {sources[0]} is on the roster, whose ids look like {roster.people[0].id} "
            f"and not {next(iter(found))}. Is it the roster of this class?"
        )
    return students, left_out


def receive(handin: Handin, keep: Callable[[Submission], Upload]) -> Student:
    """Read one student's files, and have a copy kept."""
    student = Student(
        handin.id,
        handin.name,
        handin.platform,
        late=handin.late,
        feedback_prefix=handin.feedback_prefix,
        notes=handin.notes,
    )
    size = sum(entry.size for entry in handin.entries)
    if size > MAX_MEGABYTES * MEGABYTE or len(handin.entries) > MAX_FILES:
        limit = f"{MAX_MEGABYTES} MB or {MAX_FILES:,} files"
        return replace(student, refused=f"The submission is larger than the limit of {limit}.")
    try:
        files = {entry.path: entry.read() for entry in handin.entries}
    except InputError as error:
        return replace(student, unread=str(error))
    try:
        submission = gather(handin.id, files)
    except InputError as error:
        return replace(student, refused=str(error))
    if not submission.files:
        return replace(student, refused="The submission holds no files.")
    return replace(student, upload=keep(submission))


def enrol(students: list[Student], roster: Roster | None) -> list[Student]:
    """Give students their real names, and add those of the roster who handed in nothing."""
    if roster is None:
        return students
    matches = _match(students, roster)
    enrolled = []
    for student in students:
        if person := matches.get(student.id):
            late = person.late if student.late is None else student.late
            enrolled.append(replace(student, name=person.name, roster_id=person.id, late=late))
        else:
            enrolled.append(replace(student, notes=[*student.notes, "Not found on the roster."]))
    present = {person.id for person in matches.values()}
    taken = {student.id for student in students}
    for person in (person for person in roster.people if person.id not in present):
        own_id = f"roster-{person.id}" if person.id in taken else person.id
        enrolled.append(Student(own_id, person.name, roster_id=person.id))
    return enrolled


def _match(students: list[Student], roster: Roster) -> dict[str, Person]:
    """Match by id. A file that a person named may go by a login or a name, if only one fits."""
    by_id = {person.id: person for person in roster.people}
    same_ids = {student.id for student in students if _has_rosters_ids(student, roster)}
    matches = {student_id: by_id.pop(student_id) for student_id in same_ids & by_id.keys()}
    by_alias: dict[str, list[Person]] = defaultdict(list)
    for person in roster.people:
        for alias in {*person.aliases, *_spellings(person.name)}:
            by_alias[alias].append(person)
    for student in students:
        # Two ids of one platform that differ are two people, whatever their names.
        if student.id in matches or student.platform == roster.platform:
            continue
        names = (student.name, student.id) if student.id in same_ids else (student.name,)
        keys = set(map(heading_key, names)) - {""}
        found = {person.id for key in keys for person in by_alias[key]}
        if len(found) == 1 and min(found) in by_id:
            matches[student.id] = by_id.pop(min(found))
    return matches


def _has_rosters_ids(student: Student, roster: Roster) -> bool:
    """Moodle's participant 17 is not the 17 of its gradebook's ID number, nor of Canvas."""
    if student.platform not in ("canvas", "moodle") or student.platform == roster.platform:
        return True
    return roster.platform == "table" and roster.column("id") is not None


def _spellings(name: str) -> Iterable[str]:
    """A name as it stands, and with the family name at the other end."""
    last, _, first = name.partition(",") if "," in name else name.rpartition(" ")
    return heading_key(last + first), heading_key(first + last)
