"""Tells a mistake from syntax that only a newer Python understands."""

import ast
import re
import sys
from itertools import islice

_MOST_TRIES = 50
_LONGEST_STRING = 2000
# The version, a line that needs it, and the same line without the new part.
_LINES = (
    ("3.11", r"^(\s*except)\s*\*", r"\1 "),
    ("3.12", r"^(\s*)type\s+(\w+)\s*(?:\[.*?\])?\s*=", r"\1\2 ="),
    ("3.12", r"^(\s*(?:async def|def|class)\s+\w+)\s*\[.+?\](?=\s*[(:])", r"\1"),
    ("3.14", r"^(\s*except)\s+([\w.]+(?:\s*,\s*[A-Z][\w.]+)+)\s*:", r"\1 (\2):"),
    ("3.14", r"\bt(?=[\"'])", ""),
)
_F_STRING = re.compile(r"""(?i)\b(?:rf|fr|f)("{3}|'{3}|"|')""")


def version_needed(lines: list[str], error: SyntaxError) -> str | None:
    """The version that would read the faulty line, if there is one."""
    number = min(error.lineno or 1, len(lines))
    before, line, after = lines[: number - 1], lines[number - 1], lines[number:]
    for version, new, old in _LINES if len(line) < _LONGEST_STRING else ():
        older = re.sub(new, old, line)
        if older != line and _error_line("\n".join([*before, older, *after])) != number:
            return version
    text, start = "\n".join(lines), len("\n".join(before))
    # The error may be given for a later line of the string.
    strings = _F_STRING.finditer(text, max(start - 500, 0), start + len(line) + 1)
    for found in islice(strings, _MOST_TRIES):
        end = _end_of_f_string(text, found.end(), found[1])
        if end > start and _error_line(text[found.start() : end]):
            return "3.12" if sys.version_info < (3, 12) else None
    return None


def _end_of_f_string(text: str, place: int, quote: str) -> int:
    """Where it ends by the rules of 3.12, which allow any expression in braces; 0 if nowhere."""
    limit = min(len(text), place + _LONGEST_STRING)
    while place < limit and not text.startswith(quote, place):
        if text.startswith(("{{", "}}", "\\"), place):
            place += 2
        elif text[place] == "{":
            ends = (end for end in range(place, limit) if text[end] == "}")
            fields = (end for end in islice(ends, 5) if _is_field(text[place + 1 : end]))
            place = next(fields, limit) + 1
        elif text[place] == "}" or (text[place] == "\n" and len(quote) == 1):
            return 0
        else:
            place += 1
    return place + len(quote) if place < limit else 0


def _is_field(text: str) -> bool:
    expression = re.sub(r"=?(?:![rsa])?(?::(?:[^\]'\"(){}]|\{\w+\})*)?$", "", text, count=1)
    return bool(expression.strip()) and not _error_line(f"({expression}\n)")


def _error_line(code: str) -> int:
    try:
        ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return 0
