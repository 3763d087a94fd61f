"""When a function under `functools.cache` or `lru_cache` gives the same with or without it."""

import gc
from collections.abc import Collection, Iterable
from itertools import chain, islice
from types import FunctionType, ModuleType
from typing import Any

from wordypy.execution.copies.code import uses
from wordypy.execution.copies.kinds import ATOMS, is_students_module

_PURE_LIBRARIES = {"builtins", "collections", "itertools", "math", "operator", "string"}


class Caches:
    """A cache may be shared by every game if its function is pure, and its entries constant."""

    def __init__(self) -> None:
        self._checked: dict[Any, int] = {}  # Each cache's misses when it was last looked through.

    def is_harmless(self, cached: Any, rebound: Collection[str]) -> bool:
        """`rebound` names the global variables that the bot's code assigns to."""
        _, misses, most, size = cached.cache_info()
        if not size:
            self._checked.pop(cached, None)
            return True
        checked = self._checked.get(cached, 0)
        new = misses - checked if misses >= checked else size
        if not _is_pure(cached, rebound, set()):
            return False
        if new and not _are_constant(_entries(cached, new if most is None else None)):
            return False
        self._checked[cached] = misses
        return True

    def undo(self, cached: Any, rebound: Collection[str]) -> None:
        """Whatever was there at the snapshot was harmless, so it need not be kept."""
        if not self.is_harmless(cached, rebound):
            cached.cache_clear()
            self._checked.pop(cached, None)


def _entries(cached: Any, newest: int | None) -> Iterable[Any]:
    """The arguments and results, which only the garbage collector can list."""
    own = (vars(cached), cached.__wrapped__)
    held = [each for each in gc.get_referents(cached) if not any(each is o for o in own)]
    tables = [each for each in held if type(each) is dict]
    if len(tables) != 1:
        return [tables]  # A result is a dict, and so not constant.
    if newest is not None:
        return chain.from_iterable(islice(reversed(tables[0].items()), newest))
    return [each for each in held if each is not tables[0] and not isinstance(each, type)]


def _are_constant(values: Iterable[Any]) -> bool:
    level = list(values)
    while level := [each for each in level if type(each) not in ATOMS]:
        if not {tuple, frozenset}.issuperset(map(type, level)):
            return False
        level = list(chain.from_iterable(level))
    return True


def _is_pure(value: Any, rebound: Collection[str], seen: set[int]) -> bool:
    """Is this a constant, or code that reads only its arguments and other such values?"""
    if hasattr(type(value), "cache_clear"):
        value = value.__wrapped__
    if isinstance(value, ModuleType):
        return value.__name__ in _PURE_LIBRARIES and not is_students_module(vars(value))
    if not isinstance(value, FunctionType):
        is_library = callable(value) and getattr(value, "__module__", "") in _PURE_LIBRARIES
        return is_library or _are_constant([value])
    if id(value) in seen:
        return True
    seen.add(id(value))
    code, variables = uses(value.__code__), value.__globals__
    if value.__closure__ or code.writes or code.sets_attributes or code.imports or code.indirect:
        return False
    if vars(value) or "open" in code.reads or any(name in rebound for name in code.reads):
        return False
    defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    read = [variables[name] for name in code.reads if name in variables]
    return all(_is_pure(each, rebound, seen) for each in read + defaults)
