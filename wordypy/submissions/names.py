"""The global names that some code reads and sets, as Python's own compiler sees them."""

import ast
import symtable
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class GlobalNames(NamedTuple):
    reads: set[str]
    sets: set[str]


def global_names(statements: Iterable[ast.stmt]) -> GlobalNames:
    """Of these top-level statements, and of the functions and classes in them."""
    found = GlobalNames(set(), set())
    tables = []
    for statement in statements:
        with suppress(SyntaxError, ValueError, RecursionError):  # It could not run either.
            tables.append(symtable.symtable(ast.unparse(statement), "", "exec"))
    while tables:
        table = tables.pop()
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table.get_type() != "module" and not symbol.is_global():
                continue
            if symbol.is_referenced():
                found.reads.add(symbol.get_name())
            if symbol.is_assigned() or symbol.is_imported():
                found.sets.add(symbol.get_name())
    return found
