"""Evaluates bots on this machine, and waits: for `grade`, `check`, Gradescope and Python."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from wordypy.evaluation.events import Estimate, Failed, Finished
from wordypy.evaluation.jobs import run_jobs
from wordypy.evaluation.schedule import schedule
from wordypy.evaluation.stages import first_looks
from wordypy.evaluation.workers import Processes, ThisThread, Workers, workers_for_files
from wordypy.execution.launch import Playable
from wordypy.grading.figures import SAMPLE_ADVICE
from wordypy.grading.lots import Lots
from wordypy.grading.results import Checks, Findings
from wordypy.grading.settings import Settings
from wordypy.submissions.reference import reference_class, reference_name

ESTIMATE_SECONDS = 0.7  # Someone is watching, and the search for a cause comes after it.
SHORT_WAIT, LONG_WAIT = 2, 30
# With fewer games than this, a process for each reference bot costs more than it saves.
MANY_GAMES = 1000
AUDITED_GAMES_OF_REFERENCE_BOTS = 2  # They keep only plain state, which tests hold them to.


class Progress:
    """Whoever waits for a grade overrides these."""

    # Is it worth a moment's delay to learn of a cause, and of verdicts, before all is played?
    wants_first_look = False

    def games_done(self, index: int, count: int) -> None:
        """So many games of that bot are decided. The count falls if they are begun again.

        Any thread may call this.
        """

    def notice(self, text: str) -> None:
        """Something that explains a long wait."""

    def so_far(self, index: int, found: Findings) -> None:
        """All that is known of that bot: first an estimate, if it is slow, and last its result."""


def evaluate(bot: Playable, settings: Settings, progress: Progress | None = None) -> Findings:
    """Play the bot on every target. Whatever the bot does is a finding, never an exception."""
    return evaluate_many([bot], settings, progress)[0]


def check_bot(bot: Playable, settings: Settings, progress: Progress | None = None) -> Checks:
    """An evaluation for its checks alone."""
    checks = evaluate(bot, replace(settings, checks=True, stop_at_hang=True), progress).checks
    assert checks
    return checks


def evaluate_many(
    bots: Sequence[Playable], settings: Settings, progress: Progress | None = None
) -> list[Findings]:
    """The findings of each bot, in order. Submissions, and reference bots, share the cores."""
    progress = progress or Progress()
    found: dict[int, Findings] = {}
    ours = {index: name for index, bot in enumerate(bots) if (name := reference_name(bot))}
    if settings.jobs > 1 and len(ours) > 1 and len(settings.targets) >= MANY_GAMES:
        found.update(_reference_bots(ours, settings, progress))
    if files := {index: bot for index, bot in enumerate(bots) if not isinstance(bot, type)}:
        with workers_for_files(settings.jobs) as workers:
            found.update(_scheduled(files, settings, workers, progress))
    for index, bot in enumerate(bots):
        if index not in found:
            most = AUDITED_GAMES_OF_REFERENCE_BOTS if index in ours else settings.most_audited
            own = replace(settings, most_audited=most)
            found.update(_scheduled({index: bot}, own, ThisThread(), progress))
    return [found[index] for index in range(len(bots))]


def _scheduled(
    bots: Mapping[int, Playable], settings: Settings, workers: Workers, progress: Progress
) -> Iterator[tuple[int, Findings]]:
    began = time.monotonic()
    events = schedule(
        bots.items(),
        settings,
        workers,
        estimate_seconds=ESTIMATE_SECONDS,
        games_done=progress.games_done,
    )
    for event in events:
        match event:
            case Estimate(index, result, lots) if not lots.done:
                progress.so_far(index, Findings(result))
                if warning := _why_slow(lots, workers.count()):
                    progress.notice(warning)
                if progress.wants_first_look and lots.seconds_to_come > SHORT_WAIT:
                    for found in first_looks(lots):  # The scheduler goes on from these lots.
                        progress.so_far(index, found)
            case Failed(error=error):
                raise error
            case Finished(index, (result, checks)):
                found = Findings(replace(result, seconds=time.monotonic() - began), checks)
                progress.so_far(index, found)
                yield index, found


def _reference_bots(
    names: dict[int, str], settings: Settings, progress: Progress
) -> Iterator[tuple[int, Findings]]:
    """Each is one job, since the tables that it builds stay in its process."""
    # The slowest go first: those that search, strongest first, and then the weak, who move most.
    searching = [index for index in names if names[index] in settings.game.solver_bots]
    order = [*reversed(searching), *(index for index in names if index not in searching)]
    jobs = [(index, partial(_evaluate_ours, names[index], settings)) for index in order]
    with Processes(min(settings.jobs, len(jobs))) as workers:
        for index, outcome in run_jobs(jobs, workers):
            if isinstance(outcome, BaseException):
                raise outcome
            progress.games_done(index, len(settings.targets))
            progress.so_far(index, outcome)
            yield index, outcome


def _evaluate_ours(name: str, settings: Settings) -> Findings:
    return evaluate(reference_class(name, settings.game.kind), settings)


def _why_slow(lots: Lots, workers: int) -> str:
    seconds = lots.seconds_to_come
    if lots.walked.uses_randomness:
        seconds /= min(workers, len(lots.settings.lots))
    if seconds < LONG_WAIT:
        return ""
    for play in lots.walked.plays.values():
        if play.outcome == "timeout":
            return f"The bot hangs in some games. A lower --time ends this sooner.\n{play.reason}"
    wait = f"The games may take up to {seconds:.0f} s more. {SAMPLE_ADVICE}"
    if lots.obstacle:
        return f"The bot {lots.obstacle}, so it is loaded afresh for each game. {wait}"
    return wait
