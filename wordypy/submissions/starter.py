"""Whether a file is still the starter that it was made from."""

import ast

from wordypy.submissions.sources import Source

_DEFINING = (ast.ClassDef, ast.FunctionDef, ast.Assign, ast.AnnAssign)


def is_as_given(source: Source, starter: str) -> bool:
    """Does this script or notebook define just what the starter's code does?"""
    if any(cell.error for cell in source.cells):
        return False
    return _definitions(source.statements) == _definitions(ast.parse(starter).body)


def _definitions(statements: list[ast.stmt]) -> list[str]:
    return [ast.dump(each) for each in statements if isinstance(each, _DEFINING)]
