"""The one evaluation of a bot, behind `grade`, `check`, a class, Gradescope and Python."""

import math
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Protocol

from wordypy.diagnosis.causes import find_causes
from wordypy.engine import Play
from wordypy.execution.launch import Playable
from wordypy.grading.checks import judge
from wordypy.grading.evidence import Evidence
from wordypy.grading.faults import diagnose, with_causes
from wordypy.grading.figures import SAMPLE_ADVICE, sum_up
from wordypy.grading.lots import Lots, Played, Round, Runner
from wordypy.grading.own_tests import run_tests
from wordypy.grading.results import Checks, Findings, Result
from wordypy.grading.settings import LOTS, Settings
from wordypy.grading.trial import Trial
from wordypy.submissions.reference import reference_name
from wordypy.submissions.submission import Choice, Submission

ROUND_SECONDS = 0.05
LONG_WAIT = 20
# A deadline leaves the rest of its time for the checks.
GAMES_SHARE_OF_DEADLINE = 0.8
# With a private list, so many games on the public one give the examples that a student sees.
PUBLIC_GAMES = 64
AUDITED_GAMES_OF_REFERENCE_BOTS = 2  # They keep only plain state, which tests hold them to.


class Step(Protocol):
    """A piece of an evaluation. It can be pickled, and run in any process on any machine."""

    def run(self, runner: Runner) -> Any: ...


class Progress:
    """Whoever waits for a grade overrides these."""

    def games_done(self, count: int) -> None:
        """So many games are decided. The count falls if they are begun again."""

    def notice(self, text: str) -> None:
        """Something that explains a long wait."""


@dataclass(frozen=True, eq=False)
class Conclusion:
    """The last step: explain the games, and judge the requirements."""

    bot: Playable
    settings: Settings
    result: Result
    played: list[Play]  # With any that an estimate leaves out.

    def run(self, runner: Runner) -> Findings:
        runner.close()
        settings, result = self.settings, self.result
        if settings.diagnose and result.status == "graded":
            result = replace(result, faults=diagnose(settings.game, result.plays))
        if settings.diagnose and settings.finds_causes and not settings.public_game:
            result = with_causes(result, find_causes(self.bot, settings, result))
        if not settings.checks:
            return Findings(result)
        public, seen = settings, result
        if settings.public_game:
            public = replace(
                settings, game=settings.public_game, public_game=None, seed=0, sample=PUBLIC_GAMES
            )
            seen = evaluate(self.bot, replace(public, checks=False, stop_at_hang=True)).result
            # Even the name of a class could be made from a private word.
            result = with_causes(replace(result, bot=seen.bot), seen.causes)
        played = seen.plays if settings.public_game else self.played
        checks = judge(Evidence(self.bot, public, result, seen, played))
        if settings.tests:
            result, checks = run_tests(self.bot, settings, result.plays).added_to(result, checks)
        return Findings(result, checks)


class Evaluation:
    """Hands out steps, and takes in what they give. Whoever runs them decides where and when."""

    def __init__(self, bot: Playable, settings: Settings, round_seconds: float) -> None:
        self.lots = Lots(bot, settings, round_seconds)
        self.findings: Findings | None = None  # There once the last step is in.
        self._began = time.monotonic()
        self._deadline = settings.limits.deadline
        self._is_concluding = False
        self._trial: Trial | None = None  # Until it is handed out.
        self._first_round: tuple[Round, Played] | None = None  # While the trial is out.

    def next_step(self) -> Step | None:
        """None if there is no more, or if it must wait for the steps that are out."""
        lots = self.lots
        if self._trial:
            trial, self._trial = self._trial, None
            return trial
        if not lots.done:
            return lots.next_round(self._seconds_until(GAMES_SHARE_OF_DEADLINE))
        if self._is_concluding:
            return None
        self._is_concluding = True
        settings = lots.settings.with_deadline(self._seconds_until(1))
        return Conclusion(lots.bot, settings, sum_up(lots), list(lots.walked.plays.values()))

    def record(self, step: Step, outcome: Any) -> None:
        if isinstance(step, Round):
            self._record_round(step, outcome)
        elif isinstance(step, Trial):
            self._record_choice(step.bot, outcome)
        else:
            seconds = time.monotonic() - self._began
            self.findings = outcome._replace(result=replace(outcome.result, seconds=seconds))

    def provisional(self) -> Result | None:
        """What the lots so far show, for an instructor's eyes: it may quote a private list."""
        return sum_up(self.lots) if self.lots.has_first_lot else None

    def _record_round(self, sent: Round, played: Played) -> None:
        """A first load with a doubt may have left something for a trial to settle."""
        bot, loaded = self.lots.bot, played.walked.loaded
        is_in_doubt = sent.is_first and loaded and loaded.report.doubts
        if loaded and is_in_doubt and isinstance(bot, Submission) and not bot.choice:
            settings = self.lots.settings.with_deadline(self._seconds_until(1))
            self._trial, self._first_round = Trial(bot, settings, loaded.report), (sent, played)
        else:
            self.lots = self.lots.record(sent, played)

    def _record_choice(self, given: Submission, chosen: Submission) -> None:
        assert self._first_round
        if chosen == replace(given, choice=Choice()):
            self.lots.bot = chosen
            self.lots = self.lots.record(*self._first_round)
        else:
            self.lots = Lots(chosen, self.lots.settings, self.lots.round_seconds)
        self._first_round = None

    def _seconds_until(self, share: float) -> float | None:
        if self._deadline is None:
            return None
        return self._deadline * share - (time.monotonic() - self._began)


def run_step(step: Step) -> Any:
    """For a worker, which keeps nothing from one step to the next."""
    with closing(Runner()) as runner:
        return step.run(runner)


def evaluate(bot: Playable, settings: Settings, progress: Progress | None = None) -> Findings:
    """Play the bot on every target. Whatever the bot does is a finding, never an exception."""
    if reference_name(bot):
        settings = replace(settings, most_audited=AUDITED_GAMES_OF_REFERENCE_BOTS)
    jobs = 1 if isinstance(bot, type) else min(settings.jobs, LOTS)
    evaluation = Evaluation(bot, settings, ROUND_SECONDS if jobs > 1 or progress else math.inf)
    steps = _in_threads(evaluation, jobs) if jobs > 1 else _one_by_one(evaluation)
    has_warned = False
    with closing(steps):
        for step, outcome in steps:
            evaluation.record(step, outcome)
            if progress:
                progress.games_done(len(evaluation.lots.walked.plays))
                if not has_warned and (warning := _why_slow(evaluation.lots, jobs)):
                    progress.notice(warning)
                    has_warned = True
    assert evaluation.findings
    return evaluation.findings


def check_bot(bot: Playable, settings: Settings, progress: Progress | None = None) -> Checks:
    """An evaluation for its checks alone."""
    checks = evaluate(bot, replace(settings, checks=True, stop_at_hang=True), progress).checks
    assert checks
    return checks


def _why_slow(lots: Lots, jobs: int) -> str:
    if lots.done or (seconds := lots.seconds_to_come / jobs) < LONG_WAIT:
        return ""
    hung = next((play for play in lots.walked.plays.values() if play.outcome == "timeout"), None)
    if hung:
        return f"The bot hangs in some games. A lower --time ends this sooner.\n{hung.reason}"
    cause = f"The bot {lots.obstacle}, so it is loaded afresh for each game. " * bool(lots.obstacle)
    return f"{cause}The games will take about {seconds:.0f} s more. {SAMPLE_ADVICE}"


def _one_by_one(evaluation: Evaluation) -> Generator[tuple[Step, Any], None, None]:
    with closing(Runner()) as runner:
        while step := evaluation.next_step():
            yield step, step.run(runner)


def _in_threads(evaluation: Evaluation, jobs: int) -> Generator[tuple[Step, Any], None, None]:
    """Each thread only waits for a process of its own. An error, or Ctrl-C, stops them all."""
    from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

    runners = [Runner() for _ in range(jobs)]
    idle = list(runners)
    running: dict[Future[Any], tuple[Step, Runner]] = {}
    pool = ThreadPoolExecutor(jobs)
    try:
        while not evaluation.findings:
            while idle and (step := evaluation.next_step()):
                runner = idle.pop()  # The one that was last used, which has the opening already.
                if isinstance(step, Round):
                    running[pool.submit(step.run, runner)] = step, runner
                else:  # In this thread, where Ctrl-C can reach it.
                    yield step, step.run(runner)
                    idle.append(runner)
            # In short waits, since on Windows Ctrl-C cannot interrupt one.
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                step, runner = running.pop(future)
                idle.append(runner)
                yield step, future.result()
    finally:
        while wait(running, 0).not_done:
            for runner in runners:
                runner.stop()
            wait(running, 0.05)
        pool.shutdown()
        for runner in runners:
            runner.close()
