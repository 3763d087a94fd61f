"""Demos, menus and scratch cells: the top-level code that a bot does not need."""

import ast
import builtins
import re
from collections.abc import Iterator
from contextlib import contextmanager

from wordypy.execution.clock import Clock, OutOfTime
from wordypy.execution.random_state import left_as_found

SCRATCH_SECONDS = 2.0
BARE_EXCEPT = re.compile(r"except\s*(?::|BaseException)")


@contextmanager
def as_scratch(clock: Clock) -> Iterator[None]:
    """Such code has little time, and its random draws leave the bot's own as they were."""
    with left_as_found(), clock.cut_off_after(SCRATCH_SECONDS):
        yield


def may_be_slow(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed") | ast.Name("seed"))):
            return False  # As scratch code, it would be undone.
    slow = (ast.Call, ast.While, ast.For, ast.comprehension)
    return any(isinstance(node, slow) for node in ast.walk(statement))


def let_interruptions_through(statement: ast.stmt) -> None:
    """A menu's bare `except:` would catch the cut-off, and go round again."""
    vars(builtins)["__out_of_time__"] = OutOfTime
    for node in ast.walk(statement):
        if isinstance(node, ast.Try):
            name = ast.Name("__out_of_time__", ast.Load())
            node.handlers.insert(0, ast.ExceptHandler(name, None, [ast.Raise()]))
    ast.fix_missing_locations(statement)


def is_exit(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(name)) | ast.Raise(ast.Call(name) | (ast.Name() as name)):
            return ast.unparse(name) in ("exit", "quit", "sys.exit", "SystemExit")
    return False
