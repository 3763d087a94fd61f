"""`wordypy class override`: set a score by hand."""

from pathlib import Path
from typing import Any

import click

from wordypy.classroom import disputes
from wordypy.cli.class_shared import changing, folder_argument, note, say, standing
from wordypy.cli.options import Number


class _Score(Number):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).strip().startswith(("+", "-")) and any(map(str.isdigit, str(value))):
            raise click.UsageError(
                f"An override sets the whole score, so {value} cannot have a sign. To add or take "
                "off points, use the adjustment column of `wordypy class marks`."
            )
        return super().convert(value, param, ctx)


# Otherwise -5 would be taken for an option.
@click.command("override", context_settings={"ignore_unknown_options": True})
@folder_argument
@click.argument("student")
@click.argument("score", type=_Score(min=0), required=False)
@click.option("--reason", default="", metavar="TEXT", help="Why. The student sees it.")
@click.option("--undo", is_flag=True, help="Go back to the rubric's score.")
def command(folder: Path, student: str, score: float | None, reason: str, undo: bool) -> None:
    """Set a student's score, with a reason. It stands in every later run and export."""
    if undo == (score is not None):
        raise click.UsageError("Give either a SCORE with its --reason, or --undo.")
    with changing(folder) as gradebook:
        grade = gradebook.find(student)
        if score is None:
            disputes.undo(gradebook, grade, "override", reason)
        else:
            disputes.override(gradebook, grade, score, reason)
            if score > gradebook.assignment.rubric.total:
                note("That is more than the rubric's total. Moodle accepts no such grade.")
            if gradebook.members(grade.student)[1:]:
                note(f"The other members of {grade.student.group} keep their scores.")
    say(standing(gradebook, gradebook.grade_of(grade.student)))
