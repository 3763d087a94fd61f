"""Finds the line at fault by trying small changes, until one puts every trial game right."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from wordypy.grading.diagnosis.edits import ADVICE, Edit, Names, expression_edits
from wordypy.grading.diagnosis.program import Function, Place, Program, codes_in
from wordypy.grading.diagnosis.trials import Problem, Trial, Trials

SHORT_TRY = 2000  # Lines.
_TELLING = ("call", "offset", "unused", "none", "letter", "method")
# A class from Python runs unconfined, so code that could change files is never run altered.
_RISKY = {"shutil", "subprocess", "system", "unlink", "rmdir", "rename", "write", "write_text"}


class Repair(NamedTuple):
    place: Place
    kind: str  # A key of ADVICE.


def find_repair(trials: Trials, games: Sequence[Trial], ran: Sequence[Place]) -> Repair | None:
    """Only statements that `ran` are changed. The games that went wrong should come first."""
    program, order, patience = trials.program, list(games), trials.most_steps
    used = {n for f in program.functions for c in codes_in(f.live.__code__) for n in c.co_names}
    if used & _RISKY or {"os", "remove"} <= used:
        return None
    failed: dict[str, list[tuple[Function, Edit]]] = defaultdict(list)

    def first_that_works(edits: list[tuple[Function, Edit]], first_steps: int) -> Repair | None:
        for function, edit in edits:
            for cache in program.caches:
                cache.cache_clear()
            with _applied(function, edit) as is_valid:
                problem = (
                    _first_problem(trials, order, first_steps, patience) if is_valid else "crash"
                )
            if not problem:
                return Repair(Place(function.file, edit.line), edit.kind)
            failed[problem].append((function, edit))
        return None

    is_broken, trials.overlooked = bool(trials.overlooked), ()
    # Most changes to a bot that hangs hang too, so at first each gets only a short try.
    repair = first_that_works(_edits(program, ran), max(SHORT_TRY, trials.longest_move))
    repair = repair or first_that_works(failed.pop("hang", []), patience)
    if repair or not is_broken:
        return repair
    # Many bots never use their yellows. A change that only switches a test off proves nothing.
    trials.overlooked = ("ignored_yellow", "retried_yellow")
    return first_that_works([e for e in failed["ruled_out"] if e[1].kind in _TELLING], patience)


def _edits(program: Program, ran: Sequence[Place]) -> list[tuple[Function, Edit]]:
    """The likeliest kinds first, and then the lines that ran first: a wrong value starts there."""
    turn_of = {place: index for index, place in reversed(list(enumerate(ran)))}
    rank_of = {kind: index for index, kind in enumerate(ADVICE)}
    ranked = []
    for function in program.functions:
        if any(Place(function.file, each.lineno) in turn_of for each in function.tree.body):
            names = Names.of(program, function)
            for edit in (*expression_edits(function, names), *_statement_edits(function, names)):
                place = program.start_of(Place(function.file, edit.line))
                if place in turn_of or edit.kind in ("indent", "ending"):
                    ranked.append(
                        (rank_of[edit.kind], turn_of.get(place, len(ran)), function, edit)
                    )
    return [each[2:] for each in sorted(ranked, key=lambda each: each[:2])]


def _first_problem(trials: Trials, games: list[Trial], first_steps: int, steps: int) -> Problem:
    for index, game in enumerate(games):
        trials.most_steps = steps if index else first_steps
        if problem := trials.play(game.target, game.seed).problem:
            games.insert(0, games.pop(index))  # It may well fail the next change too.
            return problem
    return ""


@contextmanager
def _applied(function: Function, edit: Edit) -> Iterator[bool]:
    """Meanwhile the live function runs the changed code. Gives False if that is not Python."""
    holder, original = edit.holder, function.live.__code__
    is_list = isinstance(holder, list)
    before = holder[:] if is_list else getattr(holder, edit.field)
    for new in edit.value if isinstance(edit.value, list) else [edit.value]:
        _locate(new, edit.line)
    try:
        holder.__setitem__(edit.field, edit.value) if is_list else setattr(
            holder, edit.field, edit.value
        )
        try:
            function.live.__code__ = function.compiled()
        except (SyntaxError, ValueError, TypeError):
            yield False
        else:
            yield True
    finally:
        function.live.__code__ = original
        holder.__setitem__(slice(None), before) if is_list else setattr(holder, edit.field, before)


def _locate(node: Any, line: int) -> None:
    """Give the new nodes a line. Those that came from the parser have theirs."""
    if "lineno" in node._attributes:
        if hasattr(node, "lineno"):
            return
        node.lineno = node.end_lineno = line
        node.col_offset = node.end_col_offset = 0
    for child in ast.iter_child_nodes(node):
        _locate(child, line)


def _statement_edits(function: Function, names: Names) -> Iterator[Edit]:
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
        elif isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print":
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
        for operator in (ast.Add, ast.BitOr, ast.BitAnd, ast.Sub):
            yield "replace", [ast.AugAssign(target, operator(), node.value)]
        if isinstance(getattr(node.value, "func", None), ast.Attribute):
            yield "none", [ast.Expr(node.value)]
    if isinstance(node, ast.AugAssign):
        target = node.target
        yield "replace", [_assign(target, node.value)]
    if isinstance(node, ast.Assign | ast.AugAssign):
        for method in ("append", "add", "update"):
            adder = ast.Attribute(_changed(target, "ctx", ast.Load()), method, ast.Load())
            yield "replace", [ast.Expr(ast.Call(adder, [node.value], []))]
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
        if isinstance(outer, ast.If) and not outer.orelse:
            joined = ast.If(outer.test, outer.body, [following])
            yield Edit("flow", following.lineno, block, both, [joined])
    if isinstance(outer, ast.For | ast.While) and len(outer.body) > 1:
        first, rest = outer.body[0], _changed(outer, "body", outer.body[1:])
        yield Edit("indent", first.lineno, block, slice(index, index + 1), [first, rest])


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
