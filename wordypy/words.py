"""The one reader of word files."""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass

from wordypy.errors import InputError
from wordypy.files import FilePath, decode, read_bytes

USUAL_LENGTH = 5
MAX_MEGABYTES = 20
MAX_ENTRIES = 1_000_000

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
# An installed package holds the list; a checkout keeps it at the top level.
_INSTALLED_WORDS = os.path.join(_PACKAGE, "words.txt")
SHIPPED_WORDS = (
    _INSTALLED_WORDS
    if os.path.exists(_INSTALLED_WORDS)
    else os.path.join(os.path.dirname(_PACKAGE), "words.txt")
)

_HEADINGS = ("WORD", "WORDS")
_WRAPPING = "\"'[]\ufeff\u200b\u2018\u2019\u201c\u201d\x1a"


@dataclass(frozen=True)
class WordList:
    """Upper-case words of one length, without repeats, and a line on what was left out."""

    words: tuple[str, ...]
    note: str = ""


def read_words(path: FilePath | None = None, length: int | None = None) -> WordList:
    """Read a plain list, a table or a JSON array. Without a path, read the shipped list."""
    path = SHIPPED_WORDS if path is None else path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the name of a word file, but got a {type(path).__name__}.")
    text = decode(read_bytes(path, MAX_MEGABYTES))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise InputError(f"{path} is not plain text. Save it as .txt or .csv, one word a line.")
    entries, titles = _entries(text, path)
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{path} has more than the limit of {MAX_ENTRIES:,} entries.")
    if not entries:
        raise InputError(f"{path} is empty: it has no words.")

    spelled = [entry.upper() for entry in entries if entry.isascii() and entry.isalpha()]
    if not spelled:
        raise InputError(f"{path} has no word of the letters A to Z; it starts {entries[0]!r:.40}.")
    lengths = Counter(map(len, spelled))
    length = length or _likely_length(lengths)
    if length not in lengths:
        found = ", ".join(map(str, sorted(lengths)[:20]))
        raise InputError(f"{path} has no {length}-letter words, only words of length {found}.")
    words = tuple(dict.fromkeys(word for word in spelled if len(word) == length))

    left_out = {
        "title or heading": titles,
        "not plain A to Z": len(entries) - len(spelled),
        f"not {length} letters long": len(spelled) - lengths[length],
        "repeated": lengths[length] - len(words),
    }
    causes = ", ".join(f"{count:,} {cause}" for cause, count in left_out.items() if count)
    return WordList(words, causes and f"{path}: kept {len(words):,} words; left out {causes}.")


def _likely_length(lengths: Counter[int]) -> int:
    """Five, unless the list is plainly made of words of another length."""
    commonest, count = lengths.most_common(1)[0]
    if USUAL_LENGTH in lengths and count < 0.9 * lengths.total():
        return USUAL_LENGTH
    return commonest


def _entries(text: str, path: FilePath) -> tuple[list[str], int]:
    """Whatever stands where a word should, and the number of title lines passed over."""
    if text.replace("\n", "").isalpha():
        return _without_heading(text.split())
    if re.match(r"\s*[\[{]", text):
        try:
            return _json_entries(json.loads(text)), 0
        except RecursionError:
            raise InputError(f"{path} is JSON nested too deeply to be a word list.") from None
        except ValueError:
            pass  # Perhaps a Python list, which reads as a comma-separated line.
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    rows = [row for row in map(_cells, lines) if row]
    return _table_entries(rows) if rows else ([], 0)


def _cells(line: str) -> list[str]:
    cells = (cell.strip(_WRAPPING) for cell in re.split(r"[\s,;|]+", line))
    return [cell for cell in cells if cell]


def _json_entries(data: object) -> list[str]:
    if isinstance(data, dict):
        if "word" in data and isinstance(data["word"], str):
            return [data["word"].strip()]
        lists = [value for value in data.values() if isinstance(value, list)]
        return _json_entries(lists or list(data))
    if isinstance(data, list):
        return [entry for item in data for entry in _json_entries(item)]
    return [str(data).strip()]


def _table_entries(rows: list[list[str]]) -> tuple[list[str], int]:
    """The words of one long line, of one column of a table, or of a whole grid."""
    *above, last = rows
    if len(above) <= 2 and len(last) > 2 and all(len(row) < len(last) for row in above):
        return last, len(above)

    width = Counter(len(row) for row in reversed(rows)).most_common(1)[0][0]
    titles = next(index for index, row in enumerate(rows) if len(row) == width)
    body = rows[titles:]
    if width == 1:
        entries, headings = _without_heading([_only_word(row) for row in body])
        return entries, titles + headings

    full_rows = [row for row in body if len(row) == width]
    for index, row in enumerate(full_rows[:3]):
        named = [place for place, cell in enumerate(row) if cell.upper() in _HEADINGS]
        if named and _is_heading(full_rows[index:]):
            start = body.index(row) + 1
            return _column(body[start:], named[0]), titles + start
    variety = [len({row[at] for row in full_rows if row[at].isalpha()}) for at in range(width)]
    if min(variety) * 2 > len(full_rows):
        return [cell for row in body for cell in row], titles
    headings = int(_is_heading(full_rows))
    return _column(body[headings:], variety.index(max(variety))), titles + headings


def _only_word(row: list[str]) -> str:
    """A word with a stray number beside it is still that word; a sentence is not a word."""
    words = [cell for cell in row if cell.isalpha()]
    return words[0] if len(words) == 1 and words[0] == row[0] else " ".join(row)


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [row[min(place, len(row) - 1)] for row in rows]


def _is_heading(rows: list[list[str]]) -> bool:
    """Does the first row name the columns? It does if it is all text, above numbers or WORD."""
    if len(rows) < 2 or not all(cell[0].isalpha() for cell in rows[0]):
        return False
    above_numbers = not all(cell[0].isalpha() for cell in rows[1])
    return above_numbers or rows[0][0].upper() == _HEADINGS[0]


def _without_heading(entries: list[str]) -> tuple[list[str], int]:
    """WORDS on the first line is a heading if it is unlike the rest: in case, or in order."""
    first, *rest = entries
    if first.upper() not in _HEADINGS or len(rest) < 2:
        return entries, 0
    other_case = (first.isupper(), first.islower()) != (rest[0].isupper(), rest[0].islower())
    out_of_order = len(rest) > 9 and rest == sorted(rest) and first > rest[0]
    return (rest, 1) if other_case or out_of_order else (entries, 0)
