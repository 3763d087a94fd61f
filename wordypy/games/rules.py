"""The rules of a word game. Ours and an instructor's are written the same way, as one module."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any

from wordypy.games.base import History
from wordypy.games.demands import Rule

USUAL_ATTEMPTS = 6


@dataclass(frozen=True)
class Rules:
    """What a module of rules defines."""

    description: str  # Its docstring, which goes in the handout.
    attempts: int
    feedback: Callable[[str, str], Any]
    why_illegal: Callable[[str, History[str, Any]], str | None] | None
    # A built-in game may also say how to do the same for many words at once.
    fast_table: str | None = None  # The name of a way in `solver/table.py`.
    demands: tuple[Rule, ...] = ()  # All that `why_illegal` asks.

    @classmethod
    def from_names(cls, names: Mapping[str, Any]) -> "Rules":
        return cls(
            cleandoc(names.get("__doc__") or ""),
            names.get("ATTEMPTS", USUAL_ATTEMPTS),
            names["feedback"],
            names.get("why_illegal"),
            names.get("FAST_TABLE"),
            names.get("DEMANDS", ()),
        )
