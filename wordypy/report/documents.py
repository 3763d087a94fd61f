"""Results as JSON documents."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from wordypy.engine import Play
from wordypy.evaluation.scoring import Score
from wordypy.games import RULES_VERSION
from wordypy.grading.compare import Comparison, parting_turn
from wordypy.grading.results import Checks, Result
from wordypy.grading.settings import Settings
from wordypy.report.summary import loss_messages

FORMAT = 1
_FIGURES = """name status games wins win_rate win_rate_margin mean_guesses mean_guesses_margin total
    counted estimated bot doubts isolation"""


def grade_document(
    results: Sequence[Result], settings: Settings, scores: Sequence[Score | None]
) -> dict[str, Any]:
    pairs = zip(results, scores, strict=True)
    return _about(settings) | {"results": [_result(result, score) for result, score in pairs]}


def comparison_document(comparison: Comparison, settings: Settings) -> dict[str, Any]:
    return _about(settings) | {
        "first": _figures(comparison.first),
        "second": _figures(comparison.second),
        "better": comparison.better,
        "wins": asdict(comparison.wins),
        "guesses": asdict(comparison.guesses),
        "only_first": comparison.only_first,
        "only_second": comparison.only_second,
        "games": [
            {"first": _play(first), "second": _play(second), "turn": parting_turn(first, second)}
            for first, second in comparison.split
        ],
    }


def _about(settings: Settings) -> dict[str, Any]:
    return {
        "format": FORMAT,
        **settings.game.facts(),
        "rules_version": RULES_VERSION,
        "seed": settings.seed,
        "sample": settings.sample,
    }


def checks_document(checks: Checks) -> dict[str, Any]:
    return {"format": FORMAT, "passed": checks.passed, **asdict(checks)}


def _figures(result: Result) -> dict[str, Any]:
    return {key: getattr(result, key) for key in _FIGURES.split()} | {
        "audit": asdict(result.audit),
        "messages": [*result.messages, *loss_messages(result)],
    }


def _result(result: Result, score: Score | None) -> dict[str, Any]:
    return _figures(result) | {
        "score": score and {"points": score.points, **asdict(score)},
        "causes": [asdict(cause) for cause in result.causes],
        "faults": [asdict(fault) for fault in result.faults],
        "plays": [_play(play) for play in result.plays],
    }


def _play(play: Play) -> dict[str, Any]:
    document = {"target": play.target, "outcome": play.outcome, "guesses": play.guesses}
    return document | {"reason": play.reason} if play.reason else document
