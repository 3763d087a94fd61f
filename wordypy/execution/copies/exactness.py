"""When a copy made in memory is as good as a fork, and when it is at least good enough."""

import dis
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from wordypy.execution.copies.shared_state import SharedState, is_students_module
from wordypy.games import Game, Hint
from wordypy.letter import Letter

ATOMS = {str, int, float, bool, bytes, range, type(None)}
FEW = 32
# Beyond this many objects, a fork is the quicker copy.
MOST_OBJECTS = 300

# These keep no state that an honest bot could change, apart from `random`, whose state is copied.
_STATELESS = {
    *("abc", "builtins", "collections", "copy", "dataclasses", "heapq", "itertools", "math"),
    *("operator", "pathlib", "random", "re", "statistics", "string", "time", "typing", "wordypy"),
}
_ROUNDABOUT = {"globals", "vars", "eval", "exec", "setattr", "__import__", "__builtins__"}
_OWN_WAYS = (
    *("__slots__", "__new__", "__del__", "__getattr__", "__deepcopy__"),
    *("__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"),
)
_SEQUENCES = (list, tuple, deque)
_MAPPINGS = (dict, Counter, OrderedDict, defaultdict)


def is_self_contained(bot_class: type, shared: SharedState) -> bool:
    """Can the bot's code reach no state but what `shared` found, and its own instance?"""
    if not _copies_plainly(bot_class):
        return False
    return all(map(_is_stateless, shared.foreign)) and all(map(_is_direct, shared.codes))


@cache
def _copies_plainly(cls: type) -> bool:
    return not any(vars(base).get(name) for base in cls.__mro__[:-1] for name in _OWN_WAYS)


def _is_stateless(value: object) -> bool:
    owner = value if isinstance(value, ModuleType | type | FunctionType) else type(value)
    name = owner.__name__ if isinstance(owner, ModuleType) else owner.__module__
    if hasattr(value, "__self__") and not isinstance(value.__self__, ModuleType):
        return type(value.__self__).__module__ == "random"
    return name.partition(".")[0] in _STATELESS


def _is_direct(code: CodeType) -> bool:
    imports = (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    return _ROUNDABOUT.isdisjoint(code.co_names) and _STATELESS.issuperset(imports)


def is_plain_data(
    values: Iterable[Any], shared: SharedState, is_flat: Callable[[Any], bool]
) -> bool:
    """Is this a modest amount of ordinary containers and objects, which copy exactly?"""
    unread = list(values)
    for _ in range(MOST_OBJECTS):
        if not unread:
            return True
        value = unread.pop()
        kind: type = type(value)
        if kind in ATOMS or isinstance(value, Game | Hint | re.Pattern):
            continue
        if kind in (set, frozenset):
            if len(value) > FEW or not _keeps_its_order(value):
                return False
        elif kind in _SEQUENCES or kind in _MAPPINGS:
            if len(value) > MOST_OBJECTS**2:
                return False
            if not is_flat(value):
                unread += [*value, *value.values()] if kind in _MAPPINGS else value
        elif kind is Letter or (shared.knows(kind) and is_students_module(kind.__module__)):
            if kind.__bases__ != (object,) or not _copies_plainly(kind):
                return False
            unread += (each for each in vars(value).values() if type(each) not in ATOMS)
        else:
            return False
    return False


def _keeps_its_order(values: set[Any]) -> bool:
    rebuilt = set(iter(values))
    return ATOMS.issuperset(map(type, values)) and set_layouts([rebuilt]) == set_layouts([values])


def nearby(variables: list[Any]) -> list[Any]:
    """These variables, and what their small containers and helper objects hold."""
    found = list(variables)
    for value in variables:
        if isinstance(value, dict | list | tuple) and len(value) <= FEW:
            found += value.values() if isinstance(value, dict) else value
        elif not isinstance(value, type | ModuleType | Game):
            found += getattr(value, "__dict__", {}).values()
    return found


def stays_bound(value: object) -> bool:
    """`deepcopy` shares functions, so one that holds changeable state would leak between games."""
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, list | set | dict)
    cells = value.__closure__ or () if isinstance(value, FunctionType) else ()
    return any(type(cell.cell_contents) not in ATOMS for cell in cells)


def set_layouts(values: list[Any]) -> list[tuple[int, list[Any]]]:
    """What decides each set's order, now and as it grows: the size of its table, and its items.

    A set of objects is ordered by their addresses, which no run repeats anyway.
    """
    sets = (value for value in values if isinstance(value, set | frozenset))
    ordered = (each for each in sets if type(next(iter(each), "")) in (*ATOMS, tuple))
    return [(sys.getsizeof(each), list(each)) for each in ordered]
