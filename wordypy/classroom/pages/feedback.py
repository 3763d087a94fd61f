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
from wordypy.report.as_text import plain_text
from wordypy.report.blocks import Block, Details, Grid, Heading, Paragraph, unfolded
from wordypy.report.grade import grade_report
from wordypy.report.html import environment
from wordypy.text import counted, printable

_REFERENCE_BOTS = {
    "consistent": "guesses at random among the words that fit every clue so far",
    "first": "guesses the first word that fits every clue so far",
    "binary": "guesses the middle of the numbers that are still possible",
}


def render_page(template: str, **values: object) -> str:
    return _jinja().get_template(template).render(values)


@cache
def _jinja() -> Environment:
    jinja = environment(Path(__file__).with_name("templates"))
    jinja.filters["points"] = write_number
    return jinja


def feedback_page(grade: Grade, assignment: Assignment, game: AnyGame) -> str:
    total = write_number(assignment.rubric.total)
    score = (
        "No score" if grade.points is None else f"{write_number(grade.points)} of {total} points"
    )
    summary: list[Block] = [Heading(score, is_verdict=True), *map(Paragraph, remarks(grade))]
    if grade.bot and grade.alias and not grade.provisional:
        summary.append(Paragraph(f"On the leaderboard you are {grade.alias}."))
    report = _advice(grade, assignment, game)
    short = [block for block in report if not isinstance(block, Details)]
    details = [block for each in report if isinstance(each, Details) for block in each.blocks]
    sections = [summary, short, _points(grade, assignment), details]
    return render_page("feedback.html", title=assignment.title, grade=grade, sections=sections)


def advice_text(grade: Grade, assignment: Assignment) -> str:
    """What went wrong, and what to try."""
    game = assignment.public_options.load()[0]
    return plain_text(unfolded(_advice(grade, assignment, game)))


def _advice(grade: Grade, assignment: Assignment, game: AnyGame) -> list[Block]:
    """The report that the student may see. All that the bot had a hand in passes here."""
    if grade.is_ungraded:
        return [
            Heading("Next step"),
            Paragraph("Wait for your instructor to run the grader again."),
        ]
    if not (grade.result and grade.checks):
        step = "If you can still hand in your work, hand in the .py or .ipynb file of your bot."
        return [Heading("Next step"), Paragraph(step)]
    result = grade.result.without_words() if assignment.is_private else grade.result
    # Doubts are for the instructor, and may quote a hidden test.
    result = replace(result, name="Your bot", doubts=[], causes=causes(grade, assignment))
    report = grade_report(result, game, replace(grade.checks, doubts=[]), withheld=grade.withheld)
    if assignment.is_private and result.status == "graded":
        about = "It played on a private word list. Any game shown here is from the public one."
        report.insert(1, Paragraph(about))
    return report


def _points(grade: Grade, assignment: Assignment) -> list[Block]:
    if not (lines := rubric_lines(grade, assignment)):
        return []
    rows = [
        [f"{write_number(e.points)} / {write_number(e.max_points)}", f"{e.title}: {e.detail}"]
        for e in lines
    ]
    terms = [Paragraph(term, "small") for term in _terms(lines, assignment)]
    return [Heading("Your points"), Grid(["Points", "For"], rows, "><"), *terms]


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
    found, marks = [], grade.marks
    result = None if grade.provisional else grade.result
    if grade.override:
        found.append(f"Your instructor set this score: {grade.override.reason}")
    if grade.repair:
        reason = f": {grade.repair.reason}" if grade.repair.reason else "."
        found.append(f"Your instructor had a repaired copy of your work graded{reason}")
    elif grade.student.refused and not grade.override:
        found.append(grade.student.refused)
    if grade.status == "missing":
        found.append("Nothing was handed in.")
    if grade.is_ungraded:
        found.append("This has not been graded yet. That is no fault of yours.")
    if result and grade.status == "not_loaded":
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
    total = write_number(assignment.rubric.total)
    text = [f"Score: {write_number(grade.points) or 'none'} of {total}.", *remarks(grade)]
    for line in rubric_lines(grade, assignment):
        earned = f"{write_number(line.points)} of {write_number(line.max_points)}"
        text.append(f"{line.title}: {earned} ({line.detail}).")
    if grade.bot and not grade.provisional:
        text.append(f"Graded: {grade.bot}.")
        if grade.alias:
            text.append(f"On the leaderboard you are {grade.alias}.")
    return [printable(line) for line in text]


def _terms(lines: list[Line], assignment: Assignment) -> list[str]:
    """What the names and signs in the rubric's lines mean."""
    details = " ".join(line.detail for line in lines)
    terms = [
        f"`{name}` is one of WordyPy's own bots, which played the same games as yours"
        + (f". It {_REFERENCE_BOTS[name]}." if name in _REFERENCE_BOTS else ".")
        for name in assignment.rubric.reference_bots
        if f"({name})" in details
    ]
    if "±" in details:
        terms.append(
            "A number after ± is the margin of error: how far luck could move that figure. It "
            "counts in your favour."
        )
    return terms
