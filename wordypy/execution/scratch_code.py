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
_BLANK = re.compile(r"None|\[\]|\{\}|(?:list|dict|set|[\w.]*Counter)\(\)|[\w.]*defaultdict\(\w+\)")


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


def is_exit(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(name)) | ast.Raise(ast.Call(name) | (ast.Name() as name)):
            return ast.unparse(name) in ("exit", "quit", "sys.exit", "SystemExit")
    return False


def needed_under_guard(guard: ast.If, outside: list[ast.stmt]) -> tuple[list[ast.stmt], set[str]]:
    """The demo under a main guard is left out, but not what it alone defines for the bot.

    Also gives the blanks that these statements fill. The bot may have been meant to do without.
    """
    scanned = {each: names_in(each) for each in outside}
    filled = (names.sets for each, names in scanned.items() if not _sets_a_blank(each))
    defined = set(dir(builtins)).union(*filled)
    undefined = set[str]().union(*(names.reads for names in scanned.values())) - defined
    if not undefined and not any(isinstance(each, ast.ClassDef) for each in guard.body):
        return [], set()
    bots = [
        [each.name for each in part if isinstance(each, ast.ClassDef) and looks_finished(each)]
        for part in (outside, guard.body)
    ]
    needs = Needs([*outside, *guard.body], ["Letter", *(bots[0] or bots[1])])
    alone = Needs(outside, ["Letter", *bots[0]])
    # A blank that is filled without the guard, such as the bot's own memory, must start blank.
    blanks = set[str]().union(*(scanned[each].sets for each in filter(_sets_a_blank, outside)))
    for each in alone.statements:
        if not _sets_a_blank(each):
            defined |= blanks & (alone.effects[each] | scanned[each].changes)
    # A demo may well change what the bot reads, such as the path of the words. That is not run.
    missing = needs.names - defined
    wanted = alone.names - defined if bots[0] else {"Letter", *bots[1]}
    chosen: list[ast.stmt] = []
    while more := [s for s in guard.body if s not in chosen and needs.effects[s] & wanted]:
        chosen += more
        wanted |= missing & set[str]().union(*(names_in(each).reads for each in more))
    filled_in = blanks & wanted & set[str]().union(*(needs.effects[each] for each in chosen))
    return [statement for statement in guard.body if statement in chosen], filled_in


def _sets_a_blank(statement: ast.stmt) -> bool:
    """Such as `TABLE = {}` or `TABLE = None`, which only holds the name for a later value."""
    match statement:
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return bool(_BLANK.fullmatch(ast.unparse(value)))
    return False
