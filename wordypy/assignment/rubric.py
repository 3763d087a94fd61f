"""The [rubric] of an assignment file, and the points that it has by default."""

import math

from wordypy.assignment.schema import RubricTable, ScaleTable, SettingError, suggest
from wordypy.evaluation.scoring import Rubric, Scale, Threshold
from wordypy.games import AnyGame
from wordypy.grading.checks import REQUIREMENTS, check_codes
from wordypy.interfaces import interface_named

# Meeting the written requirements earns 70 of 100, however the bot plays. The checks that an
# untouched starter passes add up to less than 10.
CHECK_POINTS = {
    "loads": 2,
    "letter": 2,
    "word_list": 3,
    "legal": 40,
    "adapts": 21,
    "last_feedback": 2,
}
_PLAY_POINTS = {"win_rate": 20, "mean_guesses": 10}
# The other columns of the sheet in which marks are given by hand.
_SHEET_COLUMNS = ("id", "name", "adjustment", "extra_days", "comment")


def make_rubric(table: RubricTable, game: AnyGame, feedback: str | None) -> Rubric:
    for name in table.manual:
        if name.lower() in _SHEET_COLUMNS:
            raise SettingError(
                f"rubric.manual.{name} is the name of another column of the marks sheet. Rename it."
            )
    points, codes = _points(table, feedback), check_codes(feedback, game)
    for code in check_codes(feedback):
        if code not in codes:  # It means nothing in this game, so any bot that loads would pass it.
            points["loads"] += points.pop(code)
    rubric = Rubric(
        {code: points[code] for code in codes},
        _scale("win_rate", table.win_rate, points, game, worst=0),
        _scale("mean_guesses", table.mean_guesses, points, game, worst=game.attempts),
        game.attempts,
        manual=table.manual,
        tests=table.tests,
        part_marks=table.part_marks,
        limit_luck=table.limit_luck,
    )
    _check_total(table.total, rubric, points)
    return rubric


def _points(table: RubricTable, feedback: str | None) -> dict[str, float]:
    """What each check, the win rate and the mean are worth."""
    codes, needs = check_codes(feedback), {each.code: each.feedback for each in REQUIREMENTS}
    for code in table.checks:
        if code not in needs:
            raise SettingError(f"rubric.checks.{code} is not a setting. {suggest(code, needs)}")
        if code not in codes:
            raise SettingError(
                f'rubric.checks.{code} needs feedback = "{needs[code]}" under [game].'
            )
    given: dict[str, float | None]
    if table.gives_points:  # A line that it leaves out is then worth none.
        play = {"win_rate": table.win_rate.points, "mean_guesses": table.mean_guesses.points}
        given = {**table.checks, **play}
    else:
        given = {**CHECK_POINTS, **interface_named(feedback).points, **_PLAY_POINTS}
    return {line: given.get(line) or 0 for line in (*codes, *_PLAY_POINTS)}


def _check_total(total: float | None, rubric: Rubric, points: dict[str, float]) -> None:
    if total is None:
        # The instructor's own lines come on top of the 100, or else make up a part of it.
        usual_lines = math.fsum(points.values())
        if not (math.isclose(usual_lines, 100) or math.isclose(rubric.total, 100)):
            raise SettingError(
                "rubric.total is left out, so the checks, the win rate and the mean must add up to "
                f"100, not {usual_lines:g}. Change their points, or set total = {rubric.total:g}."
            )
    elif total == 0:
        raise SettingError("rubric.total must be more than 0.")
    elif not math.isclose(rubric.total, total):
        lines = points | rubric.tests | rubric.manual
        terms = " + ".join(f"{line} {worth:g}" for line, worth in lines.items())
        raise SettingError(
            f"rubric.total is {total:g}, but the points add up to {rubric.total:g}: {terms}."
        )


def _scale(
    measure: str, table: ScaleTable, points: dict[str, float], game: AnyGame, worst: float
) -> Scale:
    """The best that either measure can be is 1: every game won, or each in one guess."""
    full = game.standard_bot if table.full is None else table.full
    full = _threshold(f"rubric.{measure}.full", full, game, worst)
    zero = worst if table.zero is None else table.zero
    zero = _threshold(f"rubric.{measure}.zero", zero, game, worst)
    if not (isinstance(full, str) or isinstance(zero, str)) and (full - zero) * (1 - worst) < 0:
        raise SettingError(
            f"rubric.{measure}.zero is {zero:g}, which is a better result than full, {full:g}."
        )
    return Scale(points[measure], full, zero)


def _threshold(key: str, value: Threshold, game: AnyGame, worst: float) -> Threshold:
    if isinstance(value, str):
        name, bots = value.strip().lower(), game.reference_bots
        if name not in bots:
            raise SettingError(
                f"{key} must be a number without quotes or a reference bot, not {name!r}. "
                + suggest(name, bots)
            )
        return name
    if worst < 1 < value:
        raise SettingError(f"{key} is a share from 0 to 1, such as 0.9 for 90%, not {value:g}.")
    if value < 1 < worst:
        raise SettingError(f"{key} is a number of guesses, so at least 1, not {value:g}.")
    return value
