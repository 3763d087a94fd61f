"""Notes on code that may fare differently in the instructor's Python than in the page's."""

import ast
import io
import tokenize

from wordypy.grading.set_order import makes_a_set
from wordypy.report.blocks import Block, CodePlace, Heading, OwnLine, Paragraph
from wordypy.web import BOT_FILE

Version = tuple[int, int]
_FREE_F_STRINGS = (3, 12)
_SETS = (
    "Your instructor's Python puts a set in another order. If you take guesses from a set, use "
    "`sorted(...)` on it, or your real grade may differ."
)


def too_new(code: str, version: Version) -> list[Block]:
    """A warning, if this Python can read a line that the instructor's cannot."""
    if not (_is_valid(code) and (line := _first_line_too_new(code, version))):
        return []
    name = ".".join(map(str, version))
    return [
        Heading(
            f"Do not hand this in yet: your instructor's Python, {name}, cannot read it.", True
        ),
        OwnLine(f"Change line {line}", CodePlace(BOT_FILE, None, line), code.split("\n")[line - 1]),
        Paragraph(
            "It works here only because this page has a newer Python. Write it the older way. "
            "Between the braces of an f-string, use no backslash, and the other kind of quote."
        ),
    ]


def order_of_sets(code: str) -> list[Block]:
    has_a_set = _is_valid(code) and makes_a_set(compile(code, BOT_FILE, "exec"))
    return [Paragraph(_SETS, "small")] if has_a_set else []


def _is_valid(code: str) -> bool:
    try:
        compile(code, BOT_FILE, "exec")
    except (SyntaxError, ValueError, RecursionError):  # The report names the line.
        return False
    return True


def _first_line_too_new(code: str, version: Version) -> int | None:
    try:
        ast.parse(code, feature_version=version)
    except SyntaxError as error:
        return error.lineno
    return _first_free_f_string(code) if version < _FREE_F_STRINGS else None


def _first_free_f_string(code: str) -> int | None:
    """The line of a quote, backslash or line break that would end an older Python's f-string."""
    quotes: list[str] = []  # Those of the f-strings that are open.
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        kind = tokenize.tok_name[token.type]
        if kind in ("STRING", "FSTRING_START", "NL") and quotes:
            is_a_break = kind == "NL" and len(quotes[-1]) == 1
            if is_a_break or "\\" in token.string or any(each in token.string for each in quotes):
                return token.start[0]
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            quotes.pop()
    return None
