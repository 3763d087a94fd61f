"""The student's functions that a bot class can reach, each with its syntax tree."""

import __future__

import ast
import inspect
import linecache
import re
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from wordypy.interfaces import letter_class
from wordypy.submissions.explain import is_students

MAX_FUNCTIONS = 200
FILE_MARK = "\0"  # Brackets a file's name in a text. No name can hold it.


class Place(NamedTuple):
    """A line, in a file or cell that is named as Python names it in a traceback."""

    file: str
    line: int

    @property
    def number(self) -> str:
        """For a cause's text. The marked file is later named or left out, as the reader needs."""
        return f"{self.line}{FILE_MARK}{self.file}{FILE_MARK}"


@dataclass(eq=False)
class Function:
    live: FunctionType
    module: ast.Module  # The function alone. A method is inside an otherwise empty class.
    tree: ast.FunctionDef
    file: str

    def compiled(self) -> CodeType:
        """The code of the tree as it now stands."""
        with warnings.catch_warnings():  # The student did not write the change being tried.
            warnings.simplefilter("ignore")
            flags = __future__.annotations.compiler_flag
            code: CodeType = compile(self.module, self.file, "exec", flags, True)
        return next(each for each in _codes_in(code) if each.co_name == self.tree.name)

    @contextmanager
    def changed(self, holder: Any, key: int | slice | str, new: Any) -> Iterator[bool]:
        """Meanwhile the live function runs with `new` at `holder[key]`, a part of its tree.

        Gives False if that is not Python.
        """
        original = self.live.__code__
        whole = slice(None) if isinstance(holder, list) else key
        before = holder[whole]
        try:
            holder[key] = new
            self.live.__code__ = self.compiled()
            is_python = True
        except (SyntaxError, ValueError, TypeError):
            is_python = False
        finally:
            holder[whole] = before
        try:
            yield is_python
        finally:
            self.live.__code__ = original


class BotProgram:
    """Found from the live class, so that a pasted engine or an old draft is no part of it."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.functions: list[Function] = []
        self.classes: list[type] = []
        self.globals: list[tuple[dict[str, Any], str]] = []  # Those that the functions name.
        self._caches: list[Any] = []  # Functions under functools.cache.
        self._seen: set[int] = set()
        self._names: dict[Place, set[str]] = {}
        self._take(cls)
        self._take(letter_class(cls))
        self.files = {function.file for function in self.functions}
        # An inner statement comes later in the walk, and so takes its own lines.
        self.statements = {
            Place(function.file, line): node
            for function in self.functions
            for node in ast.walk(function.tree)
            if isinstance(node, ast.stmt)
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }

    def nodes(self) -> Iterator[tuple[str, Any]]:
        """Every node, with its file."""
        return ((each.file, node) for each in self.functions for node in ast.walk(each.tree))

    def start_of(self, place: Place) -> Place:
        """The first line of the statement that this line is part of."""
        statement = self.statements.get(place)
        return Place(place.file, statement.lineno) if statement else place

    def running(self, frame: FrameType) -> Place:
        """The statement that this frame has come to."""
        return self.start_of(Place(frame.f_code.co_filename, frame.f_lineno or 0))

    def names_at(self, place: Place) -> set[str]:
        """The variables and the attributes of `self` in a statement, without the block under it."""
        if place not in self._names:
            nodes = ast.walk(head_of(self.statements.get(place) or ast.Pass()))
            named = (each for each in nodes if isinstance(each, ast.Name) or is_of_self(each))
            self._names[place] = set(map(ast.unparse, named))
        return self._names[place]

    def function_at(self, place: Place) -> Function | None:
        for function in self.functions:
            if function.file == place.file and _spans(function.tree, place):
                return function
        return None

    def start_of_method(self, *names: str) -> Place | None:
        """The `def` of the first of these methods that the student wrote."""
        methods = (each for name in names for each in self.functions if each.tree.name == name)
        return next((Place(each.file, each.tree.lineno) for each in methods), None)

    def blocks_round(self, place: Place, kind: type[ast.If | ast.While]) -> list[Place]:
        """The statements of this kind that hold this line. The innermost comes last."""
        return [
            Place(file, node.lineno)
            for file, node in self.nodes()
            if file == place.file and isinstance(node, kind) and _spans(node, place)
        ]

    def clear_caches(self) -> None:
        for cache in self._caches:
            cache.cache_clear()

    def assignment_of(self, name: str) -> Place | None:
        """Where a module or a class sets this name, outside every function."""
        places = (
            Place(file, number)
            for file in sorted(self.files)
            for number, line in enumerate(linecache.getlines(file), start=1)
            if re.match(rf"\s*{re.escape(name)}\s*(:[^=]*)?=(?!=)", line)
        )
        return next((place for place in places if place not in self.statements), None)

    def _take(self, value: Any, owner: str = "Owner") -> None:
        """Collect the student's functions in this value, and all that they name."""
        if id(value) in self._seen or len(self.functions) >= MAX_FUNCTIONS:
            return
        self._seen.add(id(value))
        if isinstance(value, type):
            for cls in value.__mro__[:-1]:
                before = len(self.functions)
                for member in list(vars(cls).values()):
                    self._take(member, cls.__name__)
                if len(self.functions) > before:
                    self.classes.append(cls)
        elif isinstance(value, staticmethod | classmethod):
            self._take(value.__func__, owner)
        elif isinstance(value, property):
            self._take(value.fget, owner)
        elif isinstance(value, FunctionType):
            self._take_function(value, owner)
        elif type(value).__name__ == "_lru_cache_wrapper":
            before = len(self.functions)
            self._take(value.__wrapped__, owner)
            if len(self.functions) > before:
                self._caches.append(value)

    def _take_function(self, live: FunctionType, owner: str) -> None:
        if not is_students(live.__code__.co_filename):
            return
        if function := _parse(live, owner):
            self.functions.append(function)
        names = sorted(names_used(live.__code__))
        modules = filter(is_students_module, map(live.__globals__.get, names))
        spaces = [live.__globals__, *map(vars, modules)]
        for space in spaces:
            for name in names:
                if name in space:
                    self.globals.append((space, name))
                    self._take(space[name])


def is_students_module(value: Any) -> bool:
    file = vars(value).get("__file__") if isinstance(value, ModuleType) else None
    return isinstance(file, str) and is_students(file)


def is_of_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def head_of(statement: ast.stmt) -> ast.AST:
    """A statement without the block under it."""
    match statement:
        case ast.If(head) | ast.While(head) | ast.For(_, head):
            return head
        case ast.FunctionDef() | ast.Try():
            return ast.Pass()
    return statement


def value_of(name: str, frame: FrameType) -> Any:
    """What a name such as `self.words` holds in a running function. No property is run."""
    first, *attributes = name.split(".")
    value = frame.f_locals.get(first, frame.f_globals.get(first))
    for attribute in attributes:
        value = inspect.getattr_static(value, attribute, None)
    return value


def _spans(node: ast.stmt, place: Place) -> bool:
    return node.lineno <= place.line <= (node.end_lineno or 0)


def names_used(code: CodeType) -> set[str]:
    """The global names and the attributes."""
    return {name for each in _codes_in(code) for name in each.co_names}


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


def _parse(live: FunctionType, owner: str) -> Function | None:
    """Only the function's own lines are parsed: the rest of a cell may not be Python."""
    file, first = live.__code__.co_filename, live.__code__.co_firstlineno
    try:
        block = "".join(inspect.getblock(linecache.getlines(file)[first - 1 :]))
        is_method = block[:1].isspace()
        heading = "\n" * (first - 2) + f"class {owner}:\n" if is_method else "\n" * (first - 1)
        module = ast.parse(heading + block)
    except (SyntaxError, ValueError, tokenize.TokenError):
        return None
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and node.name == live.__code__.co_name:
            return Function(live, module, node, file)
    return None
