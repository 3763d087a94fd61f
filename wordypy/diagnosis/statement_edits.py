"""Small changes to whole statements: what one does, where it stands, or whether it is there."""

import ast
from collections.abc import Iterator
from typing import Any

from wordypy.diagnosis.edits import Changes, Edit, Vocabulary, changed
from wordypy.diagnosis.program import Function


def statement_edits(function: Function, names: Vocabulary) -> Iterator[Edit]:
    body = function.tree.body
    if not isinstance(body[-1], ast.Return):
        line, end = body[-1].end_lineno or 0, slice(len(body), None)
        yield from (
            Edit("ending", line, body, end, f"return {v}") for v in (True, *names.variables)
        )
    for parent in ast.walk(function.tree):
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            for index, statement in enumerate(block if isinstance(block, list) else ()):
                for kind, new in _replacements(statement, names):
                    yield Edit(kind, statement.lineno, block, slice(index, index + 1), new)
                yield from _moves(block, index)


def _replacements(node: ast.stmt, names: Vocabulary) -> Changes:
    if isinstance(node, ast.Break | ast.Continue | ast.Pass | ast.Return):
        yield from (("flow", jump) for jump in ("break", "continue", "return False"))
    match node:
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            yield from _uses_of(value, names)
        case ast.Return(value) if value:
            yield from (("name", f"self.{n} = {ast.unparse(value)}") for n in names.attributes)
        case ast.Assign([target, *_], value):
            name, code = ast.unparse(target), ast.unparse(value)
            yield from (("start", f"{name} = {kind}({code})") for kind in ("list", "set"))
            yield from (("replace", f"{name} {sign}= {code}") for sign in "+|&-")
            yield from (("replace", f"{name}.{m}({code})") for m in ("append", "add", "update"))
        case ast.AugAssign(target, _, value):
            name, code = ast.unparse(target), ast.unparse(value)
            yield from (("adds", f"{name}.{m}({code})") for m in ("append", "add", "update"))
        case ast.If(_, _, [ast.If() as second, *rest]):  # Swap two branches, or only their tests.
            branches = changed(second, orelse=[changed(node, orelse=second.orelse)])
            yield "order", [branches, *rest]
            tests = changed(node, test=second.test, orelse=[changed(second, test=node.test), *rest])
            yield "order", [tests]
    if not isinstance(node, ast.FunctionDef | ast.Pass | ast.For | ast.While):
        yield "extra", "pass"


def _uses_of(value: ast.expr, names: Vocabulary) -> Changes:
    """For a value that is worked out, and then neither kept nor returned."""
    match value:
        case ast.Call(ast.Name("print"), printed):
            yield from (("printed", f"return {ast.unparse(each)}") for each in printed)
            return
        case ast.Compare(left, _, [right, *_]):
            yield "compared", f"{ast.unparse(left)} = {ast.unparse(right)}"
        case ast.BinOp(left):
            yield "unused", f"{ast.unparse(left)} = {ast.unparse(value)}"
    yield "unused", f"return {ast.unparse(value)}"
    attributes = (each for each in ast.walk(value) if getattr(each, "attr", "") in names.attributes)
    for name in (*names.variables, *map(ast.unparse, attributes)):
        yield "unused", f"{name} = {ast.unparse(value)}"


def _moves(block: Any, index: int) -> Iterator[Edit]:
    """Move a statement out of the one before it or into it, or join two `if`s with `elif`."""
    outer, here = block[index], slice(index, index + 1)
    if not isinstance(outer, ast.For | ast.While | ast.If | ast.With):
        return
    for shorter, last in _without_last(outer):
        yield Edit("indent", last.lineno, block, here, [shorter, last])
    if index + 1 < len(block):
        following, both = block[index + 1], slice(index, index + 2)
        for longer in _with_last(outer, following):
            yield Edit("indent", following.lineno, block, both, [longer])
        if joined := _with_else(outer, following):
            yield Edit("elif", following.lineno, block, both, [joined])
    if isinstance(outer, ast.For | ast.While) and len(outer.body) > 1:
        first, *rest = outer.body
        yield Edit("indent", first.lineno, block, here, [first, changed(outer, body=rest)])


def _with_else(outer: Any, last: Any) -> Any:
    """An `if` and its `elif`s with `last` as their `else`. None if they have an `else`."""
    if not isinstance(outer, ast.If) or len(outer.orelse) > 1:
        return None
    rest = _with_else(outer.orelse[0], last) if outer.orelse else last
    return rest and changed(outer, orelse=[rest])


def _without_last(outer: Any) -> Iterator[tuple[Any, Any]]:
    """For each block that ends where `outer` does: `outer` without its last statement, and that."""
    field = "orelse" if getattr(outer, "orelse", None) else "body"
    if inner := getattr(outer, field, None):
        yield changed(outer, **{field: inner[:-1] or ast.parse("pass").body}), inner[-1]
        for shorter, last in _without_last(inner[-1]):
            yield changed(outer, **{field: [*inner[:-1], shorter]}), last


def _with_last(outer: Any, last: Any) -> Iterator[Any]:
    """For each block that ends where `outer` does: `outer` with `last` added to that block."""
    field = "orelse" if getattr(outer, "orelse", None) else "body"
    if inner := getattr(outer, field, None):
        yield changed(outer, **{field: [*inner, last]})
        for longer in _with_last(inner[-1], last):
            yield changed(outer, **{field: [*inner[:-1], longer]})
