"""What a command shows while bots play."""

import sys
from typing import TYPE_CHECKING

from wordypy.evaluation.scoring import Rubric
from wordypy.games import AnyGame
from wordypy.grading.results import Findings
from wordypy.report.blocks import Block, CheckRow
from wordypy.report.console import open_console, show
from wordypy.report.watching import Watcher
from wordypy.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress


class TerminalWatcher(Watcher):
    """If it `prints_verdicts`, each check's is printed for good as soon as it is known."""

    def __init__(
        self, bots: int, game: AnyGame, rubric: Rubric | None, prints_verdicts: bool
    ) -> None:
        super().__init__(game, rubric)
        self.wants_first_look = bots == 1
        self.bar: Progress | None = None
        self._counts = [0] * bots
        self._prints_verdicts = prints_verdicts
        self._printed: list[Block] = []

    def games_done(self, index: int, count: int) -> None:
        self._counts[index] = count
        if self.bar:
            self.bar.update(self.bar.task_ids[0], completed=sum(self._counts))

    def notice(self, text: str) -> None:
        if self.bar:
            self.bar.console.print(printable(text))
        else:
            super().notice(text)

    def so_far(self, index: int, found: Findings) -> None:
        super().so_far(index, found)
        rows = [block for block in self.unprinted(self.report) if isinstance(block, CheckRow)]
        if rows and self._prints_verdicts and found.result.estimated:
            self._printed += rows
            # On the bar's terminal only the bar can print, or it would draw over the lines.
            show(self.bar.console if self.bar and sys.stdout.isatty() else open_console(), rows)

    def unprinted(self, report: list[Block]) -> list[Block]:
        """The report, less the verdicts that are on the screen already."""
        return [block for block in report if block not in self._printed]
