"""Turns a result and its checks into points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from wordypy.evaluation.ladder import play_for_bar
from wordypy.grading.results import Check, Checks, Findings, Result
from wordypy.grading.settings import Settings
from wordypy.text import percent

References = Mapping[str, Result]
# `legal` earns nothing once this share of the games break a rule. One such game costs at least
# the second share of its points, so that it shows in the score.
NO_POINTS_AT, LEAST_LOSS = 0.15, 0.025
MOST_LUCK = 0.02  # Of the total.


Threshold = float | str  # A figure, or the name of the reference bot that sets it.


@dataclass(frozen=True)
class Scale:
    """Points that rise in a straight line from `zero` to `full`."""

    points: float
    full: Threshold
    zero: Threshold


@dataclass(frozen=True)
class Rubric:
    """What each check, the win rate and the mean number of guesses are worth."""

    checks: dict[str, float]
    win_rate: Scale
    mean_guesses: Scale
    attempts: int = 6  # Stands for the mean of a reference bot that wins nothing.
    manual: dict[str, float] = field(default_factory=dict)  # Lines that are marked by hand.
    tests: dict[str, float] = field(default_factory=dict)  # The instructor's own, by name.
    part_marks: bool = True  # For `legal`, by the share of games that break a rule.
    limit_luck: bool = True  # To MOST_LUCK.

    @property
    def total(self) -> float:
        points = (*self.checks.values(), self.win_rate.points, self.mean_guesses.points)
        return round(math.fsum([*points, *self.manual.values(), *self.tests.values()]), 6)

    @property
    def reference_bots(self) -> list[str]:
        """The bots that must play before anyone can be scored."""
        scales = (self.win_rate, self.mean_guesses)
        ends = (end for scale in scales for end in (scale.full, scale.zero))
        return sorted({end for end in ends if isinstance(end, str)})

    def staged(self, checks: Checks) -> Checks:
        """The checks, of which those that are worth no points are no requirement."""
        scored = {code for code, points in (self.checks | self.tests).items() if points}
        if self.win_rate.points or self.mean_guesses.points or scored - {"letter", *self.tests}:
            scored.add("loads")  # Only a bot that loads can earn those points.
        marked = [
            each if each.code in scored else replace(each, required=False) for each in checks.checks
        ]
        return replace(checks, checks=marked)


@dataclass(frozen=True)
class Line:
    """The points for one line of the rubric, and why."""

    title: str
    points: float
    max_points: float
    detail: str = ""


@dataclass(frozen=True)
class Score:
    lines: list[Line]
    max_points: float

    @property
    def points(self) -> float:
        return round(sum(line.points for line in self.lines), 2)


@dataclass(frozen=True)
class _Figure:
    """A win rate or a mean, its margin of error, and how it is written."""

    value: float
    margin: float
    text: str


def staged(found: Findings, rubric: Rubric | None) -> Findings:
    """The findings, in which only the checks that the rubric scores are requirements."""
    return Findings(found.result, rubric.staged(found.checks)) if rubric and found.checks else found


def expected_score(rubric: Rubric, settings: Settings, found: Findings) -> Score:
    assert found.checks
    return score(rubric, found.result, found.checks, play_references(rubric, settings))


def play_references(rubric: Rubric, settings: Settings) -> dict[str, Result]:
    """The bots that the rubric names play the same targets, and set the standard."""
    return {name: play_for_bar(name, settings) for name in rubric.reference_bots}


def score(rubric: Rubric, result: Result, checks: Checks, references: References) -> Score:
    """The automatic lines. Lines that are marked by hand count in `max_points` alone."""
    lines = [_check_line(rubric, check, checks) for check in checks.checks]
    play = _play_lines(rubric, result, references, luck=1)
    if rubric.limit_luck:
        plain = _play_lines(rubric, result, references, luck=0)
        gain = sum(line.points for line in play) - sum(line.points for line in plain)
        if gain > (most := MOST_LUCK * rubric.total):
            play = [
                replace(
                    bare,
                    points=round(bare.points + (lucky.points - bare.points) * most / gain, 2),
                    detail=f"{bare.detail}; margins of error add at most {most:g} points in all",
                )
                for bare, lucky in zip(plain, play, strict=True)
            ]
    return Score([line for line in lines + play if line.max_points], rubric.total)


def _check_line(rubric: Rubric, check: Check, checks: Checks) -> Line:
    worth = (rubric.checks | rubric.tests).get(check.code, 0)
    credit, detail = float(check.status == "passed"), str(check.status)
    if check.status == "skipped":
        detail = "skipped until the failed check is fixed"
    elif rubric.part_marks and check.failed_share:
        credit = max(1 - max(check.failed_share / NO_POINTS_AT, LEAST_LOSS), 0)
        share = percent(check.failed_share)
        detail = f"failed in {share} of the games; no points from {NO_POINTS_AT:.0%} up"
    if credit and rubric.checks.get("loads") and not checks.has_bot:
        credit, detail = 0, "earned only by a bot that loads"
    # Any bot keeps the rules by never changing its guess.
    is_idle = any(each.code == "adapts" and each.status != "passed" for each in checks.checks)
    must_adapt = rubric.part_marks and rubric.checks.get("adapts")
    if must_adapt and check.code == "legal" and credit and is_idle:
        credit, detail = 0, "earned only by a bot that adapts"
    return Line(check.title, round(worth * credit, 2), worth, detail)


def _play_lines(rubric: Rubric, result: Result, references: References, luck: float) -> list[Line]:
    wins, wins_detail = _credit("win_rate", rubric, result, references, luck)
    speed, speed_detail = _credit("mean_guesses", rubric, result, references, luck)
    if speed and wins < 1:
        speed_detail += "; scaled by the share of the win rate's points that it earned"
    return [
        _line("Win rate", rubric.win_rate, wins, wins_detail),
        # The mean counts wins only. Unscaled, one lucky first guess would earn all of its points.
        _line("Mean guesses", rubric.mean_guesses, speed * wins, speed_detail),
    ]


def _line(title: str, scale: Scale, credit: float, detail: str) -> Line:
    return Line(title, round(scale.points * credit, 2), scale.points, detail)


def _credit(
    measure: str, rubric: Rubric, result: Result, references: References, luck: float
) -> tuple[float, str]:
    """The share of the points that is earned, from 0 to 1, and a line that explains it."""
    if not result.wins:
        return 0.0, "no game was won"
    scale: Scale = getattr(rubric, measure)

    def standard(threshold: Threshold) -> _Figure:
        if not isinstance(threshold, str):
            return _Figure(threshold, 0.0, _written(measure, threshold))
        figure = _measured(measure, references[threshold], rubric)
        return replace(figure, text=f"{figure.text} ({threshold})")

    own, full, zero = _measured(measure, result, rubric), standard(scale.full), standard(scale.zero)
    better = 1 if measure == "win_rate" else -1
    gap = better * (full.value - own.value)
    # Luck is counted in the student's favour: the bot's own, and the reference bot's.
    margin = own.margin + full.margin
    if rubric.limit_luck:  # The reference bot's margin alone would dwarf a chance win or two.
        margin = min(margin, own.value)
    shortfall = gap - luck * margin
    detail = f"{own.text}; full points at {full.text}"
    if shortfall <= 1e-9:
        return 1.0, detail + (", met within the margin of error" if gap > 1e-9 else "")
    span = better * (full.value - zero.value)
    return (
        1 - shortfall / span if shortfall < span else 0.0
    ), f"{detail}, and no points at {zero.text}"


def _measured(measure: str, result: Result, rubric: Rubric) -> _Figure:
    value, margin = getattr(result, measure), getattr(result, f"{measure}_margin")
    value = rubric.attempts if value is None else value
    text = _written(measure, value) + (
        f" ±{_written(measure, margin).rstrip('%')}" if margin else ""
    )
    return _Figure(value, margin, text)


def _written(measure: str, value: float) -> str:
    return percent(value) if measure == "win_rate" else f"{value:.2f}"
