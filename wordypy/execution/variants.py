"""The other ways to load a file whose top-level code changes something that its bot uses.

Reading the code cannot tell whether such a change sets the bot up or spoils it. So the first load
only names the ways that are worth a try, with a doubt, and `grading.trial` plays each of them.
"""

import builtins
import copy
from collections.abc import Collection
from typing import Any

from wordypy.execution.backend import AS_WRITTEN, LoadFacts, Reply

_CONTAINERS = (list, dict, set)


class Variants:
    """`chosen` is the way that a trial chose, or None if there has been no trial."""

    def __init__(self, chosen: str | None, reply: Reply, facts: LoadFacts) -> None:
        self._chosen, self._reply, self._facts = chosen, reply, facts
        self._earlier: dict[str, Any] = {}

    def makes_changes(self, names: Collection[str], place: str) -> bool:
        """Are the changes that the `__main__` block makes to these names to be made?"""
        return bool(names) and self._is_chosen(
            "with set-up",
            f"This block changes {_listed(names)}, which the bot uses:\n{place}",
            "The bot plays better with that change, so it was made. Move it out of the block.",
        )

    def takes_earlier_class(self, name: str, place: str) -> bool:
        """A student may have gone on working in this cell, and left an old copy below it."""
        return self._is_chosen(
            place.partition(":")[0],
            f"{name} is defined here, and again in a later cell:\n{place}",
            "This one plays better, so it was graded. Delete the one that you do not want.",
        )

    def doubt_if_broken(self, told: str) -> None:
        """There is no other way to try, but the trial drops the doubt if the bot works."""
        if self._chosen is None:
            self._is_chosen(AS_WRITTEN, told, "")

    def remember(self, names: Collection[str], variables: dict[str, Any]) -> None:
        """Keep the first value of each of these globals. None only holds a name for later."""
        for name in names:
            if name not in self._earlier and (value := _look_up(name, variables)) is not None:
                self._earlier[name] = copy.copy(value) if isinstance(value, _CONTAINERS) else value

    def forget(self) -> None:
        self._earlier.clear()

    def undo_changes(self, variables: dict[str, Any]) -> None:
        """Give the globals their remembered values again, if that is the way chosen."""
        earlier = self._earlier
        names = [name for name in earlier if not _is_same(earlier[name], _look_up(name, variables))]
        if names and self._is_chosen(
            "without changes",
            f"Code below the bot changes {_listed(names)}, which the bot uses.",
            "The bot plays better without that change, so it was undone. Use another name there.",
        ):
            variables.update({name: earlier[name] for name in names})

    def _is_chosen(self, variant: str, told: str, outcome: str) -> bool:
        if self._chosen is None:
            self._facts.variants.append(variant)
            self._reply.doubt(told)
        elif self._chosen == variant:
            self._reply.doubt(f"{told}\n{outcome}")
        return self._chosen == variant


def _look_up(name: str, variables: dict[str, Any]) -> Any:
    """A scratch cell may also hide one of Python's own names, as `list = []` does."""
    return variables.get(name, vars(builtins).get(name))


def _is_same(first: object, second: object) -> bool:
    if first is second or not isinstance(first, (*_CONTAINERS, str, int)):
        return first is second
    try:
        return bool(first == second)
    except Exception:  # It holds NumPy arrays, or objects that compare in a way of their own.
        return False


def _listed(names: Collection[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))
