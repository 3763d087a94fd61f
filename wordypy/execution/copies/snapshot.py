"""Saves everything that a bot can reach, so that it can be put back in place.

The very same objects are given their old contents again. So whatever referred to them still
does, be it a closure, a bound method or a view of an array.
"""

import io
import math
import random
import sys
from abc import ABC, ABCMeta
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, Generic

from wordypy.execution.copies import kinds, set_saver
from wordypy.execution.copies.caches import Caches
from wordypy.execution.copies.code import uses
from wordypy.execution.copies.kinds import ATOMS, Saver, Undo

# Saving an object takes about as long as saving this many items of a list, or bytes of an array.
_ITEMS_AN_OBJECT, _BYTES_AN_OBJECT = 100, 10_000

# Nearly every bot reaches these, and none keeps anything on them.
_BASES = (object, type, ABC, ABCMeta, Generic)


@dataclass
class Snapshot:
    undos: list[Undo] = field(default_factory=list)
    obstacle: str = ""  # Why it is not exact, as in "The bot ...".
    unsaved: str = ""  # An obstacle that even a whole snapshot cannot get round.

    def restore(self) -> None:
        for undo in self.undos:
            undo()


class Copier:
    """Takes the snapshots of one bot, and remembers what it has learnt of the bot's code."""

    def __init__(self, bot_class: type) -> None:
        self._package = bot_class.__module__.partition(".")[0]
        self._savers = kinds.SAVERS | {"builtins.set": set_saver() or self._set_without_order}
        self._caches = Caches()
        self._attributes: frozenset[str] = frozenset()  # All that the student's code names.
        self._rebound: set[str] = set()
        self._visitors: dict[type, Callable[[Any], None]] = {}
        self._flat: dict[int, object] = {}  # Long tuples of plain values, such as the game's words.
        self._namespaces: dict[int, tuple[bool, object]] = {}  # Is each one the student's?
        self._modules: frozenset[str] = frozenset()
        self._snapshot, self._size = Snapshot(), 0.0
        self._unread: list[Any] = []

    def take(self, roots: list[Any], *, most: float = math.inf, whole: bool = False) -> Snapshot:
        """Stops at an obstacle, or after `most` objects. A `whole` one saves all that it can."""
        attributes, rebound = self._attributes, len(self._rebound)
        snapshot = self._snapshot = Snapshot()
        unread = self._unread = list(roots)
        self._size = 0
        # The global generator is saved apart, and the streams are the grader's.
        given = (random._inst, sys.stdin, sys.stdout, sys.stderr, sys.modules)
        seen = {id(each): each for each in (*given, *_BASES)} | self._flat
        while unread and (whole or not snapshot.obstacle):
            kind = type(value := unread.pop())
            if kind in ATOMS or id(value) in seen:
                continue
            seen[id(value)] = value
            if kind not in self._visitors:
                self._visitors[kind] = self._visitor(kind)
            self._visitors[kind](value)
            self._size += 1
            if self._size > most:
                snapshot.obstacle = "keeps too much to copy quickly"
        # Holding on to an object would put off its `__del__`.
        self._snapshot, self._unread = Snapshot(), []
        if (attributes, rebound) != (self._attributes, len(self._rebound)):
            return self.take(roots, most=most, whole=whole)  # It has found more names to follow.
        if len(self._modules) != len(sys.modules):
            self._modules = frozenset(sys.modules)
        snapshot.undos.append(partial(kinds.forget_students_modules, self._modules))
        return snapshot

    def _visitor(self, kind: type) -> Callable[[Any], None]:
        names = [kinds.full_name(base) for base in kind.__mro__]
        if kinds.CONSTANT.intersection(names) or kind.__name__ == "cython_function_or_method":
            return lambda value: None
        if issubclass(kind, type):
            return self._class
        special: dict[str, Callable[[Any], None]] = {
            "builtins.function": self._function,
            "builtins.module": self._module,
            "functools._lru_cache_wrapper": self._cache,
        }
        if names[0] in special:
            return special[names[0]]
        if names[0] in self._savers:
            return partial(self._contents, self._savers[names[0]])
        native = kinds.full_name(next(filter(kinds.is_native, kind.__mro__)))
        if native not in self._savers or hasattr(kind, "__del__") or self._is_foreign(kind):
            return self._unknown
        slotted = (vars(base) for base in kind.__mro__ if "__slots__" in vars(base))
        members = (member for each in slotted for member in each.values())
        slots = [partial(kinds.save_slot, m) for m in members if type(m) is MemberDescriptorType]
        return partial(self._instance, [self._savers[native], *slots])

    def _contents(self, saver: Saver, value: Any) -> None:
        if type(value).__name__ == "ndarray" and value.base is None:
            self._size += value.nbytes / _BYTES_AN_OBJECT
        undo, held = saver(value)
        self._size += len(held) / _ITEMS_AN_OBJECT
        if undo:
            self._snapshot.undos.append(undo)
        if not ATOMS.issuperset(map(type, held)):
            self._unread += held
        elif type(value) is tuple and len(held) > 1000 and len(self._flat) < 32:
            self._flat[id(value)] = value

    def _instance(self, savers: list[Saver], value: Any) -> None:
        for saver in savers:
            self._contents(saver, value)
        self._unread.append(type(value))
        with suppress(AttributeError):
            self._unread.append(object.__getattribute__(value, "__dict__"))

    def _class(self, cls: type) -> None:
        if kinds.is_native(cls):
            self._require_stateless(cls.__module__)
            return
        self._unread += (*cls.__bases__, type(cls))
        module = sys.modules.get(cls.__module__)
        if not module or cls.__module__ == "builtins" or self._is_own(vars(module)):
            self._own_names(cls)
        else:
            self._library_names(cls, cls.__module__)

    def _module(self, module: ModuleType) -> None:
        if self._is_own(vars(module)):
            self._own_names(vars(module))
        else:
            self._library_names(vars(module), module.__name__)

    def _own_names(self, owner: Any) -> None:
        undo, saved = kinds.save_names(owner, None)
        self._snapshot.undos.append(undo)
        self._unread += (v for name, v in saved.items() if name[:2] != "__" or callable(v))

    def _library_names(self, owner: Any, library: str) -> None:
        """Students hang state even on these, as in `Bot.words = []`."""
        self._require_stateless(library)
        undo, saved = kinds.save_names(owner, self._attributes)
        self._snapshot.undos.append(undo)
        for value in saved.values():
            if type(value) is not FunctionType or self._is_own(value.__globals__):
                self._unread.append(value)

    def _function(self, function: FunctionType) -> None:
        variables = function.__globals__
        self._unread += function.__closure__ or ()
        if not self._is_own(variables):
            self._require_stateless(variables.get("__name__", ""))
            return
        code = uses(function.__code__)
        self._unread += (vars(function), function.__defaults__, function.__kwdefaults__)
        self._unread += map(variables.get, code.reads)
        if not code.attributes <= self._attributes:
            self._attributes |= code.attributes
        self._rebound.update(code.writes, code.sets_attributes)  # As in `helper.LIMIT = 3`.
        if code.writes:
            self._snapshot.undos.append(kinds.save_names(variables, code.writes)[0])
        if code.indirect:
            self._refuse(f"uses `{code.indirect}`")
            self._own_names(variables)
        for name in code.imports:
            beside = f"{variables.get('__package__')}.{name}".rstrip(".")  # If it is relative.
            self._import(beside if beside in sys.modules else name)

    def _import(self, name: str) -> None:
        package = name.partition(".")[0]
        self._unread += (sys.modules.get(name), sys.modules.get(package))
        if name not in sys.modules and package not in kinds.STATELESS_LIBRARIES:
            self._refuse(f"imports {name} as it plays")

    def _cache(self, cached: Any) -> None:
        self._unread.append(cached.__wrapped__)
        if self._is_own(getattr(cached.__wrapped__, "__globals__", {})):
            self._snapshot.undos.append(partial(self._caches.undo, cached, self._rebound))
            if not self._caches.is_harmless(cached, self._rebound):
                self._refuse("keeps a cache of things that can change", unsaved=True)

    def _set_without_order(self, items: set[Any]) -> tuple[Undo, Collection[Any]]:
        self._refuse("keeps a set, whose order cannot be copied here")
        snapshot, saved = self._snapshot, list(items)

        def undo() -> None:
            if list(items) != saved:
                snapshot.unsaved = snapshot.unsaved or "changes the order of a set"
                items.clear()
                items.update(saved)

        return undo, saved

    def _unknown(self, value: object) -> None:
        if not (isinstance(value, io.IOBase) and value.closed):
            self._refuse(f"keeps an object of type {type(value).__name__}", unsaved=True)

    def _is_own(self, variables: Mapping[str, Any]) -> bool:
        """A bot that was installed as a package is its author's too."""
        if (known := self._namespaces.get(id(variables))) is None:
            package = str(variables.get("__name__")).partition(".")[0]
            is_bots = package == self._package and package not in kinds.STATELESS_LIBRARIES
            known = is_bots or kinds.is_students_module(variables), variables
            self._namespaces[id(variables)] = known
        return known[0]

    def _is_foreign(self, cls: type) -> bool:
        """Putting back the insides of an unknown library could damage the caller's process."""
        module = sys.modules.get(cls.__module__)
        return bool(module) and not (self._is_own(vars(module)) or _is_stateless(cls.__module__))

    def _require_stateless(self, library: str) -> None:
        if not _is_stateless(library):
            package = library.partition(".")[0].removeprefix("_")
            self._refuse(f"uses the module {package}", unsaved=True)

    def _refuse(self, obstacle: str, *, unsaved: bool = False) -> None:
        self._snapshot.obstacle = self._snapshot.obstacle or obstacle
        self._snapshot.unsaved = self._snapshot.unsaved or obstacle * unsaved


def _is_stateless(library: str) -> bool:
    return library.partition(".")[0].removeprefix("_") in kinds.STATELESS_LIBRARIES
