"""Runs a file one top-level statement at a time, so that a failed demo does not lose the bot."""

import __future__

import ast
import os
import random
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType

from wordypy.execution.backend import Reply
from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.imports import Siblings, plain_statements
from wordypy.submissions.candidates import bot_definitions
from wordypy.submissions.explain import explain, own_lines, place
from wordypy.submissions.needs import DEFINITIONS, Needs, names_in
from wordypy.submissions.sources import Cell, Source, is_placeholder

# Seconds for a statement that the bot does not need.
SCRATCH_TIME = 2.0

# Annotations are left unevaluated: `list[Letter]` needs no import just to be written.
_FLAGS = __future__.annotations.compiler_flag
_UNCALLED = re.compile(r"^\s*(?:el)?if .*\.(is_in_word|is_in_correct_place)\b(?!\s*\()")
_QUICK = (*DEFINITIONS, ast.Import, ast.ImportFrom)


class SkippedCallError(BaseException):
    """Raised in place of `check` and `grade`: a submission does not grade itself."""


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
            self._reply.notes.extend(_uncalled_getters(cell) if wanted is None else ())
            for top in filter(wanted, cell.statements):
                for statement in self._statements(
                    source, cell, top, as_main or source is self._main
                ):
                    self._execute(source, cell, statement, module)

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
        if cell.is_broken_bot or len(source.cells) == 1:
            names = re.findall(r"^class (\w+)", cell.text.partition("def make_guess")[0], re.M)
            self.broken_bots[names[-1] if names else cell.name] = cell.error
        if cell.needs_python:
            self._reply.notes[-1] = f"Skipped {cell.name}.\n{cell.error}"
            self._reply.doubts.append(f"{cell.name} needs Python {cell.needs_python} or newer.")

    def _statements(
        self, source: Source, cell: Cell, top: ast.stmt, is_main: bool
    ) -> Iterator[ast.stmt]:
        if isinstance(top, ast.If) and is_main and _is_main_guard(top):
            yield from self._needed_under_guard(source, top)
        if isinstance(top, ast.ClassDef):
            top.body = [self._defuse(cell, member) for member in top.body]
        yield from plain_statements(self._defuse(cell, top))

    def _needed_under_guard(self, source: Source, guard: ast.If) -> list[ast.stmt]:
        """A demo is left out, but not what it alone defines for the bot."""
        statements = dict.fromkeys([*source.statements, *self._main.statements])
        outside = [names_in(each) for each in statements if each is not guard]
        defined = set[str]().union(*(names.sets for names in outside))
        missing = set[str]().union(*(names.reads for names in outside))
        missing |= {each.name for each in guard.body if isinstance(each, ast.ClassDef)}
        missing = (missing - defined) & names_in(guard).sets
        if not missing or not (missing := missing & self._needs(self._main).names):
            return []
        needs = Needs(guard.body, missing)
        return [
            statement
            for statement in guard.body
            if (names := needs.of[statement])
            and (names.sets | names.changes) & needs.names - defined
        ]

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
        may_cut &= statement in cell.statements and not isinstance(statement, _QUICK)
        try:
            code = compile(ast.Module([statement], []), cell.name, "exec", _FLAGS, True)
            if (
                may_cut
                and _may_be_slow(statement)
                and statement not in self._needs(source).statements
            ):
                with self._as_scratch():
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
            self._tell_of_failure(source, cell, statement, error)
        else:
            if isinstance(statement, ast.ClassDef):
                self.broken_bots.pop(statement.name, None)
                self._has_a_bot |= hasattr(vars(module).get(statement.name), "make_guess")

    @contextmanager
    def _as_scratch(self) -> Iterator[None]:
        """A demo has little time, and its draws leave the bot's own as they were."""
        numpy = sys.modules.get("numpy.random")
        states = random.getstate(), numpy and numpy.get_state()
        try:
            with self._clock.cut_off_after(SCRATCH_TIME):
                yield
        finally:
            random.setstate(states[0])
            if numpy:
                numpy.set_state(states[1])

    def _tell_of_cut(self, cell: Cell, statement: ast.stmt) -> None:
        told = f"A statement ran on and on, and was cut off:\n{place(cell.name, statement.lineno)}"
        self._reply.notes.append(
            f'{told}\nTake it out, or put it under `if __name__ == "__main__":`.'
        )
        self._reply.doubts.append(told)

    def _tell_of_failure(
        self, source: Source, cell: Cell, statement: ast.stmt, error: BaseException
    ) -> None:
        reason, defines = explain(error, self._cure(error)), names_in(statement).sets
        self._undefined |= defines
        if isinstance(error, SyntaxError):
            reason += "\n" + place(cell.name, error.lineno or statement.lineno)
        self._reply.notes.append(f"A statement failed, and loading went on without it:\n{reason}")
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
        if isinstance(error, FileNotFoundError) and in_a_constructor:
            return 'If this only tries your bot out, put it under `if __name__ == "__main__":`.'
        return None


def lacking(package: str, filename: str, line: int) -> str:
    return (
        f"The bot may need the package {package}, which the grader lacks or has in another "
        f"version:\n{place(filename, line)}"
    )


def _is_main_guard(statement: ast.If) -> bool:
    return ast.unparse(statement.test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _may_be_slow(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If) and _is_main_guard(statement):
        return False
    slow = (ast.Call, ast.While, ast.For, ast.comprehension)
    return any(isinstance(node, slow) for node in ast.walk(statement))


def _uncalled_getters(cell: Cell) -> Iterator[str]:
    for number, line in enumerate(cell.text.splitlines(), start=1):
        if found := _UNCALLED.search(line.partition("#")[0]):
            yield (
                f"`{found[1]}` is named but not called, so it always counts as true. Add ().\n"
                + place(cell.name, number)
            )
