"""The class list: a platform's own gradebook or roster, or any table with an id and a name."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from wordypy.classroom.platforms import PLATFORMS
from wordypy.classroom.platforms.people import (
    ID_HEADINGS,
    Person,
    Roster,
    heading_key,
    plain_id,
    read_people,
)
from wordypy.classroom.spreadsheet import MAX_MEGABYTES, read_rows
from wordypy.errors import InputError
from wordypy.files import read_bytes, unicode_encoding

__all__ = ["Person", "Roster", "heading_key", "read_roster"]

_MAX_TITLE_ROWS = 10


def read_roster(path: Path) -> Roster:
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
            return replace(roster, warning=_encoding_warning(path, roster))
    raise InputError(
        f"{path} is not a roster. Give your platform's gradebook (from Moodle, the grading "
        "worksheet), or a table with the columns id and name."
    )


def _with_people(table: Roster) -> Roster | None:
    """None if this header is no roster's."""
    for platform in PLATFORMS.values():
        if platform.read_roster and (people := platform.read_roster(table)) is not None:
            return replace(table, platform=platform.key, people=_checked(people))
    # Moodle's gradebook has an ID number that many schools leave empty.
    if (id_column := table.fullest(*ID_HEADINGS)) is None:
        return None
    people = [replace(person, id=plain_id(person.id)) for person in read_people(table, id_column)]
    return replace(table, people=_checked(people))


def _checked(people: list[Person]) -> list[Person]:
    """Each person once, and each group in one spelling."""
    by_id: dict[str, Person] = {}
    groups: dict[str, str] = {}
    for person in people:
        typed = unicodedata.normalize("NFKC", person.group).casefold().rstrip(".")
        person = replace(person, group=groups.setdefault(typed, person.group))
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
    return list(by_id.values())


def _encoding_warning(path: Path, roster: Roster) -> str:
    texts = (text for person in roster.people for text in (person.name, *person.row))
    example = next((text for text in texts if not text.isascii()), None)
    if example is None or unicode_encoding(read_bytes(path, MAX_MEGABYTES)):
        return ""
    return (
        f"{path} is not in UTF-8, so it was read as Western European text, such as "
        f'"{example:.40}". If that is garbled, save the file as "CSV UTF-8" and give it again.'
    )
