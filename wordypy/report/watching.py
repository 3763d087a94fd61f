"""Keeps what is known of the bots that are playing, to show meanwhile and after Ctrl-C."""

import sys
from typing import Any

from wordypy.evaluation.evaluate import Progress
from wordypy.evaluation.scoring import Rubric, staged
from wordypy.games import AnyGame
from wordypy.grading.results import Findings
from wordypy.report.blocks import Block, Heading
from wordypy.report.grade import leaderboard, so_far_report
from wordypy.report.notebook import Shown
from wordypy.text import note


class Watcher(Progress):
    """Shows only what explains a long wait. A rubric says which checks are requirements."""

    def __init__(self, game: AnyGame, rubric: Rubric | None) -> None:
        self.report: list[Block] = []  # Of all that is known so far.
        self._game, self._rubric = game, rubric
        self._known: dict[int, Findings] = {}

    def notice(self, text: str) -> None:
        note(text)

    def so_far(self, index: int, found: Findings) -> None:
        self._known[index] = staged(found, self._rubric)
        if len(self._known) == 1:
            self.report = so_far_report(self._known[index], self._game)
        else:
            results = [each.result for each in self._known.values()]
            self.report = [Heading("So far"), leaderboard(results)]


class NotebookWatcher(Watcher):
    """Displays what is known of a slow bot, until the result takes its place."""

    wants_first_look = True
    _display: Any = None

    def so_far(self, index: int, found: Findings) -> None:
        super().so_far(index, found)
        shown = Shown().showing(self.report)
        if self._display:
            self._display.update(shown)
        elif found.result.estimated:
            self._display = sys.modules["IPython"].display.display(shown, display_id=True)

    def clear(self) -> None:
        if self._display:
            self._display.update(Shown())
