"""Small changes to a function's expressions, each of which undoes one kind of slip.

They are only tried, to learn which line is at fault. A student is told what to look at on that
line, and never what the change was.
"""

import ast
import copy
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wordypy.diagnosis.program import BotProgram, Function, is_of_self

# Each of these may have been written for another of its group.
_OPERATORS: list[tuple[type[Any], ...]] = [
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Eq, ast.In),
    (ast.NotEq, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.And, ast.Or),
    (ast.BitAnd, ast.BitOr, ast.Sub),
]
_ALIKE = {
    ("any", "all"): "method",
    ("min", "max"): "method",
    ("list", "set"): "method",
    ("add", "append", "discard", "remove", "update", "extend"): "method",
    ("match", "search", "fullmatch"): "method",
    ("read", "readline", "readlines"): "method",
    ("split", "splitlines", "strip"): "method",
    ("keys", "values", "items"): "method",
    ("issubset", "issuperset", "isdisjoint"): "method",
    ("union", "intersection", "difference"): "method",
    ("index", "count", "find"): "method",
    ("is_in_word", "is_in_correct_place"): "colour",
    ("in_word", "in_correct_place"): "colour",
    ("upper", "lower"): "capitals",
    ("ascii_lowercase", "ascii_uppercase"): "capitals",
    ("randint", "randrange"): "randint",
}
_EMPTY_VALUES = ("[]", "{}", "set()", "''", "0", "None")
_COMMON_METHODS = {"is_in_word", "is_in_correct_place", "upper", "lower", "strip", "copy", "split"}

# The kind of slip that a change undoes, and the new code, as text or as a tree.
Changes = Iterator[tuple[str, Any]]


class Edit(NamedTuple):
    """Put `new` at `holder[key]`. The holder is a list of nodes, or the fields of a node."""

    kind: str
    line: int
    holder: Any
    key: int | slice | str  # A slice stands for whole statements.
    new: Any

    def tree(self) -> Any:
        """Text is parsed only now, since most edits are never tried."""
        if not isinstance(self.new, str):
            return self.new
        if isinstance(self.key, slice):
            return ast.parse(self.new).body
        node: Any = ast.parse(self.new, mode="eval").body
        node.ctx = getattr(self.holder[self.key], "ctx", ast.Load())
        return node


class Vocabulary(NamedTuple):
    """What else the student might have written."""

    methods: set[str]
    attributes: list[str]  # Of self.
    variables: list[str]
    strings: list[str]

    @classmethod
    def of(cls, program: BotProgram, function: Function) -> "Vocabulary":
        nodes = [node for _, node in program.nodes()]
        own = list(ast.walk(function.tree))
        stored = {n.id for n in own if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        return cls(
            {each.tree.name for each in program.functions} | _COMMON_METHODS,
            sorted({node.attr for node in nodes if is_of_self(node)}),
            sorted((stored | {n.arg for n in own if isinstance(n, ast.arg)}) - {"self"}),
            sorted({n.value for n in nodes if _is_constant(n, str) and len(n.value) < 10}),
        )


def changed(node: Any, **fields: Any) -> Any:
    """A copy of a node, with other values in these fields."""
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def expression_edits(function: Function, names: Vocabulary) -> Iterator[Edit]:
    for parent in (node for statement in function.tree.body for node in ast.walk(statement)):
        for field, holder, key, node in _children(parent):
            if isinstance(node, ast.expr) and not isinstance(parent, ast.Expr | ast.Raise):
                for kind, new in _replacements(node, parent, field, names):
                    yield Edit(kind, node.lineno, holder, key, new)
            elif field in ("op", "ops"):
                line = (parent.values[1] if isinstance(parent, ast.BoolOp) else parent).lineno  # type: ignore[attr-defined]
                yield from (Edit(kind, line, holder, key, new) for kind, new in _operators(node))


def _children(parent: ast.AST) -> Iterator[tuple[str, Any, Any, Any]]:
    """Each child's field, its holder and key as in an Edit, and the child."""
    for field, child in ast.iter_fields(parent):
        if isinstance(child, list):
            yield from ((field, child, index, each) for index, each in enumerate(child))
        else:
            yield field, vars(parent), field, child


def _operators(operator: ast.AST) -> Changes:
    groups = [group for group in _OPERATORS if type(operator) in group]
    for other in dict.fromkeys(each for group in groups for each in group):
        if other is not type(operator):
            yield "test", other()


def _replacements(node: Any, parent: Any, field: str, names: Vocabulary) -> Changes:
    if isinstance(node, ast.Name | ast.Attribute):
        yield from _other_names(node, parent, field, names)
    if isinstance(node, ast.Tuple) and len(node.elts) == 2:
        yield "other", changed(node, elts=node.elts[::-1])
    if field == "func" or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    code, is_assigned = ast.unparse(node), isinstance(parent, ast.Assign)
    if is_assigned and (code in _EMPTY_VALUES or code.endswith(("[:]", ".copy()"))):
        yield from (("start", empty) for empty in _EMPTY_VALUES)
    if field in ("test", "ifs") or isinstance(parent, ast.BoolOp | ast.Return):
        yield "opposite", f"not ({code})"
    match node:
        case ast.GeneratorExp() | ast.ListComp() if not isinstance(parent, ast.Call):
            yield from (("other", f"{each}({code})") for each in ("all", "any", "list"))
        case ast.BinOp(left=left, right=right):
            if _is_constant(right, int):
                yield "offset", left
            if isinstance(left, ast.List) and len(left.elts) == 1:  # As in [set()] * 5.
                yield "copy", f"[{ast.unparse(left.elts[0])} for _ in range({ast.unparse(right)})]"
        case ast.Constant():
            yield from _other_constants(node.value, field, names)
        case ast.Call(ast.Name("range"), [_, end]):
            yield from (("offset", f"range({ast.unparse(end)}{less})") for less in ("", " - 1"))
        case ast.Call(args=given):
            for at in range(len(given) - 1):
                swapped = [*given[:at], given[at + 1], given[at], *given[at + 2 :]]
                yield "name", changed(node, args=swapped)
        case ast.Subscript(slice=ast.Slice()):
            yield "offset", node.value
    if field == "elt" or (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        yield "case", f"({code}).upper()"


def _other_constants(value: Any, field: str, names: Vocabulary) -> Changes:
    if isinstance(value, bool):
        yield "value", repr(not value)
    elif isinstance(value, int):
        yield from (("number", repr(value + step)) for step in (-1, 1))
        if field == "slice":
            yield from (("name", each) for each in names.variables)
    # A file's mode is left alone: "w" in place of "r" would empty the file.
    elif isinstance(value, str) and len(value) < 10 and not re.fullmatch("r[bt+]*", value):
        yield from (("other", repr(each)) for each in names.strings if each != value)
        yield from (("value", repr(s)) for s in (value.upper(), value.lower()) if s != value)
        if value.endswith(("[", "[^")):  # Part of a regular expression.
            yield "value", repr(value[:-1] if value.endswith("^") else value + "^")


def _other_names(node: Any, parent: Any, field: str, names: Vocabulary) -> Changes:
    is_plain, is_read = isinstance(node, ast.Name), isinstance(node.ctx, ast.Load)
    code, name = ast.unparse(node), node.id if is_plain else node.attr
    for group, kind in _ALIKE.items():
        if name in group and name not in names.variables:
            yield from ((kind, code.removesuffix(name) + each) for each in group if each != name)
    if is_plain and name in (*names.attributes, *names.methods, "letter"):
        yield "self", f"self.{name}"
    if field == "func":
        return
    if not is_plain and is_read and name in names.methods:
        arguments = ["", *names.variables] if is_of_self(node) else [""]
        yield from (("call", f"{code}({each})") for each in arguments)
    if is_of_self(node) and is_read:
        others = (each for each in names.attributes if each not in (name, *names.methods))
        yield from (("name", f"self.{each}") for each in others)
        kind = "name" if isinstance(parent, ast.Call) else "other"
        yield from ((kind, each) for each in names.variables)
    elif is_plain and name in names.variables:
        if is_read or isinstance(parent, ast.Assign):
            yield from (("other", each) for each in names.variables if each != name)
        if is_read and not isinstance(parent, ast.Attribute):
            yield "letter", f"{name}.letter"
    if is_read and isinstance(parent, ast.Compare):
        yield from (("other", f"{code}[{each}]") for each in names.variables)


def _is_constant(node: ast.AST, kind: type) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is kind
