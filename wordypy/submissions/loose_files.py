"""Files that the bot's file does not import. They may be the other cells of one notebook."""

import ast
import builtins
from collections.abc import Iterator

from wordypy.submissions.candidates import bot_definitions, imported_names
from wordypy.submissions.needs import DEFINITIONS, names_in
from wordypy.submissions.sources import Source, is_stub

_PROVIDERS = (*DEFINITIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


def wanted_from(siblings: list[Source], main: Source) -> Iterator[tuple[Source, set[ast.stmt]]]:
    """The statements that define a Letter, or a name that the bot's file uses without defining."""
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
