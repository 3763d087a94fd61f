"""Runs a file one top-level statement at a time, so that a failed demo does not lose the bot."""

import __future__

import ast
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType, ModuleType, NoneType
from typing import NamedTuple

from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.imports import plain_statements
from wordypy.execution.messages import CutOff, LoadReport
from wordypy.execution.random_state import own_draws
from wordypy.submissions.candidates import METHODS, bot_definitions
from wordypy.submissions.explain import explain, own_lines, uncalled_getters
from wordypy.submissions.names import DEFINITIONS, IMPORTS, global_names
from wordypy.submissions.readings import below_the_bot, only_prepares
from wordypy.submissions.sources import Cell, Source, is_placeholder

# Annotations are left unevaluated: `list[Letter]` needs no import just to be written.
_FLAGS = __future__.annotations.compiler_flag
_UNCHANGING = (str, bytes, int, float, tuple, frozenset, os.PathLike, NoneType)


class SkippedCall(BaseException):
    """Raised in place of `grade`, `replay` and the like: a submission does not grade itself."""


class _DemoBegan(BaseException):
    """Ends a statement that starts to make or play a bot. Its argument is the bot's class."""


class _Statement(NamedTuple):
    source: Source
    cell: Cell
    node: ast.stmt
    is_below_the_bot: bool

    @property
    def line(self) -> str:
        return self.cell.line(self.node.lineno)


class StatementRunner:
    """Runs sources into modules, and tells `report` what failed or was left out."""

    def __init__(
        self, clock: Clock, report: LoadReport, *, stops_demos: bool, patience: float | None
    ) -> None:
        """A statement below the bot is cut off after `patience` seconds, unless that is None."""
        self.demonstrated: list[type] = []  # The bots that stopped statements began to use.
        self.broken_classes: dict[str, str] = {}  # Why each could not be defined, by its name.
        self._clock, self._report = clock, report
        self._stops_demos, self._patience = stops_demos, patience
        self._failed_to_set: set[str] = set()
        self._demos_would_set: set[str] = set()
        self._bots_not_made: set[str] = set()  # The names that a failed demo would have set.

    def run(self, source: Source, module: ModuleType) -> None:
        below = set(below_the_bot(source))
        for cell in source.cells:
            if cell.error:
                self._skip_cell(cell, module)
            self._report.notes += uncalled_getters(cell.name, cell.text.splitlines())
            for top in cell.statements:
                for node in plain_statements(self._without_placeholders(cell, top)):
                    self._run_statement(_Statement(source, cell, node, top in below), module)

    def _skip_cell(self, cell: Cell, module: ModuleType) -> None:
        told = f"Skipped {cell.name}, which is not Python:\n{cell.error}"
        if cell.needs_python:
            told = f"Skipped {cell.name}.\n{cell.error}"
            self._report.doubts.append(f"{cell.name} needs Python {cell.needs_python} or newer.")
        self._leave_undone(told)
        for name in re.findall(r"^class (\w+)", cell.text, re.MULTILINE):
            self.broken_classes[name] = cell.error
        for name in re.findall(r"^def (\w+)", cell.text, re.MULTILINE):
            if name in vars(module):
                self._report.doubt(f"{cell.name} has an error, so an older `{name}` was used.")

    def _without_placeholders(self, cell: Cell, node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.ClassDef):
            node.body = [self._without_placeholders(cell, member) for member in node.body]
        if not is_placeholder(node):
            return node
        self._report.notes.append(f"Skipped the template's placeholder:\n{cell.line(node.lineno)}")
        return ast.copy_location(ast.Pass(), node)

    def _run_statement(self, statement: _Statement, module: ModuleType) -> None:
        _, cell, node, is_below_the_bot = statement
        may_be_a_demo = is_below_the_bot and not only_prepares(node)
        try:
            code = compile(ast.Module([node], []), cell.name, "exec", _FLAGS, True)
            with ExitStack() as surroundings:
                if may_be_a_demo:
                    surroundings.enter_context(own_draws())
                if may_be_a_demo and self._patience:
                    surroundings.enter_context(self._clock.cut_off_after(self._patience))
                if self._stops_demos and not only_prepares(node):
                    surroundings.enter_context(_until_a_bot_is_used())
                exec(code, vars(module))
        except (OutOfTime, MemoryError) as error:
            if not (may_be_a_demo and self._patience):
                raise
            self._report.cut_off.append(CutOff(cell.place_of(node), statement.line))
            if self._clock.expired or isinstance(error, MemoryError):
                raise  # Only a fresh process can go on without it.
        except _DemoBegan as demo:
            self.demonstrated.append(demo.args[0])
            self._demos_would_set |= global_names([node]).sets
            self._report.first_demo = self._report.first_demo or statement.line
        except SkippedCall as call:
            self._demos_would_set |= global_names([node]).sets
            self._report.notes.append(
                f"Skipped a call of {call}:\n{statement.line}\nThat is as usual, and costs nothing."
            )
        except BaseException as error:
            if isinstance(error, NameError) and error.name in self._demos_would_set:
                self._demos_would_set |= global_names([node]).sets
            elif not (isinstance(error, SystemExit) and is_below_the_bot):
                self._tell_of_failure(statement, error, module)
        else:
            if isinstance(node, ast.ClassDef):
                self.broken_classes.pop(node.name, None)

    def _tell_of_failure(
        self, statement: _Statement, error: BaseException, module: ModuleType
    ) -> None:
        source, cell, node, _ = statement
        reason, names = explain(error, self._cure(error)), global_names([node])
        if isinstance(error, SyntaxError):
            reason += "\n" + cell.line(error.lineno or node.lineno)
        told = f"A statement failed, and loading went on without it:\n{reason}"
        self._failed_to_set |= names.sets
        if isinstance(node, ast.ClassDef):
            self.broken_classes[node.name] = reason
        bots = {bot.name for bot in bot_definitions(source)} | self._bots_not_made
        uses_a_bot = bool(bots & names.reads)
        if uses_a_bot:
            self._bots_not_made |= names.sets
        is_a_test = isinstance(node, ast.Assert) or (uses_a_bot and not only_prepares(node))
        is_refused_import = type(error) is ImportError and not error.name
        if is_a_test or is_refused_import:
            self._report.notes.append(told)
        elif _would_fill_data(node, source, module):
            self._report.doubt(told)
            self._report.unfilled.append(told)
        else:
            self._leave_undone(told)

    def _leave_undone(self, told: str) -> None:
        self._report.notes.append(told)
        self._report.undone.append(told)

    def _cure(self, error: BaseException) -> str | None:
        """Where the usual cure would send the student to the wrong place."""
        if isinstance(error, NameError) and error.name in self._failed_to_set:
            return f"The statement that defines `{error.name}` failed first."
        in_a_constructor = any("in __init__" in line for line in own_lines(error.__traceback__))
        is_missing_file = isinstance(error, FileNotFoundError) and in_a_constructor
        if is_missing_file or isinstance(error, SystemExit):
            return 'If this only tries your bot out, put it under `if __name__ == "__main__":`.'
        return None


def _would_fill_data(failed: ast.stmt, source: Source, module: ModuleType) -> bool:
    """Could it change a value that the file's functions read? They go on with the old one."""
    if isinstance(failed, (*DEFINITIONS, *IMPORTS)):
        return False
    definitions = [each for each in source.statements if isinstance(each, DEFINITIONS)]
    own = global_names([failed])
    called = [each for each in definitions if each.name in own.reads]
    reads, sets = global_names([failed, *called])
    read_later = global_names(each for each in definitions if each not in called).reads
    for name in (reads | sets) & read_later & vars(module).keys():
        value = vars(module)[name]
        is_data = not (callable(value) or isinstance(value, ModuleType))
        if is_data and (name in sets or not isinstance(value, _UNCHANGING)):
            return True
    return False


@contextmanager
def _until_a_bot_is_used() -> Iterator[None]:
    """Raise _DemoBegan in the block as it calls a bot's constructor, or one of its two methods."""

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        code = frame.f_code
        if code.co_name in ("__init__", *METHODS) and code.co_argcount:
            cls = type(frame.f_locals.get(code.co_varnames[0]))
            if all(hasattr(cls, method) for method in METHODS):
                raise _DemoBegan(cls)

    outer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(outer)
