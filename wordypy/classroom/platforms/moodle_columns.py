"""Finds the columns of Moodle's grading worksheet, whose headings may be in any language."""

import re

from wordypy.classroom.platforms.people import NAME_HEADINGS, Person, Roster, cell, split_heading
from wordypy.classroom.spreadsheet import comparable, read_number
from wordypy.errors import InputError

# "Participant 123", in any language.
_PARTICIPANT = re.compile(r"(\D{3,}?) ?\d+")
_DATE = re.compile(r"-|(?=.*\d{4})(?=.*\d[:.]\d\d).{10,60}")
_NO = "no nein non não nee nej nei ei nie ne nem nu hay\u0131r нет ні όχι いいえ 否 아니오"
_KEEP_THE_ORDER = (
    "A translated worksheet is read by the order of its columns: "
    "download it again, and move or delete none."
)


def id_column(table: Roster) -> int | None:
    """Where the participants are. None if this is no worksheet."""
    if table.has("identifier") or _holds_participants(table, 0):
        return table.column("identifier") or 0
    is_translated = table.column("lastname", "surname", *NAME_HEADINGS) is None
    if is_translated and any(_holds_participants(table, at) for at in range(len(table.header))):
        raise InputError(f"it does not start with Moodle's participants. {_KEEP_THE_ORDER}")
    return None


def _holds_participants(table: Roster, place: int) -> bool:
    found = [_PARTICIPANT.fullmatch(row[place].strip()) for row in table.rows]
    words = {match[1] if match else "" for match in found}
    dates = (text == "-" or re.search(r"\d:\d\d", text) for row in table.rows for text in row)
    is_header = len(table.header) >= 5 and not _PARTICIPANT.fullmatch(table.header[place].strip())
    return is_header and len(words) == 1 and "" not in words and any(dates)


def grade_column(roster: Roster, chosen: int | None) -> int:
    """By its heading, or in another language by its place: just before the maximum grade."""
    if roster.has("scale"):
        raise InputError("This Moodle assignment is graded on a scale. Set it to points.")
    if (english := roster.column("grade")) is not None:
        return english if chosen is None else chosen
    if chosen is not None and maximum_cell(roster, chosen):
        return chosen
    if chosen is not None or (column := _translated_grade_column(roster)) is None:
        raise InputError(f"Cannot tell the grade's column and its maximum. {_KEEP_THE_ORDER}")
    return column


def time_column(roster: Roster) -> int | None:
    """When the work was handed in. Of the two dates after the grade, that is the first."""
    if roster.has("identifier"):
        return roster.column("last modified (submission)")
    if (grade := _translated_grade_column(roster)) is None:
        return None
    dates = _dates_after(roster, grade)
    return dates[0] if len(dates) == 2 and _named_by(roster, dates[0]) != grade else None


def _translated_grade_column(roster: Roster) -> int | None:
    fitting = [at for at in range(1, len(roster.header)) if _stands_as_the_grade(roster, at)]
    return fitting[0] if len(fitting) == 1 else None


def _named_by(roster: Roster, column: int) -> int | None:
    """The column that this one's brackets name, as "Last modified (grade)" names "Grade"."""
    word = split_heading(roster.header[column])[1]
    return roster.column(word) if word else None


def _stands_as_the_grade(roster: Roster, column: int) -> bool:
    """Moodle writes the grade, its maximum, up to two columns of words, and then the dates."""
    dates = _dates_after(roster, column)
    if not (dates and dates[0] <= column + 4 and maximum_cell(roster, column)):
        return False
    # Two empty columns look alike, but in many languages a date's heading names the grade's.
    named = {_named_by(roster, place) for place in dates} - {None}
    words = (text for place in range(column + 2, dates[0]) for text in _cells(roster, place))
    return (
        (not named or column in named)
        and all(read_number(text) is not None for text in _cells(roster, column) if text)
        and all(any(map(str.isalpha, text)) for text in words)
    )


def _cells(roster: Roster, column: int) -> list[str]:
    return [text.strip() for person in roster.people for text in person.row[column : column + 1]]


def _dates_after(roster: Roster, column: int) -> list[int]:
    places = range(column + 1, len(roster.header))
    return [place for place in places if all(map(_DATE.fullmatch, _cells(roster, place)))]


def maximum_cell(roster: Roster, grade_column: int) -> str:
    """The maximum follows the grade, and is the same number for everyone."""
    column = roster.column("maximum grade") or grade_column + 1
    cells = set(_cells(roster, column))
    return min(cells) if len(cells) == 1 and read_number(min(cells)) else ""


def comment_column(roster: Roster, grade_column: int) -> int | None:
    """By its heading, or in another language by its place: just after the date of the grade."""
    if roster.column("last modified (grade)") is not None:
        return roster.column("feedback comments")
    dates = _dates_after(roster, grade_column)
    return dates[-1] + 1 if dates and dates[-1] + 1 < len(roster.header) else None


def locked(roster: Roster, grade_column: int) -> list[Person]:
    """Those with No under "Grade can be changed", which stands just before the dates."""
    column = roster.column("grade can be changed")
    if column is None and (dates := _dates_after(roster, grade_column)):
        column = dates[0] - 1
    no = set(map(comparable, _NO.split()))
    return [person for person in roster.people if comparable(cell(person.row, column)) in no]


def with_translated_date(roster: Roster, grade_column: int) -> list[Person]:
    """Those whose grade has a date that Moodle cannot read back, since it is not in English."""
    dates = _dates_after(roster, grade_column)
    if roster.has("last modified (grade)") or not dates:
        return []
    columns = [at for at in dates if _named_by(roster, at) == grade_column] or dates
    return [person for person in roster.people if cell(person.row, columns[-1]) != "-"]
