"""The class list: a Canvas gradebook, a Moodle worksheet, a Blackboard export, or id and name."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from wordypy.classroom.spreadsheet import Rows, read_rows
from wordypy.errors import InputError

# Headings, as `heading_key` spells them. In a plain table, the first full one gives the id.
_ID_HEADINGS = (
    *("identifier", "id", "username", "studentid", "sid", "userid", "idnumber"),
    *("sisuserid", "sisloginid", "login", "email", "emailaddress"),
)
_NAME_HEADINGS = ("student", "fullname", "name", "studentname")
# Moodle's "Participant 123", in any language.
_PARTICIPANT = re.compile(r"(\D{3,}?) ?\d+")
# Canvas's "Essay (70)" and Moodle's "Last modified (grade)", also in full-width brackets.
_BRACKETED = re.compile(r"(.*?)\s*[(\uff08]([^()\uff08\uff09]*)[)\uff09]", re.DOTALL)
_MAX_TITLE_ROWS = 10
KEEP_THE_ORDER = (
    "A translated worksheet is read by the order of its columns: "
    "download it again, and move or delete none."
)


@dataclass(frozen=True)
class Person:
    """`aliases` are the other names that a file or folder might be given: login, e-mail."""

    id: str
    name: str
    row: list[str]
    aliases: frozenset[str] = frozenset()
    late: bool | None = None


@dataclass(frozen=True)
class Roster:
    """`rows` are all those under the header, each at least as wide as it."""

    platform: str
    header: list[str]
    rows: Rows
    people: list[Person]

    def column(self, *headings: str) -> int | None:
        """The place of the first of these headings that the file has."""
        return _column(self.header, *headings)


def heading_key(text: str) -> str:
    """Text without case, accents, spaces or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def split_heading(heading: str) -> tuple[str, str]:
    """A heading without the brackets that end it, and what they hold."""
    found = _BRACKETED.fullmatch(heading.strip())
    if not found:
        return heading.strip(), ""
    return found[1], unicodedata.normalize("NFKC", found[2]).strip()


def read_roster(path: Path) -> Roster:
    rows = read_rows(path)
    for start, header in enumerate(rows[:_MAX_TITLE_ROWS]):
        # A header that comes again was pasted in with a second section's rows.
        below = [row + [""] * (len(header) - len(row)) for row in rows[start:] if row != header]
        if _has_moved_participants(header, below):
            raise InputError(f"{path} does not start with Moodle's participants. {KEEP_THE_ORDER}")
        if platform := _platform(header, below):
            people = _people(path, platform, header, below)
            if not people:
                raise InputError(f"{path} lists no students.")
            return Roster(platform, header, below, people)
    raise InputError(
        f"{path} is not a roster. Give a Canvas gradebook, a Moodle grading worksheet, "
        "a Blackboard grade export, or a table with the columns id and name."
    )


def _column(header: list[str], *headings: str) -> int | None:
    keys = [heading_key(cell) for cell in header]
    return next((keys.index(key) for key in map(heading_key, headings) if key in keys), None)


def _platform(header: list[str], rows: Rows) -> str | None:
    """Whose header this is, if it is one at all."""

    def has(*headings: str) -> bool:
        return all(_column(header, heading) is not None for heading in headings)

    if sum(bool(cell.strip()) for cell in header) < 2:
        return None
    if has("id", "section") and (has("student") or has("lastname")):
        return "canvas"
    if has("identifier") or _holds_participants(header, rows, 0):
        return "moodle"
    return "table" if _column(header, *_ID_HEADINGS) is not None else None


def _has_moved_participants(header: list[str], rows: Rows) -> bool:
    """Is this a translated worksheet whose first column has been put elsewhere?"""
    if _column(header, "identifier", "lastname", "surname", *_NAME_HEADINGS) is not None:
        return False
    places = [place for place in range(len(header)) if _holds_participants(header, rows, place)]
    return bool(places) and 0 not in places


def _holds_participants(header: list[str], rows: Rows, place: int) -> bool:
    """Is this column a worksheet's identifiers, in whatever language?"""
    found = [_PARTICIPANT.fullmatch(row[place].strip()) for row in rows]
    words = {match[1] if match else "" for match in found}
    has_dates = any(cell == "-" or re.search(r"\d:\d\d", cell) for row in rows for cell in row)
    is_header = not _PARTICIPANT.fullmatch(header[place].strip())
    return len(header) >= 5 and is_header and has_dates and len(words) == 1 and "" not in words


def _people(path: Path, platform: str, header: list[str], rows: Rows) -> list[Person]:
    alias_columns = [place for key in _ID_HEADINGS if (place := _column(header, key)) is not None]
    id_column = _column(header, "identifier" if platform == "moodle" else "id") or 0
    if platform == "table":  # Moodle's gradebook has an ID number that many schools leave empty.
        id_column = max(alias_columns, key=lambda at: sum(bool(row[at].strip()) for row in rows))
    people: dict[str, Person] = {}
    for row in rows:
        cells = [" ".join(cell.split()).removeprefix("'") for cell in row]
        name, written_id = _name(platform, header, cells), cells[id_column]
        if platform == "canvas" and name in ("", "Points Possible", "Student, Test"):
            continue
        if not written_id:
            if name and sum(map(bool, cells)) > 1:
                raise InputError(f"{path}: {name} has nothing under {header[id_column]}.")
            continue
        student_id = _read_id(path, platform, written_id)
        aliases = [cells[place] for place in alias_columns]
        aliases += [cell.partition("@")[0] for cell in cells if "@" in cell]
        person = Person(
            student_id,
            name or written_id,
            row,
            frozenset(filter(None, map(heading_key, aliases))),
            _is_late(header, cells) if platform == "moodle" else None,
        )
        if people.setdefault(student_id, person).name != person.name:
            first = people[student_id].name
            raise InputError(f"{path}: both {first} and {person.name} have the id {student_id}.")
    return list(people.values())


def _read_id(path: Path, platform: str, cell: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", cell) and platform == "table":
        raise InputError(
            f"{path}: a spreadsheet has damaged the ids, and rounded one to {cell}. "
            "Export the file again, and keep that column as text."
        )
    # A spreadsheet may have turned 1234 into 1234.0 or 1,234.
    digits = re.sub(r"[.,]0{1,2}$|(?<=\d)[,.' \xa0\u202f](?=\d{3})", "", cell)
    if platform == "table":
        return digits if digits.isdigit() else cell
    found = re.fullmatch(r"\D*(\d+)" if platform == "moodle" else r"(\d+)", digits)
    if not found:
        raise InputError(
            f"{path}: {cell!r:.40} is not a {platform.title()} id. Export the file again, "
            "and do not save it from a spreadsheet."
        )
    return found[1]


def _name(platform: str, header: list[str], cells: list[str]) -> str:
    if (whole := _column(header, *_NAME_HEADINGS)) is not None:
        return cells[whole]
    parts = (_column(header, "lastname", "surname"), _column(header, "firstname", "givenname"))
    if name := ", ".join(cells[place] for place in parts if place is not None and cells[place]):
        return name
    # In a translated worksheet the name comes second, unless marking is blind: then the status,
    # which is nobody's name, does. That is followed by the grade or its maximum, not by text.
    is_named = platform == "moodle" and _column(header, "identifier") is None
    return cells[1] if is_named and any(map(str.isalpha, cells[2] + cells[3])) else ""


def _is_late(header: list[str], cells: list[str]) -> bool | None:
    """An English worksheet has a status such as "Submitted for grading - 2 hours late"."""
    status = _column(header, "status")
    if status is None or _column(header, "identifier") is None:
        return None
    return re.search(r"\blate\b", cells[status]) is not None
