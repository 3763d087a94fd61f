"""The first job and the last of a bot's evaluation. Between them, `grading.lots` plays its lots."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

from wordypy.diagnosis.causes import add_causes
from wordypy.execution.launch import Playable
from wordypy.grading.basic_checks import broken_games
from wordypy.grading.checks import judge, judge_early
from wordypy.grading.evidence import Evidence
from wordypy.grading.faults import diagnose, with_causes
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import Lots
from wordypy.grading.own_tests import run_tests
from wordypy.grading.results import Cause, Checks, Findings, Result
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot

# With a private list, so many games on the public one give the examples that a student sees.
PUBLIC_GAMES = 64
POOR_WIN_RATE = 0.7


def begin(bot: Playable, settings: Settings, estimate_seconds: float) -> Lots | Findings:
    """Choose the bot of a submission, and play enough games for an estimate.

    A bot that does not load has nothing to estimate, and gets its findings at once.
    """
    began = time.monotonic()
    lots = Lots(choose_bot(bot, settings), settings, began)
    lots.play_for_estimate(estimate_seconds)
    return lots if lots.has_loaded else conclude(lots)


def first_looks(lots: Lots) -> Iterator[Findings]:
    """What the first games show, and again whenever more is known. It plays a few more of them."""
    for found in _look(lots, None):
        yield found
    lots.play_for_estimate(math.inf)  # For a narrower margin, and for mistakes that are rare.
    if lots.has_loaded and not lots.done:
        yield from _look(lots, found)


def _look(lots: Lots, earlier: Findings | None) -> Iterator[Findings]:
    """The estimate with its causes, and then with each verdict that is new."""
    settings, estimate = lots.settings, sum_up(lots)
    causes, checks = (earlier.result.causes, earlier.checks) if earlier else ([], None)
    estimate = replace(estimate, causes=causes or _causes(lots, estimate))
    yield Findings(estimate, checks)
    if settings.checks and not settings.public_game:
        played = list(lots.walked.plays.values())
        evidence = Evidence(lots.bot, settings, estimate, estimate, played)
        for known in judge_early(evidence, checks.checks if checks else []):
            yield Findings(estimate, Checks(estimate.name, known))


def _causes(lots: Lots, estimate: Result) -> list[Cause]:
    """The causes of the first games' losses. The search takes time, so it waits for a sign."""
    settings = lots.settings
    if not (settings.diagnose and settings.finds_causes) or settings.public_game:
        return []
    faults = diagnose(settings.game, estimate.plays)
    has_habit = any(fault.lost and fault.code != "walked_family" for fault in faults)
    if not (broken_games(estimate) or has_habit or estimate.win_rate < POOR_WIN_RATE):
        return []
    return add_causes(lots.bot, settings, replace(estimate, faults=faults)).causes


def conclude(lots: Lots) -> Findings:
    """Explain the games, and judge the requirements."""
    bot, settings, result = lots.bot, lots.settings_now(), sum_up(lots)
    if settings.diagnose and result.status == "graded":
        result = replace(result, faults=diagnose(settings.game, result.plays))
    if settings.diagnose and settings.finds_causes and not settings.public_game:
        result = add_causes(bot, settings, result)
    if not settings.checks:
        return Findings(result)
    public, seen, played = settings, result, list(lots.walked.plays.values())
    if settings.public_game:
        public = replace(
            settings, game=settings.public_game, public_game=None, seed=0, sample=PUBLIC_GAMES
        )
        public_lots = Lots(bot, replace(public, checks=False, stop_at_hang=True), time.monotonic())
        public_lots.play_to_the_end()
        seen = conclude(public_lots).result
        played = seen.plays
        # Even the name of a class could be made from a private word.
        result = replace(result, bot=seen.bot, search_error=seen.search_error)
        result = with_causes(result, seen.causes)
    checks = judge(Evidence(bot, public, result, seen, played))
    if settings.tests:
        result, checks = run_tests(bot, settings, result.plays).added_to(result, checks)
    return Findings(result, checks)
