"""The [rubric] of an assignment file, and the points that it has by default."""

import math

from wordypy.assignment.toml_section import Layout, Section, suggest
from wordypy.evaluation.scoring import Rubric, Scale, Threshold
from wordypy.grading.checks import REQUIREMENTS, check_codes
from wordypy.options import GameOptions
from wordypy.submissions.reference import REFERENCE_BOTS

# By format. In both, meeting the written requirements earns 70 of 100, however the bot plays.
# In format 2, the checks that an untouched starter passes add up to less than 10.
CHECK_POINTS = {
    1: {"loads": 5, "letter": 5, "word_list": 5, "legal": 25, "adapts": 25, "last_feedback": 5},
    2: {"loads": 2, "letter": 2, "word_list": 3, "legal": 40, "adapts": 21, "last_feedback": 2},
}
# A picture assignment takes the points for reading its pictures from these two.
_PICTURE_POINTS = {
    1: {"legal": 20, "adapts": 15, "tuple_to_str": 5, "process_image": 10},
    2: {"legal": 30, "adapts": 16, "tuple_to_str": 5, "process_image": 10},
}
_PLAY_POINTS = {"win_rate": 20.0, "mean_guesses": 10.0}
# For each kind of game, the simplest reference bot that uses all of its feedback.
USUAL_STANDARD = {"letter": "consistent", "match": "first", "number": "binary"}
# The other columns of the sheet in which marks are given by hand.
_SHEET_COLUMNS = ("id", "name", "adjustment", "extra_days", "comment")
RUBRIC_LAYOUT: Layout = {
    "rubric": ("total", "checks", "manual", "tests", *_PLAY_POINTS),
    "rubric.checks": tuple(requirement.code for requirement in REQUIREMENTS),
    "rubric.manual": None,
    "rubric.tests": None,
    "rubric.win_rate": ("points", "full", "zero"),
    "rubric.mean_guesses": ("points", "full", "zero"),
}


def read_rubric(table: Section, options: GameOptions, version: int, feedback: str | None) -> Rubric:
    checks, wins, guesses = map(table.table, ("checks", *_PLAY_POINTS))
    codes = check_codes(feedback)
    for each in (e for e in REQUIREMENTS if e.code in checks.values and e.code not in codes):
        checks.refuse(each.code, f'needs feedback = "{each.feedback}" under [game].')
    given = {code: checks.number(code) for code in codes}
    given |= {"win_rate": wins.number("points"), "mean_guesses": guesses.number("points")}
    # Once a rubric gives points of its own, a line that it leaves out is worth none.
    is_own = any(value is not None for value in given.values())
    usual: dict[str, float] = {**CHECK_POINTS[version], **_PLAY_POINTS}
    usual |= _PICTURE_POINTS[version] if feedback == "picture" else {}
    points = {key: given[key] or 0 if is_own else usual.get(key, 0) for key in given}
    manual = table.table("manual")
    marks = {name: manual.number(name) or 0 for name in manual.values}
    own = table.table("tests")
    tests = {name: own.number(name) or 0 for name in own.values}
    for name in (name for name in marks if name.lower() in _SHEET_COLUMNS):
        manual.refuse(name, "is the name of another column of the marks sheet. Rename it.")

    game, _ = options.load()
    rubric = Rubric(
        {code: points[code] for code in codes},
        _scale(wins, points["win_rate"], game.kind, worst=0, best=1),
        _scale(guesses, points["mean_guesses"], game.kind, worst=game.attempts, best=1),
        game.attempts,
        manual=marks,
        tests=tests,
        in_proportion=version > 1,
    )
    if (total := table.number("total")) is None:
        # The instructor's own lines come on top of the 100, or else make up a part of it.
        usual_lines = math.fsum(points.values())
        if not (math.isclose(usual_lines, 100) or math.isclose(rubric.total, 100)):
            table.refuse(
                "total",
                f"is left out, so the checks, the win rate and the mean must add up to 100, not "
                f"{usual_lines:g}. Change their points, or set total = {rubric.total:g}.",
            )
        return rubric
    if not total:
        table.refuse("total", "must be more than 0.")
    if not math.isclose(rubric.total, total):
        terms = " + ".join(f"{key} {value:g}" for key, value in (points | tests | marks).items())
        table.refuse("total", f"is {total:g}, but the points add up to {rubric.total:g}: {terms}.")
    return rubric


def _scale(table: Section, points: float, kind: str, worst: float, best: float) -> Scale:
    def threshold(key: str, default: Threshold) -> Threshold:
        if isinstance(name := table.values.get(key), str):
            name, bots = name.strip().lower(), REFERENCE_BOTS[kind]
            if name not in bots:
                table.refuse(
                    key,
                    f"must be a number without quotes or a reference bot, not {name!r}. "
                    + suggest(name, bots),
                )
            return name
        value = table.number(key)
        if value is None:
            return default
        if worst < best < value:
            table.refuse(key, f"is a share from 0 to 1, such as 0.9 for 90%, not {value:g}.")
        if value < best < worst:
            table.refuse(key, f"is a number of guesses, so at least 1, not {value:g}.")
        return value

    full, zero = threshold("full", USUAL_STANDARD[kind]), threshold("zero", worst)
    if not (isinstance(full, str) or isinstance(zero, str)) and (full - zero) * (best - worst) < 0:
        table.refuse("zero", f"is {zero:g}, which is a better result than full, {full:g}.")
    return Scale(points, full, zero)
