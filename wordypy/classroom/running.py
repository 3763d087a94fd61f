"""Grades what a class still lacks, or all of it again, and keeps the instructor told."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from wordypy.classroom.batch import Watcher, run_batch
from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.records import Work
from wordypy.classroom.reports import publish_overview
from wordypy.classroom.saved_results import GRADER
from wordypy.classroom.testing import run_class_tests
from wordypy.classroom.workers import ClusterWorkers, LocalWorkers
from wordypy.report.console import progress_bar
from wordypy.text import counted

if TYPE_CHECKING:
    from rich.progress import Progress

Say = Callable[[str], None]
_MOST_FAILURES = 5


def grade_class(
    gradebook: Gradebook,
    cores: int,
    say: Say,
    *,
    scheduler: str | None = None,
    regrade: bool = False,
    only: Work | None = None,
) -> bool:
    """Grade each submission that has no saved result. Return whether the machine never failed."""
    results, bots = gradebook.results, gradebook.assignment.rubric.reference_bots
    everything = [only] if only else _works(gradebook)
    saved = {work.key: result.grader for work in everything if (result := results.final(work))}
    works = [work for work in everything if regrade or work.key not in saved]
    graders = {*saved.values(), *[GRADER] * bool(works)}
    references = regrade or any(results.references(bots, each) is None for each in graders)
    missing = _missing_results(gradebook) if works or references else []
    for loss in (*results.damage, *missing):
        say(f"{loss} Its games are played again.")
    results.damage.clear()

    failures: list[str] = []
    with closing(ClusterWorkers(scheduler, say) if scheduler else LocalWorkers(cores)) as workers:
        if works or references:
            say(f"Grading {counted(len(works), 'submission') if works else 'the reference bots'}.")
            with progress_bar() as bar:
                watcher = _Progress(gradebook, len(works), bar, say)
                failures = run_batch(gradebook, works, references, workers, watcher)
        else:
            say("Every result is saved already, so nothing is played again.")
        if untested := [
            work for work in everything if not results.tested(work) and results.final(work)
        ]:
            say(f"Running your tests on {counted(len(untested), 'submission')}.")
            failures += run_class_tests(gradebook, untested, workers)
    for failure in failures[:_MOST_FAILURES]:
        say(f"WordyPy itself failed: {failure}")
    names = sorted(path.name for path in gradebook.store.results.glob("*.json"))
    gradebook.register = replace(gradebook.register, results=names)
    gradebook.store.save_register(gradebook.register)
    return not failures


def _works(gradebook: Gradebook) -> list[Work]:
    """Students who handed in the same files share one."""
    works = (grade.work for grade in gradebook.grades())
    return list({work.key: work for work in works if work}.values())


def _missing_results(gradebook: Gradebook) -> list[str]:
    paths = (gradebook.store.results / name for name in gradebook.register.results)
    return [f"{path} is missing." for path in paths if not path.exists()]


class _Progress(Watcher):
    """A bar on a terminal; in a log, a line for each tenth of the work."""

    def __init__(self, gradebook: Gradebook, total: int, bar: "Progress", say: Say) -> None:
        self._gradebook, self._total, self._bar, self._say = gradebook, total, bar, say
        # The estimate rests on the whole run so far: one slow bot should not swing it.
        bar.speed_estimate_period = float("inf")
        self._task = bar.add_task("Playing everyone's first games", total=100)
        self._started, self._tenths, self._has_page = time.monotonic(), 0, False

    def first_lots_done(self) -> None:
        grades = self._gradebook.grades()
        if self._total > 1 and any(grade.provisional for grade in grades):
            publish_overview(self._gradebook, grades)
            if not self._has_page:
                self._bar.stop()  # A line that is printed under a live bar runs into it.
                self._say(f"A provisional class page is ready: {self._gradebook.store.class_page}")
                self._bar.start()
            self._has_page = True

    def finished(self, count: int, share: float) -> None:
        if not share:
            return
        done = f"{count} of {self._total} graded"
        self._bar.update(self._task, description=done, completed=int(100 * share))
        if self._bar.disable and count < self._total and int(10 * share) > self._tenths:
            self._tenths = int(10 * share)
            left = round((time.monotonic() - self._started) * (1 / share - 1))
            self._say(f"{done}, about {left // 60}:{left % 60:02} left.")
