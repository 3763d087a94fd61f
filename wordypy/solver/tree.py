"""A strategy, written out in full: a guess, and what to do after each feedback to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Tree:
    """A winning feedback has no branch, and nor has any feedback to the last attempt."""

    guess: str
    branches: Mapping[Any, "Tree"] = field(default_factory=dict)

    @property
    def depth(self) -> int:
        """The most guesses that any game takes."""
        return 1 + max((branch.depth for branch in self.branches.values()), default=0)

    def __deepcopy__(self, memo: object) -> "Tree":
        return self  # A tree never changes, so copies of a bot can share it.

    def __repr__(self) -> str:
        return f"<Tree: {self.guess}, then {len(self.branches)} branches>"
