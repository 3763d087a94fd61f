"""Holds a class in the caller's own process to an assignment's rule against borrowing.

In a child process the import itself is refused. Here it has happened already, so what it brought
is put out of reach while the bot plays.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import wordypy
from wordypy.submissions.explain import LoadError, is_students
from wordypy.submissions.reference import ANSWERS, reference_paths

Namespace = dict[str, Any]


def refusal(module: str) -> str:
    return f"This assignment does not allow borrowing {module}. Write your own."


def require_own_bases(bot: type) -> None:
    """Raise LoadError if the class extends one of our bots."""
    for base in bot.__mro__:
        if _is_an_answer(base.__module__):
            raise LoadError(refusal(base.__module__))


def borrowed_by(bot: type) -> list[str]:
    """A sentence for each global name of the student's that stands for something borrowed."""
    return [
        f"`{name}` will be missing when your file is graded. {refusal(_home_of(space[name]))}"
        for space, name in _borrowed_names(bot)
    ]


@contextmanager
def without_borrowing(bot: type) -> Iterator[None]:
    """Meanwhile, the solver and our bots can be neither named nor imported."""
    places = _borrowed_names(bot)
    places += [(vars(wordypy), name) for name in ANSWERS if name in vars(wordypy)]
    places += [(sys.modules, name) for name in list(sys.modules) if _is_an_answer(name)]
    hidden = [(space, name, space.pop(name)) for space, name in places]
    sys.meta_path.insert(0, finder := _Refuser())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for space, name, value in hidden:
            space[name] = value


class _Refuser:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if _is_an_answer(name):
            raise ImportError(refusal(name))


def _is_an_answer(module: str) -> bool:
    package, _, rest = module.partition(".")
    if package == "bots":  # Students keep their own bots in that folder too.
        return any(path.stem == rest for path in reference_paths())
    return package == "wordypy" and rest.partition(".")[0] in ANSWERS


def _home_of(value: object) -> str:
    """The name of the module that a value comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    return str((value if isinstance(value, type | FunctionType) else type(value)).__module__)


def _borrowed_names(bot: type) -> list[tuple[Namespace, str]]:
    return [
        (space, name)
        for space in namespaces_of(bot)
        for name, value in space.items()
        if _is_an_answer(_home_of(value)) and not name.startswith("_")
    ]


def namespaces_of(bot: type) -> list[Namespace]:
    """The globals of the bot's methods, and of the student's other files that those name."""
    spaces: dict[int, Namespace] = {}
    unread = [member for cls in bot.__mro__ for member in vars(cls).values()]
    while unread:
        space = _students_globals(unread.pop())
        if space and id(space) not in spaces:
            spaces[id(space)] = space
            unread += space.values()
    return list(spaces.values())


def _students_globals(value: object) -> Namespace | None:
    if isinstance(value, FunctionType) and is_students(value.__code__.co_filename):
        return None if _is_an_answer(_home_of(value)) else value.__globals__
    if isinstance(value, ModuleType) and not _is_an_answer(value.__name__):
        file = vars(value).get("__file__")
        return vars(value) if isinstance(file, str) and is_students(file) else None
    return None
