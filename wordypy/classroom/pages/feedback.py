"""What a student is told: a page, and the same in plain text. Neither holds the seed."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from jinja2 import Environment

from wordypy.assignment.file import Assignment
from wordypy.classroom.record.gradebook import Grade
from wordypy.classroom.spreadsheet import write_number
from wordypy.evaluation.scoring import Line
from wordypy.games import AnyGame
from wordypy.grading.results import Cause
from wordypy.report.html import environment
from wordypy.report.plain import cause_place, cause_text
from wordypy.report.wording import FAULTS, OUTCOMES
from wordypy.text import counted, printable

_BROKEN = ("crash", "timeout", "illegal_guess")
_NO_SCORE_YET = ("waiting", "provisional", "not_graded")
# In the head of every page that any release has written.
_OUR_HEAD = b"content=\"default-src 'none'; img-src data:;"
_REFERENCE_BOTS = {
    "consistent": "guesses at random among the words that fit every clue so far",
    "first": "guesses the first word that fits every clue so far",
    "binary": "guesses the middle of the numbers that are still possible",
}


def render_page(template: str, **values: object) -> str:
    return _jinja().get_template(template).render(values)


def is_our_page(path: Path) -> bool:
    """Did WordyPy write this file, so that it may be replaced or removed?"""
    return path.is_file() and _OUR_HEAD in path.read_bytes()[:1000]


@cache
def _jinja() -> Environment:
    jinja = environment(Path(__file__).with_name("templates"))
    jinja.filters["points"] = write_number
    return jinja


def _visible(grade: Grade, assignment: Assignment) -> Grade:
    """The part of a grade that its student may see. Everything that they are told passes here."""
    grade = replace(grade, withheld=dict.fromkeys(grade.withheld, ""))
    if grade.provisional:
        return replace(grade, result=None)
    if grade.result and assignment.is_private:
        return replace(grade, result=grade.result.without_words())
    return grade


def feedback_page(grade: Grade, assignment: Assignment, game: AnyGame) -> str:
    grade = _visible(grade, assignment)
    lines = rubric_lines(grade, assignment)
    return render_page(
        "feedback.html",
        title=assignment.title,
        grade=grade,
        max_points=assignment.rubric.total,
        remarks=remarks(grade),
        lines=lines,
        terms=_terms(lines, assignment),
        causes=causes(grade, assignment),
        next_step=_next_step(grade, assignment),
        messages=_messages(grade),
        game=None if assignment.is_private else game,
    )


def rubric_lines(grade: Grade, assignment: Assignment) -> list[Line]:
    """The automatic lines, and then those that are marked by hand."""
    if not grade.score and grade.status != "not_loaded":
        return []
    marks = grade.marks.lines
    return (grade.score.lines if grade.score else []) + [
        Line(
            name, marks.get(name, 0), most, "marked by hand" if name in marks else "not marked yet"
        )
        for name, most in assignment.rubric.manual.items()
    ]


def remarks(grade: Grade) -> list[str]:
    """Whatever the rubric's lines alone would leave unexplained."""
    found, result, marks = [], grade.result, grade.marks
    if grade.override:
        found.append(f"Your instructor set this score: {grade.override.reason}")
    if grade.repair:
        reason = f": {grade.repair.reason}" if grade.repair.reason else "."
        found.append(f"Your instructor had a repaired copy of your work graded{reason}")
    elif grade.student.refused and not grade.override:
        found.append(grade.student.refused)
    if grade.status == "missing":
        found.append("Nothing was handed in.")
    if grade.status in _NO_SCORE_YET:
        found.append("This has not been graded yet. That is no fault of yours.")
    if result and result.status == "not_loaded":
        found.append("Your bot did not load, so it played no games.")
    if result and result.estimated:
        found.append(
            f"Your bot ran out of time, so its figures are estimated from a fair sample: "
            f"{result.counted:,} of the {result.games:,} games. The others do not count against it."
        )
    elif result and result.partial:
        unplayed = counted(result.losses["unplayed"], "game")
        found.append(f"Your bot ran out of time. The {unplayed} left unplayed count as lost.")
    if marks.adjustment and grade.points is not None and not grade.override:
        found.append(f"Your instructor adjusted the score by {marks.adjustment:+g}.")
    if marks.extra_days:
        unit = "day" if marks.extra_days == 1 else "days"
        found.append(f"Your deadline was extended by {marks.extra_days:g} {unit}.")
    if grade.late_penalty:
        days, penalty = counted(grade.days_late or 0, "day"), write_number(grade.late_penalty)
        found.append(f"This was handed in {days} late, which took {penalty} off the score.")
    if marks.comment:
        found.append(f"Your marker wrote: {marks.comment}")
    return found


def causes(grade: Grade, assignment: Assignment) -> list[Cause]:
    """They quote only the public list, so they are shown with a private one too."""
    if not (assignment.shows_causes and grade.result and grade.checks):
        return []
    return grade.result.causes or grade.checks.causes


def points_text(grade: Grade, assignment: Assignment) -> list[str]:
    """The score, the remarks and each line of the rubric."""
    grade, total = _visible(grade, assignment), write_number(assignment.rubric.total)
    text = [f"Score: {write_number(grade.points) or 'none'} of {total}.", *remarks(grade)]
    for line in rubric_lines(grade, assignment):
        earned = f"{write_number(line.points)} of {write_number(line.max_points)}"
        text.append(f"{line.title}: {earned} ({line.detail}).")
    if grade.bot:
        text.append(f"Graded: {grade.bot}.")
    if grade.bot and grade.alias:
        text.append(f"On the leaderboard you are {grade.alias}.")
    return [printable(line) for line in text]


def advice_text(grade: Grade, assignment: Assignment) -> list[str]:
    """What went wrong, and what to try."""
    grade = _visible(grade, assignment)
    text = [cause_text(cause) for cause in causes(grade, assignment)]
    text += [
        f"Failed: {check.title}\n{check.reason}\n{check.hint}".strip()
        for check in grade.failed_checks
    ]
    text += [f"Not yet: {each.title}\n{each.reason}\n{each.hint}" for each in grade.unmet_extras]
    text += _messages(grade)
    if (result := grade.result) and result.status == "graded":
        for outcome, count in result.losses.items():
            play = next((play for play in result.plays if play.outcome == outcome), None)
            example = f", such as {play.target}.\n{play.reason}".strip() if play else "."
            if not (outcome == "unplayed" and result.estimated):
                text.append(f"{OUTCOMES[outcome]}: {counted(count, 'game')}{example}")
        for fault in result.faults:
            wording = FAULTS[fault.code]
            text.append(f"{wording.title} in {counted(fault.count, 'game')}. {wording.advice}")
    return [printable(paragraph) for paragraph in text]


def _messages(grade: Grade) -> list[str]:
    """Notes on loading and grading, apart from those that a failed check has already given."""
    if not (grade.result and grade.checks):
        return []
    said = "\n".join(check.reason for check in grade.failed_checks)
    messages = dict.fromkeys([*grade.result.messages, *grade.checks.messages])
    return [message for message in messages if message not in said]


def _terms(lines: list[Line], assignment: Assignment) -> list[str]:
    """What the names and signs in the rubric's lines mean."""
    if not any(line.title in ("Win rate", "Mean guesses") for line in lines):
        return []
    terms = [
        f'"{name}" is one of WordyPy\'s own bots, which played the same games as yours'
        + (f". It {_REFERENCE_BOTS[name]}." if name in _REFERENCE_BOTS else ".")
        for name in assignment.rubric.reference_bots
    ]
    return [
        *terms,
        "A number after ± is the margin of error: how far luck alone could move that figure, "
        "19 times out of 20. It counts in your favour.",
    ]


def _next_step(grade: Grade, assignment: Assignment) -> str:
    result = grade.result
    if grade.status in _NO_SCORE_YET:
        return "Wait for your instructor to run the grader again."
    if not result:
        return "If you can still hand in your work, hand in the .py or .ipynb file of your bot."
    again = "then run `wordypy check` on your file"
    if found := causes(grade, assignment):
        return f"Look at {cause_place(found[0])}, and {again}."
    is_broken = any(outcome in result.losses for outcome in _BROKEN)
    if is_broken and assignment.is_private and result.status == "graded":
        return (
            "Your bot broke off some games on the private list. If `wordypy check` does not show "
            "that, look for what the bot takes for granted, such as that some word is in the list "
            "or that a word is always left. Try other lists with `wordypy grade --words`."
        )
    if told := [check for check in grade.failed_checks if check.code not in grade.withheld]:
        return f'Fix the failed check "{told[0].title}", and {again}.'
    if grade.failed_checks:
        return (
            "You cannot run the test that failed. Read its name and the handout again, and try "
            "your code on unusual inputs."
        )
    if result.partial:
        return "Make the bot quicker: cross off words once for each clue, and keep what is left."
    if result.faults:
        return FAULTS[result.faults[0].code].advice
    if result.losses:
        return "Run `wordypy grade` on your file, and watch a lost game with `wordypy replay`."
    return "Your bot won every game. To win sooner, prefer guesses that rule out the most answers."
