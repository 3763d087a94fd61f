"""CSV files, read as spreadsheets save them and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from wordypy.errors import InputError
from wordypy.files import decode, read_bytes
from wordypy.text import printable

MAX_MEGABYTES = 50
Rows = list[list[str]]

_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


def read_rows(path: Path) -> dict[int, list[str]]:
    """The rows that hold a letter or a digit, by the numbers that a spreadsheet shows for them."""
    content = read_bytes(path, MAX_MEGABYTES)
    text = decode(content).replace("\ufeff", "").rstrip("\x1a\0")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf")) or "\0" in text:
        raise InputError(f"{path} is not a CSV file. Export it again, or save it as CSV.")
    text, skipped = re.subn(r"\Asep=.[ \r]*\n", "", text)
    csv.field_size_limit(len(text) + 2**17)  # A Moodle cell can hold a student's whole program.
    try:
        separator = max(",;\t|", key=lambda mark: _regularity(_parse(text, mark).values()))
        line = _unclosed_quote(text, separator)
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}.") from None
    if line:
        raise InputError(
            f'{path}, line {line + skipped}: a quotation mark (") is opened and not closed. '
            "Close it or delete it."
        )
    return _parse(text, separator)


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


def _parse(text: str, separator: str) -> dict[int, list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return {at: row for at, row in enumerate(reader, 1) if any(map(str.isalnum, "".join(row)))}


def _regularity(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The right separator cuts the most rows into the same number of cells."""
    widths = [len(row) for row in rows if len(row) > 1]
    return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))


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
    """A cell that no spreadsheet will run as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + cell if is_formula and cell != "-" and not _NUMBER.fullmatch(cell) else cell


def text_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """A CSV file in which every cell is safe to open, whoever wrote it."""
    return csv_bytes([as_text(printable(cell)) for cell in row] for row in rows)


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    # Where Excel splits on semicolons, one inside a bare cell could start a formula.
    careful = csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        (careful if any(";" in cell or "\t" in cell for cell in row) else writer).writerow(row)
    return text.getvalue().encode("utf-8-sig", errors="replace")
