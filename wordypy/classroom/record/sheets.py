"""Reads the cells of marks sheets, as markers' spreadsheets saved them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.records import Student, Value
from wordypy.classroom.spreadsheet import comparable, from_text, read_rows
from wordypy.errors import InputError

CLEAR = "-"  # Takes back what a cell held. An empty cell changes nothing.
HELP_COLUMNS = ("name", "section", "group")  # They are there for the marker, and are not read.
# A template says here how many decisions there were when it was written, such as v12.
VERSION = "sheet_version"
_VERSION = re.compile(r"v(?P<count>\d{1,9})(?P<group> group)?", re.IGNORECASE)
_MOST_DAYS = 366
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class FilledCell:
    """What a filled cell says of one student. A group's row gives one for each member."""

    student: Student
    column: str
    value: Value
    place: str  # Such as "marks.csv, row 3".
    version: int | None  # None in a sheet that was made by hand.
    sheet: str  # The same whenever this file, from this template, is read.


class SheetReader:
    """Gathers the `cells` of some sheets, their `problems`, and `notes` for the instructor."""

    def __init__(self, gradebook: Gradebook) -> None:
        self.cells: list[FilledCell] = []
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._gradebook = gradebook
        rubric = gradebook.assignment.rubric
        self._ranges = {name: (0.0, most) for name, most in rubric.manual.items()}
        self._ranges |= {"adjustment": (-rubric.total, rubric.total), "extra_days": (0, _MOST_DAYS)}
        self._columns = {_key(name): name for name in ("id", VERSION, *self._ranges, "comment")}
        self._by_id = {student.id: student for student in gradebook.register.students}
        self._by_loose_id, self._by_roster_id = defaultdict(list), defaultdict(list)
        for student in gradebook.register.students:
            self._by_loose_id[_loose(student.id)].append(student)
            self._by_roster_id[student.roster_id].append(student)

    def read(self, path: Path) -> None:
        rows = read_rows(path)
        start = next((number for number, row in rows.items() if "id" in map(_key, row)), None)
        if start is None:
            raise InputError(
                f"{path} has no column called id. Start from `class marks --template`."
            )
        header, file = self._header(path, rows[start]), str(path.resolve())
        for number, row in rows.items():
            texts = {name: _plain(text) for name, text in zip(header, row, strict=False) if name}
            if number <= start or _key(texts.get("id", "")) == "id":
                continue  # Sheets may be pasted end to end, with their headers.
            place = f"{path}, row {number}"
            if any(map(str.strip, row[len(header) :])):
                self.problems.append(f"{place}: it has more cells than the header. Quote commas.")
            else:
                self._read_row(texts, place, file)

    def _header(self, path: Path, headings: list[str]) -> list[str | None]:
        """Our name for each column, or None for one that is not read."""
        header = [self._columns.get(_key(heading)) for heading in headings]
        known = ", ".join([*self._ranges, "comment"])
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"{path} has two columns called {twice[0]}.")
        if set(header) <= {"id", VERSION, None}:
            raise InputError(f"{path} has none of the columns {known}.")
        for heading, name in zip(headings, header, strict=True):
            if not name and _key(heading) not in ("", *HELP_COLUMNS):
                self.notes.append(
                    f"{path}: the column {heading!r} is not read. These are: {known}."
                )
        return header

    def _read_row(self, texts: dict[str, str], place: str, file: str) -> None:
        who, stamp = texts.pop("id", ""), _VERSION.fullmatch(texts.pop(VERSION, ""))
        filled = {column: text for column, text in texts.items() if text}
        student = self._find(who)
        if student is None:
            if who:
                self.problems.append(f"{place}: no student has the id {who!r}.")
            elif filled:
                self.problems.append(f"{place}: it has no id.")
            return
        version = int(stamp["count"]) if stamp else None
        for column, text in filled.items():
            try:
                value = self._value(column, text)
            except ValueError as error:
                self.problems.append(f"{place}: {column} of {who} is {text!r}, {error}")
                continue
            members = self._gradebook.members(student)
            if column == "extra_days" and not (stamp and stamp["group"]):
                members = [student]
            sheet = f"{file} {version}"
            self.cells += [
                FilledCell(member, column, value, place, version, sheet) for member in members
            ]

    def _value(self, column: str, text: str) -> Value:
        if text == CLEAR:
            return None
        if column not in self._ranges:
            return text
        least, most = self._ranges[column]
        number = text.replace("\N{MINUS SIGN}", "-").replace(",", ".")
        if not (_NUMBER.fullmatch(number) and least <= float(number) <= most):
            raise ValueError(f"not a number from {least:g} to {most:g}.")
        if float(number) == 0 and column in ("adjustment", "extra_days"):
            return None
        return float(number)

    def _find(self, who: str) -> Student | None:
        if who in self._by_id or not who:
            return self._by_id.get(who)
        found = self._by_loose_id[_loose(who)] or self._by_roster_id[who]
        return found[0] if len(found) == 1 else None


def _loose(who: str) -> str:
    """An id as it is after a spreadsheet took it for a number, and dropped or added zeros."""
    return re.sub(r"\A0*(\d+)([.,]0+)?\Z", r"\1", who).casefold()


def _key(heading: str) -> str:
    return comparable(heading) or heading.strip()


def _plain(text: str) -> str:
    """A cell without the quotes that kept it from being a formula."""
    return from_text(text.strip().replace("\r\n", "\n"))
