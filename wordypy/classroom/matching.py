"""Which person on a roster handed in which work. Where two could have, neither is chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from wordypy.classroom.platforms import PLATFORMS
from wordypy.classroom.platforms.people import Person, Roster, could_be, heading_key


class Named(Protocol):
    """Someone as a download names them."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def platform(self) -> str | None: ...
    @property
    def group(self) -> str: ...


def match_groups(students: Sequence[Named], roster: Roster) -> dict[str, str]:
    """For work that is named after a group, by its id, that group. Only if no other fits."""
    groups = {person.group for person in roster.people if person.group}
    by_key = defaultdict(list)
    for group in groups:
        by_key[heading_key(group)].append(group)
    fitting = {
        student.id: [student.name] if student.name in groups else by_key[heading_key(student.name)]
        for student in students
    }
    claims = Counter(group for found in fitting.values() for group in found)
    return {
        who: found[0]
        for who, found in fitting.items()
        if sum(claims[group] for group in found) == 1
    }


def match(students: Sequence[Named], roster: Roster) -> dict[str, Person]:
    """Match by id. Work may also go by a login or a name, if only one person fits."""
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
        and not (student.platform == roster.platform and _ids_of(student.platform) == "own")
    ]
    names = {person.id: person.name for person in roster.people}
    namesakes = Counter(student.name for student in rest)
    for student in rest:
        found = by_alias[heading_key(student.name)] if namesakes[student.name] == 1 else set()
        if _ids_of(student.platform) == "login":
            # A number may be someone else's in another column, so the name must not say otherwise.
            found = {
                who
                for who in by_alias[heading_key(student.id)]
                if not student.id.isdigit() or could_be(student.name, names[who])
            } or found
        if len(found) == 1 and min(found) in by_id:
            matches[student.id] = by_id.pop(min(found))
    return matches


def _ids_of(platform: str | None) -> str:
    return PLATFORMS[platform].ids if platform in PLATFORMS else "login"


def _is_same_id(student: Named, person: Person, roster: Roster) -> bool:
    """Moodle's participant 17 is not the 17 of its gradebook's ID number, nor of Canvas."""
    if _ids_of(student.platform) == "own":
        is_plain = roster.platform == "table" and roster.has("id")
        return student.platform == roster.platform or is_plain
    may_be_chance = _ids_of(student.platform) == "private" or _ids_of(roster.platform) == "own"
    return not may_be_chance or student.name == student.id or could_be(student.name, person.name)


def _spellings(name: str) -> Iterable[str]:
    """A name as it stands, and with the family name at the other end."""
    last, _, first = name.partition(",") if "," in name else name.rpartition(" ")
    return heading_key(last + first), heading_key(first + last)
