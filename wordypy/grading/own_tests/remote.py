"""Stand-ins for a submission's objects. Whatever is done to one is done in the bot's process.

Plain data comes back as a copy. Anything else stays there, and comes back as a number, so no code
of the student's ever runs here, not even to compare two values.
"""

import builtins
import io
import operator
import os
import pickle
import reprlib
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from wordypy.execution.backend import MAX_OUTPUT, Limits
from wordypy.execution.player import Player
from wordypy.execution.streams import Streams
from wordypy.submissions.explain import explain, is_students

_CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_ATOMS = (bool, int, float, str)
_SUBMISSION = -1
_ACTIONS: dict[str, Any] = {
    "get": getattr,
    "set": setattr,
    "call": lambda function, arguments, keywords: function(*arguments, **keywords),
    "item": operator.getitem,
    "list": list,
    "len": len,
    "bool": bool,
    "str": str,
    "isinstance": lambda kind, value: isinstance(value, kind),
}


class StudentError(Exception):
    """The submission ran over its time, died, or raised an error of its own kind."""


def is_from_student(error: BaseException) -> bool:
    return isinstance(error, StudentError) or isinstance(error.__cause__, StudentError)


class Caller:
    """The grader's end. Nothing that comes back is trusted."""

    def __init__(self, player: Player, limits: Limits) -> None:
        self._player = player
        self._move_time, self._left = limits.move_time, limits.time
        self._is_open = False

    def submission(self) -> "Remote":
        return Remote(self, _SUBMISSION, "the submission")

    def do(self, action: str, *arguments: Any) -> Any:
        if not self._is_open:
            self._player.move(0, (), 0)  # Its names are there, even if its bot cannot play.
            self._is_open = True
        limit = min(self._move_time, self._left)
        answer, returned = self._player.call(_do, action, pickle.dumps(arguments), limit=limit)
        self._left -= returned.activity.seconds
        if returned.failure:
            raise StudentError(returned.failure.reason)
        try:
            raised, value = answer[0], self._read(answer[1])
            sys.stdout.write(answer[2])  # For `capsys`.
            sys.stderr.write(answer[3])
            kinds = [getattr(builtins, name, None) for name in raised]
        except (TypeError, ValueError, LookupError, RecursionError):
            raise StudentError("The submission's process gave a garbled answer.") from None
        if not raised:
            return value
        # So that `pytest.raises(ValueError)` works. Nothing that would end or skip a test does.
        known = (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Exception))
        kind = next((kind for kind in known if not issubclass(kind, _NOT_RAISED_HERE)), Exception)
        raise kind(value) from StudentError(value)

    def _read(self, written: Any) -> Any:
        if not isinstance(written, list):
            return written if not isinstance(written, dict) else None
        kind, *parts = written
        if kind == "object":
            return Remote(self, int(parts[0]), str(parts[1]))
        values = map(self._read, parts)
        return dict(values) if kind == "dict" else _CONTAINERS[kind](values)


# These take more than a message to make, or would end a loop of the test's in silence.
_NOT_RAISED_HERE: Any = (UnicodeError, StopIteration, getattr(builtins, "ExceptionGroup", ()))


class Remote:
    """An object of the student's. It is equal only to itself."""

    def __init__(self, caller: Caller, number: int, shown: str) -> None:
        vars(self).update(_caller=caller, _number=number, _shown=shown)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        return self._caller.do("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._caller.do("set", self, name, value)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        named = {name: _sendable(value) for name, value in keywords.items()}
        return self._caller.do("call", self, [*map(_sendable, arguments)], named)

    def __getitem__(self, key: Any) -> Any:
        return self._caller.do("item", self, key)

    def __iter__(self) -> Iterator[Any]:
        yield from self._caller.do("list", self)

    def __len__(self) -> Any:
        return self._caller.do("len", self)

    def __bool__(self) -> bool:
        return self._caller.do("bool", self) is True

    def __instancecheck__(self, value: Any) -> bool:
        return self._caller.do("isinstance", self, value) is True

    def __str__(self) -> str:
        return str(self._caller.do("str", self))

    def __repr__(self) -> str:
        return str(self._shown)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Remote) and other._number == self._number

    def __hash__(self) -> int:
        return hash(self._number)

    def __reduce__(self) -> tuple[Any, ...]:
        return _recall, (self._number,)


class _SentFile:
    """The bot may not read the test's files, so one that is passed to it goes along."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __reduce__(self) -> tuple[Any, ...]:
        with open(self._path, "rb") as file:
            return _receive_file, (os.path.basename(self._path), file.read())


def _sendable(value: Any) -> Any:
    path = os.fspath(value) if type(value) is str or isinstance(value, os.PathLike) else ""
    return _SentFile(path) if os.path.isabs(path) and os.path.isfile(path) else value


# The rest runs beside the bot.

_held: list[Any] = []
_host: Any = None


class _Names:
    """The names of the bot's file, and then those of the submission's other files."""

    def __getattr__(self, name: str) -> Any:
        modules = [] if _host.bot is None else [sys.modules.get(type(_host.bot).__module__)]
        for module in list(sys.modules.values())[::-1]:
            if is_students(getattr(module, "__dict__", {}).get("__file__") or os.__file__):
                modules.append(module)
        for names in map(vars, filter(None, modules)):
            if name in names:
                return names[name]
        if _host.bot is None:
            raise AttributeError(f"The submission did not load, so `{name}` could not be tested.")
        raise AttributeError(f"The submission defines no `{name}`.")


def _do(host: Any, action: str, pickled: bytes) -> list[Any]:
    """The kinds of any error that was raised, its text or else the value, stdout and stderr."""
    global _host
    if host is not _host:
        _host, _held[:] = host, []
    out, err = Streams(MAX_OUTPUT), Streams(MAX_OUTPUT)
    answer: list[Any]
    with redirect_stdout(_as_text(out)), redirect_stderr(_as_text(err)):
        try:
            answer = [[], _written(_ACTIONS[action](*pickle.loads(pickled)))]
        except Exception as error:
            text = explain(error).removeprefix(f"{type(error).__name__}: ")
            answer = [[kind.__name__ for kind in type(error).__mro__], text]
    return [*answer, out.take()[0], err.take()[0]]


def _as_text(kept: Streams) -> io.TextIOWrapper:
    return io.TextIOWrapper(kept, "utf-8", "backslashreplace", newline="\n", write_through=True)


def _written(value: Any) -> Any:
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if value is None or isinstance(value, _ATOMS):
        return value
    if isinstance(value, dict):
        return ["dict", *map(_written, value.items())]
    for name, kind in _CONTAINERS.items():
        if type(value) is kind:
            return [name, *map(_written, value)]
    if not any(each is value for each in _held):
        _held.append(value)
    number = next(number for number, each in enumerate(_held) if each is value)
    return ["object", number, reprlib.repr(value)]


def _recall(number: int) -> Any:
    return _Names() if number == _SUBMISSION else _held[number]


def _receive_file(name: str, content: bytes) -> str:
    import tempfile

    path = os.path.join(tempfile.mkdtemp(), name)
    with open(path, "wb") as file:
        file.write(content)
    return path
