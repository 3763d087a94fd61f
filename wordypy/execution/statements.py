"""Runs a file one top-level statement at a time, so that a failed demo does not lose the bot."""

import __future__

import ast
import os
import re
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType

from wordypy.execution.clock import OutOfTime
from wordypy.submissions.explain import explain, own_lines, place
from wordypy.submissions.sources import Cell, Source, is_placeholder

# Annotations are left unevaluated: `list[Letter]` needs no import just to be written.
_FLAGS = __future__.annotations.compiler_flag
_UNCALLED = re.compile(r"^\s*(?:el)?if .*\.(is_in_word|is_in_correct_place)\b(?!\s*\()")


class SkippedCallError(BaseException):
    """Raised in place of `check` and `grade`: a submission does not grade itself."""


class Runner:
    """Runs sources into modules, and is the import hook through which they import each other."""

    def __init__(self, importable: dict[str, Source], root: str, notes: list[str]) -> None:
        self._importable = importable
        self._root = root
        self._notes = notes
        self._undefined: set[str] = set()  # Names that failed statements would have defined.
        # Why an attempt at defining the bot, or its Letter, failed.
        self.broken_bot = ""
        self.broken_letter = ""

    def run(
        self, source: Source, module: ModuleType, wanted: Callable[[ast.stmt], bool] | None = None
    ) -> None:
        module.__file__ = os.path.join(self._root, source.path)
        for cell in source.cells:
            self._notes.extend(cell.notes)
            if cell.error:
                self._notes.append(f"Skipped {cell.name}, which is not Python:\n{cell.error}")
                is_the_only_code = wanted is None and len(source.cells) == 1
                self._note_what_broke(cell.text, cell.error, is_the_bot=is_the_only_code)
            self._notes.extend(_uncalled_getters(cell) if wanted is None else ())
            for statement in filter(wanted, self._statements(cell)):
                self._execute(cell, statement, module)

    def _statements(self, cell: Cell) -> Iterator[ast.stmt]:
        for statement in cell.statements:
            statement = _made_absolute(statement)
            if isinstance(statement, ast.Import):
                # One missing package should not take the others on its line with it.
                yield from (ast.copy_location(ast.Import([n]), statement) for n in statement.names)
                continue
            if isinstance(statement, ast.ClassDef):
                statement.body = [self._defuse(cell, member) for member in statement.body]
            yield self._defuse(cell, statement)

    def _defuse(self, cell: Cell, statement: ast.stmt) -> ast.stmt:
        if not is_placeholder(statement):
            return statement
        self._notes.append(
            f"Skipped the template's placeholder:\n{place(cell.name, statement.lineno)}"
        )
        return ast.copy_location(ast.Pass(), statement)

    def _execute(self, cell: Cell, statement: ast.stmt, module: ModuleType) -> None:
        try:
            code = compile(ast.Module([statement], []), cell.name, "exec", _FLAGS, True)
            exec(code, vars(module))
        except (OutOfTime, MemoryError):
            raise
        except SkippedCallError as call:
            self._notes.append(f"Skipped a call of {call}:\n{place(cell.name, statement.lineno)}")
        except BaseException as error:
            reason = explain(error, self._cure(error))
            self._undefined |= _defined_by(statement)
            if isinstance(error, SyntaxError):
                reason += "\n" + place(cell.name, error.lineno or statement.lineno)
            self._notes.append(f"A statement failed, and loading went on without it:\n{reason}")
            if isinstance(statement, ast.ClassDef):
                self._note_what_broke(ast.unparse(statement), reason, is_the_bot=False)

    def _cure(self, error: BaseException) -> str | None:
        """Where the usual cure would send the student to the wrong place."""
        if isinstance(error, NameError) and error.name in self._undefined:
            return f"The statement that defines `{error.name}` failed first."
        in_a_constructor = any("in __init__" in line for line in own_lines(error.__traceback__))
        if isinstance(error, FileNotFoundError) and in_a_constructor:
            return 'If this only tries your bot out, put it under `if __name__ == "__main__":`.'
        return None

    def _note_what_broke(self, code: str, reason: str, *, is_the_bot: bool) -> None:
        if is_the_bot or re.search(r"^\s+def make_guess", code, re.MULTILINE):
            self.broken_bot = reason
        if re.search(r"^class Letter\b", code, re.MULTILINE):
            self.broken_letter = reason

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._importable else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.run(self._importable[module.__name__], module)


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(each.asname or each.name).partition(".")[0] for each in statement.names}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _made_absolute(statement: ast.stmt) -> ast.stmt:
    """The bot's folder is on the import path, so `from .letter` can simply be `from letter`."""
    if not (isinstance(statement, ast.ImportFrom) and statement.level == 1):
        return statement
    module, names = statement.module, statement.names
    absolute = ast.ImportFrom(module, names, 0) if module else ast.Import(names)
    return ast.copy_location(absolute, statement)


def _uncalled_getters(cell: Cell) -> Iterator[str]:
    for number, line in enumerate(cell.text.splitlines(), start=1):
        if found := _UNCALLED.search(line.partition("#")[0]):
            yield (
                f"`{found[1]}` is named but not called, so it always counts as true. Add ().\n"
                + place(cell.name, number)
            )
