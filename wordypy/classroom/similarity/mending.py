"""Reads code that has syntax errors, by setting aside the lines that hold them."""

import ast
import re
from collections import Counter

# Each try parses the whole text again, so a long one gets fewer.
_MOST_TRIES, _MOST_CHARACTERS_PARSED = 200, 2_000_000
_CONFLICT_MARKER = re.compile(r"<{7}|={7}|>{7}")
# The first line of a function or class, even with its keyword misspelt.
_DEFINITION = re.compile(r" *(?!(?:if|elif|while|for|with)\b)(\w+) +([^\W\d]\w*) *(?:[(:]|$)")


def parse_around_errors(lines: list[str]) -> list[ast.stmt]:
    """The statements that can be read, at their own lines. Empty if the errors are too many."""
    lines = ["" if _CONFLICT_MARKER.match(line) else line.expandtabs(4) for line in lines]
    size = sum(map(len, lines)) + 1
    failures: Counter[int] = Counter()
    for _ in range(min(_MOST_TRIES, _MOST_CHARACTERS_PARSED // size)):
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            index = _code_at_or_above(lines, min(error.lineno or 1, len(lines)) - 1)
            failures[index] += 1
            if failures[index] == 1 and isinstance(error, IndentationError):
                lines[index] = _expected_indent(lines, index) + lines[index].lstrip()
            elif failures[index] <= 2:
                lines[index] = _stand_in(lines, index)
            else:
                lines[index] = ""
        except (ValueError, RecursionError, MemoryError):
            break
    return []


def _stand_in(lines: list[str], index: int) -> str:
    """A line that parses in this one's place, and holds the block below it, if there is one."""
    indent, below = _indent(lines[index]), next(filter(_is_code, lines[index + 1 :]), "")
    if len(_indent(below)) <= len(indent):
        return indent + "pass"
    if definition := _DEFINITION.match(lines[index]):
        keyword = "class" if definition[1] == "class" else "def"
        return f"{indent}{keyword} {definition[2]}():"
    return indent + "if ...:"


def _expected_indent(lines: list[str], index: int) -> str:
    """One that this line could have had, given the code above it."""
    above = lines[_code_at_or_above(lines, index - 1)] if index else ""
    if above.partition("#")[0].rstrip().endswith(":"):
        return _indent(above) + "    "
    # It may have been meant to end some blocks: take the nearest indent that is still open.
    open_indents = [_indent(above)]
    for line in filter(_is_code, reversed(lines[:index])):
        if len(_indent(line)) < len(open_indents[-1]):
            open_indents.append(_indent(line))
    return min(open_indents, key=lambda indent: abs(len(indent) - len(_indent(lines[index]))))


def _code_at_or_above(lines: list[str], index: int) -> int:
    while index > 0 and not _is_code(lines[index]):
        index -= 1
    return index


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" "))]
