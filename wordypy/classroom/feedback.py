"""What a student is told: a page, and the same in plain text. Neither holds the seed."""

from functools import cache
from pathlib import Path

from jinja2 import Environment

from wordypy.assignment.file import Assignment
from wordypy.classroom.grades import Grade
from wordypy.classroom.spreadsheet import write_number
from wordypy.games import AnyGame
from wordypy.grading.results import Result
from wordypy.report.html import environment
from wordypy.report.wording import FAULTS, OUTCOMES
from wordypy.text import counted, printable


@cache
def pages() -> Environment:
    jinja = environment(Path(__file__).with_name("templates"))
    jinja.filters["points"] = write_number
    return jinja


def visible_result(grade: Grade, assignment: Assignment) -> Result | None:
    """The one gate between a bot's games and its author: private words stop here."""
    if grade.result and assignment.is_private:
        return grade.result.without_words()
    return grade.result


def feedback_page(grade: Grade, assignment: Assignment, game: AnyGame) -> str:
    return (
        pages()
        .get_template("feedback.html")
        .render(
            title=assignment.title,
            student=grade.student,
            points=grade.points,
            max_points=assignment.rubric.total,
            remarks=remarks(grade),
            lines=grade.score.lines if grade.score else [],
            failed_checks=grade.failed_checks,
            upload=grade.upload,
            result=visible_result(grade, assignment),
            messages=_messages(grade, assignment),
            game=None if assignment.is_private else game,
        )
    )


def remarks(grade: Grade) -> list[str]:
    """Whatever the rubric's lines alone would leave unexplained."""
    found = []
    if grade.override:
        found.append(f"Your instructor set this score: {grade.override.reason}")
    if grade.repair:
        reason = f": {grade.repair.reason}" if grade.repair.reason else "."
        found.append(f"Your instructor had a repaired copy of your work graded{reason}")
    elif grade.student.refused and not grade.override:
        found.append(grade.student.refused)
    if grade.status == "missing":
        found.append("Nothing was handed in.")
    if grade.status == "not_graded":
        found.append("This has not been graded yet. That is no fault of yours.")
    if grade.result and grade.result.status == "not_loaded":
        found.append("Your bot did not load, so it played no games.")
    if grade.result and grade.result.partial:
        unplayed = counted(grade.result.losses["unplayed"], "game")
        found.append(f"Your bot ran out of time. The {unplayed} left unplayed count as lost.")
    return found


def points_text(grade: Grade, assignment: Assignment) -> list[str]:
    """The score, the remarks and each line of the rubric."""
    total = write_number(assignment.rubric.total)
    text = [f"Score: {write_number(grade.points) or 'none'} of {total}.", *remarks(grade)]
    for line in grade.score.lines if grade.score else []:
        earned = f"{write_number(line.points)} of {write_number(line.max_points)}"
        text.append(f"{line.title}: {earned} ({line.detail}).")
    return [printable(line) for line in text]


def advice_text(grade: Grade, assignment: Assignment) -> list[str]:
    """What went wrong, and what to try."""
    text = [
        f"Failed: {check.title}\n{check.reason}\n{check.hint}".strip()
        for check in grade.failed_checks
    ]
    text += _messages(grade, assignment)
    result = visible_result(grade, assignment)
    if result and result.status == "graded":
        for outcome, count in result.losses.items():
            play = next((play for play in result.plays if play.outcome == outcome), None)
            example = f", such as {play.target}.\n{play.reason}".strip() if play else "."
            text.append(f"{OUTCOMES[outcome]}: {counted(count, 'game')}{example}")
        for fault in result.faults:
            wording = FAULTS[fault.code]
            text.append(f"{wording.title} in {counted(fault.count, 'game')}. {wording.advice}")
    return [printable(paragraph) for paragraph in text]


def _messages(grade: Grade, assignment: Assignment) -> list[str]:
    """Notes on loading and grading, apart from those that a failed check has already given."""
    result = visible_result(grade, assignment)
    if not (result and grade.checks):
        return []
    said = "\n".join(check.reason for check in grade.failed_checks)
    messages = dict.fromkeys([*result.messages, *grade.checks.messages])
    return [message for message in messages if message not in said]
