"""The scheduler: what it tells, how little it holds, and that the workers change no result."""

import os
import threading
import time
from dataclasses import replace
from functools import partial

import pytest

from tests.grading.classes import bot_class
from tests.helpers import some_words
from tests.submissions import bot_source, games, settings_for, submission
from wordypy.errors import GraderError
from wordypy.evaluation.evaluate import Progress, evaluate
from wordypy.evaluation.events import Advanced, AllEstimated, Estimate, Failed, Finished
from wordypy.evaluation.jobs import run_jobs
from wordypy.evaluation.schedule import schedule
from wordypy.evaluation.workers import Processes, ThisThread, Threads
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import Lots, fair_pieces

SETTINGS = replace(settings_for(some_words(64)), diagnose=False)
PLAIN = bot_source()
DAWDLE = "end = time.process_time() + 0.015\nwhile time.process_time() < end: pass"
SLOW = bot_source("import time", record=DAWDLE)
RANDOM = bot_source("import random", guess="return random.choice(self.words)")


@pytest.mark.slow
def test_every_estimate_comes_before_a_slow_bot_is_finished(monkeypatch):
    monkeypatch.setattr("wordypy.evaluation.schedule.PATIENCE_SECONDS", 1000)  # For a busy machine.
    bots = {"plain": PLAIN, "slow": SLOW, "broken": "class Bot(:"}
    keyed = [(name, submission(source)) for name, source in bots.items()]
    events = list(schedule(keyed, SETTINGS, ThisThread()))
    estimates = {each.key: each.result for each in events if isinstance(each, Estimate)}
    assert set(estimates) == {"plain", "slow"}
    found = {each.key: each.findings.result for each in events if isinstance(each, Finished)}
    assert found["broken"].status == "not_loaded"
    assert games(found["slow"]) == games(found["plain"])
    assert not found["slow"].estimated
    assert events.count(AllEstimated()) == 1
    later = events[events.index(AllEstimated()) :]
    assert not any(isinstance(each, Estimate) for each in later)
    assert "slow" in [each.key for each in later if isinstance(each, Finished)]
    assert events[-1] == Advanced(3, 1.0)


def test_a_slow_bot_is_estimated_from_its_first_games():
    events = schedule([("slow", bot_class(SLOW))], SETTINGS, ThisThread())
    result = next(events).result
    assert result.estimated and result.win_rate_margin > 0
    assert result.counted == len(next(iter(SETTINGS.lots.values()))[:8])


def test_bots_are_read_only_as_they_are_wanted():
    unread = iter([(number, bot_class(PLAIN)) for number in range(50)])
    next(schedule(unread, SETTINGS, ThisThread()))
    assert len(list(unread)) >= 47


@pytest.mark.parametrize("workers", [2, 5, 40])
def test_the_number_of_workers_changes_no_game(workers):
    lots = Lots(bot_class(RANDOM), SETTINGS, began=0)
    lots.record([batch.play() for batch in lots.next_batches(workers)])
    lots.walked.seconds = 2.0  # As if it were slow, and so worth many workers.
    batches = lots.next_batches(workers)
    assert len(batches) == min(workers, len(fair_pieces(SETTINGS)) - 1)
    lots.record([batch.play() for batch in batches])
    assert lots.done
    assert games(sum_up(lots)) == games(evaluate(bot_class(RANDOM), SETTINGS).result)


@pytest.mark.slow
def test_progress_counts_the_games_as_they_end():
    counts = []

    class Counting(Progress):
        def games_done(self, index, count):
            counts.append(count)

    evaluate(bot_class(SLOW), SETTINGS, Counting())
    assert counts == sorted(counts)
    assert (len(set(counts)) > 20, counts[-1]) == (True, 64)


class Failing(ThisThread):
    """Its first few jobs fail, as on a machine that is short of memory."""

    tries = 3

    def __init__(self, failures):
        self.failures = failures

    def submit(self, job, *arguments):
        self.failures -= 1
        return super().submit(job, *arguments) if self.failures < 0 else super().submit(refuse)


def refuse():
    raise GraderError("No process could start.")


@pytest.mark.parametrize(("failures", "ending"), [(2, Finished), (3, Failed)])
def test_a_failure_of_the_machine_is_tried_again_and_is_never_a_grade(failures, ending):
    events = schedule([("ada", bot_class(PLAIN))], SETTINGS, Failing(failures))
    assert [type(each) for each in events if isinstance(each, Finished | Failed)] == [ending]


@pytest.mark.slow
def test_a_job_that_kills_its_worker_fails_alone():
    jobs = [("fatal", partial(os._exit, 1)), *((n, partial(time.sleep, 0.2)) for n in range(4))]
    with Processes(2) as workers:
        outcomes = dict(run_jobs(jobs, workers))
    assert isinstance(outcomes.pop("fatal"), Exception)
    assert outcomes == dict.fromkeys(range(4))


def test_leaving_the_threads_stops_a_bot_in_the_middle_of_a_move():
    endless = submission(bot_source(guess="while True: pass"))
    with Threads(2) as workers:
        job = workers.submit(evaluate, endless, SETTINGS)
        while not job.running():
            time.sleep(0.01)
        time.sleep(0.3)
    assert job.done()
    assert not [each for each in threading.enumerate() if each.name.startswith("ThreadPool")]
    assert job.exception() or job.result().result.seconds < SETTINGS.limits.load_time
