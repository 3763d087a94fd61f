"""A roster and its people, and what every platform needs to read one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from wordypy.classroom.spreadsheet import Rows, comparable, from_text
from wordypy.errors import InputError

# Headings, as `comparable` spells them. In a plain table, the first full one gives the id.
ID_HEADINGS = (
    *("identifier", "id", "username", "studentid", "sid", "userid", "idnumber", "orgdefinedid"),
    *("sisuserid", "sisloginid", "login", "email", "emailaddress", "githubusername"),
)
NAME_HEADINGS = ("student", "fullname", "name", "studentname")
_SECTION_HEADINGS = ("section", "sections", "sectionname", "childcourseid")
# Moodle translates its heading.
_GROUP_HEADINGS = (
    *("group", "groupname", "team", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp"),
    *("grupa", "skupina", "ryhmä", "группа", "グループ", "小组"),
)
# Canvas's "Essay (70)" and Moodle's "Last modified (grade)", also in full-width brackets.
_BRACKETED = re.compile(r"(.*?)\s*[(\uff08]([^()\uff08\uff09]*)[)\uff09]", re.DOTALL)


@dataclass(frozen=True)
class Person:
    """`aliases` are the other names that a file or folder might be given: login, e-mail."""

    id: str
    name: str
    row: list[str]
    aliases: frozenset[str] = frozenset()
    group: str = ""
    section: str = ""
    late: bool | None = None
    submitted: str | None = None
    notes: tuple[str, ...] = ()  # What the roster says about their work that needs a look.


@dataclass(frozen=True)
class Roster:
    """`rows` are all those under the header, each at least as wide as it."""

    header: list[str]
    rows: Rows
    platform: str = "table"
    people: list[Person] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # For the instructor, whenever it is read.

    def column(self, *headings: str) -> int | None:
        """The place of the first of these headings that the file has."""
        keys = [comparable(cell) for cell in self.header]
        return next((keys.index(key) for key in map(comparable, headings) if key in keys), None)

    def has(self, *headings: str) -> bool:
        return all(self.column(heading) is not None for heading in headings)

    def fullest(self, *headings: str) -> int | None:
        """The first of these columns that is filled in as often as any."""
        places = (place for heading in headings if (place := self.column(heading)) is not None)
        return max(places, key=lambda at: sum(bool(cell(r, at)) for r in self.rows), default=None)


def split_heading(heading: str) -> tuple[str, str]:
    """A heading without the brackets that end it, and what they hold."""
    found = _BRACKETED.fullmatch(heading.strip())
    if not found:
        return heading.strip(), ""
    return found[1], unicodedata.normalize("NFKC", found[2]).strip()


def cell(row: list[str], place: int | None) -> str:
    return "" if place is None else " ".join(from_text(row[place]).split()).removeprefix("'")


def could_be(written: str, name: str) -> bool:
    """Does a download's name share a word with the roster's, or run its words together?"""
    mine, theirs = (set(map(comparable, re.split(r"[\s,_.-]+", text))) for text in (written, name))
    rest = comparable(written)
    for word in sorted(theirs, key=len, reverse=True):
        rest = rest.replace(word, "")
    return not rest or bool(mine & theirs - {""})


def read_people(table: Roster, id_column: int, ignored: tuple[str, ...] = ()) -> Iterator[Person]:
    """A person for each row that has an id, with that id as it is written."""
    logins = [table.column(heading) for heading in ID_HEADINGS]
    parts = (table.column("lastname", "surname"), table.column("firstname", "givenname"))
    whole, group, section = (
        table.column(*headings) for headings in (NAME_HEADINGS, _GROUP_HEADINGS, _SECTION_HEADINGS)
    )
    for row in table.rows:
        name = cell(row, whole) or ", ".join(filter(None, (cell(row, at) for at in parts)))
        if name in ignored:
            continue
        if written_id := cell(row, id_column):
            aliases = [cell(row, place) for place in logins]
            aliases += [text.partition("@")[0] for text in row if "@" in text]
            keys = frozenset(filter(None, map(comparable, aliases)))
            team = cell(row, group) if comparable(cell(row, group)) not in ("", "na") else ""
            yield Person(written_id, name or written_id, row, keys, team, cell(row, section))
        elif name and sum(bool(text.strip()) for text in row) > 1:
            raise InputError(f"{name} has nothing under {table.header[id_column]}.")


def plain_id(written: str) -> str:
    """An id without what a spreadsheet adds: 1234 may have become 1234.0 or 1,234."""
    digits = re.sub(r"[.,]0{1,2}$|(?<=\d)[,.' ](?=\d{3})", "", written)
    return digits if digits.isdigit() else written


def numbered_id(written: str, platform: str) -> str:
    if not plain_id(written).isdecimal():
        raise InputError(
            f"{written!r:.40} is not a {platform} id. Export the file again, "
            "and do not save it from a spreadsheet."
        )
    return plain_id(written)
