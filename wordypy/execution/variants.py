"""The other ways to load a file whose top-level code changes something that its bot uses.

A way is a choice of which statements run. Reading the code cannot tell whether a statement sets
the bot up or spoils it. So the first load only names the ways that are worth a try, each with a
doubt, and `grading.trial` plays them.
"""

import ast
import builtins
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import length_hint
from types import FunctionType, ModuleType
from typing import Any

from wordypy.execution.backend import WITH_SET_UP, WITHOUT_DEMOS
from wordypy.execution.copies.code import uses
from wordypy.execution.copies.kinds import ATOMS
from wordypy.execution.messages import LoadReport
from wordypy.submissions.bot_classes import is_own
from wordypy.submissions.explain import is_students
from wordypy.submissions.needs import DEFINITIONS, names_in

# Only the start of a large table is compared, since this is done at every load.
_ITEMS_COMPARED, _DEPTH_COMPARED, _OBJECTS_COMPARED = 60, 8, 2000


class Variants:
    """`chosen` is the way that a trial chose, or None if there has been no trial."""

    def __init__(self, chosen: str | None, report: LoadReport) -> None:
        self._chosen, self._report = chosen, report
        self._made_by_demos: set[str] = set()
        self._kept_definition, self._has_left_out = "", False

    def makes_changes(self, names: Collection[str], place: str) -> bool:
        """Are the changes that the `__main__` block makes to these names to be made?"""
        told = f"This block changes {_listed(names)}, which the bot uses:\n{place}"
        if names and self._chosen == WITH_SET_UP:
            self._report.doubt(
                f"{told}\nThe bot plays better with that, so it was run. Move it out."
            )
        elif names:
            self.offer(WITH_SET_UP, told)
        return self._chosen == WITH_SET_UP

    def offer(self, variant: str, told: str) -> None:
        """Ask for a trial of this way. The trial drops the doubt if it finds no need of it."""
        if self._chosen is None:
            self._report.variants += [variant] * (variant not in self._report.variants)
            self._report.doubt(told)

    def is_demo(self, statement: ast.stmt, calls: set[str], module: ModuleType) -> bool:
        """Does it make a bot, or use what such a statement made?"""
        names = names_in(statement)
        makes_a_bot = any(hasattr(vars(module).get(name), "make_guess") for name in calls)
        if is_demo := makes_a_bot or bool(names.reads & self._made_by_demos):
            self._made_by_demos |= names.sets
        return is_demo

    def leaves_out(self, statement: ast.stmt, where: str, place: str, *, is_demo: bool) -> bool:
        """Leaving out a definition leaves out the later ones of its name too."""
        name = statement.name if isinstance(statement, DEFINITIONS) else None
        if self._chosen == where or (is_demo and self._chosen == WITHOUT_DEMOS):
            if not self._has_left_out:
                self._report.doubt(
                    f"The bot plays better without this code, so it was left out:\n{place}"
                )
            self._has_left_out = True
            self._kept_definition = name or self._kept_definition
            return True
        return name == self._kept_definition

    @contextmanager
    def watching(
        self, module: ModuleType, used: set[str], variant: str, place: str
    ) -> Iterator[None]:
        """Offer this way, if the block changes anything that can be reached from these names."""

        def values() -> dict[str, object]:
            found = vars(builtins) | vars(module)  # A scratch cell may also hide `list` or `max`.
            return {n: _contents(found[n], set()) for n in used if found.get(n) is not None}

        before = values() if self._chosen is None else {}
        yield
        after = values() if before else {}
        if changed := [name for name in before if before[name] != after.get(name)]:
            self.offer(
                variant, f"This code changes {_listed(changed)}, which the bot uses:\n{place}"
            )


def _contents(value: Any, seen: set[int], depth: int = _DEPTH_COMPARED) -> object:
    """Differs, as a rule, once the value or something in it has changed."""
    kind = type(value)
    if kind in ATOMS and kind is not object:
        return repr(value) if kind is float else value
    if not depth or id(value) in seen or len(seen) > _OBJECTS_COMPARED:
        return kind.__name__
    seen.add(id(value))
    try:
        parts = _parts(value)
    except Exception:  # A class of the student's may behave in any way at all.
        parts = []
    return kind.__name__, [_contents(each, seen, depth - 1) for each in parts]


def _parts(value: Any) -> list[Any]:
    kind = type(value)
    if isinstance(value, list | tuple | set | frozenset | dict | deque):
        items = value.items() if isinstance(value, dict) else zip(value)
        return [len(value), *(part for item in islice(items, _ITEMS_COMPARED) for part in item)]
    if isinstance(value, FunctionType) and is_students((code := value.__code__).co_filename):
        constants = [each for each in code.co_consts if type(each) in ATOMS]
        read = map(value.__globals__.get, sorted(uses(code).reads))
        defaults = [*(value.__defaults__ or ()), *vars(value).values()]
        return [code.co_code, *code.co_names, *constants, *defaults, *read]
    if is_own(value if isinstance(value, type | ModuleType) else kind):
        members = [each for name, each in vars(value).items() if name[:2] != "__" or callable(each)]
        return [*members, *(value.__bases__ if isinstance(value, type) else [kind])]
    if kind.__name__ == "ndarray":
        return [value.flat[:_OBJECTS_COMPARED].tobytes()]
    return [length_hint(value)] if isinstance(value, Iterator) else []


def _listed(names: Collection[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))
