"""Runs the instructor's own tests for a class, on the games that are saved already."""

import pickle
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass, replace

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.records import Work
from wordypy.classroom.workers import Done, Workers
from wordypy.engine import Play
from wordypy.errors import WordyPyError
from wordypy.grading.evaluate import evaluate
from wordypy.grading.lots import Runner
from wordypy.grading.own_tests import Tested, run_tests
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.submissions.submission import Submission


@dataclass(frozen=True)
class _OwnTests:
    bot: Submission
    settings: Settings
    plays: list[Play] | None  # None if they were lost, or if release 1.0 played them.

    def run(self, runner: Runner) -> tuple[Tested, list[Play]]:
        bot, plays = choose_bot(self.bot, self.settings), self.plays
        if plays is None:
            plays = evaluate(bot, replace(self.settings, checks=False, diagnose=False)).result.plays
        return run_tests(bot, self.settings, plays), plays


def run_class_tests(gradebook: Gradebook, works: list[Work], workers: Workers) -> list[str]:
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
                results.save_tested(work, *pickle.loads(future.result()[0]))
        except (WordyPyError, OSError, BrokenExecutor) as error:
            failures[str(error)] = None
    return list(failures)
