"""Grades several bots under the same settings, using every core."""

from collections.abc import Callable, Sequence

from wordypy.execution.launch import Playable, bot_name
from wordypy.grading.grader import grade_bot
from wordypy.grading.observer import Progress
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.pool import worker_pool
from wordypy.submissions.reference import reference_class, reference_name

# With fewer games than this, starting processes costs more than it saves.
MANY_GAMES = 1000


def grade_field(
    bots: Sequence[Playable],
    settings: Settings,
    progress_of: Callable[[str], Progress],
    *,
    find_faults: bool,
) -> list[Result]:
    """A submission spreads over the cores by itself. Reference bots take a core each."""
    ours = {index: name for index, bot in enumerate(bots) if (name := reference_name(bot))}
    results: dict[int, Result] = {}
    if settings.jobs > 1 and len(ours) > 1 and len(settings.targets()) >= MANY_GAMES:
        with worker_pool(min(settings.jobs, len(ours))) as pool:
            jobs = {
                index: pool.submit(_grade_reference, name, settings, find_faults)
                for index, name in ours.items()
            }
            for index, job in jobs.items():
                progress = progress_of(ours[index])
                results[index] = job.result()
                progress.games_done(results[index].games)
    for index, bot in enumerate(bots):
        if index not in results:
            progress = progress_of(bot_name(bot))
            results[index] = grade_bot(bot, settings, progress, find_faults=find_faults)
    return [results[index] for index in range(len(bots))]


def _grade_reference(name: str, settings: Settings, find_faults: bool) -> Result:
    return grade_bot(reference_class(name, settings.game.kind), settings, find_faults=find_faults)
