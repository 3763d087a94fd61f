"""The marks sheet: written for markers to fill in, and read back as their spreadsheets saved it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.records import Marks, Student, Team
from wordypy.classroom.spreadsheet import comparable, from_text, read_rows, text_csv, write_number
from wordypy.errors import InputError
from wordypy.text import counted

CLEAR = "-"  # Takes back what a cell held. An empty cell changes nothing.
_OWN_COLUMNS = ("adjustment", "extra_days", "comment")
_UNREAD_COLUMNS = ("name", "section", "group")  # They are there to help the marker.
_MOST_DAYS = 366
_MOST_LISTED = 20
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")

# What a cell holds, with None for nothing; and one student's cells, by column.
Value = float | str | None
Cells = dict[str, Value]


def template(gradebook: Gradebook) -> bytes:
    """A row for each student or group, with the marks that they have so far."""
    manual = gradebook.assignment.rubric.manual
    teams: dict[Team, list[Grade]] = {}
    for grade in gradebook.grades():
        teams.setdefault(grade.student.team, []).append(grade)
    extras = [
        column
        for column in _UNREAD_COLUMNS[1:]
        if any(getattr(student, column) for student in gradebook.register.students)
        if column not in map(comparable, manual)
    ]
    rows = [["id", "name", *extras, *manual, *_OWN_COLUMNS]]
    for members in teams.values():
        # A student who joined the group after it was marked has no marks yet.
        marked = max(members, key=lambda member: len(member.marks.lines))
        student, cells = members[0].student, _cells(marked.marks)
        names = "; ".join(member.student.name for member in members)
        marks = (_written(cells.get(column)) for column in (*manual, *_OWN_COLUMNS))
        rows.append([student.id, names, *(getattr(student, each) for each in extras), *marks])
    return text_csv(rows)


def apply_sheets(gradebook: Gradebook, paths: list[Path], reason: str) -> list[str]:
    """Take in all of these sheets, or none. Return what the instructor should be told."""
    sheets = _Sheets(gradebook)
    for path in paths:
        sheets.read(path)
    if problems := sheets.problems:
        more = [f"And {len(problems) - _MOST_LISTED} more."] * (len(problems) > _MOST_LISTED)
        raise InputError("\n  ".join(["No mark was changed.", *problems[:_MOST_LISTED], *more]))

    adjustments, told, changed = gradebook.store.adjustments(), sheets.notes, 0
    manual = gradebook.assignment.rubric.manual
    for student in gradebook.register.students:
        marks = adjustments.marks.get(student.id, Marks())
        before, given = _cells(marks.counting(manual)), sheets.given.get(student.team, {})
        new = {name: value for name, (value, _) in given.items() if value != before.get(name)}
        for column, value in new.items():
            old, place = _written(before.get(column)), given[column][1]
            what = f"{column} from {old or 'nothing'} to {_written(value) or 'nothing'}"
            adjustments.note_change(student, what, f"{reason} ({place})" if reason else place)
            told += [f"{student.name}: {what}."] * bool(old)
        if new:
            # Only a new mark shows that the marker has seen new files.
            is_seen = new.keys() - {"extra_days", "comment"} or not marks.original
            adjustments.marks[student.id] = replace(
                _marks(_cells(marks) | new),
                original=student.upload.key if student.upload and is_seen else marks.original,
                out_of=marks.out_of | {name: manual[name] for name in new if name in manual},
            )
            changed += 1
    gradebook.store.save_adjustments(adjustments)
    return [*told, f"Changed the marks of {counted(changed, 'student')}."]


class _Sheets:
    """Gathers the cells of some sheets by team, each with the place where it stands."""

    def __init__(self, gradebook: Gradebook) -> None:
        self.given: dict[Team, dict[str, tuple[Value, str]]] = {}
        self.problems: list[str] = []
        self.notes: list[str] = []
        rubric = gradebook.assignment.rubric
        self._ranges = {name: (0.0, most) for name, most in rubric.manual.items()}
        self._ranges |= {"adjustment": (-rubric.total, rubric.total), "extra_days": (0, _MOST_DAYS)}
        self._columns = {_column_key(name): name for name in ("id", *self._ranges, "comment")}
        self._students = gradebook.register.students
        self._by_id = {student.id: student for student in self._students}

    def read(self, path: Path) -> None:
        rows = read_rows(path)
        start = next((n for n, row in rows.items() if "id" in map(_column_key, row)), None)
        if start is None:
            raise InputError(
                f"{path} has no column called id. Start from `class marks --template`."
            )
        header = [self._columns.get(_column_key(cell)) for cell in rows[start]]
        known = ", ".join(list(self._columns.values())[1:])
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"{path} has two columns called {twice[0]}.")
        if set(header) <= {"id", None}:
            raise InputError(f"{path} has none of the columns {known}.")
        for cell, name in zip(rows[start], header, strict=True):
            if not name and _column_key(cell) not in ("", *_UNREAD_COLUMNS):
                self.notes.append(f"{path}: the column {cell!r} is not read. These are: {known}.")
        for number, row in ((n, row) for n, row in rows.items() if n > start):
            cells = {name: _plain(cell) for name, cell in zip(header, row, strict=False) if name}
            place = f"{path}, row {number}"
            if any(map(str.strip, row[len(header) :])):
                self.problems.append(f"{place}: it has more cells than the header. Quote commas.")
            elif _column_key(cells.get("id", "")) != "id":  # Sheets may be pasted end to end.
                self.problems += (f"{place}: {each}" for each in self._read_row(cells, place))

    def _read_row(self, cells: dict[str, str], place: str) -> Iterator[str]:
        who = cells.pop("id", "")
        filled = {column: cell for column, cell in cells.items() if cell}
        if not (student := self._find(who)):
            if who or filled:
                yield f"no student has the id {who!r}." if who else "it has no id."
            return
        given = self.given.setdefault(student.team, {})
        for column, cell in filled.items():
            value: Value = None if cell == CLEAR else cell
            if value and column in self._ranges:
                least, most = self._ranges[column]
                number = cell.replace("\N{MINUS SIGN}", "-").replace(",", ".")
                if not (_NUMBER.fullmatch(number) and least <= float(number) <= most):
                    yield f"{column} of {who} is {cell!r}, not a number from {least:g} to {most:g}."
                    continue
                value = float(number) or (None if column in _OWN_COLUMNS else 0.0)
            first, first_place = given.setdefault(column, (value, place))
            if first != value:
                whose = f"the group {student.group}" if student.group else who
                other = _written(first) or CLEAR
                yield f"{column} of {whose} is {cell!r}, but {other!r} in {first_place}."

    def _find(self, who: str) -> Student | None:
        """A spreadsheet takes an id for a number, and so drops its zeros or adds a decimal."""
        if who in self._by_id or not who:
            return self._by_id.get(who)
        found = [each for each in self._students if _loose(each.id) == _loose(who)]
        found = found or [each for each in self._students if each.roster_id == who]
        return found[0] if len(found) == 1 else None


def _loose(who: str) -> str:
    return re.sub(r"\A0*(\d+)([.,]0+)?\Z", r"\1", who).casefold()


def _column_key(heading: str) -> str:
    return comparable(heading) or heading.strip()


def _plain(cell: str) -> str:
    """Without the quote that kept it from being a formula."""
    return from_text(cell.strip().replace("\r\n", "\n"))


def _written(value: Value) -> str:
    return value if isinstance(value, str) else write_number(value, places=6)


def _cells(marks: Marks) -> Cells:
    return {**marks.lines, **{column: getattr(marks, column) or None for column in _OWN_COLUMNS}}


def _marks(cells: Cells) -> Marks:
    numbers = {column: value for column, value in cells.items() if isinstance(value, int | float)}
    adjustment, extra_days = numbers.pop("adjustment", 0.0), numbers.pop("extra_days", 0.0)
    return Marks(None, numbers, adjustment, extra_days, _written(cells.get("comment")))
