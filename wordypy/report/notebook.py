"""What the Python functions return: the plain data, able to show itself as text and as HTML."""

import dis
import sys
from typing import Any, ClassVar, TypeVar

from wordypy.grading.compare import Comparison
from wordypy.grading.replay import Replay
from wordypy.grading.results import Checks, Result
from wordypy.report import plain
from wordypy.text import in_notebook

Self = TypeVar("Self", bound="Shown")


class Shown:
    """With the `view` "result", it shows `plain.result_text` or notebook.html's macro `result`."""

    view: ClassVar[str]
    _context: dict[str, Any] = {}  # noqa: RUF012

    @classmethod
    def showing(cls: type[Self], data: Any, **context: Any) -> Self:
        """A copy of the data. `context` is whatever else its views need."""
        shown = cls(**vars(data))
        object.__setattr__(shown, "_context", context)
        return shown

    def __repr__(self) -> str:
        return str(getattr(plain, f"{self.view}_text")(self, **self._context))

    def _repr_html_(self) -> str | None:
        try:
            from wordypy.report.html import notebook_fragment  # Only a notebook pays for Jinja.
        except ImportError:
            return None
        return notebook_fragment(self.view, self, **self._context)


class ShownResult(Shown, Result):
    view = "result"

    @property
    def score(self) -> float | None:
        """The points to expect, under an assignment."""
        score = self._context.get("score")
        return score.points if score else None


class ShownResults(Shown, list[Result]):
    view = "results"


class ShownChecks(Shown, Checks):
    view = "checks"


class ShownComparison(Shown, Comparison):
    view = "comparison"


class ShownReplay(Shown, Replay):
    view = "replay"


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
