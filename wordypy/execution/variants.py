"""The other ways to load a file whose top-level code changes something that its bot uses.

Reading the code cannot tell whether such a change sets the bot up or spoils it. So the first load
only names the ways that are worth a try, with a doubt, and `grading.trial` plays each of them.
"""

import builtins
import copy
from collections.abc import Collection
from types import ModuleType
from typing import Any

from wordypy.execution.backend import AS_WRITTEN, Reply
from wordypy.submissions.bot_classes import own_classes


class Variants:
    """`chosen` is the way that a trial chose, or None if there has been no trial."""

    def __init__(self, chosen: str | None, reply: Reply) -> None:
        self._chosen, self._reply = chosen, reply
        self._earlier: dict[tuple[Any, str], Any] = {}  # By module or class, and name.

    def makes_changes(self, names: Collection[str], place: str) -> bool:
        """Are the changes that the `__main__` block makes to these names to be made?"""
        told = f"This block changes {_listed(names)}, which the bot uses:\n{place}"
        done = "The bot plays better with that change, so it was made. Move it out of the block."
        return bool(names) and self._is_chosen("with set-up", told, done)

    def take_earlier_class(self, cls: type, module: ModuleType, place: str) -> None:
        """A student may have gone on working in this cell, and left an old copy below it."""
        told = f"{cls.__name__} is defined here, and again in a later cell:\n{place}"
        done = "This one plays better, so it was graded. Delete the one that you do not want."
        if self._is_chosen(place.partition(":")[0], told, done):
            setattr(module, cls.__name__, cls)

    def doubt_if_broken(self, told: str) -> None:
        """There is no other way to try, but the trial drops the doubt if the bot works."""
        if self._chosen is None:
            self._is_chosen(AS_WRITTEN, told, "")

    def remember(self, names: Collection[str], module: ModuleType) -> None:
        """Keep the first value of each of these globals, and of the data in those classes."""
        found: list[tuple[Any, str]] = [(module, name) for name in names]
        for cls in (cls for name, cls in own_classes(module).items() if name in names):
            data = (name for name, value in vars(cls).items() if _is_data(value))
            found += [(cls, name) for name in data if not name.startswith("__")]
        for each in found:
            # None only holds the name for a later value.
            if each not in self._earlier and (value := _look_up(*each)) is not None:
                self._earlier[each] = copy.copy(value) if _is_data(value) else value

    def accept_changes(self) -> None:
        """What comes above a bot sets it up, unless it turns a function into something else."""
        for each, old in list(self._earlier.items()):
            if not callable(old) or callable(_look_up(*each)):
                del self._earlier[each]

    def undo_changes(self) -> None:
        """Put the remembered values back, if that is the way chosen."""
        earlier = self._earlier.items()
        changed = {each: old for each, old in earlier if not _is_same(old, _look_up(*each))}
        names = _listed({name for _, name in changed})
        told = f"Code outside the bot changes {names}, which the bot uses."
        done = "The bot plays better without that change, so it was undone. Take that code out."
        if changed and self._is_chosen("without changes", told, done):
            for (owner, name), old in changed.items():
                setattr(owner, name, old)

    def _is_chosen(self, variant: str, told: str, outcome: str) -> bool:
        if self._chosen is None:
            self._reply.variants.append(variant)
            self._reply.doubt(told)
        elif self._chosen == variant:
            self._reply.doubt(f"{told}\n{outcome}")
        return self._chosen == variant


def _look_up(owner: object, name: str) -> Any:
    """A scratch cell may also hide one of Python's own names, as `list = []` does."""
    return vars(owner).get(name, vars(builtins).get(name))


def _is_data(value: object) -> bool:
    return isinstance(value, list | dict | set) or type(value) in (str, int, bool, float)


def _is_same(first: object, second: object) -> bool:
    if first is second or not _is_data(first):
        return first is second
    try:
        return bool(first == second)
    except Exception:  # It holds NumPy arrays, or objects that compare in a way of their own.
        return False


def _listed(names: Collection[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))
