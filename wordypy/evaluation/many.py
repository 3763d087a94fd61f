"""Evaluates several bots under the same settings, using every core."""

from collections.abc import Callable, Sequence

from wordypy.evaluation.evaluate import Progress, evaluate
from wordypy.execution.launch import Playable, bot_name
from wordypy.grading.results import Findings
from wordypy.grading.settings import Settings
from wordypy.pool import worker_pool
from wordypy.submissions.reference import reference_class, reference_name

# With fewer games than this, starting processes costs more than it saves.
MANY_GAMES = 1000


def evaluate_many(
    bots: Sequence[Playable], settings: Settings, progress_of: Callable[[str], Progress]
) -> list[Findings]:
    """A submission spreads over the cores by itself. Reference bots take a core each."""
    ours = {index: name for index, bot in enumerate(bots) if (name := reference_name(bot))}
    found: dict[int, Findings] = {}
    if settings.jobs > 1 and len(ours) > 1 and len(settings.targets) >= MANY_GAMES:
        with worker_pool(min(settings.jobs, len(ours))) as pool:
            jobs = {index: pool.submit(_evaluate_ours, ours[index], settings) for index in ours}
            for index, job in jobs.items():
                progress = progress_of(ours[index])
                found[index] = job.result()
                progress.games_done(len(settings.targets))
    return [
        found.get(index) or evaluate(bot, settings, progress_of(bot_name(bot)))
        for index, bot in enumerate(bots)
    ]


def _evaluate_ours(name: str, settings: Settings) -> Findings:
    return evaluate(reference_class(name, settings.game.kind), settings)
