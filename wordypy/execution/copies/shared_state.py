"""State that a bot keeps beside its instance: on classes, in modules, closures and defaults."""

import dis
import enum
import io
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from wordypy.submissions.explain import is_students

Values = dict[tuple[int, str], Any]
_ABSENT = object()
_PARTS_FOLLOWED = 20


class SharedState:
    """Finds the variables that a bot's code can reach, then reads and writes them all at once."""

    def __init__(self, *classes: type) -> None:
        # Each place is a namespace or an object, with the names to watch; None means all.
        self._places: list[tuple[Any, set[str] | None]] = []
        self._seen: dict[int, object] = {}
        self.ignored: set[tuple[int, str]] = set()
        # The student's code that was found, and what it uses that is not the student's.
        self.codes: list[CodeType] = []
        self.foreign: list[object] = []
        self._unread: list[Any] = list(classes)
        while self._unread:
            self._follow(self._unread.pop())

    def knows(self, value: object) -> bool:
        """Was this class or function followed?"""
        return id(value) in self._seen

    def read(self) -> Values:
        return {
            (index, name): value
            for index, (place, names) in enumerate(self._places)
            for name in ([n for n in vars(place) if n[:2] != "__"] if names is None else names)
            if (index, name) not in self.ignored and _is_data(value := _get(place, name))
        }

    def write(self, values: Values) -> None:
        for index, name in self.read().keys() - values.keys():
            place = self._places[index][0]
            place.pop(name) if isinstance(place, dict) else delattr(place, name)
        for (index, name), value in values.items():
            place = self._places[index][0]
            place.update({name: value}) if isinstance(place, dict) else setattr(place, name, value)

    def _follow(self, value: Any) -> None:
        """Watch the student's code in `value`, and everything that it refers to."""
        if type(value) is str or id(value) in self._seen:
            return
        self._seen[id(value)] = value
        if isinstance(value, FunctionType) and is_students(value.__code__.co_filename):
            self._follow_function(value)
        elif isinstance(value, type) and _can_hold_students_state(value):
            if not issubclass(value, enum.Enum):
                self._watch(value, None)
            self._unread += value.__bases__
        elif isinstance(value, ModuleType) and is_students_module(value.__name__):
            self._watch(value, None)
        elif isinstance(value, property):
            self._unread.append(value.fget)
        elif _is_data(value):
            self._unread.append(type(value))
            self._unread += _parts(value)
        elif value is not _ABSENT:
            self.foreign.append(value)
            self._unread.append(
                getattr(value, "__wrapped__", None)
            )  # Static methods, and decorators.

    def _follow_function(self, function: FunctionType) -> None:
        codes = list(_nested_codes(function.__code__))
        self.codes += codes
        names = {name for code in codes for name in code.co_names if not name.startswith("__")}
        # Reading is done at every position, so leave out what can never be a variable.
        assigned = {step.argval for code in codes for step in _stores(code)}
        self._watch(
            function.__globals__, {n for n in names if n in function.__globals__} | assigned
        )
        self._watch(function, None)
        if function.__defaults__ or function.__kwdefaults__:
            self._watch(function, {"__defaults__", "__kwdefaults__"})
        for cell in function.__closure__ or ():
            self._watch(cell, {"cell_contents"})

    def _watch(self, place: Any, names: set[str] | None) -> None:
        self._places.append((place, names))
        self._unread += [_get(place, name) for name in (vars(place) if names is None else names)]


def _get(place: Any, name: str) -> Any:
    if isinstance(place, dict):
        return place.get(name, _ABSENT)
    if isinstance(place, type):
        return vars(place).get(name, _ABSENT)
    try:
        return getattr(place, name)
    except ValueError:  # A closure's variable that has no value yet.
        return _ABSENT


def _is_data(value: object) -> bool:
    kind: type = type(value)
    if value is _ABSENT or not _is_data_type(kind):
        return False
    return not (isinstance(value, io.IOBase) and value.closed)


@cache
def _is_data_type(kind: type) -> bool:
    if issubclass(kind, type | ModuleType | MethodType | BuiltinFunctionType):
        return False
    return not (kind.__name__ == "_abc_data" or hasattr(kind, "__get__"))


def _can_hold_students_state(cls: type) -> bool:
    """Students also hang state on the classes that they import from us, as in `Bot.words = []`."""
    return is_students_module(cls.__module__) or cls.__module__ in ("wordypy.bot", "wordypy.letter")


def _parts(value: Any) -> Iterable[Any]:
    """The first things that a container or a student's object holds. The rest will be alike."""
    if isinstance(value, dict):
        value = value.values()
    elif is_students_module(type(value).__module__):
        value = getattr(value, "__dict__", {}).values()
    elif not isinstance(value, list | tuple | set | frozenset):
        return ()
    return [part for part in islice(value, _PARTS_FOLLOWED) if not isinstance(part, int | float)]


def _nested_codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_codes(constant)


def _stores(code: CodeType) -> Iterator[dis.Instruction]:
    return (step for step in dis.get_instructions(code) if step.opname == "STORE_GLOBAL")


def is_students_module(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    return is_students(file) if file else name not in sys.stdlib_module_names
