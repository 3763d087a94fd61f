"""Runs a file one top-level statement at a time, so that a failed demo does not lose the bot."""

import __future__

import ast
import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache
from types import ModuleType
from typing import NamedTuple

from wordypy.execution.backend import AS_WRITTEN, WITHOUT_DEMOS, Setup
from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.imports import Siblings, plain_statements
from wordypy.execution.messages import LoadReport
from wordypy.execution.random_state import left_as_found
from wordypy.execution.scratch_code import (
    BARE_EXCEPT,
    as_scratch,
    is_exit,
    let_interruptions_through,
    may_be_slow,
)
from wordypy.execution.variants import Variants
from wordypy.submissions.bot_classes import has_a_bot, own_classes
from wordypy.submissions.candidates import bot_definitions, looks_finished
from wordypy.submissions.explain import explain, own_lines, place, uncalled_getters
from wordypy.submissions.needs import DEFINITIONS, Needs, names_in
from wordypy.submissions.set_up import configuring_line, is_main_guard, read_block
from wordypy.submissions.sources import Cell, Source, is_placeholder

# Annotations are left unevaluated: `list[Letter]` needs no import just to be written.
_FLAGS = __future__.annotations.compiler_flag
_QUICK = (*DEFINITIONS, ast.Import, ast.ImportFrom)
_CUT_OFF = (
    "A statement ran on and on, and was cut off:\n{}\n"
    'If it only tries the bot out, put it under `if __name__ == "__main__":`.'
)


class SkippedCallError(BaseException):
    """Raised in place of `grade`, `replay` and the like: a submission does not grade itself."""


class _Step(NamedTuple):
    """A statement, where it stands, and the module that it runs in."""

    source: Source
    cell: Cell
    statement: ast.stmt
    module: ModuleType

    @property
    def where(self) -> str:
        return f"{self.cell.name}:{self.statement.lineno}:{self.statement.col_offset}"

    @property
    def place(self) -> str:
        return place(self.cell.name, self.statement.lineno)


class Runner:
    """Runs sources into modules, and tells `report` what failed or was left out."""

    def __init__(
        self, setup: Setup, sources: list[Source], root: str, clock: Clock, report: LoadReport
    ) -> None:
        """The first of the sources is the bot's file, and the others lie beside it."""
        main, *siblings = sources
        self.siblings = Siblings(siblings, self.run)
        self.broken_bots: dict[str, str] = {}  # Why a class could not be defined, by its name.
        self.broken_letter = ""
        self._setup, self._main, self._root = setup, main, root
        self._clock, self._report = clock, report
        self._undefined: set[str] = set()  # Names that failed statements would have defined.
        # Each statement that failed for want of a name, with that name and the note about it.
        self._too_early: dict[_Step, tuple[str, str]] = {}
        self._has_a_bot = False
        self._variants = Variants(setup.variant, report)
        self._needs = cache(self._find_needs)

    def run_main(self, module: ModuleType) -> None:
        """Run the bot's file. If that defines no bot, look where importing it does not."""
        main = self._main
        self.run(main, module)
        if not has_a_bot(module):
            for source in filter(bot_definitions, main.written):
                self.run(source, module)
        if not (has_a_bot(module) or self.broken_bots):
            self._run_function_with_a_bot(module)
        if line := configuring_line(main):
            told = (
                f"This line sets a bot up in a way that the grader does not:\n{line[0]}\n"
                "The grader makes its own bots. Whatever they need belongs in `__init__`."
            )
            self._variants.offer(AS_WRITTEN, told) if line[1] else self._report.doubt(told)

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
                for name in vars(module).keys() & re.findall(r"^def (\w+)", cell.text, re.M):
                    if name in self._needs(source).used:
                        self._report.doubt(
                            f"{cell.name} has an error, so an older `{name}` was used."
                        )
            if wanted is None:
                self._report.notes += uncalled_getters(cell.name, cell.text.splitlines())
            for top in filter(wanted, cell.statements):
                step = _Step(source, cell, top, module)
                if (as_main or source is self._main) and is_main_guard(top):
                    self._run_block(step, top.body, top.orelse)
                else:
                    self._run_statement(step)
                if self._ends_the_script(step):
                    return
        if source.is_notebook:
            self._run_early_statements(source, module)

    def _run_statement(self, step: _Step) -> None:
        source, cell, top, module = step
        is_demo = False
        if not isinstance(top, _QUICK) and (names_in(top).calls or self._has_a_bot):
            is_demo = self._variants.is_demo(top, self._needs(source).calls[top], module)
        if self._variants.leaves_out(top, step.where, step.place, is_demo=is_demo):
            return
        if BARE_EXCEPT.search(cell.text) and top not in self._needs(source).statements:
            let_interruptions_through(top)
        if isinstance(top, ast.ClassDef):
            top.body = [self._without_placeholder(cell, member) for member in top.body]
        used = set()
        if is_demo or self._may_spoil(step):
            bots = (name for name, cls in own_classes(module).items() if hasattr(cls, "make_guess"))
            used = {*self._needs(source).used, *bots}
        variant = WITHOUT_DEMOS if is_demo else step.where
        draws = left_as_found() if is_demo else nullcontext()
        with draws, self._variants.watching(module, used, variant, step.place):
            for statement in plain_statements(self._without_placeholder(cell, top)):
                self._execute(step._replace(statement=statement))

    def _may_spoil(self, step: _Step) -> bool:
        """Could this be a stale definition or a quick test? The top of a script is set-up."""
        source, _, top, module = step
        if not isinstance(top, DEFINITIONS):
            return self._may_be_scratch(source) or isinstance(top, ast.Expr)
        if not (source.is_notebook and top.name in vars(module)):
            return False
        is_below_its_user = self._has_a_bot and isinstance(top, ast.FunctionDef)
        return is_below_its_user or not source.last_was_run_last(top.name)

    def _run_block(self, step: _Step, body: list[ast.stmt], then: Sequence[ast.stmt] = ()) -> None:
        """Run only what the bot needs of a `__main__` block or a function, and `then` the rest."""
        outside = dict.fromkeys([*step.source.statements, *self._main.statements])
        del outside[step.statement]
        block = read_block(body, list(outside), bot_definitions(self._main))
        sets_up = self._variants.makes_changes(block.changed, step.place)
        for statement in [*(block.with_set_up if sets_up else block.needed), *then]:
            self._execute(step._replace(statement=statement))

    def _run_function_with_a_bot(self, module: ModuleType) -> None:
        bots = bot_definitions(self._main)
        for cell, function in self._main.placed(ast.FunctionDef):
            if any(node in bots for node in ast.walk(function)):
                self._run_block(step := _Step(self._main, cell, function, module), function.body)
                self._report.doubt(
                    "The bot's class is inside a function, so only the lines that it needs were "
                    f"run:\n{step.place}\nMove it to the top level."
                )

    def _may_be_scratch(self, source: Source) -> bool:
        """A demo follows the bot in a script, but any cell of a notebook may be one."""
        return source is self._main and (self._has_a_bot or source.is_notebook)

    def _ends_the_script(self, step: _Step) -> bool:
        """Students park old code below an `exit()`, where Python never gets to it."""
        is_script = step.source is self._main and not step.source.is_notebook
        return is_script and self._has_a_bot and is_exit(step.statement)

    def _run_early_statements(self, source: Source, module: ModuleType) -> None:
        """A student runs cells in any order, so one may use a name that a later one defines."""
        while ready := [
            step
            for step, (name, _) in self._too_early.items()
            if step.source is source and name in vars(module)
        ]:
            _, note = self._too_early.pop(step := ready[0])
            is_needed = step.statement in self._needs(source).statements
            if is_needed and not names_in(step.statement).sets & vars(module).keys():
                self._report.notes.remove(note)
                self._execute(step)

    def _find_needs(self, source: Source) -> Needs:
        """In a helper, whatever it defines may be needed."""
        bots = bot_definitions(source) if source is self._main else []
        defined = (each for each in source.statements if isinstance(each, DEFINITIONS))
        names = [bot.name for bot in bots] or [each.name for each in defined]
        return Needs(source.statements, ["Letter", *names])

    def _skip_cell(self, source: Source, cell: Cell, *, is_whole_file: bool) -> None:
        self._report.notes.append(f"Skipped {cell.name}, which is not Python:\n{cell.error}")
        if re.search(r"^class Letter\b", cell.text, re.MULTILINE):
            self.broken_letter = cell.error
        if not is_whole_file:
            return
        if cell.is_broken_bot or (source is self._main and len(source.cells) == 1):
            names = re.findall(r"^class (\w+)", cell.text.partition("def make_guess")[0], re.M)
            self.broken_bots[names[-1] if names else cell.name] = cell.error
        if cell.needs_python:
            self._report.notes[-1] = f"Skipped {cell.name}.\n{cell.error}"
            self._report.doubts.append(f"{cell.name} needs Python {cell.needs_python} or newer.")

    def _without_placeholder(self, cell: Cell, statement: ast.stmt) -> ast.stmt:
        if not is_placeholder(statement):
            return statement
        self._report.notes.append(
            f"Skipped the template's placeholder:\n{place(cell.name, statement.lineno)}"
        )
        return ast.copy_location(ast.Pass(), statement)

    def _execute(self, step: _Step) -> None:
        source, cell, statement, module = step
        if step.where in self._setup.endless:
            self._report.doubt(_CUT_OFF.format(step.place))
            return
        may_cut = self._may_be_scratch(source) and not isinstance(statement, _QUICK)
        try:
            code = compile(ast.Module([statement], []), cell.name, "exec", _FLAGS, True)
            is_scratch = (
                may_cut
                and statement in cell.statements  # One from inside a block is there by need.
                and may_be_slow(statement)
                and statement not in self._needs(source).statements
            )
            with as_scratch(self._clock) if is_scratch else nullcontext():
                exec(code, vars(module))
        except (OutOfTime, MemoryError) as error:
            if not may_cut:
                raise
            self._report.endless.append(step.where)
            self._report.doubt(_CUT_OFF.format(step.place))
            if self._clock.expired or isinstance(error, MemoryError):
                raise  # Only a fresh process can go on without it.
        except SkippedCallError as call:
            self._report.notes.append(
                f"Skipped a call of {call}:\n{step.place}\nThat is as usual, and costs nothing."
            )
        except BaseException as error:
            if not (isinstance(error, SystemExit) and self._ends_the_script(step)):
                self._tell_of_failure(step, error)
        else:
            if isinstance(statement, ast.ClassDef):
                self._note_class(step, statement)

    def _note_class(self, step: _Step, definition: ast.ClassDef) -> None:
        self.broken_bots.pop(definition.name, None)
        if hasattr(own_classes(step.module).get(definition.name), "make_guess"):
            self._has_a_bot = True
        elif definition.decorator_list and looks_finished(definition):
            line = place(step.cell.name, definition.decorator_list.pop(0).lineno)
            self._report.doubt(
                f"This decorator replaces {definition.name} with something that is not a bot's "
                f"class, so the bot was graded without it:\n{line}"
            )
            self._execute(step)

    def _tell_of_failure(self, step: _Step, error: BaseException) -> None:
        source, cell, statement, module = step
        reason, defines = explain(error, self._cure(error)), names_in(statement).sets
        self._undefined |= defines
        if isinstance(error, SyntaxError):
            reason += "\n" + place(cell.name, error.lineno or statement.lineno)
        note = f"A statement failed, and loading went on without it:\n{reason}"
        self._report.notes.append(note)
        if isinstance(error, NameError) and error.name not in vars(module):
            self._too_early[step] = error.name or "", note
        if isinstance(error, ImportError) and error.name:
            needs = self._needs(source)
            if defines & needs.names or statement in needs.statements:
                self._report.doubts.append(lacking(error.name, cell.name, statement.lineno))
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
