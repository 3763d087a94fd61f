"""Grades what a class still lacks, or all of it again, and keeps the instructor told."""

import pickle
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wordypy.classroom import Say
from wordypy.classroom.batch import Watcher, run_batch
from wordypy.classroom.pages.reports import publish_overview
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.records import Work
from wordypy.classroom.record.saved_results import GRADER
from wordypy.classroom.workers import ClusterWorkers, Done, LocalWorkers, Workers
from wordypy.engine import Play
from wordypy.errors import WordyPyError
from wordypy.evaluation.evaluate import evaluate
from wordypy.grading.lots import Runner
from wordypy.grading.own_tests import BrokenTestsError, Tested, run_tests
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.report.console import progress_bar
from wordypy.submissions.submission import Submission
from wordypy.text import counted

if TYPE_CHECKING:
    from rich.progress import Progress

_MOST_FAILURES = 5
_OUR_FAULT = "WordyPy itself failed: "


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
    for loss in gradebook.lost_results() if works or references else ():
        say(f"{loss} Its games are played again.")
    results.damage.clear()

    failures: list[str] = []
    with closing(ClusterWorkers(scheduler, say) if scheduler else LocalWorkers(cores)) as workers:
        if works or references:
            say(f"Grading {counted(len(works), 'submission') if works else 'the reference bots'}.")
            with progress_bar() as bar:
                watcher = _Progress(gradebook, len(works), bar, say)
                failed = run_batch(gradebook, works, references, workers, watcher)
            failures = [_OUR_FAULT + each for each in failed]
        else:
            say("Every result is saved already, so nothing is played again.")
        if untested := [
            work for work in everything if not results.tested(work) and results.final(work)
        ]:
            say(f"Running your tests on {counted(len(untested), 'submission')}.")
            failures += _run_own_tests(gradebook, untested, workers)
    for failure in failures[:_MOST_FAILURES]:
        say(failure)
    names = sorted(path.name for path in gradebook.store.results.glob("*.json"))
    gradebook.register = replace(gradebook.register, results=names)
    gradebook.store.save_register(gradebook.register)
    return not failures


def _works(gradebook: Gradebook) -> list[Work]:
    """Students who handed in the same files share one."""
    works = (grade.work for grade in gradebook.grades())
    return list({work.key: work for work in works if work}.values())


@dataclass(frozen=True)
class _OwnTests:
    """The step that runs the instructor's tests on one submission."""

    bot: Submission
    settings: Settings
    plays: list[Play] | None  # None if they were lost, or if release 1.0 played them.

    def run(self, runner: Runner) -> tuple[Tested, list[Play]]:
        bot, plays = choose_bot(self.bot, self.settings), self.plays
        if plays is None:
            plays = evaluate(bot, replace(self.settings, checks=False, diagnose=False)).result.plays
        return run_tests(bot, self.settings, plays), plays


def _run_own_tests(gradebook: Gradebook, works: list[Work], workers: Workers) -> list[str]:
    """Return how the tests or the machine failed. That work stays ungraded, for the next run."""
    results, waiting = gradebook.results, list(reversed(works))
    running: dict[Future[Done], Work] = {}
    failures: dict[str, None] = {}
    while waiting or running:
        has_room = len(running) <= workers.capacity()
        try:
            if waiting and has_room:
                work = waiting.pop()
                bot = gradebook.store.submission(work)
                step = _OwnTests(bot, gradebook.settings, results.plays(work))
                running[workers.submit(step)] = work
                continue
            for future in wait(running, 1, FIRST_COMPLETED).done:
                work = running.pop(future)
                if failure := future.exception():  # Dask has errors of its own for a dead worker.
                    failures[_told(failure)] = None
                else:
                    results.save_tested(work, *pickle.loads(future.result()[0]))
        except (WordyPyError, OSError) as error:
            failures[_told(error)] = None
    return list(failures)


def _told(error: BaseException) -> str:
    if isinstance(error, BrokenTestsError):
        return f"{error} Fix them, and give --assignment again."
    return f"{_OUR_FAULT}{error}"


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
