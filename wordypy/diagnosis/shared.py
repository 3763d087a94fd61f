"""Values that outlive a bot: those of its class, of its module, and its default arguments."""

import ast
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from wordypy.diagnosis.program import BotProgram, Place

_CONTAINERS = (list, set, dict)
_PLAIN = (*_CONTAINERS, tuple, frozenset, str, int, float, type(None))
_MOST_NESTED = 100


class SharedValue:
    """Remembers one such value as it was before any trial game, so as to put it back."""

    def __init__(
        self, name: str, value: Any, bind: Callable[[Any], None], place: Place | None = None
    ) -> None:
        self.name = name
        self.place = place  # Known only for a default argument.
        self.value = value
        self._bind = bind
        inner = value.values() if isinstance(value, dict) else value
        is_small = isinstance(value, (*_CONTAINERS, tuple)) and len(value) <= _MOST_NESTED
        containers = (value, *inner) if is_small else (value,)
        self._contents = [(c, c.copy()) for c in containers if isinstance(c, _CONTAINERS)]

    def holds(self, word: str) -> bool:
        words = self.value if isinstance(self.value, (*_CONTAINERS, tuple)) else [self.value]
        return any(isinstance(each, str) and each.strip().upper() == word for each in words)

    def restore(self) -> None:
        self._bind(self.value)
        for container, contents in self._contents:
            # Only if it changed, since filling a set again can change its order.
            if _differs(container, contents):
                if isinstance(container, list):
                    container[:] = contents
                else:
                    container.clear()
                    container.update(contents)


def shared_values(program: BotProgram) -> list[SharedValue]:
    shared = [
        SharedValue(name, value, partial(setattr, cls, name))
        for cls in program.classes
        for name, value in vars(cls).items()
        if isinstance(value, _PLAIN) and not name.startswith("__")
    ]
    named = {(id(space), name): space for space, name in program.globals}
    shared += [
        SharedValue(name, space[name], partial(space.__setitem__, name))
        for (_, name), space in named.items()
        if isinstance(space[name], _PLAIN) and not name.startswith("__")
    ]
    shared += [
        SharedValue(
            name, each.default, lambda value: None, Place(function.file, function.tree.lineno)
        )
        for function in program.functions
        for name, each in inspect.signature(function.live).parameters.items()
        if isinstance(each.default, _CONTAINERS)
    ]
    return shared


def where_shared(program: BotProgram, shared: SharedValue) -> Place | None:
    """The line that gives a bot this very value, or else the line that makes it."""
    if shared.place:
        return shared.place
    for file, node in program.nodes():
        if (
            isinstance(node, ast.Assign)
            and isinstance(shared.value, _CONTAINERS)
            and isinstance(node.targets[0], ast.Attribute)
            and shared.name in (getattr(node.value, "id", ""), getattr(node.value, "attr", ""))
        ):
            return Place(file, node.lineno)
    return program.assignment_of(shared.name)


def _differs(one: Any, other: Any) -> bool:
    try:
        return bool(one != other)
    except ValueError:  # It holds NumPy arrays that are not the same ones.
        return True
