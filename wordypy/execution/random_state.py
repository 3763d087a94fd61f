"""The global random generators: Python's, and NumPy's once a bot has imported it."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from wordypy.execution.import_hook import after_import

_NUMPY = "numpy.random"
State = tuple[Any, Any]


class RandomState:
    """Seeds the generators, saves and restores them, and notices when they are used."""

    def __init__(self) -> None:
        self._seed = 0
        self._seeded: State = (None, None)
        self._used = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Watch for NumPy meanwhile, and then leave the generators as they were found."""
        found = _current_state()
        try:
            with after_import(_NUMPY, self._seed_numpy):
                yield
        finally:
            self._set(found)
            if not found[1] and _NUMPY in sys.modules:
                sys.modules[_NUMPY].seed()  # As if the caller had imported it.

    def seed(self, seed: int) -> None:
        self._seed, self._used = seed, False
        random.seed(seed)
        if _NUMPY in sys.modules:
            sys.modules[_NUMPY].seed(seed)
        self._seeded = _current_state()

    def state(self) -> State:
        """The state as of the last `was_used`, which is asked after every move."""
        return _current_state() if self._used else self._seeded

    def restore(self, state: State) -> None:
        if self._used or state is not self._seeded:
            self._set(state)

    def was_used(self) -> bool:
        if not self._used:
            self._used = _comparable(_current_state()) != _comparable(self._seeded)
        return self._used

    def _set(self, state: State) -> None:
        random.setstate(state[0])
        if numpy_state := state[1] or self._seeded[1]:
            sys.modules[_NUMPY].set_state(numpy_state)

    def _seed_numpy(self, module: ModuleType) -> None:
        module.seed(self._seed)
        self._seeded = (self._seeded[0], module.get_state())


def _current_state() -> State:
    numpy = sys.modules.get(_NUMPY)
    return random.getstate(), numpy.get_state() if numpy else None


def _comparable(state: State) -> State:
    python, numpy = state
    return python, numpy and (numpy[1].tobytes(), numpy[2])
