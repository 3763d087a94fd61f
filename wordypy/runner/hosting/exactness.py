"""When a copy made in memory is as good as a fork, and when it is at least good enough."""

import dis
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from wordypy.games import Game, Hint
from wordypy.letter import Letter
from wordypy.runner.hosting.shared_state import SharedState, is_students_module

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
_OWN_WAYS = ("__slots__", "__del__", "__deepcopy__", "__setstate__", "__getattr__")
_SEQUENCES = (list, tuple, deque)
_MAPPINGS = (dict, Counter, OrderedDict, defaultdict)


def is_self_contained(bot_class: type, shared: SharedState) -> bool:
    """Can the bot's code reach no state but what `shared` found, and its own instance?"""
    if any(getattr(bot_class, name, None) for name in _OWN_WAYS):
        return False
    return all(map(_is_stateless, shared.foreign)) and all(map(_is_direct, shared.codes))


def _is_stateless(value: object) -> bool:
    owner = value if isinstance(value, ModuleType | type | FunctionType) else type(value)
    name = owner.__name__ if isinstance(owner, ModuleType) else owner.__module__
    if hasattr(value, "__self__") and not isinstance(value.__self__, ModuleType):
        return type(value.__self__).__module__ == "random"
    return name.partition(".")[0] in _STATELESS


def _is_direct(code: CodeType) -> bool:
    imports = (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    return _ROUNDABOUT.isdisjoint(code.co_names) and _STATELESS.issuperset(imports)


def is_plain_data(values: Iterable[Any], is_flat: Callable[[Any], bool]) -> bool:
    """Is this a modest amount of ordinary containers and objects, which copy exactly?"""
    unread = list(values)
    for _ in range(MOST_OBJECTS):
        if not unread:
            return True
        value = unread.pop()
        kind = type(value)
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
        elif kind is Letter or (
            kind.__bases__ == (object,) and is_students_module(kind.__module__)
        ):
            if not hasattr(value, "__dict__") or any(hasattr(kind, name) for name in _OWN_WAYS):
                return False
            unread += (each for each in vars(value).values() if type(each) not in ATOMS)
        else:
            return False
    return False


def _keeps_its_order(values: set[Any]) -> bool:
    """A set's order depends on the size of its table, and on the order that it was filled in."""
    rebuilt = set(iter(values))
    is_alike = list(rebuilt) == list(values) and sys.getsizeof(rebuilt) == sys.getsizeof(values)
    return is_alike and ATOMS.issuperset(map(type, values))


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


def word_sets(values: list[Any]) -> list[list[str]]:
    """The sets of words among these values, each in its present order."""
    lists = (list(value) for value in values if isinstance(value, set | frozenset) and value)
    return [words for words in lists if isinstance(words[0], str) and len(words[0]) > 1]
