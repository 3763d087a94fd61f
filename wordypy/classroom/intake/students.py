"""The students of a class: who is in the downloads, who is on the roster, and what each sent."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from pathlib import PurePath

from wordypy.classroom import Say
from wordypy.classroom.intake.attempts import Attempt, meant
from wordypy.classroom.intake.roster import match, match_groups
from wordypy.classroom.platforms.people import Person, Roster, could_be
from wordypy.classroom.record.records import Download, Listed, Student
from wordypy.classroom.record.store import Store
from wordypy.errors import InputError

# By the platform and id of a piece of work: each person whose it is, with the id that they take
# from it. That is empty if the work is named after their group.
Owners = dict[tuple[str | None, str], list[tuple[Person, str]]]


def as_sections(downloads: list[Download]) -> list[Download]:
    """Downloads that are given together are sections, unless they share most of their students."""
    names = [re.sub(r" ?\(\d+\)$", "", PurePath(each.path).stem) for each in downloads]
    ids = [{attempt.id for attempt in each.attempts} for each in downloads]
    overlap = any(2 * len(a & b) > min(len(a), len(b)) for a, b in combinations(ids, 2))
    if overlap or len(set(names)) < 2:
        return downloads
    return [replace(each, section=name) for each, name in zip(downloads, names, strict=True)]


def check_roster(downloads: list[Download], roster: Roster, say: Say) -> None:
    """Refuse a roster that has nobody of these downloads."""
    if all(download.is_anonymous for download in downloads):
        say("This download is anonymous, so it is not matched with the roster.")
    elif not _owners(downloads, roster):
        first = downloads[0].attempts[0]
        raise InputError(
            f"{first.name} seems to be a group, but the roster's Group column names no such group."
            if first.group == first.name
            else f"Nobody in {downloads[0].path} is on the roster, whose ids look like "
            f"{roster.people[0].id} and not {first.id}. Is it the roster of this class?"
        )


def class_of(
    downloads: list[Download], roster: Roster | None, store: Store, counts_late_days: bool
) -> list[Student]:
    """Everyone, under their real names, with the work that is to be graded for them."""
    if all(download.is_anonymous for download in downloads):
        roster = None
    owners = _owners(downloads, roster) if roster else {}
    of_people: dict[str, list[Attempt]] = defaultdict(list)
    of_others: dict[str, list[Attempt]] = defaultdict(list)
    for download in downloads:
        for student in download.attempts:
            people = owners.get((student.platform, student.id), [])
            for person, own_id in people:
                listed = download.listed.get(person.id)
                named = _as_person(replace(student, id=own_id), person, listed)
                of_people[person.id].append(Attempt(named, download, student.submitted))
            if not people:
                unnamed = replace(student, roster_id=None)
                unnamed = unnamed.noted("Not found on the roster.") if roster else unnamed
                of_others[student.id].append(Attempt(unnamed, download, student.submitted))

    students = []
    for attempts in (*of_people.values(), *of_others.values()):
        student = meant(attempts, store, counts_late_days)
        for other in (each.student for each in attempts):
            if other.platform != student.platform and not _could_be_one(student, other):
                raise InputError(f"Both {other.name} and {student.name} have the id {student.id}.")
        sections = sorted({each.download.section for each in attempts} - {""})
        students.append(replace(student, section=student.section or " and ".join(sections)))
    if roster is None:
        return students
    students += [_absent(person) for person in roster.people if person.id not in of_people]
    return _share_work(_with_ids(students))


def _owners(downloads: list[Download], roster: Roster) -> Owners:
    """The people whose each piece of work is: one, or the members of a group that it names."""
    by_id = {person.id: person for person in roster.people}
    members = defaultdict(list)
    for person in roster.people:
        members[person.group].append(person)
    owners: Owners = {}
    for download in (download for download in downloads if not download.is_anonymous):
        students = list({student.id: student for student in download.attempts}.values())
        matches = match(students, roster)
        matches |= {one.id: by_id[one.roster_id] for one in students if one.roster_id in by_id}
        groups = match_groups([one for one in students if one.id not in matches], roster)
        present = {person.id for person in matches.values()}
        for student in students:
            if student.id in matches:
                owners[student.platform, student.id] = [(matches[student.id], student.id)]
            elif student.id in groups:
                rest = [one for one in members[groups[student.id]] if one.id not in present]
                owners[student.platform, student.id] = [(one, "") for one in rest]
    return owners


def _could_be_one(first: Student, second: Student) -> bool:
    return first.id in (first.name, second.name) or could_be(first.name, second.name)


def _as_person(student: Student, person: Person, listed: Listed | None) -> Student:
    """An attempt with what the roster adds. `listed` is from the roster that came with it."""
    listed = listed or Listed(person.submitted, person.late, list(person.notes))
    return replace(
        student,
        name=person.name,
        roster_id=person.id,
        group=person.group or student.group,
        section=person.section or student.section,
        late=listed.late if student.late is None else student.late,
        submitted=student.submitted or listed.submitted,
        notes=[*student.notes, *listed.notes],
    )


def _absent(person: Person) -> Student:
    student = Student("", person.name, None, person.id, group=person.group, section=person.section)
    if person.submitted:
        lacking = f"The roster shows work of {person.submitted}, which is not in the download."
        return student.noted(lacking)
    return student


def _with_ids(students: list[Student]) -> list[Student]:
    """Give the roster's id to those who have no work under an id of their own."""
    taken: dict[str, Student] = {}
    for student in (student for student in students if student.id):
        if (first := taken.setdefault(student.id, student)) is not student:
            raise InputError(f"Both {first.name} and {student.name} have the id {student.id}.")
    named = []
    for student in students:
        own = f"roster-{student.person}" if student.person in taken else student.person
        named.append(replace(student, id=student.id or own))
    return named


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
