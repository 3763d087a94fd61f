"""Small changes to whole statements: what one does, where it stands, or whether it is there."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from wordypy.grading.diagnosis.edits import Edit, Names
from wordypy.grading.diagnosis.program import Function


def statement_edits(function: Function, names: Names) -> Iterator[Edit]:
    body = function.tree.body
    if not isinstance(body[-1], ast.Return):
        for value in (
            ast.Constant(True),
            *(ast.Name(each, ast.Load()) for each in names.variables),
        ):
            line = body[-1].end_lineno or 0
            yield Edit("ending", line, body, slice(len(body), None), [ast.Return(value)])
    for parent in ast.walk(function.tree):
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            for index, statement in enumerate(block if isinstance(block, list) else ()):
                here = slice(index, index + 1)
                for kind, new in _in_its_place(statement, names):
                    yield Edit(kind, statement.lineno, block, here, new)
                yield from _moves(block, index)


def _in_its_place(node: Any, names: Names) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(node, ast.Break | ast.Continue | ast.Pass | ast.Return):
        jumps = (ast.Break(), ast.Continue(), ast.Return(ast.Constant(False)))
        yield from (("flow", [jump]) for jump in jumps)
    if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
        value = node.value
        if isinstance(value, ast.Compare):
            yield "unused", [_assign(value.left, value.comparators[0])]
        if isinstance(value, ast.BinOp):
            changed: Any = _changed(value.left, "ctx", ast.Store())
            yield "unused", [ast.AugAssign(changed, value.op, value.right)]
        if isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print":
            yield from (("unused", [ast.Return(argument)]) for argument in value.args)
        else:
            yield "unused", [ast.Return(value)]
            for name in names.variables:
                yield "unused", [_assign(ast.Name(name, ast.Load()), value)]
            for each in ast.walk(value):
                if isinstance(each, ast.Attribute) and each.attr in names.attributes:
                    yield "unused", [_assign(each, value)]
    if isinstance(node, ast.Return) and node.value:
        for name in names.attributes:
            own = ast.Attribute(ast.Name("self", ast.Load()), name, ast.Load())
            yield "name", [_assign(own, node.value)]
    if isinstance(node, ast.Assign):
        target: Any = node.targets[0]
        for kind in ("list", "set"):
            converted = ast.Call(ast.Name(kind, ast.Load()), [node.value], [])
            yield "start", [_assign(target, converted)]
        for operator in (ast.Add, ast.BitOr, ast.BitAnd, ast.Sub):
            yield "replace", [ast.AugAssign(target, operator(), node.value)]
        if isinstance(getattr(node.value, "func", None), ast.Attribute):
            yield "none", [ast.Expr(node.value)]
    if isinstance(node, ast.AugAssign):
        target = node.target
        yield "adds", [_assign(target, node.value)]
    if isinstance(node, ast.Assign | ast.AugAssign):
        kind = "replace" if isinstance(node, ast.Assign) else "adds"
        for method in ("append", "add", "update"):
            adder = ast.Attribute(_changed(target, "ctx", ast.Load()), method, ast.Load())
            yield kind, [ast.Expr(ast.Call(adder, [node.value], []))]
    if isinstance(node, ast.If) and node.orelse:
        yield "flow", [ast.If(node.test, node.body, []), *node.orelse]
        if isinstance(second := node.orelse[0], ast.If):
            rest = [ast.If(node.test, node.body, second.orelse)]
            yield "order", [ast.If(second.test, second.body, list(rest)), *node.orelse[1:]]
    if not isinstance(node, ast.FunctionDef | ast.Pass | ast.For | ast.While):
        yield "extra", [ast.Pass()]


def _moves(block: Any, index: int) -> Iterator[Edit]:
    """Move a statement out of the one before it or into it, or join two `if`s with `elif`."""
    outer = block[index]
    if not isinstance(outer, ast.For | ast.While | ast.If | ast.With):
        return
    for shorter, last in _without_last(outer):
        yield Edit("indent", last.lineno, block, slice(index, index + 1), [shorter, last])
    if index + 1 < len(block):
        following, both = block[index + 1], slice(index, index + 2)
        for longer in _with_last(outer, following):
            yield Edit("indent", following.lineno, block, both, [longer])
        if joined := _with_else(outer, following):
            yield Edit("flow", following.lineno, block, both, [joined])
    if isinstance(outer, ast.For | ast.While) and len(outer.body) > 1:
        first, rest = outer.body[0], _changed(outer, "body", outer.body[1:])
        yield Edit("indent", first.lineno, block, slice(index, index + 1), [first, rest])


def _with_else(outer: Any, last: Any) -> ast.If | None:
    """An `if` and its `elif`s with `last` as their `else`, if they have none."""
    if not isinstance(outer, ast.If) or len(outer.orelse) > 1:
        return None
    rest = _with_else(outer.orelse[0], last) if outer.orelse else last
    return ast.If(outer.test, outer.body, [rest]) if rest else None


def _without_last(outer: Any) -> Iterator[tuple[Any, Any]]:
    field = "orelse" if getattr(outer, "orelse", None) else "body"
    inner = getattr(outer, field, None)
    if inner:
        yield (
            _changed(outer, field, inner[:-1] or [ast.copy_location(ast.Pass(), outer)]),
            inner[-1],
        )
        for shorter, last in _without_last(inner[-1]):
            yield _changed(outer, field, [*inner[:-1], shorter]), last


def _with_last(outer: Any, last: Any) -> Iterator[Any]:
    field = "orelse" if getattr(outer, "orelse", None) else "body"
    inner = getattr(outer, field, None)
    if inner:
        yield _changed(outer, field, [*inner, last])
        for longer in _with_last(inner[-1], last):
            yield _changed(outer, field, [*inner[:-1], longer])


def _changed(node: Any, field: str, value: Any) -> Any:
    node = copy.copy(node)
    setattr(node, field, value)
    return node


def _assign(target: Any, value: ast.expr) -> ast.Assign:
    return ast.Assign([_changed(target, "ctx", ast.Store())], value)
