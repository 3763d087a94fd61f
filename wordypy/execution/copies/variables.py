"""Saves the variables of modules, classes and objects, and tells whose a module is."""

import gc
import sys
from collections.abc import Callable, Collection, Mapping
from functools import cache
from operator import is_
from types import ModuleType
from typing import Any

from wordypy.submissions.explain import is_students

# Using these leaves nothing behind that a guess could depend on, apart from the global random
# generators and files, which are watched elsewhere.
STATELESS_LIBRARIES = set(
    """abc array ast bisect builtins cmath codecs collections contextlib copy csv
    dataclasses datetime decimal difflib enum fractions functools genericpath hashlib heapq io
    itertools json logging math nt ntpath numbers operator os pathlib pickle platform posix
    posixpath pprint random re reprlib sitebuiltins statistics string struct sys textwrap time
    traceback types typing unicodedata warnings IPython numpy pandas scipy tqdm wordypy
    PIL""".split()  # noqa: SIM905
)
_ABSENT = object()


@cache
def is_stateless(library: str) -> bool:
    return library.partition(".")[0].removeprefix("_") in STATELESS_LIBRARIES


def is_students_module(variables: Mapping[str, Any]) -> bool:
    if isinstance(file := variables.get("__file__"), str):
        return is_students(file)
    return str(variables.get("__name__")).partition(".")[0] not in sys.stdlib_module_names


def save_variables(
    owner: Any, names: frozenset[str] | None
) -> tuple[Callable[[], None], dict[str, Any]]:
    """Save these variables of a class or a namespace, or all. Also gives their values."""
    is_class = isinstance(owner, type)
    now = vars(owner) if is_class else owner
    saved = now.copy() if names is None else {name: now[name] for name in now.keys() & names}

    def undo() -> None:
        for name in (now.keys() if names is None else now.keys() & names) - saved.keys():
            # A package must keep a part of itself that has been imported since.
            if f"{now.get('__name__')}.{name}" not in sys.modules:
                type.__delattr__(owner, name) if is_class else now.pop(name)
        for name, value in saved.items():
            if now.get(name, _ABSENT) is not value:
                type.__setattr__(owner, name, value) if is_class else now.update({name: value})

    return undo, saved


def save_attributes(owner: object, names: list[str]) -> tuple[Callable[[], None], list[Any]] | None:
    """Save an object, and give its values. None unless it holds just these attributes.

    This never asks for its `__dict__`, which in Python 3.11 and 3.12 makes it half as fast to use.
    """
    held = gc.get_referents(owner)  # Its attributes' values, and then its class.
    try:
        values = [object.__getattribute__(owner, name) for name in names]
    except AttributeError:
        return None
    if not are_same(held[:-1], values):
        return None

    def undo() -> None:
        if not are_same(gc.get_referents(owner), held):
            vars(owner).clear()
            vars(owner).update(zip(names, values, strict=True))

    return undo, values


def are_same(these: Collection[Any], those: Collection[Any]) -> bool:
    """Are they the very same objects, in the same order?"""
    return len(these) == len(those) and all(map(is_, these, those))


def forget_students_modules(known: Collection[str]) -> None:
    """Unload the student's modules that are not among these. A library cannot be unloaded."""
    if len(sys.modules) == len(known):
        return
    for name in sys.modules.keys() - known:
        variables = vars(sys.modules[name]) if type(sys.modules[name]) is ModuleType else {}
        if "__file__" in variables and is_students_module(variables):
            del sys.modules[name]
            package, _, part = name.rpartition(".")
            getattr(sys.modules.get(package), "__dict__", {}).pop(part, None)
