"""A bot's whole state, copied in memory."""

import copy
import random
import sys
from types import ModuleType
from typing import Any, NamedTuple

from wordypy.execution.copies.exactness import ATOMS, FEW
from wordypy.execution.copies.shared_state import SharedState, Values
from wordypy.execution.host import Host
from wordypy.execution.random_state import State

_LONG = 1000


class Snapshot(NamedTuple):
    bot: Any
    shared: Values
    random_state: State

    def variables(self) -> list[Any]:
        return [*getattr(self.bot, "__dict__", {}).values(), *self.shared.values()]


class Snapshots:
    """Takes, copies and restores the state of a host's bot."""

    def __init__(self, host: Host, shared: SharedState) -> None:
        self.shared = shared
        self._host = host
        self._word_lists: dict[tuple[type, int], Any] = {}

    def live(self) -> Snapshot:
        """The state itself, not a copy."""
        return Snapshot(self._host.bot, self.shared.read(), self._host.random_state.state())

    def restore(self, snapshot: Snapshot) -> None:
        self._host.bot = snapshot.bot
        self.shared.write(snapshot.shared)
        self._host.random_state.restore(snapshot.random_state)

    def copy(self, snapshot: Snapshot) -> Snapshot:
        # `self.pick = random.choice` must stay tied to the generator that is seeded.
        memo: dict[int, Any] = {id(kept): kept for kept in (random._inst, sys.stdout, sys.stderr)}
        for value in snapshot.variables():
            if isinstance(value, ModuleType):
                memo[id(value)] = value
            elif self.is_flat(value):
                memo[id(value)] = copy.copy(value)  # deepcopy would visit every word.
        bot = copy.deepcopy(snapshot.bot, memo)
        shared = {key: copy.deepcopy(value, memo) for key, value in snapshot.shared.items()}
        return Snapshot(bot, shared, snapshot.random_state)

    def is_flat(self, value: Any) -> bool:
        """Is this a container of plain values only?"""
        kind = type(value)
        if kind is dict:
            return ATOMS.issuperset(map(type, value)) and ATOMS.issuperset(
                map(type, value.values())
            )
        if kind not in (list, tuple, frozenset):
            return False
        if len(value) < _LONG:
            return ATOMS.issuperset(map(type, value))
        # The same long word list comes by at every position, and comparing it is quicker.
        key = kind, len(value)
        if type(next(iter(value))) is str and self._word_lists.get(key) == value:
            return True
        types = set(map(type, value))
        if types == {str} and len(self._word_lists) < FEW:
            self._word_lists[key] = copy.copy(value)
        return types <= ATOMS
