"""The part of a submission that is the student's bot: not an engine, a demo or our package."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from wordypy.classroom.similarity.mending import parse_around_errors
from wordypy.submissions.archives import Files
from wordypy.submissions.sources import Cell, read_sources

DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_KEPT = (*DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class Piece:
    """A script or a notebook's cell, and those of its top-level statements that count."""

    name: str
    lines: list[str]
    statements: list[ast.stmt]
    is_broken: bool  # It has so many syntax errors that no statement could be read.

    def numbers(self, statement: ast.stmt) -> range:
        """The numbers of a statement's lines, with its decorators."""
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        return range(first, min(statement.end_lineno or first, len(self.lines)) + 1)

    def numbered_lines(self) -> list[tuple[int, str]]:
        numbers = {number for statement in self.statements for number in self.numbers(statement)}
        return [(number, self.lines[number - 1]) for number in sorted(numbers)]


def own_code(files: Files) -> list[Piece]:
    marks = (path for path in files if f"/{path}".endswith("/wordypy/letter.py"))
    packages = tuple(path.removesuffix("letter.py") for path in marks if _is_package(path, files))
    files = {path: content for path, content in files.items() if not path.startswith(packages)}
    cells = (cell for source in read_sources(files, None) for cell in source.cells)
    return [piece for piece in map(_piece, cells) if piece.statements or piece.is_broken]


def _is_package(letter: str, files: Files) -> bool:
    return letter.replace("letter.py", "__init__.py") in files


def _piece(cell: Cell) -> Piece:
    lines, statements = re.split(r"\r\n|\r|\n", cell.text), cell.statements
    # The text of a cell such as %%writefile is the program, and its first line an error.
    if cell.error or cell.text.lstrip().startswith("%%"):
        statements = parse_around_errors(lines)
    is_broken = not statements and bool(cell.error) and "def " in cell.text
    return Piece(cell.name, lines, list(_kept(statements, is_top=True)), is_broken)


def _kept(statements: list[ast.stmt], is_top: bool) -> Iterator[ast.stmt]:
    """Definitions, even under `if` or `try`, and the top level's imports and constants."""
    for statement in statements:
        if isinstance(statement, _KEPT if is_top else DEFINITIONS):
            if not _drives_a_bot(statement):
                yield statement
        else:
            yield from _kept(getattr(statement, "body", []), is_top=False)


def _drives_a_bot(statement: ast.stmt) -> bool:
    """An engine asks another object for its guesses, and makes none itself."""
    asks = False
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef) and node.name == "make_guess":
            return False
        if isinstance(node, ast.Attribute) and node.attr in ("make_guess", "play"):
            asks = asks or getattr(node.value, "id", "") != "self"
    return asks
