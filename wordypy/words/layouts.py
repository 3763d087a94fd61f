"""Finds the words in a file's text: a plain list, one long line, a grid, a table, JSON or code."""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest

from wordypy.errors import InputError

MAX_ENTRIES = 1_000_000
MAX_NESTING = 20

_MAX_TITLES = 10
_MAX_COLUMNS = 30
_HEADINGS = ("WORD", "WORDS")
# The comma is last, as it also turns up inside numbers.
_DELIMITERS = "\t;|,"
# Spaces, quotes, brackets, and the invisible marks that editors leave.
_WRAPPING = " \t\xa0\"'[]\ufeff\u200b\u2018\u2019\u201c\u201d\x1a"
_COMMENT_OR_FENCE = re.compile(r"[ \t]*(#(?![,;\t|])|```)")
# A list as Python or JavaScript writes it, perhaps after `words =`.
_LIST_IN_CODE = re.compile(r"\s*(?:[^=\n]{1,60}=\s*)?(?:[\[({]\s*)+(?:#.*\s*)?[\"']")
_STRING = re.compile(r"""#.*|(["'])(.{0,200}?)\1( *:)?""")

Row = list[str]
# Whatever stands where a word should, and how many titles, headings and totals were passed over.
Entries = tuple[list[str], int]


def find_entries(text: str) -> Entries:
    """An InputError from here is the rest of a sentence that begins with the file's name."""
    if text.replace("\n", "").replace("\r", "").isalpha():
        return _without_labels(_within_limit(text.split()))
    lines = _within_limit(text.splitlines())
    lines = [line for line in lines if line.strip() and not _COMMENT_OR_FENCE.match(line)]
    text = "\n".join(lines)
    if text.lstrip().startswith(("[", "{")):
        try:
            return _within_limit(_json_entries(json.loads(text, parse_int=float))), 0
        except RecursionError:
            raise InputError(f"is JSON nested deeper than the limit of {MAX_NESTING}.") from None
        except json.JSONDecodeError:
            pass
    if _LIST_IN_CODE.match(text):
        strings = [found for found in _STRING.findall(text) if found[0]]
        values = [string for string in strings if not string[2]] or strings
        return _within_limit([string.strip() for _, string, _ in values]), 0
    # Not csv.Sniffer: it needs rows of one width, and finds no comma in a wrapped line of words.
    delimiter = next((mark for mark in _DELIMITERS if 2 * text.count(mark) >= len(lines)), None)
    _within_limit(text.split(delimiter, MAX_ENTRIES))
    rows = [row for line in lines if (row := _cells(line, delimiter))]
    return _row_entries(rows, delimited=delimiter is not None) if rows else ([], 0)


def _within_limit(entries: list[str]) -> list[str]:
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"has more than the limit of {MAX_ENTRIES:,} entries.")
    return entries


def _json_entries(data: object, depth: int = 0) -> list[str]:
    """The strings of an array, of its records, or of an object's arrays; else an object's keys."""
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(data, dict):
        named = [value for key, value in data.items() if key.upper() in _HEADINGS]
        if depth:  # A record, such as {"word": "aback", "count": 12}.
            data = named or [value for value in data.values() if isinstance(value, str)][:1]
        else:
            arrays = [value for value in named or data.values() if isinstance(value, list)]
            data = arrays or list(data)
    if isinstance(data, list):
        return [entry for item in data for entry in _json_entries(item, depth + 1)]
    return [data.strip()] if isinstance(data, str) else []


def _cells(line: str, delimiter: str | None) -> Row:
    cells = line.split(delimiter)
    if delimiter and '"' in line:
        # A line at a time, so that a stray quote cannot swallow the rest of the file.
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    cells = [cell.strip(_WRAPPING) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _row_entries(rows: list[Row], delimited: bool) -> Entries:
    """The words of a named column, of one long line, of a list, of a grid, or of a table."""
    if delimited:
        for index in range(min(len(rows), _MAX_TITLES)):
            if (place := _named_column(*rows[index : index + 2])) is not None:
                return _column(rows[index + 1 :], place, passed=index + 1)

    *above, last = rows
    if len(above) <= 2 and len(last) > 1 + sum(map(len, above)):
        start = _titles(rows, [last])
        return [cell for row in rows[start:] for cell in row if cell], start

    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], -width))
    full = [row for row in rows if len(row) == width]
    if width == 1:
        [(usual, _)] = Counter(_shape(cell) for row in rows for cell in row).most_common(1)
        split = (row if set(map(_shape, row)) == {usual} else [_only_word(row)] for row in rows)
        return _column([[cell] for row in split for cell in row], 0, passed=0)

    start = _titles(rows, full)
    variety = [len({row[place] for row in full if row[place].isalpha()}) for place in range(width)]
    is_wrapped_line = width > 2 * len(full) and all(map(_is_all_text, full))
    if is_wrapped_line or 2 * min(variety) > len(full):
        return [cell for row in rows[start:] for cell in row], start
    while start + 1 < len(rows) and _is_all_text(rows[start]) and not _is_all_text(last):
        start += 1
    return _column(rows[start:], variety.index(max(variety)), passed=start)


def _titles(rows: list[Row], full: list[Row]) -> int:
    """How many lines at the top are titles: they are written unlike the full lines below."""
    shapes = {_shape(cell) for row in full for cell in row}
    for index, row in enumerate(rows):
        if row is full[0] or 3 * sum(_shape(cell) in shapes for cell in row) > 2 * len(row):
            return index
    return 0


def _shape(cell: str) -> tuple[int, bool, bool]:
    return len(cell), *_case(cell)


def _named_column(row: Row, below: Sequence[str] = ()) -> int | None:
    """Where a row of headings says WORD. In a row of words, WORDS is just one of them."""
    named = [place for place, cell in enumerate(row) if cell.upper() in _HEADINGS]
    is_headings = 1 < len(row) <= _MAX_COLUMNS and len(below) <= len(row) and _is_all_text(row)
    return named[0] if named and is_headings and not _is_even([*row, *below]) else None


def _is_even(row: Row) -> bool:
    return len(row) > 1 and len(set(map(len, row))) == 1


def _is_all_text(row: Row) -> bool:
    return not any(cell[:1].isdigit() for cell in row)


def _only_word(row: Row) -> str:
    """A word with a stray number after it is still that word; a sentence is not a word."""
    return " ".join(row) if any(cell.isalpha() for cell in row[1:]) else row[0]


def _column(rows: list[Row], place: int, passed: int) -> Entries:
    entries = [row[place] if place < len(row) else "" for row in rows]
    if len(rows) > 3 and entries[-1].upper() == "TOTAL" and _ends_in_a_sum(rows):
        entries, passed = entries[:-1], passed + 1
    entries, labels = _without_labels(entries)
    return entries, passed + labels


def _ends_in_a_sum(rows: list[Row]) -> bool:
    for column in zip_longest(*rows, fillvalue=""):
        *above, last = (re.sub(r"\D", "", cell)[:30] for cell in column)
        if last and int(last) == sum(int(digits or 0) for digits in above):
            return True
    return False


def _without_labels(entries: list[str]) -> Entries:
    """WORDS at the top and TOTAL at the bottom are labels if no word is written in their case.

    So a list that is all in capitals, as every cleaned copy is, loses nothing.
    """
    if len(entries) < 3:
        return entries, 0
    first, *middle, last = entries
    cases = set(map(_case, middle))
    above_numbers = first.isalpha() and all(entry[:1].isdigit() for entry in entries[1:])
    # Programs that save a sorted column put its name above it in lower case.
    out_of_order = first.islower() and len(middle) > 9 and middle == sorted(middle)
    is_heading = first.upper() in _HEADINGS and (_case(first) not in cases or out_of_order)
    top, bottom = above_numbers or is_heading, last.upper() == "TOTAL" and _case(last) not in cases
    return entries[top : len(entries) - bottom], top + bottom


def _case(entry: str) -> tuple[bool, bool]:
    return entry.isupper(), entry.islower()
