"""Runs the evaluations of a class step by step, and saves each result as it comes.

Everyone's first lot is played first. Each evaluation then waits on disk, so that a class of any
size takes the same memory. The slowest are finished first, one to a core; when none is left
waiting, idle cores share the steps of those that are still running.
"""

import heapq
import pickle
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import IO, NamedTuple

from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.records import Work
from wordypy.classroom.workers import Done, Workers
from wordypy.errors import WordyPyError
from wordypy.evaluation.evaluate import Evaluation, Step
from wordypy.evaluation.scoring import Rubric, play_references
from wordypy.grading.lots import Runner
from wordypy.grading.results import Findings, Result
from wordypy.grading.settings import Settings

# Each step starts the bot's process anew, so rounds are long until the end of the run is near.
LONGEST_ROUND, SHORTEST_ROUND = 10.0, 1.0
# The last try has the machine to itself, since a worker that dies takes other steps with it.
TRIES = 3
_POLL_SECONDS = 1
# A first lot that drags on holds back the provisional page no longer than this.
_PATIENCE_SECONDS = 10


class Watcher:
    """Whoever waits for a class overrides these."""

    def first_lots_done(self) -> None:
        """Provisional results are saved. This is called again if some came late."""

    def finished(self, count: int, share: float) -> None:
        """So many submissions are done, and about this share of the work."""


@dataclass(frozen=True)
class _References:
    rubric: Rubric
    settings: Settings

    def run(self, runner: Runner) -> dict[str, Result]:
        return play_references(self.rubric, self.settings)


@dataclass(eq=False)
class _Entry:
    """One submission under way."""

    work: Work
    evaluation: Evaluation
    seconds: float = 0.0  # That its steps have taken.
    expected: float | None = None  # The seconds still to come, as its first lot showed them.
    steps_out: int = 0


class _Task(NamedTuple):
    entry: _Entry | None  # None for the reference bots.
    step: Step
    tries: int = 1


def run_batch(
    gradebook: Gradebook, works: list[Work], references: bool, workers: Workers, watcher: Watcher
) -> list[str]:
    """Grade these, and the reference bots if asked. Return how the machine failed, if it did.

    A failure is never saved: that submission stays as it was, and the next run tries it again.
    """
    with tempfile.TemporaryFile(dir=gradebook.store.records) as shelf:
        batch = _Batch(gradebook, works, references, watcher, shelf)
        batch.run(workers)
    return list(batch.failures)


class _Batch:
    def __init__(
        self,
        book: Gradebook,
        works: list[Work],
        references: bool,
        watcher: Watcher,
        shelf: IO[bytes],
    ) -> None:
        self.failures: dict[str, None] = {}
        self._book, self._watcher, self._shelf = book, watcher, shelf
        self._new = deque(works)
        self._shelved: list[tuple[float, int]] = []  # A heap of (-seconds expected, offset).
        self._active: list[_Entry] = []
        self._running: dict[Future[Done], _Task] = {}
        self._again: deque[_Task] = deque()
        self._alone: deque[_Task] = deque()
        if references:
            self._again.append(_Task(None, _References(book.assignment.rubric, book.settings)))
        self._finished = 0
        self._capacity = 1
        self._seconds_spent = 0.0
        self._last_start = time.monotonic()
        self._shown_without: int | None = None  # First lots that the provisional page lacks.

    def run(self, workers: Workers) -> None:
        while True:
            self._capacity = max(workers.capacity(), 1)
            # A few more than the workers can take, so that none waits for us.
            room = self._capacity + max(self._capacity // 4, 1)
            while len(self._running) < room and (task := self._next_task()):
                submit = workers.submit if task.entry else workers.submit_here
                self._running[submit(task.step)] = task
            if not self._running:
                return
            self._show_first_lots()
            for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                self._take(self._running.pop(future), future)

    def _next_task(self) -> _Task | None:
        if self._again:
            return self._again.popleft()
        while True:
            for entry in [entry for entry in self._active if not entry.steps_out]:
                if task := self._task_of(entry):
                    return task
            if not (self._new or self._shelved):
                break
            self._activate()
        for entry in list(self._active):
            if task := self._task_of(entry):
                return task
        return self._alone.popleft() if self._alone and not self._running else None

    def _task_of(self, entry: _Entry) -> _Task | None:
        if self._capacity > 1 and not self._new:
            share = self._seconds_to_come() / self._capacity / 2
            entry.evaluation.lots.round_seconds = min(max(share, SHORTEST_ROUND), LONGEST_ROUND)
        step = entry.evaluation.next_step()
        entry.steps_out += step is not None
        return _Task(entry, step) if step else None

    def _activate(self) -> None:
        if self._new:
            work, self._last_start = self._new.popleft(), time.monotonic()
            with self._failing(work):
                bot = self._book.store.submission(work)
                # Neither of these is part of a result's key, so neither may change what is saved.
                settings = replace(self._book.settings, tests=(), finds_causes=True)
                evaluation = Evaluation(bot, settings, LONGEST_ROUND)
                self._active.append(_Entry(work, evaluation))
        else:
            self._shelf.seek(heapq.heappop(self._shelved)[1])
            self._active.append(pickle.load(self._shelf))

    def _take(self, task: _Task, future: Future[Done]) -> None:
        entry = task.entry
        if entry and entry not in self._active:
            return  # It has failed, or has been finished without this step.
        error = CancelledError("It was cancelled.") if future.cancelled() else future.exception()
        if error and task.tries < TRIES:
            queue = self._again if task.tries < TRIES - 1 else self._alone
            queue.append(task._replace(tries=task.tries + 1))
        elif error:
            self._fail(entry.work if entry else None, error)
        elif entry:
            with self._failing(entry.work):
                self._record(entry, task.step, *future.result())
        else:
            with self._failing(None):
                self._book.results.save_references(pickle.loads(future.result()[0]))

    def _record(self, entry: _Entry, step: Step, outcome: bytes, seconds: float) -> None:
        evaluation, results = entry.evaluation, self._book.results
        evaluation.record(step, pickle.loads(outcome))
        entry.steps_out -= 1
        entry.seconds += seconds
        self._seconds_spent += seconds
        if findings := evaluation.findings:
            result = replace(findings.result, seconds=entry.seconds)
            results.save(entry.work, findings._replace(result=result))
            self._end(entry.work)
        elif entry.expected is None and not entry.steps_out and (early := evaluation.provisional()):
            if early.status == "not_loaded":
                return  # It has no more games, so its last step comes at once.
            results.save(entry.work, Findings(early), provisional=True)
            entry.expected = evaluation.lots.seconds_to_come + seconds
            offset = self._shelf.seek(0, 2)
            pickle.dump(entry, self._shelf)
            self._shelf.flush()
            heapq.heappush(self._shelved, (-entry.expected, offset))
            self._active.remove(entry)

    @contextmanager
    def _failing(self, work: Work | None) -> Iterator[None]:
        try:
            yield
        except (WordyPyError, OSError) as error:
            self._fail(work, error)

    def _fail(self, work: Work | None, error: BaseException) -> None:
        kind = "" if isinstance(error, WordyPyError) else f"{type(error).__name__}: "
        self.failures[f"{kind}{error}"] = None
        if work:
            with suppress(OSError):
                self._book.results.drop_provisional(work)
            self._end(work)

    def _end(self, work: Work) -> None:
        self._active = [entry for entry in self._active if entry.work.key != work.key]
        self._finished += 1
        share = self._seconds_spent / (self._seconds_spent + self._seconds_to_come() or 1)
        self._watcher.finished(self._finished, 0.0 if self._new else share)

    def _seconds_to_come(self) -> float:
        active = sum(max(entry.evaluation.lots.seconds_to_come, 0) for entry in self._active)
        return active - sum(seconds for seconds, _ in self._shelved)

    def _show_first_lots(self) -> None:
        if self._new or self._shown_without == 0:
            return
        lacking = sum(entry.expected is None for entry in self._active)
        is_overdue = time.monotonic() - self._last_start > _PATIENCE_SECONDS
        if not lacking or (is_overdue and self._shown_without is None):
            self._shown_without = lacking
            self._watcher.first_lots_done()
