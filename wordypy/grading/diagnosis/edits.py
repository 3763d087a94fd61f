"""Small changes to a function's expressions, each of which undoes one kind of slip.

They are only tried, to learn which line is at fault. A student is told what to look at on that
line, and never what the change was.
"""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from wordypy.grading.diagnosis.program import Function, Program

_OPERATORS: list[tuple[type[Any], ...]] = [
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Eq, ast.In),
    (ast.NotEq, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Is, ast.Eq),
    (ast.IsNot, ast.NotEq),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
    (ast.Div, ast.FloorDiv),
    (ast.BitAnd, ast.BitOr, ast.Sub),
]
_NOTHINGS = {
    "[]": ast.List([], ast.Load()),
    "{}": ast.Dict([], []),
    "set()": ast.Call(ast.Name("set", ast.Load()), [], []),
    "''": ast.Constant(""),
    "0": ast.Constant(0),
    "None": ast.Constant(None),
}
_ALIKE = [
    ("any", "all"),
    ("min", "max"),
    ("list", "set"),
    ("upper", "lower"),
    ("is_in_word", "is_in_correct_place"),
    ("in_word", "in_correct_place"),
    ("add", "append", "discard", "remove", "update", "extend"),
    ("choice", "choices"),
    ("randint", "randrange"),
    ("match", "search", "fullmatch"),
    ("read", "readline", "readlines"),
    ("split", "splitlines", "strip"),
    ("keys", "values", "items"),
    ("issubset", "issuperset", "isdisjoint"),
    ("union", "intersection", "difference"),
    ("index", "count", "find"),
    ("ascii_lowercase", "ascii_uppercase"),
]


class Edit(NamedTuple):
    """Set `field` of `holder` to `value`. The field of a list is an index or a slice."""

    kind: str
    line: int
    holder: Any
    field: Any
    value: Any


class Names(NamedTuple):
    """What else the student might have written."""

    methods: set[str]
    attributes: list[str]  # Of self.
    variables: list[str]
    strings: list[str]

    @classmethod
    def of(cls, program: Program, function: Function) -> "Names":
        nodes = [node for _, node in program.nodes()]
        own = list(ast.walk(function.tree))
        stored = {n.id for n in own if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        return cls(
            {each.tree.name for each in program.functions}
            | {"is_in_word", "is_in_correct_place", "upper", "lower", "strip", "copy", "split"},
            sorted({node.attr for node in nodes if _is_of_self(node)}),
            sorted((stored | {n.arg for n in own if isinstance(n, ast.arg)}) - {"self"}),
            sorted({n.value for n in nodes if _is_constant(n, str) and len(n.value) < 10}),
        )


def expression_edits(function: Function, names: Names) -> Iterator[Edit]:
    for parent in (node for statement in function.tree.body for node in ast.walk(statement)):
        for field, child in ast.iter_fields(parent):
            slots = (
                [(child, i, each) for i, each in enumerate(child)]
                if isinstance(child, list)
                else [(parent, field, child)]
            )
            for holder, key, node in slots:
                if isinstance(node, ast.expr) and not isinstance(parent, ast.Expr | ast.Raise):
                    for kind, value in _replacements(node, parent, field, names):
                        yield Edit(kind, node.lineno, holder, key, value)
        yield from _operator_edits(parent)


def _operator_edits(node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Compare):
        slots: list[Any] = [(node.ops, index, op) for index, op in enumerate(node.ops)]
    else:
        has_one = isinstance(node, ast.BoolOp | ast.BinOp | ast.AugAssign)
        slots = [(node, "op", node.op)] if has_one else []
    for holder, key, operator in slots:
        line = node.values[1].lineno if isinstance(node, ast.BoolOp) else node.lineno
        groups = [group for group in _OPERATORS if type(operator) in group]
        for other in dict.fromkeys(each for group in groups for each in group):
            if other is not type(operator):
                yield Edit("test" if other in groups[0] else "number", line, holder, key, other())


def _replacements(node: Any, parent: Any, field: str, names: Names) -> Iterator[tuple[str, Any]]:
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if isinstance(node, ast.Name | ast.Attribute):
        yield from _other_names(node, parent, field, names)
    if isinstance(node, ast.Tuple) and len(node.elts) == 2:
        yield "other", ast.Tuple(node.elts[::-1], node.ctx)
    if not is_read or field == "func":
        return
    if isinstance(parent, ast.Assign) and (ast.unparse(node) in _NOTHINGS or _is_a_copy(node)):
        yield from (("start", nothing) for nothing in _NOTHINGS.values())
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.Invert):
        yield "test", node.operand
    elif field in ("test", "ifs") or isinstance(parent, ast.BoolOp | ast.Return):
        yield "opposite", ast.UnaryOp(ast.Not(), node)
    if isinstance(node, ast.GeneratorExp | ast.ListComp) and not isinstance(parent, ast.Call):
        yield from (("other", _call(each, node)) for each in ("all", "any", "list"))
    if isinstance(node, ast.BoolOp):
        yield from (("extra", value) for value in node.values)
    if isinstance(node, ast.BinOp) and _is_constant(node.right, int):
        yield "offset", node.left
    elif _is_constant(node, bool):
        yield "value", ast.Constant(not node.value)
    elif _is_constant(node, int):
        yield from (("number", ast.Constant(node.value + step)) for step in (-1, 1))
        if field == "slice":
            yield from (("name", _name(each)) for each in names.variables)
    elif _is_constant(node, str) and len(node.value) < 10:
        yield from (("other", ast.Constant(each)) for each in names.strings if each != node.value)
        cases = {node.value.upper(), node.value.lower()} - {node.value}
        yield from (("value", ast.Constant(each)) for each in sorted(cases))
        if node.value.endswith(("[", "[^")):
            toggled = node.value[:-1] if node.value.endswith("^") else node.value + "^"
            yield "value", ast.Constant(toggled)
    elif isinstance(node, ast.Call):
        yield from _other_calls(node)
    elif isinstance(node, ast.Subscript):
        yield "offset" if isinstance(node.slice, ast.Slice) else "other", node.value
    if isinstance(node, ast.BinOp) and len(getattr(node.left, "elts", ())) == 1:  # [set()] * 5
        each = ast.comprehension(ast.Name("_", ast.Store()), _call("range", node.right), [], 0)
        yield "copy", ast.ListComp(vars(node.left)["elts"][0], [each])
    if isinstance(node, ast.Name | ast.Attribute):
        if isinstance(parent, ast.For) and field == "iter":
            yield "loop", _call("list", node)
        elif isinstance(parent, ast.Assign):
            yield "copy", _method(node, "copy")
    is_number = field == "slice" or getattr(getattr(node, "func", None), "id", "") == "len"
    if isinstance(node, ast.Name | ast.Call) and (is_number or isinstance(parent, ast.Assign)):
        yield from (("number", ast.BinOp(node, op(), ast.Constant(1))) for op in (ast.Sub, ast.Add))
    if field == "elt" or (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        yield from (("case", _method(node, each)) for each in ("upper", "strip"))


def _other_names(node: Any, parent: Any, field: str, names: Names) -> Iterator[tuple[str, Any]]:
    is_name, is_read = isinstance(node, ast.Name), isinstance(node.ctx, ast.Load)
    name = node.id if is_name else node.attr

    def renamed(other: str) -> ast.expr:
        return ast.Name(other, node.ctx) if is_name else ast.Attribute(node.value, other, node.ctx)

    for group in _ALIKE:
        if name in group and name not in names.variables:
            yield from (("method", renamed(other)) for other in group if other != name)
    if is_name and (name in names.attributes or name in (*names.methods, "letter")):
        yield "unused", ast.Attribute(_name("self"), name, node.ctx)
    if field == "func":
        return
    if isinstance(parent, ast.For | ast.comprehension) and field == "iter":
        yield "method", _method(node, "items")
    if not is_name and is_read and name in names.methods:
        yield "call", ast.Call(node, [], [])
        if _is_of_self(node):
            yield from (("call", ast.Call(node, [_name(each)], [])) for each in names.variables)
    if _is_of_self(node):
        others = (each for each in names.attributes if each not in names.methods)
        yield from (("name", renamed(other)) for other in others if other != name)
        if is_read:
            kind = "name" if isinstance(parent, ast.Call) else "other"
            yield from ((kind, _name(other)) for other in names.variables)
    elif is_name and name in names.variables:
        if is_read or isinstance(parent, ast.Assign):
            yield from (("other", renamed(other)) for other in names.variables if other != name)
        if is_read and not isinstance(parent, ast.Attribute):
            yield "letter", ast.Attribute(node, "letter", ast.Load())
    if is_read and isinstance(parent, ast.Compare):
        for index in names.variables:
            yield "other", ast.Subscript(node, _name(index), ast.Load())


def _other_calls(node: ast.Call) -> Iterator[tuple[str, Any]]:
    name = getattr(node.func, "id", "")
    if isinstance(node.func, ast.Attribute) and not node.args:
        yield "method", node.func.value
    if name == "enumerate" and (node.args[1:] or node.keywords):
        yield "offset", _call(name, node.args[0])
    elif name == "range" and len(node.args) > 1:
        yield "offset", _call(name, node.args[1])
        yield "offset", _call(name, ast.BinOp(node.args[1], ast.Sub(), ast.Constant(1)))
    elif len(node.args) > 1:
        for at in range(len(node.args) - 1):
            swapped = [*node.args[:at], node.args[at + 1], node.args[at], *node.args[at + 2 :]]
            yield "name", ast.Call(node.func, swapped, node.keywords)
    elif name in ("reversed", "sorted", "set", "str") and node.args:
        yield "method", node.args[0]


def _is_a_copy(node: ast.expr) -> bool:
    return ast.unparse(node).endswith(("[:]", ".copy()"))


def _is_of_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def _is_constant(node: ast.AST, kind: type) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is kind


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _call(name: str, argument: ast.expr) -> ast.Call:
    return ast.Call(_name(name), [argument], [])


def _method(node: ast.expr, name: str) -> ast.Call:
    return ast.Call(ast.Attribute(node, name, ast.Load()), [], [])
