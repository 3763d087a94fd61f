"""Turns code into marks that renaming, reformatting and reordering do not change.

A statement's shape is its syntax tree without the names that its author chose. Each statement
gives marks for its shape, for its larger expressions, for the statement that it stands in, and for
the statements that set the variables it uses. Marks are hashes, and last for one process only.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from wordypy.classroom.similarity.own_code import DEFINITIONS, Piece

MAX_STATEMENTS = 5000
_LARGE_EXPRESSION = 4  # Nodes.
_MAX_SETTERS = 8
_LONG_TEXT = 12  # Longer strings are messages, which are the first thing to be reworded.
# The engine's names, which a copier cannot change.
_INTERFACE = {
    *("make_guess", "record_guess_results", "start", "__init__", "letter"),
    *("in_word", "in_correct_place", "is_in_word", "is_in_correct_place"),
}
_BUILT_IN_METHODS = {name for kind in (str, list, dict, set) for name in dir(kind)}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_IGNORED = {"ctx", "annotation", "returns", "type_comment", "type_params", "kind", "simple"}
_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_SYMMETRIC = (ast.Eq, ast.NotEq, ast.Add, ast.Mult, ast.BitAnd, ast.BitOr)

Variable = tuple[int, str]  # The function that it belongs to (0 for none), and its name.


@dataclass
class Statement:
    """A simple statement, or the first line of a compound one."""

    piece: int
    lines: range
    scope: int
    shape: int = 0
    place: int = 0  # Its shape together with that of the statement that it stands in.
    marks: set[int] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)


def fingerprint(pieces: list[Piece]) -> list[Statement]:
    reader = _Reader(pieces)
    for index, piece in enumerate(pieces):
        for statement in piece.statements:
            with suppress(RecursionError):
                reader.read(statement, index, parent=0, scope=0)
    setters: dict[Variable, set[int]] = defaultdict(set)
    for each in reader.statements:
        for name in each.sets:
            setters[0 if name[0] == "." else each.scope, name].add(each.shape)
    for each in reader.statements:
        for name in each.uses:
            shapes = setters.get((each.scope, name)) or setters.get((0, name), set())
            if len(shapes) <= _MAX_SETTERS:
                each.marks.update(hash(("uses", each.shape, shape)) for shape in shapes)
    return reader.statements


class _Reader:
    def __init__(self, pieces: list[Piece]) -> None:
        self.statements: list[Statement] = []
        self._chosen: set[str] = set()  # Names that the author made up.
        self._imported: dict[str, str] = {}
        for piece in pieces:
            for statement in piece.statements:
                for node in ast.walk(statement):
                    self._learn_name(node)

    def _learn_name(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            self._chosen.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            self._chosen.add("." + node.attr)
        elif isinstance(node, ast.arg):
            self._chosen.add(node.arg)
        elif isinstance(node, DEFINITIONS):
            self._chosen |= {node.name, "." + node.name}
        elif isinstance(node, ast.alias):
            self._imported[node.asname or node.name] = node.name

    def read(self, node: ast.AST, piece: int, parent: int, scope: int) -> None:
        if _says_nothing(node) or len(self.statements) >= MAX_STATEMENTS:
            return
        inner = list(_inner_statements(node))
        first = getattr(node, "lineno", 0)
        last = getattr(inner[0], "lineno", 0) - 1 if inner else getattr(node, "end_lineno", 0)
        scope = id(node) if isinstance(node, ast.FunctionDef) else scope
        statement = Statement(piece, range(first, max(first, last) + 1), scope)
        statement.shape = shape = self._shape(node, statement)[0]
        statement.place = hash((parent, shape))
        statement.marks |= {shape, statement.place}
        if isinstance(node, ast.FunctionDef):
            statement.sets.add("." + node.name)
        if not isinstance(node, ast.ClassDef):
            self.statements.append(statement)
        for child in inner:
            # The branches of an `if` and `elif` can be put in any order.
            is_elif = isinstance(child, ast.If) and getattr(node, "orelse", None) == [child]
            within = 0 if isinstance(node, ast.ClassDef) else shape
            self.read(child, piece, parent if is_elif else within, scope)

    def _shape(self, node: object, statement: Statement) -> tuple[int, int]:
        """The hash of a tree, and its number of nodes."""
        if isinstance(node, list):
            shapes = [self._shape(item, statement) for item in node]
            return hash(tuple(shape for shape, _ in shapes)), sum(size for _, size in shapes)
        if not isinstance(node, ast.AST):
            return 0, 0  # A name, or nothing.
        label, parts, in_order = self._parts(node, statement)
        shapes = [self._shape(part, statement) for part in parts]
        shape = hash((label, *(each for each, _ in (shapes if in_order else sorted(shapes)))))
        size = isinstance(node, ast.expr) + sum(size for _, size in shapes)
        if size >= _LARGE_EXPRESSION and isinstance(node, ast.expr):
            statement.marks.add(shape)
        return shape, size

    def _parts(self, node: ast.AST, statement: Statement) -> tuple[object, list[object], bool]:
        """What a node is, what it holds, and whether the order of that matters."""
        match node:
            case ast.Name(id=name, ctx=context):
                return self._name(self._imported.get(name, name), context, statement), [], True
            case ast.Attribute(value=ast.Name(id=module), attr=name) if (
                module in self._imported and module not in self._chosen
            ):
                return self._name(name, node.ctx, statement), [], True
            case ast.Attribute(value=value, attr=name):
                is_own = getattr(value, "id", "") == "self" or (
                    name not in _BUILT_IN_METHODS and bool({name, "." + name} & self._chosen)
                )
                if is_own:
                    is_set = isinstance(node.ctx, ast.Store)
                    (statement.sets if is_set else statement.uses).add("." + name)
                return "." if is_own and name not in _INTERFACE else "." + name, [value], True
            case ast.arg(arg=name):
                statement.sets.add(name)
                return "argument", [], True
            case ast.FunctionDef(name=name, args=arguments):
                return ("def", name if name in _INTERFACE else ""), [arguments], True
            case ast.Constant(value=value):
                is_long = isinstance(value, str) and len(value) > _LONG_TEXT
                is_huge = isinstance(value, int) and value.bit_length() > 64
                return ("constant", "" if is_long or is_huge else repr(value)), [], True
            case ast.JoinedStr():
                return ("constant", ""), [], True
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                if type(op) in _MIRRORED:
                    return _MIRRORED[type(op)], [right, left], True
                return type(op), [left, right], not isinstance(op, _SYMMETRIC)
            case ast.BinOp(left=left, op=op, right=right):
                return type(op), [left, right], not isinstance(op, _SYMMETRIC)
            case ast.BoolOp(op=op, values=values):
                return type(op), list(values), False
            case ast.If(test=ast.UnaryOp(op=ast.Not(), operand=test)) | ast.If(test=test):
                return ast.If, [test], True
            case ast.AnnAssign(target=target, value=value):
                return ast.Assign, [[target], value], True
        is_block = isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case)
        skipped = (*_IGNORED, *_BLOCKS) if is_block else _IGNORED
        return type(node), [v for name, v in ast.iter_fields(node) if name not in skipped], True

    def _name(self, name: str, context: ast.AST, statement: Statement) -> str:
        if name not in self._chosen:
            return name
        (statement.sets if isinstance(context, ast.Store) else statement.uses).add(name)
        return ""


def _inner_statements(node: ast.AST) -> Iterator[ast.AST]:
    for block in _BLOCKS:
        yield from getattr(node, block, ())


def _says_nothing(node: ast.AST) -> bool:
    """Docstrings, prints and imports are added and removed at no cost."""
    match node:
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
            return True
    return isinstance(node, ast.Pass | ast.Import | ast.ImportFrom)
