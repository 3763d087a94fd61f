"""Files beside the bot's that nothing imports, such as a notebook's cells saved one by one."""

import ast
import builtins

from wordypy.submissions.candidates import bot_definitions, imported_names
from wordypy.submissions.names import DEFINITIONS, IMPORTS, global_names
from wordypy.submissions.sources import Source, is_stub

_SETS_A_NAME = (*DEFINITIONS, *IMPORTS, ast.Assign, ast.AnnAssign)


def supplied_to(main: Source, siblings: list[Source]) -> list[Source]:
    """The loose files, cut down to a Letter and to the names that `main` never sets."""
    if not siblings:
        return []
    imported = imported_names([main])
    loose = [source for source in siblings if source.stem not in imported]
    own = global_names(main.statements)
    defined = own.sets | set(dir(builtins))
    missing = {"Letter", *own.reads} - defined
    offered = {
        statement: global_names([statement])
        for source in loose
        for statement in source.statements
        if isinstance(statement, _SETS_A_NAME)
        and not _imports(statement, main.stem)
        and not _is_wrong_letter(statement, source, "wordypy" in imported)
    }
    wanted: set[ast.stmt] = set()
    while more := {each for each, names in offered.items() if names.sets & missing} - wanted:
        wanted |= more
        missing.update(*(offered[each].reads - defined for each in more))
    return [
        source.without(set(source.statements) - wanted)
        for source in loose
        if wanted.intersection(source.statements)
        or ("Letter" in missing and source.mentions("class Letter"))  # It may have an error.
    ]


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
