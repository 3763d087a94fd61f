"""Copies a bot with `deepcopy`: for Windows, and for bots in the caller's own process."""

import copy
import random
import sys
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from wordypy.runner.hosting.dice import State
from wordypy.runner.hosting.host import ClassLoader, Host
from wordypy.runner.hosting.shared_state import SharedState, Values
from wordypy.runner.protocol import Reply, Request

# A bot that takes longer than this to open is not rebuilt just to keep a set in its order.
SLOW_OPENING = 0.5
SET_ORDER_NOTE = (
    "The bot keeps words in a set, whose order changes when it is copied, so `replay` may break "
    "ties another way. Use a list, or sorted(...)."
)

_ATOMS = {str, int, float, bool, bytes, type(None)}
_FEW = 32


@dataclass(frozen=True)
class _Snapshot:
    bot: Any
    shared: Values
    dice: State


class CopyingHost:
    """Answers requests as a stack of forked processes would, from one process."""

    def __init__(self, host: Host, load_class: ClassLoader, *, trusted: bool = False) -> None:
        """A trusted bot is known to keep all its state on its instance."""
        self._host = host
        self._load_class = load_class
        self._trusted = trusted
        self._class: type | None = None
        self._shared = SharedState(None)
        self._originals: Values = {}
        self._pristine = _Snapshot(None, {}, (None, None))
        self._first_seed = 0
        self._opening_seconds = 0.0
        self._kept: list[_Snapshot] = []
        self._flat: dict[int, Any] = {}

    @property
    def leaks(self) -> bool:
        """Does the bot's module hold something that cannot be copied, such as a generator?"""
        return bool(self._shared.ignored)

    def back(self) -> None:
        self._restore(self._kept.pop())

    def answer(self, request: Request) -> Reply:
        if request.action == "load":
            self._kept.clear()
            return self._host.load(request, lambda notes: self._fresh_class(request.seed, notes))
        notes: list[str] = []
        obstacle = self._keep(notes) if request.keep else ""
        reply = self._host.answer(request)
        reply.level, reply.obstacle = len(self._kept), obstacle
        reply.notes += notes
        if request.action == "open":
            self._opening_seconds = reply.seconds
        return reply

    def close(self) -> None:
        """Give the class and its module their own objects back, untouched."""
        self._shared.write(self._originals)

    def _fresh_class(self, seed: int, notes: list[str]) -> type:
        if self._class is None:
            self._host.dice.seed(seed)
            self._class, self._first_seed = self._load_class(notes), seed
            self._shared = SharedState(None if self._trusted else self._class)
            for key, value in self._shared.read().items():
                if not self._can_copy(value):
                    self._shared.ignored.add(key)
            self._originals = self._shared.read()
            self._pristine = _Snapshot(None, self._originals, self._host.dice.state())
        self._restore(self._copy(self._pristine))
        if seed != self._first_seed:
            self._host.dice.seed(seed)
        return self._class

    def _keep(self, notes: list[str]) -> str:
        """Put a copy aside, or say what stands in the way."""
        live = _Snapshot(self._host.bot, self._shared.read(), self._host.dice.state())
        try:
            kept = self._copy(live)
        except Exception as error:
            return f"cannot be copied ({error})"
        if not self._trusted:
            if any(map(_stays_bound, _nearby(live))):
                return "keeps a function that is tied to the original"
            if _word_sets(live) != _word_sets(kept):
                if self._opening_seconds < SLOW_OPENING:
                    return "keeps words in a set, whose order a copy would change"
                notes.append(SET_ORDER_NOTE)
        self._kept.append(kept)
        return ""

    def _restore(self, snapshot: _Snapshot) -> None:
        self._host.bot = snapshot.bot
        self._shared.write(snapshot.shared)
        self._host.dice.restore(snapshot.dice)

    def _can_copy(self, value: object) -> bool:
        try:
            self._copy(_Snapshot(None, {(0, ""): value}, (None, None)))
        except Exception:
            return False
        return True

    def _copy(self, snapshot: _Snapshot) -> _Snapshot:
        # `self.pick = random.choice` must stay tied to the generator that is seeded.
        memo: dict[int, Any] = {id(kept): kept for kept in (random._inst, sys.stdout, sys.stderr)}
        for value in _variables(snapshot):
            if isinstance(value, ModuleType):
                memo[id(value)] = value
            elif self._is_flat(value):  # deepcopy would visit each of thousands of words.
                memo[id(value)] = copy.copy(value)
        bot = copy.deepcopy(snapshot.bot, memo)
        shared = {key: copy.deepcopy(value, memo) for key, value in snapshot.shared.items()}
        return _Snapshot(bot, shared, snapshot.dice)

    def _is_flat(self, value: Any) -> bool:
        """Is this a container of plain values only?"""
        if type(value) is dict:
            return {*map(type, value), *map(type, value.values())} <= _ATOMS
        if type(value) not in (list, tuple, set, frozenset):
            return False
        # The same long word list comes by at every position, and comparing it is quicker.
        if len(value) > 1000 and self._flat.get(len(value)) == value:
            return True
        types = set(map(type, value))
        if len(value) > 1000 and types == {str} and len(self._flat) < _FEW:
            self._flat[len(value)] = copy.copy(value)
        return types <= _ATOMS


def _variables(snapshot: _Snapshot) -> list[Any]:
    return [*getattr(snapshot.bot, "__dict__", {}).values(), *snapshot.shared.values()]


def _nearby(snapshot: _Snapshot) -> list[Any]:
    """The bot's variables, and what its small containers and helper objects hold."""
    found = _variables(snapshot)
    for value in list(found):
        if isinstance(value, dict | list | tuple) and len(value) <= _FEW:
            found += value.values() if isinstance(value, dict) else value
        elif not isinstance(value, type | ModuleType):
            found += getattr(value, "__dict__", {}).values()
    return found


def _stays_bound(value: object) -> bool:
    """`deepcopy` shares functions, so one that holds changeable state would leak between games."""
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, list | set | dict)
    cells = value.__closure__ or () if isinstance(value, FunctionType) else ()
    return any(type(cell.cell_contents) not in _ATOMS for cell in cells)


def _word_sets(snapshot: _Snapshot) -> list[list[str]]:
    sets = (value for value in _nearby(snapshot) if isinstance(value, set | frozenset))
    lists = (list(value) for value in sets if value)
    return [words for words in lists if isinstance(words[0], str) and len(words[0]) > 1]
