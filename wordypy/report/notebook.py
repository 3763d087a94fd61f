"""What the Python functions return: the plain data, able to show itself as text and as HTML."""

import dis
import sys
from collections.abc import Sequence
from typing import Any, TypeVar

from wordypy.grading.compare import Comparison
from wordypy.grading.replay import Replay
from wordypy.grading.results import Checks, Result
from wordypy.report.as_html import as_html
from wordypy.report.as_text import plain_text
from wordypy.report.blocks import Block, folded, unfolded
from wordypy.text import in_notebook

Self = TypeVar("Self", bound="Shown")


class Shown:
    """Something that shows itself as a report."""

    _blocks: Sequence[Block] = ()

    def showing(self: Self, blocks: Sequence[Block]) -> Self:
        object.__setattr__(self, "_blocks", blocks)  # The data is frozen.
        return self

    @property
    def details(self) -> "Shown":
        """The report with all that the short one leaves out, to print or to display."""
        return Shown().showing(unfolded(self._blocks))

    def __repr__(self) -> str:
        return plain_text(folded(self._blocks, "Its `.details` has the rest."))

    def _repr_html_(self) -> str:
        return as_html(self._blocks)


class ShownResult(Shown, Result):
    score: float | None = None  # The points to expect, under an assignment.

    def __init__(self, score: float | None = None, **fields: Any) -> None:
        Result.__init__(self, **fields)
        object.__setattr__(self, "score", score)


class ShownResults(Shown, list[Result]):
    pass


class ShownChecks(Shown, Checks):
    pass


class ShownComparison(Shown, Comparison):
    pass


class ShownReplay(Shown, Replay):
    pass


def returned(shown: Self) -> Self:
    """For a public function to return: in a notebook, a result that nobody uses is displayed.

    A notebook displays only the last line of a cell, so `check(MyBot)` above it would show nothing.
    """
    if in_notebook():
        caller = sys._getframe(2)
        later = (
            step for step in dis.get_instructions(caller.f_code) if step.offset > caller.f_lasti
        )
        if next(later).opname == "POP_TOP":  # Python is about to throw the result away.
            sys.modules["IPython"].display.display(shown)
    return shown
