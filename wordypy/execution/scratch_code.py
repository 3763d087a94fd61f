"""Demos, menus and scratch cells: the top-level code that a bot does not need."""

import ast
import builtins
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from wordypy.execution.clock import Clock, OutOfTime
from wordypy.submissions.candidates import looks_finished
from wordypy.submissions.needs import Needs, names_in

SCRATCH_SECONDS = 2.0
BARE_EXCEPT = re.compile(r"except\s*(?::|BaseException)")


@contextmanager
def as_scratch(clock: Clock) -> Iterator[None]:
    """Such code has little time, and its random draws leave the bot's own as they were."""
    numpy = sys.modules.get("numpy.random")
    states = random.getstate(), numpy and numpy.get_state()
    try:
        with clock.cut_off_after(SCRATCH_SECONDS):
            yield
    finally:
        random.setstate(states[0])
        if numpy:
            numpy.set_state(states[1])


def may_be_slow(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If) and is_main_guard(statement):
        return False
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed"))):  # As scratch, it would be undone.
            return False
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


def is_main_guard(statement: ast.If) -> bool:
    return ast.unparse(statement.test) in ("__name__ == '__main__'", "'__main__' == __name__")


def needed_under_guard(guard: ast.If, outside: list[ast.stmt]) -> list[ast.stmt]:
    """The demo under a main guard is left out, but not what it alone defines for the bot."""
    scanned = [names_in(each) for each in outside]
    defined = set(dir(builtins)).union(*(names.sets for names in scanned))
    undefined = set[str]().union(*(names.reads for names in scanned)) - defined
    if not undefined and not any(isinstance(each, ast.ClassDef) for each in guard.body):
        return []
    bots = [
        [each.name for each in part if isinstance(each, ast.ClassDef) and looks_finished(each)]
        for part in (outside, guard.body)
    ]
    needs = Needs([*outside, *guard.body], ["Letter", *(bots[0] or bots[1])])
    # A demo may well change what the bot reads, such as the path of the words. That is not run.
    missing = needs.names - defined
    wanted = (
        Needs(outside, ["Letter", *bots[0]]).names - defined if bots[0] else {"Letter", *bots[1]}
    )
    chosen: list[ast.stmt] = []
    while more := [s for s in guard.body if s not in chosen and needs.effects[s] & wanted]:
        chosen += more
        wanted |= missing & set[str]().union(*(names_in(each).reads for each in more))
    return [statement for statement in guard.body if statement in chosen]
