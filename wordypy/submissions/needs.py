"""Which top-level statements of a file the bot depends on, as far as reading it can tell.

A statement is needed if it sets or changes a name that the bot reads, or that a needed one reads.
"""

import ast
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (ast.ClassDef, *_FUNCTIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

# Stand-ins for a name: the code may change anything at all, or the arguments that it is given.
_ANYTHING, _ARGUMENTS = "<anything>", "<arguments>"
_REACH_ANYTHING = {"write", "writelines", "writerows", "write_text", "dump", "save", "savez"}
_REACH_ANYTHING |= {"to_csv", "exec", "globals", "run_line_magic", "run_cell_magic"}
_CHANGE_ARGUMENTS = {"shuffle", "setattr", "heappush", "heapify", "insort"}
_CHANGE_OWNER = {"append", "add", "extend", "update", "setdefault", "pop", "remove", "insert"}
_LIBRARIES = {"wordypy", "numpy", "pandas", "matplotlib", "tqdm", "IPython"}
_LIBRARIES |= sys.stdlib_module_names
PLAYING = {"__init__", "make_guess", "record_guess_results"}


@dataclass
class Names:
    """What some code does with the names outside it."""

    sets: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    may_change: set[str] = field(default_factory=set)  # Through another name for the same object.
    calls: set[str] = field(default_factory=set)  # Functions and methods, by their last name.
    passes: set[str] = field(default_factory=set)  # As arguments, or as the owner of a method.


class Needs:
    """The `statements` and `names` that the `wanted` names depend on.

    `effects` gives the names that each statement may set or change, and `sure_effects` those
    that it plainly does.
    """

    def __init__(self, statements: list[ast.stmt], wanted: Iterable[str]) -> None:
        self.names = set(wanted)
        self.used = set(self.names)  # Without those that only top-level code reads.
        self.statements: set[ast.stmt] = set()
        self._names_of = {statement: names_in(statement) for statement in statements}
        self._functions: dict[str, list[ast.AST]] = {}
        self._module_of: dict[str, str] = {}  # For each imported name.
        for statement in statements:
            self._index(statement)
        self.effects: dict[ast.stmt, set[str]] = {}
        self.sure_effects: dict[ast.stmt, set[str]] = {}
        self.calls: dict[ast.stmt, set[str]] = {}  # With what those functions call in turn.
        for statement in statements:
            sure, possible = self._effects_of(statement)
            self.sure_effects[statement], self.effects[statement] = sure, sure | possible
        while more := [
            statement
            for statement, effect in self.effects.items()
            if statement not in self.statements and (_ANYTHING in effect or effect & self.names)
        ]:
            self.statements.update(more)
            self.names.update(*(self._names_of[statement].reads for statement in more))
            self.used.update(*(self._names_of[s].reads for s in more if isinstance(s, DEFINITIONS)))

    def _index(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for each in statement.names:
                module = (getattr(statement, "module", None) or each.name).partition(".")[0]
                self._module_of[(each.asname or each.name).partition(".")[0]] = module
        for node in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            if isinstance(node, ast.FunctionDef) and node.name not in PLAYING:
                self._functions.setdefault(node.name, []).append(node)

    def _effects_of(self, statement: ast.stmt) -> tuple[set[str], set[str]]:
        """The names that it surely sets or changes, and those that it may, through calls too."""
        own = self._names_of[statement]
        if isinstance(statement, DEFINITIONS):
            return own.sets, set()
        sure, possible = set(own.changes), set(own.may_change)
        calls, passes = list(own.calls), set(own.passes)
        for name in calls:
            for function in map(names_in, self._functions.get(name, ())):
                sure |= function.changes
                possible |= function.may_change
                passes |= function.passes
                calls += function.calls.difference(calls)
        self.calls[statement] = set(calls)
        if _ARGUMENTS in sure:
            possible |= passes
        # A call into another of the student's files may change whatever comes from that file.
        called = {self._module_of.get(name) for name in (*calls, *passes)}
        possible.update(name for name, module in self._module_of.items() if module in called)
        libraries = {name for name, module in self._module_of.items() if module in _LIBRARIES}
        return own.sets | (sure - libraries), possible - libraries


@lru_cache(maxsize=1024)
def names_in(statement: ast.AST) -> Names:
    return _scan([statement])


def _scan(nodes: list[ast.AST]) -> Names:
    """One scope. Those inside it add only what reaches out of them."""
    names, shared = Names(), set[str]()
    parts_of: list[tuple[ast.AST, ast.AST]] = []
    while nodes:
        node = nodes.pop()
        if isinstance(node, _SCOPES):
            _add_scope(names, node)
            continue
        nodes += ast.iter_child_nodes(node)
        match node:
            case ast.Name(name, context):
                (names.reads if isinstance(context, ast.Load) else names.sets).add(name)
            case ast.arg(name) | ast.ExceptHandler(name=str(name)):
                names.sets.add(name)
            case ast.alias(name, other):
                names.sets.add(_ANYTHING if name == "*" else (other or name).partition(".")[0])
            case ast.Global(declared):
                shared.update(declared)
            case ast.AugAssign(ast.Name(name)):
                names.reads.add(name)
            case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                names.changes |= _owner(node)
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method not in PLAYING:
                # Its result is thrown away, so it is called for what it changes.
                changed = names.may_change if isinstance(owner, ast.Call) else names.changes
                changed |= _owner(owner)
            case ast.Call():
                _add_call(names, node)
            case ast.Assign([target, *_], whole) | ast.For(target, whole):
                parts_of.append((target, whole))
    # After `for row in TABLE`, a change to `row` is a change to TABLE.
    for part, origin in parts_of if names.changes else ():
        if (names.changes | names.may_change) & _plain_names(part):
            names.may_change |= _plain_names(origin)
    names.changes |= shared & names.sets
    names.sets -= shared
    return names


def _add_scope(names: Names, scope: ast.AST) -> None:
    inner = _scan(list(ast.iter_child_nodes(scope)))
    # A class's own names are not visible in its methods, so they hide nothing.
    hidden = set() if isinstance(scope, ast.ClassDef) else inner.sets
    names.reads |= inner.reads - hidden
    names.changes |= inner.changes - hidden
    names.may_change |= inner.may_change - hidden
    names.passes |= inner.passes - hidden
    names.calls |= inner.calls
    if isinstance(scope, _FUNCTIONS):
        parameters = {each.arg for each in scope.args.args}
        if changed := parameters & (inner.changes | inner.may_change):
            names.changes |= {_ARGUMENTS, _ANYTHING} if "cls" in changed else {_ARGUMENTS}
    if isinstance(scope, DEFINITIONS):
        names.sets.add(scope.name)
        if any("cache" in ast.unparse(each) for each in scope.decorator_list):
            names.may_change.add(scope.name)  # Calling it fills its cache.


def _add_call(names: Names, call: ast.Call) -> None:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    passed = set[str]().union(*map(_owner, arguments))
    if isinstance(call.func, ast.Attribute):
        names.passes |= _owner(call.func)
    names.calls.add(name)
    names.passes |= passed
    if name in _REACH_ANYTHING and ast.unparse(call.func) != "sys.stdout.write":
        names.changes.add(_ANYTHING)
    elif name in _CHANGE_ARGUMENTS:
        names.changes |= passed
    elif name in _CHANGE_OWNER:
        names.changes |= _owner(call.func)


def _owner(node: ast.AST) -> set[str]:
    """`table` of `table[key].items`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _plain_names(tree: ast.AST) -> set[str]:
    """Not those that are called: a new bot is no part of its class."""
    nodes = list(ast.walk(tree))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
