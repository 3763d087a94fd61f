"""Saves everything that a bot can reach, so that it can be put back in place.

The very same objects are given their old contents again. So whatever referred to them still
does, be it a closure, a bound method or a view of an array.
"""

import io
import math
import random
import sys
from abc import ABC, ABCMeta
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, Generic

from wordypy.execution.copies import kinds
from wordypy.execution.copies.kinds import ATOMS, Saver, Undo
from wordypy.execution.copies.variables import (
    are_same,
    forget_students_modules,
    is_stateless,
    is_students_module,
    save_attributes,
    save_variables,
)

# Saving an object takes about as long as saving this many items of a list, or bytes of an array.
_ITEMS_AN_OBJECT, _BYTES_AN_OBJECT = 100, 10_000
# Nearly every bot reaches these, and none keeps anything on them.
_BASES = (object, type, ABC, ABCMeta, Generic)
# With these, code reaches state that it does not name, or that no snapshot holds.
_INDIRECT = {"globals", "eval", "exec", "__import__", "modules", "cache_info", "resize", "chdir"}
_MOST_CONSTANTS = 40
_LONG = 1000  # Items.
_NEW_SET_BYTES = set().__sizeof__()


@dataclass
class Snapshot:
    """How to put back each object that was saved, and what could not be saved."""

    undos: list[Undo] = field(default_factory=list)
    obstacle: str = ""  # Why it is not exact, as in "The bot ...".
    unsaved: str = ""  # An obstacle that even a whole snapshot cannot get round.
    has_filled_cache: bool = False
    # Python cannot give a set its old order again. So these, each with its items, must not change.
    fixed_sets: list[tuple[set[Any], list[Any]]] = field(default_factory=list)

    def is_spoiled(self) -> bool:
        return not all(are_same(items, saved) for items, saved in self.fixed_sets)

    def restore(self) -> None:
        for undo in self.undos:
            undo()
        for items, saved in self.fixed_sets:
            if not are_same(items, saved):
                items.clear()
                items.update(saved)


class Copier:
    """Takes the snapshots of one bot, and remembers what it has learnt of the bot's code."""

    def __init__(self, bot_class: type, constants: Iterable[object] = ()) -> None:
        """The `constants` are known never to change, and neither does anything that they hold."""
        self._package = bot_class.__module__.partition(".")[0]
        self._names: frozenset[str] = frozenset()  # All that the student's code mentions.
        self._visitors: dict[type, Callable[[Any], None]] = {}
        self._attributes: dict[type, list[str]] = {}  # Those that an object of each class had.
        # Long tuples of atoms, such as the game's words, join these as they are found.
        self._constants = {id(each): each for each in (*constants, *_BASES)}
        self._words: list[str] = []  # A copy of the word list, once one has been found.
        self._namespaces: dict[int, tuple[bool, object]] = {}  # Is each one the student's?
        self._modules: frozenset[str] = frozenset()
        # These are of the snapshot that is being taken.
        self._snapshot, self._size, self._whole = Snapshot(), 0.0, False
        self._unread: list[Any] = []
        self._seen: dict[int, object] = {}

    @property
    def may_pop(self) -> bool:
        """`pop` goes on from where it last stopped in a set, which nothing shows or resets."""
        return "pop" in self._names

    def take(self, roots: list[Any], *, most: float = math.inf, whole: bool = False) -> Snapshot:
        """Stops at an obstacle, or after `most` objects. A `whole` one saves all that it can."""
        names = self._names
        snapshot = self._snapshot = Snapshot()
        unread = self._unread = list(roots)
        self._size, self._whole = 0, whole
        # The global generator is saved apart, and the streams are the grader's.
        given = (random._inst, sys.stdin, sys.stdout, sys.stderr, sys.modules)
        seen = self._seen = {id(each): each for each in given} | self._constants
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
        self._snapshot, self._unread, self._seen = Snapshot(), [], {}
        if names is not self._names:
            return self.take(roots, most=most, whole=whole)  # It has found more names to follow.
        if len(self._modules) != len(sys.modules):
            self._modules = frozenset(sys.modules)
        snapshot.undos.append(partial(forget_students_modules, self._modules))
        return snapshot

    def _visitor(self, kind: type) -> Callable[[Any], None]:
        """The method that saves objects of this type."""
        if kinds.is_constant(kind):
            return lambda value: None
        if issubclass(kind, type):
            return self._class
        special: dict[str, Callable[[Any], None]] = {
            "builtins.function": self._function,
            "builtins.module": lambda module: self._namespace(vars(module)),
            "builtins.list": self._list,
            "builtins.set": self._set,
            "functools._lru_cache_wrapper": self._cache,
        }
        if (name := kinds.full_name(kind)) in special:
            return special[name]
        if name in kinds.SAVERS:
            return partial(self._contents, kinds.SAVERS[name])
        # Putting back the insides of an unknown library could damage the caller's process.
        is_known = self._is_own_class(kind) or is_stateless(kind.__module__)
        if is_known and (savers := kinds.savers_of_instance(kind)):
            return partial(self._instance, savers)
        return self._unknown

    def _contents(self, saver: Saver, value: Any) -> None:
        if type(value).__name__ == "ndarray" and value.base is None:
            self._size += value.nbytes / _BYTES_AN_OBJECT
        undo, held = saver(value)
        self._size += len(held) / _ITEMS_AN_OBJECT
        if undo:
            self._snapshot.undos.append(undo)
        if not ATOMS.issuperset(map(type, held)):
            self._unread += held
        elif type(value) is tuple and len(held) > _LONG and len(self._constants) < _MOST_CONSTANTS:
            self._constants[id(value)] = value

    def _instance(self, savers: list[Saver], value: Any) -> None:
        for saver in savers:
            self._contents(saver, value)
        kind = type(value)
        self._unread.append(kind)
        if kind in self._attributes and (saved := save_attributes(value, self._attributes[kind])):
            self._snapshot.undos.append(saved[0])
            self._unread += saved[1]
            return
        with suppress(AttributeError):
            attributes = object.__getattribute__(value, "__dict__")
            self._unread.append(attributes)
            if savers == [kinds.SAVERS["builtins.object"]]:  # It holds nothing else.
                self._attributes[kind] = list(attributes)

    def _class(self, cls: type) -> None:
        is_own = self._is_own_class(cls)
        if not is_own:
            self._require_stateless(cls.__module__)
        if not kinds.is_native(cls):
            self._unread += (*cls.__bases__, type(cls))
            # Students hang state even on a library's class, as in `Bot.words = []`.
            self._variables(cls, None if is_own else self._names, is_own)

    def _namespace(self, variables: dict[str, Any]) -> None:
        self._seen[id(variables)] = variables
        is_own = self._is_own(variables)
        names: frozenset[str] | None = self._names
        if not is_own:
            self._require_stateless(variables["__name__"])
        elif indirect := self._names & _INDIRECT:
            self._refuse(f"uses `{min(indirect)}`")
            names = None
        self._variables(variables, names, is_own)

    def _variables(self, owner: Any, names: frozenset[str] | None, is_own: bool) -> None:
        undo, saved = save_variables(owner, names)
        self._snapshot.undos.append(undo)
        for name, value in saved.items():
            if name.startswith("__") and not (callable(value) and "annotate" not in name):
                continue  # Of Python's own names, only a method can lead to any state.
            if is_own or type(value) is not FunctionType or self._is_own(value.__globals__):
                self._unread.append(value)

    def _function(self, function: FunctionType) -> None:
        self._unread += function.__closure__ or ()
        variables = function.__globals__
        if not self._is_own(variables):
            self._require_stateless(variables.get("__name__", ""))
            return
        self._unread += (vars(function), function.__defaults__, function.__kwdefaults__)
        names = _names_in(function.__code__)
        if not names <= self._names:
            self._names |= names
        if id(variables) not in self._seen:
            self._namespace(variables)
        for name in names:  # Any of them may be a module that the function imports.
            module = sys.modules.get(name) or sys.modules.get(
                f"{variables.get('__package__')}.{name}"
            )
            if type(module) is ModuleType and (is_stateless(name) or self._is_own(vars(module))):
                self._unread.append(module)

    def _list(self, items: list[Any]) -> None:
        """Most bots keep the whole word list as it is, so their snapshots share one copy of it."""
        words = self._words
        if len(items) > max(len(words), _LONG) and {str}.issuperset(map(type, items)):
            words = self._words = items.copy()
        if not _are_equal(items, words):
            self._contents(kinds.SAVERS["builtins.list"], items)
            return

        def undo() -> None:
            if not _are_equal(items, words):
                items[:] = words

        self._snapshot.undos.append(undo)

    def _set(self, items: set[Any]) -> None:
        saved = list(items)
        if not saved and items.__sizeof__() == _NEW_SET_BYTES and not self.may_pop:
            self._snapshot.undos.append(items.clear)
        else:
            self._snapshot.fixed_sets.append((items, saved))
            self._contents(lambda items: (None, saved), items)

    def _cache(self, cached: Any) -> None:
        """A function under `lru_cache`. Its entries cannot be saved, but they can be cleared."""
        self._unread.append(cached.__wrapped__)
        if self._is_own(getattr(cached.__wrapped__, "__globals__", {})):
            is_filled = cached.cache_info().currsize > 0
            self._snapshot.has_filled_cache |= is_filled
            if self._whole or not is_filled:
                self._snapshot.undos.append(cached.cache_clear)

    def _unknown(self, value: object) -> None:
        if not (isinstance(value, io.IOBase) and value.closed):
            self._refuse(f"keeps an object of type {type(value).__name__}", unsaved=True)

    def _is_own(self, variables: dict[str, Any]) -> bool:
        """Are these the variables of the student's own module, even an installed one?"""
        if (known := self._namespaces.get(id(variables))) is None:
            package = str(variables.get("__name__")).partition(".")[0]
            is_bots = package == self._package and not is_stateless(package)
            known = is_bots or is_students_module(variables), variables
            self._namespaces[id(variables)] = known
        return known[0]

    def _is_own_class(self, cls: type) -> bool:
        module = sys.modules.get(cls.__module__)
        if kinds.is_native(cls):
            return False
        return not module or cls.__module__ == "builtins" or self._is_own(vars(module))

    def _require_stateless(self, library: str) -> None:
        if not is_stateless(library):
            package = library.partition(".")[0].removeprefix("_")
            self._refuse(f"uses the module {package}", unsaved=True)

    def _refuse(self, obstacle: str, *, unsaved: bool = False) -> None:
        self._snapshot.obstacle = self._snapshot.obstacle or obstacle
        if unsaved:
            self._snapshot.unsaved = self._snapshot.unsaved or obstacle


def _are_equal(items: list[Any], words: list[str]) -> bool:
    try:
        return items == words
    except Exception:  # An item is no longer a string, and cannot be compared with one.
        return False


@cache
def _names_in(code: CodeType) -> frozenset[str]:
    """The global variables, attributes and modules that this code, or code inside it, mentions."""
    names = {name for name in code.co_names if not name.startswith("__") or name in _INDIRECT}
    inner = [_names_in(each) for each in code.co_consts if isinstance(each, CodeType)]
    return frozenset(names).union(*inner)
