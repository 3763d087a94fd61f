"""Scripts and notebooks, known by their content and parsed into cells. Nothing is run here."""

import ast
import json
import linecache
import re
import sys
import textwrap
import warnings
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from typing import TypeVar

from wordypy.files import MEGABYTE, decode
from wordypy.submissions import magics
from wordypy.submissions.explain import LoadError, explain_syntax, place

MAX_CELLS = 2000
MAX_CODE_MEGABYTES = 5
NOT_AN_EXPORT = "Hand in the .py or .ipynb file itself, not an export or a printout of it."

_EXPORTS = (".md", ".html", ".htm", ".tex", ".rst")
_CLOSED_FORMATS = {b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7-Zip"}
_CODE_SUFFIX = re.compile(r"\.(?:py|ipynb)\b.*", re.IGNORECASE)
_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat\w*)"')
_DEFINITION = re.compile(r"^(?:class \w+.*:|def \w+\()", re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_CODING = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_Statement = TypeVar("_Statement", bound=ast.stmt)


@dataclass(frozen=True, eq=False)
class Cell:
    """A notebook's cell, or a whole script. `error` explains why it has no statements."""

    name: str
    text: str
    statements: list[ast.stmt] = field(default_factory=list)
    error: str = ""
    needs_python: str | None = None  # The newer version in which there would be no error.
    execution_count: int = 0  # When it was last run, as a saved notebook shows: 3 for `In [3]`.

    @property
    def is_broken_bot(self) -> bool:
        return bool(self.error) and "def make_guess" in self.text

    def place_of(self, statement: ast.stmt) -> str:
        """Names one of its statements alike in every process."""
        return f"{self.name}:{statement.lineno}:{statement.col_offset}"

    def line(self, number: int) -> str:
        """One of its lines, as a message shows it."""
        return place(self.name, number, source="".join(self.text.split("\n")[number - 1 : number]))


@dataclass(frozen=True, eq=False)
class Source:
    """One file of a submission."""

    path: str
    cells: list[Cell]
    is_notebook: bool = False

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def stem(self) -> str:
        name = self.path.rpartition("/")[2]
        return _CODE_SUFFIX.sub("", name) if _CODE_SUFFIX.search(name) else name.rsplit(".", 1)[0]

    @property
    def statements(self) -> list[ast.stmt]:
        return [statement for cell in self.cells for statement in cell.statements]

    def placed(self, kind: type[_Statement]) -> list[tuple[Cell, _Statement]]:
        """Its top-level statements of this kind, each with its cell."""
        return [(cell, s) for cell in self.cells for s in cell.statements if isinstance(s, kind)]

    def without(self, statements: Collection[ast.stmt]) -> "Source":
        """The same file, less these top-level statements."""
        gone = set(statements)
        cells = [
            replace(cell, statements=[each for each in cell.statements if each not in gone])
            for cell in self.cells
        ]
        return replace(self, cells=cells) if gone else self

    def without_places(self, places: Collection[str]) -> "Source":
        """The same file, less the top-level statements that `Cell.place_of` names so."""
        placed = self.placed(ast.stmt)
        return self.without([each for cell, each in placed if cell.place_of(each) in places])

    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in ast.walk(statement)]

    def classes(self) -> list[ast.ClassDef]:
        """At any depth. Every load asks for them, so it skips expressions, which hold none."""
        found = []
        for statement in self.statements:
            nodes: list[ast.AST] = [statement]
            for node in nodes:  # It grows as it is read.
                nodes += (n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr))
            found += [node for node in nodes if isinstance(node, ast.ClassDef)]
        return found

    def mentions(self, *words: str) -> bool:
        """A quick look, which saves most files a walk through their nodes."""
        return any(word in cell.text for cell in self.cells for word in words)

    @cached_property
    def written(self) -> list["Source"]:
        """The scripts that its `%%writefile` cells make, each as the last of them has it."""
        texts = dict(filter(None, (magics.written_file(cell.text) for cell in self.cells)))
        return [read_source(path, text.encode()) for path, text in texts.items()]


def closed_format(content: bytes) -> str | None:
    """The name of an archive's format, if it is one that Python cannot open."""
    return next((name for mark, name in _CLOSED_FORMATS.items() if content.startswith(mark)), None)


def holds_code(path: str, content: bytes) -> bool:
    """Is this a script or a notebook, whatever a browser or an editor has named it?"""
    if path.lower().endswith((".py", ".ipynb")):
        return True
    if path.lower().endswith(_EXPORTS) or len(content) > MAX_CODE_MEGABYTES * MEGABYTE:
        return False
    text = decode(content)
    if _NOTEBOOK.match(text):
        return '"cell_type"' in text
    is_script = ".py." in path.lower() or ("def " in text and _DEFINITION.search(text))
    return bool(is_script) and "\0" not in text


def read_sources(files: dict[str, bytes], entry: str | None) -> list[Source]:
    """The scripts and notebooks, from the earliest name to the latest."""
    sources = [
        read_source(path, content)
        for path, content in files.items()
        if path == entry or holds_code(path, content)
    ]
    # Notes that quote some code are not a script with an error in it.
    sure = [
        source
        for source in sources
        if source.path == entry or _CODE_SUFFIX.search(source.path) or source.statements
    ]
    return sorted(sure or sources, key=_natural_order)


def read_source(path: str, content: bytes) -> Source:
    text = _decode(content)
    try:
        is_document = text.startswith(("%PDF", "{\\rtf")) or path.lower().endswith(_EXPORTS)
        if "\0" in text or is_document:
            raise LoadError(f"{path} is not a Python file or a notebook. {NOT_AN_EXPORT}")
        is_notebook = path.lower().endswith(".ipynb") or _NOTEBOOK.match(text)
        named = _notebook_cells(path, text) if is_notebook else {path: (text, 0)}
        if sum(len(code) for code, _ in named.values()) > MAX_CODE_MEGABYTES * MEGABYTE:
            raise LoadError(f"{path} has more code than the limit of {MAX_CODE_MEGABYTES} MB.")
    except LoadError as error:
        return Source(path, [Cell(path, text, error=str(error))])
    cells = [
        replace(_read_cell(name, code), execution_count=count)
        for name, (code, count) in named.items()
    ]
    return Source(path, cells, is_notebook=path not in named)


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


def _natural_order(source: Source) -> tuple[list[str], int]:
    """cell_2 comes before cell_10, `bot` before `bot (1)`, and a backup before its original."""
    parts = re.split(r"(\d+)", f"{source.folder}/{source.stem}")
    is_original = source.path.lower().endswith((".py", ".ipynb"))
    return [part.zfill(9) if part.isdigit() else part for part in parts], is_original


def _decode(content: bytes) -> str:
    if coding := _CODING.match(content[:1000]):
        with suppress(LookupError, ValueError):  # The line may have outlived the encoding.
            if (text := content.decode(coding[1].decode())).lstrip().startswith("#"):
                return text
    return decode(content)


def _notebook_cells(path: str, text: str) -> dict[str, tuple[str, int]]:
    """The code and the execution count of each cell, by its name."""
    try:
        cells = json.loads(text, strict=False)["cells"]
        if len(cells) > MAX_CELLS:
            raise LoadError(f"{path} has more cells than the limit of {MAX_CELLS:,}.")
        return {
            f"{path}, cell {number}": (
                textwrap.dedent("".join(cell.get("source", ""))),
                count if isinstance(count := cell.get("execution_count"), int) else 0,
            )
            for number, cell in enumerate(cells, start=1)
            if cell["cell_type"] == "code"
        }
    except RecursionError:
        raise LoadError(f"{path} is nested too deeply to be a notebook.") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        if conflict := _CONFLICT.search(text):
            number = text.count("\n", 0, conflict.start()) + 1
            raise LoadError(
                f"{path} holds Git's conflict markers, so it is no longer a notebook.\n"
                f"{place(path, number, source=text[conflict.start() :].splitlines()[0])}\n"
                "Open it in a text editor. Keep one side of each conflict, and delete the lines "
                "that start with <<<<<<<, ======= and >>>>>>>."
            ) from None
        if re.search(r"^class \w+", text, re.MULTILINE):
            return {path: (text, 0)}  # A script that was only renamed.
        raise LoadError(f"{path} is damaged, or is not a notebook. Save it again.") from None


def _read_cell(name: str, text: str) -> Cell:
    text = re.sub(r"\r\n?", "\n", text)
    linecache.cache[name] = (len(text), None, [line + "\n" for line in text.split("\n")], name)
    code = magics.without_wrappers(text)
    try:
        return Cell(name, text, _parse(name, code))
    except SyntaxError as error:
        from wordypy.submissions.newer_syntax import version_needed  # Only an error pays for it.

        if not (version := version_needed(code.split("\n"), error)):
            return Cell(name, text, error=explain_syntax(name, error))
        reason = (
            f"This line needs a newer Python, {version} or later, and the grader runs "
            f"{sys.version_info.major}.{sys.version_info.minor}:\n{place(name, error.lineno or 1)}"
            "\nWrite it the older way, or grade with a newer Python."
        )
        return Cell(name, text, error=reason, needs_python=version)
    except (RecursionError, MemoryError, ValueError):
        return Cell(name, text, error=f"{name} is too large or too deeply nested to read.")


def _parse(name: str, code: str) -> list[ast.stmt]:
    """Only what is not Python already is shown to IPython, so `% 5` in brackets stays."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(code, name).body
        except SyntaxError:
            if not (magics.may_have_commands(code) and find_spec("IPython")):  # The page has none.
                raise
        return ast.parse(magics.as_python(code), name).body
