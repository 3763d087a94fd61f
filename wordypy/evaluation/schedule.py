"""The scheduler: evaluates any number of bots on an executor, and tells what it finds as it goes.

Every bot's first job comes first, and gives an estimate. The bots then wait on disk, so that a
class of any size takes the same memory, and are finished with the slowest first.
"""

import heapq
import math
import pickle
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, Any

from wordypy.evaluation.events import (
    Advanced,
    AllEstimated,
    Estimate,
    Event,
    Failed,
    Finished,
    ReferencesPlayed,
)
from wordypy.evaluation.jobs import Done, JobQueue
from wordypy.evaluation.stages import begin, conclude
from wordypy.evaluation.workers import Workers
from wordypy.execution.launch import Playable
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import Lots, Played
from wordypy.grading.results import Findings, Result
from wordypy.grading.settings import Settings

# A first job that drags on holds back `AllEstimated` no longer than this.
PATIENCE_SECONDS = 10
SHELF_BYTES_IN_MEMORY = 5_000_000


def schedule(
    bots: Iterable[tuple[Any, Playable]],
    settings: Settings,
    workers: Workers,
    *,
    references: Callable[[], dict[str, Result]] | None = None,
    estimate_seconds: float = math.inf,
    games_done: Callable[[Any, int], None] | None = None,
) -> Iterator[Event]:
    """Evaluate the bots, each of which comes with a key for its events. Few are read at once.

    `references` is a job that plays the reference bots. `estimate_seconds` hurries each estimate.
    `games_done` is told a key and how many of that bot's games are decided. The jobs themselves
    call it, so it is only for threads.
    """
    first_jobs = ((key, partial(begin, bot, settings, estimate_seconds)) for key, bot in bots)
    with tempfile.SpooledTemporaryFile(SHELF_BYTES_IN_MEMORY) as shelf:
        yield from _Scheduler(first_jobs, workers, shelf, games_done).run(references)


@dataclass(eq=False)
class _Entry:
    """One bot on its way."""

    key: Any
    lots: Lots | None = None  # None during its first job, and while it is on the shelf.
    batches: list[Played | None] = field(default_factory=list)  # None for one that is still out.
    games: int = 0
    seconds: float = 0.0  # That its jobs have taken.
    seconds_to_come: float = 0.0


class _Scheduler:
    def __init__(
        self,
        first_jobs: Iterator[tuple[Any, Callable[[], Lots | Findings]]],
        workers: Workers,
        shelf: IO[bytes],
        games_done: Callable[[Any, int], None] | None,
    ) -> None:
        self._unread = first_jobs
        self._workers, self._games_done = workers, games_done
        self._queue = JobQueue(workers)
        self._shelf = shelf
        self._shelved: list[tuple[float, int, _Entry]] = []  # A heap: the slowest, and its offset.
        self._entries: set[_Entry] = set()  # All that have begun, and not ended.
        self._beginning: set[_Entry] = set()  # Those whose first job is out.
        self._has_read_all = False
        self._last_read = time.monotonic()
        self._missing_when_told: int | None = None  # The estimates that `AllEstimated` lacked.
        self._ended = 0
        self._seconds_spent = 0.0

    def run(self, references: Callable[[], dict[str, Result]] | None) -> Iterator[Event]:
        if references:
            self._queue.add((None, 0), references, self._workers.for_our_bots())
        while True:
            self._fill_queue()
            if not self._queue:
                return
            if self._are_estimates_due():
                self._missing_when_told = len(self._beginning)
                yield AllEstimated()
            for (entry, place), outcome in self._queue.collect():
                if entry is None and isinstance(outcome, Done):
                    yield ReferencesPlayed(outcome.value)
                elif entry is None and isinstance(outcome, BaseException):
                    yield Failed(None, outcome)
                elif entry in self._entries:  # If not, another of its jobs has failed.
                    yield from self._take(entry, place, outcome)

    def _fill_queue(self) -> None:
        while self._queue.has_room and not self._has_read_all:
            if keyed := next(self._unread, None):
                key, first_job = keyed
                entry, self._last_read = _Entry(key), time.monotonic()
                self._entries.add(entry)
                self._beginning.add(entry)
                self._queue.add((entry, 0), first_job)
            else:
                self._has_read_all = True
        while self._queue.has_room and self._shelved:
            _, offset, entry = heapq.heappop(self._shelved)
            self._shelf.seek(offset)
            self._go_on(entry, pickle.load(self._shelf))

    def _are_estimates_due(self) -> bool:
        if not self._has_read_all or self._missing_when_told == 0:
            return False
        is_overdue = time.monotonic() - self._last_read > PATIENCE_SECONDS
        return not self._beginning or (is_overdue and self._missing_when_told is None)

    def _take(self, entry: _Entry, place: int, outcome: Done | BaseException) -> Iterator[Event]:
        if not isinstance(outcome, Done):
            yield Failed(entry.key, outcome)
            yield self._end(entry)
            return
        entry.seconds += outcome.seconds
        self._seconds_spent += outcome.seconds
        match outcome.value:
            case Lots() as lots:
                self._beginning.remove(entry)
                self._note_progress(entry, lots)
                yield Estimate(entry.key, sum_up(lots), lots)
                if isinstance(lots.bot, type):  # A class may not survive pickling.
                    self._go_on(entry, lots)
                else:
                    self._shelve(entry, lots)
            case Played() as played:
                assert entry.lots
                entry.batches[place] = played
                if None not in entry.batches:
                    entry.lots.record([each for each in entry.batches if each])
                    self._note_progress(entry, entry.lots)
                    self._go_on(entry, entry.lots)
            case Findings(result, checks):
                yield Finished(entry.key, Findings(replace(result, seconds=entry.seconds), checks))
                yield self._end(entry)

    def _go_on(self, entry: _Entry, lots: Lots) -> None:
        """Queue the bot's next batches, or else its last job."""
        batches = lots.next_batches(self._queue.size)
        entry.lots, entry.batches = lots, [None] * len(batches)
        count = partial(self._count, entry) if self._games_done else None
        for place, batch in enumerate(batches):
            self._queue.add((entry, place), partial(batch.play, count))
        if not batches:
            self._queue.add((entry, 0), partial(conclude, lots))

    def _shelve(self, entry: _Entry, lots: Lots) -> None:
        offset = self._shelf.seek(0, 2)
        pickle.dump(lots, self._shelf)
        heapq.heappush(self._shelved, (-entry.seconds_to_come, offset, entry))

    def _note_progress(self, entry: _Entry, lots: Lots) -> None:
        entry.seconds_to_come = lots.seconds_to_come
        self._count(entry, len(lots.walked.plays) - entry.games)

    def _count(self, entry: _Entry, games: int) -> None:
        entry.games += games
        if self._games_done:
            self._games_done(entry.key, entry.games)

    def _end(self, entry: _Entry) -> Advanced:
        self._entries.remove(entry)
        self._beginning.discard(entry)
        self._ended += 1
        if not self._has_read_all:
            return Advanced(self._ended, 0.0)
        to_come = sum(each.seconds_to_come for each in self._entries)
        return Advanced(self._ended, self._seconds_spent / (self._seconds_spent + to_come or 1))
