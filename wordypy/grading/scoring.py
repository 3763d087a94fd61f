"""Turns a result and its checks into points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from wordypy.assignment.file import Assignment, Rubric, Scale, Threshold
from wordypy.classroom.summary import Summary, summarise
from wordypy.errors import GraderError
from wordypy.execution.backend import Limits
from wordypy.grading.grader import grade_bot
from wordypy.grading.results import Checks, Result
from wordypy.grading.settings import Settings
from wordypy.report.wording import percent
from wordypy.submissions.reference import reference_class

References = Mapping[str, Summary]
# A reference bot sets the standard, so no limit meant for students may cut it short.
_UNHURRIED = Limits(load_time=3600, move_time=3600, time=86400)
_SKIPPED = "skipped until the failed check is mended"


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


def expected_score(
    assignment: Assignment, settings: Settings, result: Result, checks: Checks
) -> Score:
    """The score of one bot. The reference bots that the rubric names play the same targets."""
    names = assignment.rubric.reference_bots
    references = {name: play_reference(name, settings) for name in names}
    return score(assignment.rubric, summarise(result), checks, references)


@lru_cache(maxsize=8)
def play_reference(name: str, settings: Settings) -> Summary:
    bot = reference_class(name, settings.game.kind)
    result = grade_bot(bot, replace(settings, limits=_UNHURRIED))
    if result.status != "graded" or result.losses.keys() - {"out_of_attempts"}:
        raise GraderError(f"The reference bot {name} could not finish: {result.losses}.")
    # A bot that won nothing has no mean, and sets the lowest standard there is.
    return replace(summarise(result), mean_guesses=result.mean_guesses or settings.game.attempts)


def score(rubric: Rubric, summary: Summary, checks: Checks, references: References) -> Score:
    lines = [
        Line(
            check.title,
            rubric.checks[check.code] if check.status == "passed" else 0,
            rubric.checks[check.code],
            _SKIPPED if check.status == "skipped" else check.status,
        )
        for check in checks.checks
    ]
    wins, wins_detail = _credit("win_rate", rubric.win_rate, summary, references)
    speed, speed_detail = _credit("mean_guesses", rubric.mean_guesses, summary, references)
    if speed and wins < 1:
        speed_detail += f"; scaled to {percent(wins)} by the win rate"
    lines += [
        _line("Win rate", rubric.win_rate, wins, wins_detail),
        # The mean counts wins only. Unscaled, one lucky first guess would earn all of its points.
        _line("Mean guesses", rubric.mean_guesses, speed * wins, speed_detail),
    ]
    return Score([line for line in lines if line.max_points], rubric.total)


def _line(title: str, scale: Scale, credit: float, detail: str) -> Line:
    return Line(title, round(scale.points * credit, 2), scale.points, detail)


def _credit(
    measure: str, scale: Scale, summary: Summary, references: References
) -> tuple[float, str]:
    """The share of the points that is earned, from 0 to 1, and a line that explains it."""
    if not summary.wins:
        return 0.0, "no game was won"
    own = _measured(measure, summary)
    full, zero = (_threshold(measure, end, references) for end in (scale.full, scale.zero))
    better = 1 if measure == "win_rate" else -1
    gap = better * (full.value - own.value)
    # Luck is counted in the student's favour: the bot's own, and the reference bot's.
    shortfall = gap - own.margin - full.margin
    detail = f"{own.text}; full points at {full.text}"
    if shortfall <= 1e-9:
        return 1.0, detail + (", met within the margin of error" if gap > 1e-9 else "")
    span = better * (full.value - zero.value)
    return (1 - shortfall / span if shortfall < span else 0.0), f"{detail}, none at {zero.text}"


def _threshold(measure: str, threshold: Threshold, references: References) -> _Figure:
    if isinstance(threshold, str):
        figure = _measured(measure, references[threshold])
        return replace(figure, text=f"{figure.text} ({threshold})")
    return _Figure(threshold, 0.0, _written(measure, threshold))


def _measured(measure: str, summary: Summary) -> _Figure:
    value, margin = getattr(summary, measure), getattr(summary, f"{measure}_margin")
    text = _written(measure, value) + (f" ±{_written(measure, margin)}" if margin else "")
    return _Figure(value, margin, text)


def _written(measure: str, value: float) -> str:
    return percent(value) if measure == "win_rate" else f"{value:.2f}"
