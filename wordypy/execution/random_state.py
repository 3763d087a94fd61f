"""The global random generators: Python's, and NumPy's once a bot has imported it."""

import importlib.util
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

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
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            if self in sys.meta_path:
                sys.meta_path.remove(self)
            self._set(found)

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
        if self._used:
            self._set(state)

    def was_used(self) -> bool:
        if not self._used:
            self._used = _comparable(_current_state()) != _comparable(self._seeded)
        return self._used

    def _set(self, state: State) -> None:
        random.setstate(state[0])
        if numpy_state := state[1] or self._seeded[1]:
            sys.modules[_NUMPY].set_state(numpy_state)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """As an import hook, seed NumPy's generator the moment that it exists."""
        if name != _NUMPY:
            return None
        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(name)
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            execute(module)
            module.seed(self._seed)
            self._seeded = (self._seeded[0], module.get_state())

        spec.loader.exec_module = execute_and_seed
        found: ModuleSpec = spec
        return found


def _current_state() -> State:
    numpy = sys.modules.get(_NUMPY)
    return random.getstate(), numpy.get_state() if numpy else None


def _comparable(state: State) -> State:
    python, numpy = state
    return python, numpy and (numpy[1].tobytes(), numpy[2])
