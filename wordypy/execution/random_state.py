"""The global random generators: Python's, and NumPy's once a bot has imported it."""

import linecache
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from wordypy.execution.imports import after_import
from wordypy.submissions.explain import is_students

_NUMPY = "numpy.random"
_SEEDING = re.compile(r"^(?:import .*; *)?[\w.]*\bseed\(.*", re.MULTILINE)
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
        had_numpy = _NUMPY in sys.modules
        try:
            with left_as_found(), after_import(_NUMPY, self._seed_numpy):
                yield
        finally:
            if not had_numpy and _NUMPY in sys.modules:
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
            _set_state(state[0], state[1] or self._seeded[1])

    def was_used(self) -> bool:
        if not self._used:
            self._used = _comparable(_current_state()) != _comparable(self._seeded)
        return self._used

    def _seed_numpy(self, module: ModuleType) -> None:
        module.seed(self._seed)
        self._seeded = (self._seeded[0], module.get_state())


@contextmanager
def left_as_found() -> Iterator[None]:
    """Undo whatever is drawn within the block."""
    found = _current_state()
    try:
        yield
    finally:
        _set_state(*found)


@contextmanager
def own_draws() -> Iterator[None]:
    """The block draws the same numbers at every load, and leaves the bot's own as they were."""
    with left_as_found():
        random.seed(0)
        if _NUMPY in sys.modules:
            sys.modules[_NUMPY].seed(0)
        yield


def seeding_line(bot: type) -> str:
    """A top-level call of `random.seed` in the file, or the running notebook, of this class."""
    for module in dict.fromkeys(sys.modules.get(cls.__module__) for cls in bot.__mro__):
        file = getattr(module, "__file__", None)
        cells = getattr(module, "_ih", [])  # IPython's list of the cells that it has run.
        code = linecache.getlines(file) if file and is_students(file) else []
        if found := _SEEDING.search("\n".join([*code, *cells])):
            return found[0]
    return ""


def _set_state(python: Any, numpy: Any) -> None:
    random.setstate(python)
    if numpy:
        sys.modules[_NUMPY].set_state(numpy)


def _current_state() -> State:
    numpy = sys.modules.get(_NUMPY)
    return random.getstate(), numpy.get_state() if numpy else None


def _comparable(state: State) -> State:
    python, numpy = state
    return python, numpy and (numpy[1].tobytes(), numpy[2])
