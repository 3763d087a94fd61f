"""Grades what a class still lacks, and keeps the instructor told."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wordypy.classroom import Say
from wordypy.classroom.pages.reports import publish_overview
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.records import Work
from wordypy.classroom.record.saved_results import GRADER
from wordypy.classroom.runs import show_waiting
from wordypy.engine import Play
from wordypy.errors import InputError, RulesError, WordyPyError
from wordypy.evaluation.evaluate import evaluate
from wordypy.evaluation.events import (
    Advanced,
    AllEstimated,
    Estimate,
    Failed,
    Finished,
    ReferencesPlayed,
)
from wordypy.evaluation.jobs import run_jobs
from wordypy.evaluation.schedule import schedule
from wordypy.evaluation.scoring import play_references
from wordypy.evaluation.workers import Workers
from wordypy.grading.own_tests import BrokenTestsError, Tested, run_tests
from wordypy.grading.results import Findings
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.report.console import progress_bar
from wordypy.submissions.submission import Submission
from wordypy.text import counted

if TYPE_CHECKING:
    from rich.progress import Progress

_MOST_FAILURES = 5
_OUR_FAULT = "WordyPy itself failed: "


def grade_class(gradebook: Gradebook, workers: Workers, say: Say, only: Work | None = None) -> bool:
    """Grade each submission that has no saved result. Return whether the machine never failed."""
    results, bots = gradebook.results, gradebook.assignment.rubric.reference_bots
    everything = [only] if only else gradebook.works()
    saved = {work.key: result.grader for work in everything if (result := results.final(work))}
    works = [work for work in everything if work.key not in saved]
    graders = {saved.get(work.key, GRADER) for work in everything}
    references = any(results.references(bots, each) is None for each in graders)
    untested = [work for work in everything if not results.tested(work)]
    if not only and (works or references or untested):
        show_waiting(gradebook)

    failures: list[str] = []
    if works or references:
        say(f"Grading {counted(len(works), 'submission') if works else 'the reference bots'}.")
        with progress_bar() as bar:
            shown = _Progress(gradebook, len(works), bar, say)
            failures = _play(gradebook, works, references, workers, shown)
    else:
        say("Every result is saved already, so nothing is played again.")
    if untested := [work for work in untested if results.final(work)]:
        say(f"Running your tests on {counted(len(untested), 'submission')}.")
        failures += _run_own_tests(gradebook, untested, workers)
    for failure in list(dict.fromkeys(failures))[:_MOST_FAILURES]:
        say(failure)
    return not failures


def _play(
    gradebook: Gradebook, works: list[Work], references: bool, workers: Workers, shown: "_Progress"
) -> list[str]:
    """Grade these, and the reference bots if asked. Return how the machine failed, if it did.

    A failure is never saved: that submission stays as it was, and the next run tries it again.
    """
    results, failures = gradebook.results, list[str]()
    # Neither of these is part of a result's key, so neither may change what is saved.
    settings = replace(gradebook.settings, tests=(), finds_causes=True)
    bar = partial(play_references, gradebook.assignment.rubric, settings) if references else None
    for event in schedule(_read(gradebook, works, failures), settings, workers, references=bar):
        try:
            match event:
                case Estimate(work, result):
                    results.save(work, Findings(result), provisional=True)
                case AllEstimated():
                    shown.first_lots_done()
                case Finished(work, findings):
                    results.save(work, findings)
                case ReferencesPlayed(played):
                    results.save_references(played)
                case Advanced(count, share):
                    shown.finished(count, share)
                case Failed(work, error):
                    failures.append(_told(error))
                    if work:
                        results.drop_provisional(work)
        except (WordyPyError, OSError) as error:
            failures.append(_told(error))
    return failures


def _read(
    gradebook: Gradebook, works: list[Work], failures: list[str]
) -> Iterator[tuple[Work, Submission]]:
    """Each work's files, when they are wanted. Any that cannot be read adds to the failures."""
    for work in works:
        try:
            yield work, gradebook.store.submission(work)
        except (WordyPyError, OSError) as error:
            failures.append(_told(error))


def _run_own_tests(gradebook: Gradebook, works: list[Work], workers: Workers) -> list[str]:
    """Return how the tests or the machine failed. That work stays ungraded, for the next run."""
    results, failures = gradebook.results, list[str]()
    jobs = (
        (work, partial(_own_tests, bot, gradebook.settings, results.plays(work)))
        for work, bot in _read(gradebook, works, failures)
    )
    for work, outcome in run_jobs(jobs, workers):
        if isinstance(outcome, BaseException):
            failures.append(_told(outcome))
            continue
        try:
            results.save_tested(work, *outcome)
        except (WordyPyError, OSError) as error:
            failures.append(_told(error))
    return failures


def _own_tests(
    submission: Submission, settings: Settings, plays: list[Play] | None
) -> tuple[Tested, list[Play]]:
    """The job that tests one submission. Without saved `plays`, its games are played again."""
    bot = choose_bot(submission, settings)
    if plays is None:
        plays = evaluate(bot, replace(settings, checks=False, diagnose=False)).result.plays
    return run_tests(bot, settings, plays), plays


def _told(error: BaseException) -> str:
    if isinstance(error, BrokenTestsError):
        return f"{error} Fix them, and give --assignment again."
    if isinstance(error, RulesError):
        return f"{error}\nFix them, and give --assignment again."
    if isinstance(error, WordyPyError):
        return f"{_OUR_FAULT}{error}"
    return f"{_OUR_FAULT}{type(error).__name__}: {error}"


class _Progress:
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
            try:
                publish_overview(self._gradebook, grades)
            except InputError:
                return  # Grading goes on. Its end names a file that cannot be written.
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
