"""What a bot needs from code that importing its file would not run.

That code is in a file that the bot's does not import, in the `__main__` block, or in a function.
"""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from wordypy.submissions.candidates import bot_definitions, imported_names
from wordypy.submissions.explain import place
from wordypy.submissions.needs import DEFINITIONS, PLAYING, Needs, names_in
from wordypy.submissions.sources import Source, is_stub

_PROVIDERS = (*DEFINITIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
_PRINTING = re.compile("verbose|debug|display")
_EMPTY = re.compile(r"\[\]|\{\}|(?:list|dict|set|[\w.]*Counter)\(\)|[\w.]*defaultdict\(\w+\)")


class Block(NamedTuple):
    """The parts of a block, such as the `__main__` one, that bear on the bot."""

    needed: list[ast.stmt]  # They define a name that the bot uses, and that nothing else defines.
    with_set_up: list[ast.stmt]  # Those, and any that change a name which is defined elsewhere.
    changed: set[str]  # The names that the latter change.


def is_main_guard(statement: ast.stmt) -> TypeGuard[ast.If]:
    """Is this `if __name__ == "__main__":`, however it is put?"""
    test = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
    return "__name__" in test and "'__main__'" in test and not re.search(r"!=|\b(not|or) ", test)


def read_block(block: list[ast.stmt], outside: list[ast.stmt], bots: list[ast.ClassDef]) -> Block:
    """Sort out a block. What is in neither list only tries the bot out."""
    inside = {node for each in block for node in ast.walk(each)}
    own = [bot.name for bot in bots if bot not in inside]
    alone = Needs(outside, ["Letter", *own])
    needs = Needs([*outside, *block], [])
    defined = set(dir(builtins)).union(*(names_in(each).sets for each in outside))
    wanted = alone.names - defined if own else {"Letter"} - defined | {bot.name for bot in bots}

    def with_their_needs(chosen: set[ast.stmt]) -> list[ast.stmt]:
        missing = wanted.union(*(names_in(each).reads - defined for each in chosen))
        more = {each for each in block if needs.effects[each] & missing} - chosen
        return with_their_needs(chosen | more) if more else [s for s in block if s in chosen]

    # A demo is given much that it leaves alone, so only `fill(TABLE)` of an empty one counts.
    empty = set[str]().union(*(alone.effects[each] for each in outside if _sets_empty(each)))
    changes = {
        each: (needs.sure_effects[each] | (needs.effects[each] & empty)) & alone.used & defined
        for each in block
        if not isinstance(each, ast.Import | ast.ImportFrom)
    }
    needed = with_their_needs(set())
    set_up = {each for each, names in changes.items() if names and each not in needed}
    changed = {name for each in set_up for name in changes[each]}
    return Block(needed, with_their_needs(set_up), changed)


def configuring_line(source: Source) -> tuple[str, bool] | None:
    """Where the file gives its bot something that the grader will not, and if it may be a test.

    Examples are `MyBot(path, smart=True)`, `bot.smart = True`, `bot.train()`, and a global `bot`
    that the class itself reads.
    """
    classes = {each.name: each for _, each in source.placed(ast.ClassDef)}
    made: dict[str, ast.ClassDef] = {}
    for cell, top in source.placed(ast.stmt):
        for node in () if isinstance(top, ast.ClassDef) else ast.walk(top):
            bot, is_test = None, False
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(cls))) if cls in classes:
                    made[name] = classes[cls]
                    bot = made[name] if name in names_in(made[name]).reads else None
                case ast.Call(ast.Name(cls)) if cls in classes:
                    bot = classes[cls] if _has_a_setting(node, classes[cls]) else None
                case ast.Assign([ast.Attribute(ast.Name(name), member)], value) if name in made:
                    bot, is_test = made[name], not isinstance(value, ast.Constant)
                    is_test |= bool(_PRINTING.search(member))
                case ast.Attribute(ast.Name(name), member) if name in made:
                    bot = made[name] if _is_set_up_method(made[name], member) else None
                    is_test = "reset" in member
            if bot and bot in bot_definitions(source):
                return place(cell.name, getattr(node, "lineno", 1)), is_test
    return None


def _has_a_setting(call: ast.Call, bot: ast.ClassDef) -> bool:
    """Is it given a constant that is not the default, and that is not about printing?"""
    constructors = (each for each in bot.body if getattr(each, "name", "") == "__init__")
    for parameters in (each.args for each in constructors if isinstance(each, ast.FunctionDef)):
        names = [each.arg for each in parameters.args[1:]]
        given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
        for name, default in zip(names[:0:-1], parameters.defaults[::-1], strict=False):
            value = given.get(name)
            is_other = isinstance(value, ast.Constant) and ast.dump(value) != ast.dump(default)
            if is_other and not _PRINTING.search(name):
                return True
    return False


def _is_set_up_method(bot: ast.ClassDef, name: str) -> bool:
    """Does this method change the bot, though neither the grader nor the bot itself calls it?"""
    methods = (names_in(each) for each in bot.body if getattr(each, "name", "") == name)
    return (
        name not in (*PLAYING, "start")
        and any(each.changes and "make_guess" not in each.calls for each in methods)
        and not any(getattr(node, "attr", None) == name for node in ast.walk(bot))
    )


def wanted_from(siblings: list[Source], main: Source) -> Iterator[tuple[Source, set[ast.stmt]]]:
    """What files that are not imported supply: a Letter, and names that `main` leaves undefined.

    Such files may be the cells of one notebook, saved one by one.
    """
    imported = imported_names([main]) if siblings else set()
    loose = [source for source in siblings if source.stem not in imported]
    if not loose:
        return
    own = [names_in(statement) for statement in main.statements]
    defined = set(dir(builtins)).union(*(names.sets for names in own))
    missing = {"Letter"}.union(*(names.reads for names in own)) - defined
    offered = {
        statement: names_in(statement)
        for source in loose
        for statement in source.statements
        if isinstance(statement, _PROVIDERS)
        and not _imports(statement, main.stem)
        and not _is_wrong_letter(statement, source, "wordypy" in imported)
    }
    wanted: set[ast.stmt] = set()
    while more := {each for each, names in offered.items() if names.sets & missing} - wanted:
        wanted |= more
        missing.update(*(offered[each].reads for each in more))
    for source in loose:
        has_letter = "Letter" in missing and source.mentions("class Letter")
        if has_letter or wanted.intersection(source.statements):
            yield source, wanted


def _sets_empty(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return bool(_EMPTY.fullmatch(ast.unparse(value)))
    return False


def _imports(statement: ast.stmt, module: str) -> bool:
    if isinstance(statement, ast.Import):
        return statement.names[0].name == module
    return isinstance(statement, ast.ImportFrom) and statement.module == module


def _is_wrong_letter(statement: ast.stmt, source: Source, can_use_ours: bool) -> bool:
    """An unwritten Letter, or that of another bot, is not this bot's."""
    if not (isinstance(statement, ast.ClassDef) and statement.name == "Letter"):
        return False
    methods = [each for each in statement.body if isinstance(each, ast.FunctionDef)]
    is_unwritten = all(map(is_stub, methods)) and bool(methods)
    return is_unwritten or (can_use_ours and bool(bot_definitions(source)))
