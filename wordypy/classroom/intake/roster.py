"""Reads the class list, and finds which person on it handed in which work."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from wordypy.classroom.platforms import PLATFORMS, platform_for
from wordypy.classroom.platforms.people import (
    ID_HEADINGS,
    Person,
    Roster,
    could_be,
    plain_id,
    read_people,
)
from wordypy.classroom.record.records import Student
from wordypy.classroom.spreadsheet import MAX_MEGABYTES, comparable, read_rows
from wordypy.classroom.workbook import is_workbook
from wordypy.errors import InputError
from wordypy.files import read_bytes, unicode_encoding

_MAX_TITLE_ROWS = 10


def read_roster(path: Path) -> Roster:
    """A platform's own gradebook or roster, or any table with an id and a name."""
    rows = list(read_rows(path).values())
    for start, header in enumerate(rows[:_MAX_TITLE_ROWS]):
        if sum(bool(cell.strip()) for cell in header) < 2:
            continue
        # A header that comes again was pasted in with a second section's rows.
        below = [row + [""] * (len(header) - len(row)) for row in rows[start:] if row != header]
        try:
            roster = _with_people(Roster(header, below))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if roster and not roster.people:
            raise InputError(f"{path} lists no students.")
        if roster:
            _warn_of_encoding(path, roster)
            return roster
    raise InputError(
        f"{path} is not a roster. Give your platform's gradebook (from Moodle, the grading "
        "worksheet), or a table with the columns id and name."
    )


def _with_people(table: Roster) -> Roster | None:
    """None if this header is no roster's."""
    for key, platform in PLATFORMS.items():
        if platform.read_roster and (people := platform.read_roster(table)) is not None:
            return replace(table, platform=key, people=_checked(people))
    # Moodle's gradebook has an ID number that many schools leave empty.
    if (id_column := table.fullest(*ID_HEADINGS)) is None:
        return None
    people = [replace(person, id=plain_id(person.id)) for person in read_people(table, id_column)]
    return replace(table, people=_checked(people))


def _checked(people: list[Person]) -> list[Person]:
    """Each person once, with all their sections, and each group and section in one spelling."""
    by_id: dict[str, Person] = {}
    groups: dict[str, str] = {}
    sections: dict[str, str] = {}
    for person in people:
        group, section = _as_first(person.group, groups), _as_first(person.section, sections)
        person = replace(person, group=group, section=section)
        if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", person.id):
            raise InputError(
                f"a spreadsheet has damaged the ids, and rounded one to {person.id}. "
                "Export the file again, and keep that column as text."
            )
        # Two stray quotation marks close each other, and make one name of the rows between.
        for text in person.row:
            if re.search(r"\n.*[,;\t]", text) and " ".join(text.split()) == person.name:
                raise InputError(
                    f'a quotation mark (") before {text.splitlines()[0]} takes in the next line. '
                    "Close it or delete it."
                )
        if (first := by_id.setdefault(person.id, person)).name != person.name:
            raise InputError(f"both {first.name} and {person.name} have the id {person.id}.")
        if person.section not in ("", first.section, *first.section.split(" and ")):
            # One row for each section becomes one cell for both, as Canvas writes it.
            both = " and ".join(filter(None, (first.section, person.section)))
            by_id[person.id] = replace(first, section=both)
    return list(by_id.values())


def _as_first(name: str, seen: dict[str, str]) -> str:
    """The name as it was first spelt, whatever its case and any full stop."""
    return seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)


def _warn_of_encoding(path: Path, roster: Roster) -> None:
    texts = (text for person in roster.people for text in (person.name, *person.row))
    example = next((text for text in texts if not text.isascii()), None)
    content = read_bytes(path, MAX_MEGABYTES)
    if example and not is_workbook(content) and not unicode_encoding(content):
        roster.warnings.append(
            f"{path} is not in UTF-8, so it was read as Western European text, such as "
            f'"{example:.40}". If that is garbled, save the file as "CSV UTF-8" and give it again.'
        )


def match_groups(students: list[Student], roster: Roster) -> dict[str, str]:
    """The group that each piece of work is named after, by the work's id, if only one fits."""
    groups = {person.group for person in roster.people if person.group}
    by_key = defaultdict(list)
    for group in groups:
        by_key[comparable(group)].append(group)
    fitting = {
        student.id: [student.name] if student.name in groups else by_key[comparable(student.name)]
        for student in students
    }
    claims = Counter(group for found in fitting.values() for group in found)
    return {
        who: found[0]
        for who, found in fitting.items()
        if sum(claims[group] for group in found) == 1
    }


def match(students: list[Student], roster: Roster) -> dict[str, Person]:
    """Who handed in each piece of work: by its id, or by a login or name that fits only one."""
    students = [student for student in students if student.name != student.group]
    by_id = {person.id: person for person in roster.people}
    matches = {
        student.id: by_id.pop(student.id)
        for student in students
        if student.id in by_id and _is_same_id(student, by_id[student.id], roster)
    }
    by_alias: dict[str, set[str]] = defaultdict(set)
    for person in roster.people:
        for alias in {*person.aliases, *_spellings(person.name)} - {""}:
            by_alias[alias].add(person.id)
    # Two ids of one platform that differ are two people, whatever their names.
    rest = [
        student
        for student in students
        if student.id not in matches
        and not (
            student.platform == roster.platform and platform_for(student.platform).ids == "own"
        )
    ]
    names = {person.id: person.name for person in roster.people}
    namesakes = Counter(student.name for student in rest)
    for student in rest:
        found = by_alias[comparable(student.name)] if namesakes[student.name] == 1 else set()
        if platform_for(student.platform).ids == "login":
            # A number may be someone else's in another column, so the name must not say otherwise.
            found = {
                who
                for who in by_alias[comparable(student.id)]
                if not student.id.isdigit() or could_be(student.name, names[who])
            } or found
        if len(found) == 1 and min(found) in by_id:
            matches[student.id] = by_id.pop(min(found))
    return matches


def _is_same_id(student: Student, person: Person, roster: Roster) -> bool:
    """Moodle's participant 17 is not the 17 of its gradebook's ID number, nor of Canvas."""
    ids = platform_for(student.platform).ids
    if ids == "own":
        is_plain = roster.platform == "table" and roster.has("id")
        return student.platform == roster.platform or is_plain
    may_be_chance = ids == "private" or platform_for(roster.platform).ids == "own"
    return not may_be_chance or student.name == student.id or could_be(student.name, person.name)


def _spellings(name: str) -> tuple[str, str]:
    """A name as it stands, and with the family name at the other end."""
    last, _, first = name.partition(",") if "," in name else name.rpartition(" ")
    return comparable(last + first), comparable(first + last)
