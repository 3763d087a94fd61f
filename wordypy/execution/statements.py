"""Runs a file one top-level statement at a time, so that a failed demo does not lose the bot."""

import __future__

import ast
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple

from wordypy.execution.backend import Reply
from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.imports import Siblings, plain_statements
from wordypy.execution.scratch_code import (
    BARE_EXCEPT,
    as_scratch,
    is_exit,
    is_main_guard,
    let_interruptions_through,
    may_be_slow,
    needed_under_guard,
)
from wordypy.submissions.candidates import bot_definitions
from wordypy.submissions.explain import explain, own_lines, place, uncalled_getters
from wordypy.submissions.needs import DEFINITIONS, Needs, names_in
from wordypy.submissions.sources import Cell, Source, is_placeholder

# Annotations are left unevaluated: `list[Letter]` needs no import just to be written.
_FLAGS = __future__.annotations.compiler_flag
_QUICK = (*DEFINITIONS, ast.Import, ast.ImportFrom)


class SkippedCallError(BaseException):
    """Raised in place of `grade`, `replay` and the like: a submission does not grade itself."""


class _Early(NamedTuple):
    """A statement that failed for want of a name."""

    name: str
    source: Source
    cell: Cell
    statement: ast.stmt
    note: str


class Runner:
    """Runs sources into modules, and tells `reply` what failed or was left out."""

    def __init__(
        self, main: Source, siblings: list[Source], root: str, clock: Clock, reply: Reply
    ) -> None:
        self.siblings = Siblings(siblings, self.run)
        self.known_endless: list[str] = []  # The places that an earlier load had to cut off.
        self.endless: list[str] = []  # Those that this one had to.
        self.broken_bots: dict[str, str] = {}  # Why a class could not be defined, by its name.
        self.broken_letter = ""
        self._main, self._root, self._clock, self._reply = main, root, clock, reply
        self._undefined: set[str] = set()  # Names that failed statements would have defined.
        self._too_early: list[_Early] = []
        self._has_a_bot = False
        self._needs = cache(self._find_needs)

    def run(
        self,
        source: Source,
        module: ModuleType,
        wanted: Callable[[ast.stmt], bool] | None = None,
        *,
        as_main: bool = False,
    ) -> None:
        """With `wanted`, only those statements are taken from the file."""
        vars(module).setdefault("__file__", os.path.join(self._root, source.path))
        self.siblings.redirect(source)
        for cell in source.cells:
            if cell.error:
                self._skip_cell(source, cell, is_whole_file=wanted is None)
            self._reply.notes.extend(
                uncalled_getters(cell.name, cell.text.splitlines()) if wanted is None else ()
            )
            for top in filter(wanted, cell.statements):
                for statement in self._statements(
                    source, cell, top, as_main or source is self._main
                ):
                    self._execute(source, cell, statement, module)
                if self._ends_the_script(source, top):
                    return
        if source.is_notebook:
            self._run_early_statements(source, module)

    def _ends_the_script(self, source: Source, statement: ast.stmt) -> bool:
        """Students park old code below an `exit()`, where Python never gets to it."""
        is_script = source is self._main and not source.is_notebook
        return is_script and self._has_a_bot and is_exit(statement)

    def _run_early_statements(self, source: Source, module: ModuleType) -> None:
        """A student runs cells in any order, so one may use a name that a later one defines."""
        while ready := [
            each for each in self._too_early if each.source is source and each.name in vars(module)
        ]:
            self._too_early.remove(early := ready[0])
            is_needed = early.statement in self._needs(source).statements
            if is_needed and not names_in(early.statement).sets & vars(module).keys():
                self._reply.notes.remove(early.note)
                self._execute(source, early.cell, early.statement, module)

    def _find_needs(self, source: Source) -> Needs:
        """In a helper, whatever it defines may be needed."""
        bots = bot_definitions(source) if source is self._main else []
        defined = (each for each in source.statements if isinstance(each, DEFINITIONS))
        names = [bot.name for bot in bots] or [each.name for each in defined]
        return Needs(source.statements, ["Letter", *names])

    def _skip_cell(self, source: Source, cell: Cell, *, is_whole_file: bool) -> None:
        self._reply.notes.append(f"Skipped {cell.name}, which is not Python:\n{cell.error}")
        if re.search(r"^class Letter\b", cell.text, re.MULTILINE):
            self.broken_letter = cell.error
        if not is_whole_file:
            return
        if cell.is_broken_bot or (source is self._main and len(source.cells) == 1):
            names = re.findall(r"^class (\w+)", cell.text.partition("def make_guess")[0], re.M)
            self.broken_bots[names[-1] if names else cell.name] = cell.error
        if cell.needs_python:
            self._reply.notes[-1] = f"Skipped {cell.name}.\n{cell.error}"
            self._reply.doubts.append(f"{cell.name} needs Python {cell.needs_python} or newer.")

    def _statements(
        self, source: Source, cell: Cell, top: ast.stmt, is_main: bool
    ) -> Iterator[ast.stmt]:
        if isinstance(top, ast.If) and is_main and is_main_guard(top):
            outside = dict.fromkeys([*source.statements, *self._main.statements])
            needed, blanks = needed_under_guard(top, [each for each in outside if each is not top])
            if blanks:
                self._doubt(
                    f"The bot uses {', '.join(sorted(blanks))}, which only this block fills in, so "
                    f"that part was run:\n{place(cell.name, top.lineno)}\n"
                    "Move whatever the bot needs out of the block."
                )
            yield from needed
        if BARE_EXCEPT.search(cell.text) and top not in self._needs(source).statements:
            let_interruptions_through(top)
        if isinstance(top, ast.ClassDef):
            top.body = [self._defuse(cell, member) for member in top.body]
        yield from plain_statements(self._defuse(cell, top))

    def _defuse(self, cell: Cell, statement: ast.stmt) -> ast.stmt:
        if not is_placeholder(statement):
            return statement
        self._reply.notes.append(
            f"Skipped the template's placeholder:\n{place(cell.name, statement.lineno)}"
        )
        return ast.copy_location(ast.Pass(), statement)

    def _execute(self, source: Source, cell: Cell, statement: ast.stmt, module: ModuleType) -> None:
        where = f"{cell.name}:{statement.lineno}:{statement.col_offset}"
        if where in self.known_endless:
            self._tell_of_cut(cell, statement)
            return
        # In a notebook, the student may have stopped any cell and gone on to the next.
        may_cut = source is self._main and (self._has_a_bot or source.is_notebook)
        may_cut &= not isinstance(statement, _QUICK)
        try:
            code = compile(ast.Module([statement], []), cell.name, "exec", _FLAGS, True)
            if (
                may_cut
                and statement in cell.statements  # One from under a main guard is needed.
                and may_be_slow(statement)
                and statement not in self._needs(source).statements
            ):
                with as_scratch(self._clock):
                    exec(code, vars(module))
            else:
                exec(code, vars(module))
        except (OutOfTime, MemoryError) as error:
            if not may_cut:
                raise
            self.endless.append(where)
            self._tell_of_cut(cell, statement)
            if self._clock.expired or isinstance(error, MemoryError):
                raise  # Only a fresh process can go on without it.
        except SkippedCallError as call:
            skipped = place(cell.name, statement.lineno)
            self._reply.notes.append(f"Skipped a call of {call}:\n{skipped}")
        except BaseException as error:
            if not (isinstance(error, SystemExit) and self._ends_the_script(source, statement)):
                self._tell_of_failure(source, cell, statement, module, error)
        else:
            if isinstance(statement, ast.ClassDef):
                self.broken_bots.pop(statement.name, None)
                self._has_a_bot |= hasattr(vars(module).get(statement.name), "make_guess")

    def _tell_of_cut(self, cell: Cell, statement: ast.stmt) -> None:
        self._doubt(
            f"A statement ran on and on, and was cut off:\n{place(cell.name, statement.lineno)}\n"
            'If it only tries the bot out, put it under `if __name__ == "__main__":`.'
        )

    def _doubt(self, told: str) -> None:
        self._reply.notes.append(told)
        self._reply.doubts.append(told)

    def _tell_of_failure(
        self,
        source: Source,
        cell: Cell,
        statement: ast.stmt,
        module: ModuleType,
        error: BaseException,
    ) -> None:
        reason, defines = explain(error, self._cure(error)), names_in(statement).sets
        self._undefined |= defines
        if isinstance(error, SyntaxError):
            reason += "\n" + place(cell.name, error.lineno or statement.lineno)
        self._reply.notes.append(
            note := f"A statement failed, and loading went on without it:\n{reason}"
        )
        if isinstance(error, NameError) and error.name not in vars(module):
            self._too_early.append(_Early(error.name or "", source, cell, statement, note))
        if isinstance(error, ImportError) and error.name:
            needs = self._needs(source)
            if defines & needs.names or statement in needs.statements:
                self._reply.doubts.append(lacking(error.name, cell.name, statement.lineno))
        if isinstance(statement, ast.ClassDef) and statement.name == "Letter":
            self.broken_letter = reason
        elif statement in bot_definitions(source) and isinstance(statement, ast.ClassDef):
            self.broken_bots[statement.name] = reason

    def _cure(self, error: BaseException) -> str | None:
        """Where the usual cure would send the student to the wrong place."""
        if isinstance(error, NameError) and error.name in self._undefined:
            return f"The statement that defines `{error.name}` failed first."
        in_a_constructor = any("in __init__" in line for line in own_lines(error.__traceback__))
        is_missing_file = isinstance(error, FileNotFoundError) and in_a_constructor
        if is_missing_file or isinstance(error, SystemExit):
            return 'If this only tries your bot out, put it under `if __name__ == "__main__":`.'
        return None


def lacking(package: str, filename: str, line: int) -> str:
    return (
        f"The bot may need the package {package}, which the grader lacks or has in another "
        f"version:\n{place(filename, line)}"
    )
