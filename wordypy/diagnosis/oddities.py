"""Watches games for what no sound bot does, however little of it has been written yet.

A list loses words under a loop over it. A comparison is of unlike things, so it never holds.
A lookup has two answers, and it matters which is given. A method is replaced by a value.
"""

import ast
import builtins
import copy
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from numbers import Number
from types import FrameType, FunctionType
from typing import Any

from wordypy.diagnosis.follow import Lead
from wordypy.diagnosis.program import Place, value_of
from wordypy.diagnosis.trials import TrialGame, Trials

_SHARE = 0.35  # Of the time for the search. After that, no more games are watched.
_SPY = "_wordypy_spy"
_COLLECTIONS = (list, tuple, set, frozenset, dict)


def oddity(trials: Trials, wrong: Sequence[TrialGame]) -> Lead | None:
    """The line at which something odd was seen in these games, if anything was."""
    watcher, spy = _LineWatcher(trials), _Spy()
    with _spied_on(trials, spy):
        for game in wrong:
            again = trials.again(game, watcher)
            if watcher.skipping:
                return watcher.skipping._replace(game=game)
            if watcher.overwriting and (watcher.is_of_letter or "not callable" in str(again.error)):
                return watcher.overwriting._replace(game=game)
            if trials.share_used() > _SHARE:
                break
        return spy.unlike_things() or _lookup_that_matters(trials, wrong, spy)


@dataclass
class _Loop:
    """A running `for` loop over some words."""

    name: str
    words: Any
    size: int
    at_first: set[Any]
    shortened_at: Place | None = None


class _LineWatcher:
    """Looks, before each line, at the loops that are running and at what the line assigns."""

    def __init__(self, trials: Trials) -> None:
        self.skipping: Lead | None = None
        self.overwriting: Lead | None = None
        self.is_of_letter = False  # Then the value is never the feedback, even if nothing crashes.
        self._program = trials.program
        self._loops: dict[Place, _Loop] = {}
        self._last: Place | None = None
        self._last_line_of: dict[FrameType, int] = {}

    def __call__(self, game: TrialGame, frame: FrameType, event: str, value: Any) -> None:
        if event == "return":
            self._last_line_of.pop(frame, None)
        if event != "line":
            return
        for loop in self._loops.values():
            if len(loop.words) < loop.size:
                loop.size, loop.shortened_at = len(loop.words), self._last
        place = self._program.running(frame)
        statement = self._program.statements.get(place)
        if isinstance(statement, ast.For):
            self._at_loop(game, frame, place, statement)
        elif isinstance(statement, ast.Assign) and not self.overwriting:
            self._at_assignment(frame, place, statement)
        self._last, self._last_line_of[frame] = place, place.line

    def _at_loop(self, game: TrialGame, frame: FrameType, place: Place, node: ast.For) -> None:
        has_come_round = place.line <= self._last_line_of.get(frame, 0) <= (node.end_lineno or 0)
        if not has_come_round:
            self._loops.pop(place, None)
            name = _looped_over(node.iter)
            words = value_of(name, frame)
            if isinstance(words, list | set | dict) and _has_word(words, game.target):
                self._loops[place] = _Loop(name, words, len(words), set(map(str, words)))
        elif (loop := self._loops.get(place)) and loop.shortened_at and not self.skipping:
            # To take out just the word that was guessed skips nothing that matters.
            gone = loop.at_first - set(map(str, loop.words))
            if gone - {str(game.guess)}:
                advice = (
                    f"Line {loop.shortened_at.number} takes words out of `{loop.name}` while line "
                    f"{place.number} is looping over it. A loop loses its place when that happens, "
                    "so loop over a copy."
                )
                self.skipping = Lead(loop.shortened_at, advice)

    def _at_assignment(self, frame: FrameType, place: Place, node: ast.Assign) -> None:
        for target in ast.walk(node):
            if isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Store):
                owner = type(value_of(ast.unparse(target.value), frame))
                if isinstance(getattr(owner, target.attr, None), FunctionType):
                    advice = (
                        f"`{target.attr}` is a method of {owner.__name__}, and line {place.number} "
                        "puts a value in its place. A value and a method need different names."
                    )
                    self.overwriting = Lead(place, advice)
                    self.is_of_letter = target.attr.startswith("is_in_")
                    return


def _looped_over(items: ast.expr) -> str:
    """The code for the collection itself, without an `enumerate` or a `range(len())` round it."""
    while isinstance(items, ast.Call) and items.args:
        if ast.unparse(items.func) not in ("enumerate", "range", "len"):
            break
        items = items.args[-1]
    return ast.unparse(items)


def _has_word(words: Any, word: Any) -> bool:
    return any(isinstance(each, type(word)) and each == word for each in words)


class _Spy:
    """Makes each comparison and lookup of the bot's for it, and notes what they were given."""

    def __init__(self) -> None:
        self.places: list[Place] = []  # Each comparison and lookup is known by its index here.
        self.two_answers: dict[int, str] = {}  # Lookups of a letter that was there twice.
        self.gives_last: int | None = None  # The lookup that is to give the last place instead.
        self._unlike: dict[int, tuple[type, type]] = {}
        self._alike: set[int] = set()

    def unlike_things(self) -> Lead | None:
        """The first comparison that was only ever of things that cannot be equal."""
        for number, (left, right) in self._unlike.items():
            if number not in self._alike:
                place = self.places[number]
                advice = (
                    f"Line {place.number} compares a value of type {left.__name__} with one of "
                    f"type {right.__name__}, and those were never equal. Print both sides, and "
                    "see which part of one you meant to compare."
                )
                return Lead(place, advice)
        return None

    def equal(self, number: int, left: Any, right: Any) -> Any:
        answer = left == right
        self._note(number, left, [right], answer)
        return answer

    def unequal(self, number: int, left: Any, right: Any) -> Any:
        answer = left != right
        self._note(number, left, [right], answer is not True)
        return answer

    def within(self, number: int, item: Any, items: Any) -> bool:
        answer = item in items
        if isinstance(items, _COLLECTIONS):
            self._note(number, item, items, answer)
        return answer

    def look_up(self, number: int, method: str, items: Any, item: Any) -> Any:
        first = getattr(items, method)(item)
        is_a_letter = hasattr(item, "letter") or (isinstance(item, str) and len(item) == 1)
        if not is_a_letter or not isinstance(items, str | list | tuple) or items.count(item) < 2:
            return first
        self.two_answers[number] = method
        return len(items) - 1 - items[::-1].index(item) if number == self.gives_last else first

    def _note(self, number: int, one: Any, others: Any, were_equal: Any) -> None:
        if number in self._alike:
            return
        for other in others:
            if were_equal is not False or _may_be_compared(one, other):
                self._alike.add(number)
                return
            self._unlike.setdefault(number, (type(one), type(other)))


def _may_be_compared(one: Any, other: Any) -> bool:
    """Sound code also compares None, or a whole list, with anything, to guard against it."""
    return (
        isinstance(one, type(other))
        or isinstance(other, type(one))
        or all(isinstance(each, Number) for each in (one, other))
        or any(each is None or isinstance(each, list | set | frozenset) for each in (one, other))
    )


def _lookup_that_matters(trials: Trials, wrong: Sequence[TrialGame], spy: _Spy) -> Lead | None:
    """A lookup whose other answer, which is just as good, changes a game."""
    for number, method in list(spy.two_answers.items()):
        for game in wrong:
            spy.gives_last = number
            has_changed = trials.again(game).moves != game.moves
            spy.gives_last = None
            # A bot that seeds itself from the clock plays another game every time.
            if has_changed and trials.again(game).moves == game.moves:
                advice = (
                    f"`{method}` on line {spy.places[number].number} gives only the first place "
                    "of a letter that is there twice. Count the places as you loop instead."
                )
                return Lead(spy.places[number], advice, game)
    return None


class _Rewriter(ast.NodeTransformer):
    """Turns a function's comparisons and lookups into calls to the spy."""

    def __init__(self, spy: _Spy, file: str) -> None:
        self._spy, self._file = spy, file

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Compare(left, [ast.Eq()], [right]):
                return self._call("equal", node, left, right)
            case ast.Compare(left, [ast.NotEq()], [right]):
                return self._call("unequal", node, left, right)
            case ast.Compare(left, [ast.In()], [right]):
                return self._call("within", node, left, right)
            case ast.Compare(left, [ast.NotIn()], [right]):
                opposite = ast.UnaryOp(ast.Not(), self._call("within", node, left, right))
                return ast.copy_location(opposite, node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(items, "index" | "find" as method), [item], []):
                return self._call("look_up", node, ast.Constant(method), items, item)
        return node

    def _call(self, method: str, node: ast.expr, *arguments: ast.expr) -> ast.expr:
        number = ast.Constant(len(self._spy.places))
        self._spy.places.append(Place(self._file, node.lineno))
        function = ast.Attribute(ast.Name(_SPY, ast.Load()), method, ast.Load())
        call = ast.copy_location(ast.Call(function, [number, *arguments], []), node)
        return ast.fix_missing_locations(call)


@contextmanager
def _spied_on(trials: Trials, spy: _Spy) -> Iterator[None]:
    with ExitStack() as stack:
        setattr(builtins, _SPY, spy)
        stack.callback(delattr, builtins, _SPY)
        for function in trials.program.functions:
            rewriter, body = _Rewriter(spy, function.file), function.tree.body
            rewritten = [rewriter.visit(each) for each in copy.deepcopy(body)]
            stack.enter_context(function.changed(body, slice(None), rewritten))
        yield
