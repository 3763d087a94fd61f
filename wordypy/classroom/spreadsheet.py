"""Sheets, read as spreadsheets save them and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from wordypy.classroom.workbook import is_workbook, read_workbook
from wordypy.errors import InputError
from wordypy.files import decode, read_bytes
from wordypy.text import printable

MAX_MEGABYTES = 50
Rows = list[list[str]]

_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# A spreadsheet that splits on semicolons does not see our quotation marks. For it a cell also
# begins after each semicolon and each line break in the text.
_CELL_START = r"(?<![^;\r\n])"
_FORMULA_AHEAD = r'(?=(?:"|[^\S\r\n])*[-=+@])'
_SEPARATORS = "\t;|,"  # The comma is last, since names and numbers hold commas too.
_SNIFFED_LINES = 5


def read_rows(path: Path) -> dict[int, list[str]]:
    """The rows of a CSV or .xlsx file that hold a letter or a digit, by their numbers."""
    content = read_bytes(path, MAX_MEGABYTES)
    if is_workbook(content):
        rows = read_workbook(path, content, MAX_MEGABYTES)
    else:
        rows = _read_csv(path, content)
    return {at: row for at, row in enumerate(rows, 1) if any(map(str.isalnum, "".join(row)))}


def _read_csv(path: Path, content: bytes) -> Rows:
    text = decode(content).replace("\ufeff", "").rstrip("\x1a\0")
    if content.startswith(b"\xd0\xcf") or "\0" in text:  # The first is Excel's older format.
        raise InputError(f"{path} is not a CSV file. Export it again, or save it as CSV or .xlsx.")
    text, skipped = re.subn(r"\Asep=.[ \r]*\n", "", text)
    csv.field_size_limit(len(text) + 2**17)  # A Moodle cell can hold a student's whole program.
    separator = _separator(text)
    if line := _unclosed_quote(text, separator):
        raise InputError(
            f'{path}, line {line + skipped}: a quotation mark (") is opened and not closed. '
            "Close it or delete it."
        )
    lines = io.StringIO(text, newline="")
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _separator(text: str) -> str:
    """What separates the cells in the first lines that agree on it. Titles may stand above."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    # What is quoted may hold any separator, and the sniffer takes apostrophes for quotes.
    bare = re.sub(r'"[^"]*"|["\']', "", text)
    lines = [line for line in bare.splitlines() if set(line) & set(_SEPARATORS)][:50]
    for start in range(len(lines)):
        with suppress(csv.Error):
            sample = "\n".join(lines[start : start + _SNIFFED_LINES])
            return sniffer.sniff(sample, _SEPARATORS).delimiter
    return ","


def _unclosed_quote(text: str, separator: str) -> int | None:
    """The line of a quote that takes in later rows, or the end of the file, as one cell."""
    lines = [*io.StringIO(text, newline=""), "\n", "\n"]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for _ in reader:
        if reader.line_num > start + 1:
            row = lines[start : reader.line_num]
            try:
                list(csv.reader(row, delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                return start + 1
        start = reader.line_num
    return None


def comparable(text: str) -> str:
    """Text without case, accents, spaces or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_number(cell: str) -> float | None:
    """A number with a decimal point or a decimal comma, or None."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def read_maximum(cell: str) -> float | None:
    """An assignment's points, in which a platform may set off the thousands: 1,000.00."""
    return read_number(re.sub(r",(?=\d{3})", "", cell))


def write_number(number: float | None, places: int = 2) -> str:
    """Such as 87.5 or 100; nothing for None."""
    return "" if number is None else f"{number:.{places}f}".rstrip("0").removesuffix(".")


def as_text(cell: str) -> str:
    """The cell with a ' wherever a spreadsheet could see a formula begin."""
    if cell == "-" or _NUMBER.fullmatch(cell):
        return cell
    return re.sub(_CELL_START + _FORMULA_AHEAD, "'", cell)


def from_text(cell: str) -> str:
    """The cell as it was before `as_text`."""
    return re.sub(_CELL_START + "'" + _FORMULA_AHEAD, "", cell)


def as_comment(cell: str) -> str:
    """Like `as_text`, for HTML that a platform will show: the mark is a tag that shows nothing."""
    if re.fullmatch(r"-[\w .]*", cell):  # A dash and plain words can call nothing.
        return cell
    return re.sub(_CELL_START + _FORMULA_AHEAD, "<wbr>", cell)


def text_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """A CSV file in which every cell is safe to open, whoever wrote it."""
    return csv_bytes([as_text(printable(cell)) for cell in row] for row in rows)


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    # Some spreadsheets split on commas, semicolons and tabs all at once, but not within quotes.
    careful = csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        if row and row[0].startswith("-"):  # Split on semicolons, the whole line is this cell.
            row = ["'" + row[0], *row[1:]]
        (careful if any(";" in cell or "\t" in cell for cell in row) else writer).writerow(row)
    return text.getvalue().encode("utf-8-sig", errors="replace")
