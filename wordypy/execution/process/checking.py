"""Turns JSON that cannot be trusted into a message, by the annotations of the message's type.

Every value must have just the type that its field declares. Text is cut at MAX_TEXT characters,
and a list at MAX_ITEMS. `Annotated[str, most]` allows longer text, and `Annotated[float, most]`
requires a number from 0 to `most`. A named tuple or a dataclass is written as a list of its fields.
"""

from collections.abc import Callable
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from wordypy.execution.messages import MAX_TEXT

MAX_ITEMS = 100

Reader = Callable[[Any], Any]


class GarbledError(Exception):
    """What came from a bot's process is not the message that was expected."""


@cache
def reader(kind: Any) -> Reader:
    """A function that makes a value of this type out of parsed JSON, or raises GarbledError."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is str:
        return partial(_text, MAX_TEXT)
    if kind in (bool, int, NoneType):
        return partial(_exactly, kind)
    if origin is Annotated:
        inner, most = arguments
        return partial(_text, most) if inner is str else partial(_number, inner, most)
    if origin is Literal:
        return partial(_one_of, arguments)
    if origin in (Union, UnionType):
        return partial(_either, NoneType in arguments, [reader(each) for each in arguments])
    if origin is list or (origin is tuple and arguments[1:] == (...,)):
        return partial(_sequence, origin, reader(arguments[0]))
    if origin or not (fields := get_type_hints(kind, include_extras=True)):
        raise TypeError(f"A message cannot hold a {kind}.")
    return partial(_record, kind, [reader(each) for each in fields.values()])


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise GarbledError
    return value


def _text(most: int, value: Any) -> str:
    if type(value) is not str:
        raise GarbledError
    return value[:most]


def _number(kind: type, most: float, value: Any) -> Any:
    if type(value) not in (kind, int) or not 0 <= value <= most:
        raise GarbledError
    return kind(value)


def _one_of(choices: tuple[str, ...], value: Any) -> Any:
    if value not in choices:
        raise GarbledError
    return value


def _either(is_optional: bool, readers: list[Reader], value: Any) -> Any:
    if value is None and is_optional:
        return None
    for read in readers:
        try:  # This runs for every move, and `suppress` is slow.
            return read(value)
        except GarbledError:
            continue
    raise GarbledError


def _sequence(kind: type, read: Reader, value: Any) -> Any:
    if type(value) is not list:
        raise GarbledError
    return kind(map(read, value[:MAX_ITEMS]))


def _record(kind: type, readers: list[Reader], value: Any) -> Any:
    if type(value) is not list or len(value) != len(readers):
        raise GarbledError
    return kind(*[read(each) for read, each in zip(readers, value, strict=True)])
