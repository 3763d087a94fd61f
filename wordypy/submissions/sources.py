"""Scripts and notebooks, parsed into cells. Nothing is run here."""

import ast
import json
import linecache
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

from wordypy.files import MEGABYTE, decode
from wordypy.submissions.explain import LoadError, explain_syntax, place

MAX_CELLS = 2000
MAX_CODE_MEGABYTES = 5
MAX_MAGICS = 200
NOT_AN_EXPORT = "Hand in the .py or .ipynb file itself, not an export or a printout of it."

_EXPORTS = (".md", ".html", ".htm", ".tex", ".rst")
_MAGIC = re.compile(r"(\s*)(?:[%!?]|\w+\s*=\s*[%!]|(?:pip3?|conda) install |[\w.]+\?+\s*$)")


@dataclass(frozen=True)
class Cell:
    """A notebook's cell, or a whole script. `error` explains why it has no statements."""

    name: str
    text: str
    statements: list[ast.stmt] = field(default_factory=list)
    error: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Source:
    """One file of a submission."""

    path: str
    cells: list[Cell]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rsplit(".", 1)[0]

    @property
    def statements(self) -> list[ast.stmt]:
        return [statement for cell in self.cells for statement in cell.statements]

    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in ast.walk(statement)]


def read_source(path: str, content: bytes) -> Source:
    text = decode(content)
    try:
        is_document = text.startswith(("%PDF", "{\\rtf")) or path.lower().endswith(_EXPORTS)
        if "\0" in text or is_document:
            raise LoadError(f"{path} is not a Python file or a notebook. {NOT_AN_EXPORT}")
        is_notebook = path.lower().endswith(".ipynb") or re.match(r'\s*\{\s*"cells"', text)
        named = _notebook_cells(path, text) if is_notebook else {path: text}
        if sum(map(len, named.values())) > MAX_CODE_MEGABYTES * MEGABYTE:
            raise LoadError(f"{path} has more code than the limit of {MAX_CODE_MEGABYTES} MB.")
    except LoadError as error:
        return Source(path, [Cell(path, text, error=str(error))])
    return Source(path, [_parse(name, code) for name, code in named.items()])


def is_stub(function: ast.FunctionDef) -> bool:
    """Is its body only a docstring, `pass`, `...` or `raise NotImplementedError`?"""
    return all(
        isinstance(statement, ast.Pass)
        or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        or is_placeholder(statement)
        for statement in function.body
    )


def is_placeholder(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Raise) and "NotImplemented" in ast.unparse(statement)


def _notebook_cells(path: str, text: str) -> dict[str, str]:
    try:
        notebook: Any = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        if len(cells) > MAX_CELLS:
            raise LoadError(f"{path} has more cells than the limit of {MAX_CELLS:,}.")
        return {
            f"{path}, cell {number}": textwrap.dedent(
                "".join(cell.get("source", cell.get("input", "")))
            )
            for number, cell in enumerate(cells, start=1)
            if cell["cell_type"] == "code"
        }
    except RecursionError:
        raise LoadError(f"{path} is nested too deeply to be a notebook.") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        if re.search(r"^class \w+", text, re.MULTILINE):
            return {path: text}  # A script that was only renamed.
        raise LoadError(f"{path} is damaged, or is not a notebook. Save it again.") from None


def _parse(name: str, text: str) -> Cell:
    """Parse, dropping IPython's commands. The parser finds them, so `% 5` in brackets stays."""
    lines = re.split(r"\r\n|\r|\n", text)
    linecache.cache[name] = (len(text), None, [line + "\n" for line in lines], name)
    notes: list[str] = []
    while True:
        try:
            return Cell(name, text, ast.parse("\n".join(lines), name).body, notes=notes)
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines))
            magic = _MAGIC.match(lines[number - 1])
            if not magic or len(notes) == MAX_MAGICS:
                return Cell(name, text, error=explain_syntax(name, error))
            lines[number - 1] = magic[1] + "pass"
            notes.append(f"Skipped a notebook command:\n{place(name, number)}")
        except (RecursionError, MemoryError, ValueError):
            return Cell(name, text, error=f"{name} is too large or too deeply nested to read.")
