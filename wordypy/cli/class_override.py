"""`wordypy class override`: set a score by hand."""

from pathlib import Path

import click

from wordypy.classroom import disputes
from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.reports import publish
from wordypy.cli.class_shared import folder_argument, note, note_stale_exports, say, standing
from wordypy.cli.options import Number


@click.command("override")
@folder_argument
@click.argument("student")
@click.argument("score", type=Number(min=0), required=False)
@click.option("--reason", default="", metavar="TEXT", help="Why. The student sees it.")
@click.option("--undo", is_flag=True, help="Go back to the rubric's score.")
def command(folder: Path, student: str, score: float | None, reason: str, undo: bool) -> None:
    """Set a student's score, with a reason. It stands in every later run and export."""
    if undo == (score is not None):
        raise click.UsageError("Give either a SCORE with its --reason, or --undo.")
    gradebook = Gradebook(folder)
    with gradebook.store.locked():
        grade = gradebook.find(student)
        if score is None:
            disputes.undo(gradebook, grade, "override")
        else:
            disputes.override(gradebook, grade, score, reason)
            if score > gradebook.assignment.rubric.total:
                note("That is more than the rubric's total. Moodle accepts no such grade.")
        publish(gradebook)
    say(standing(gradebook, gradebook.find(grade.student.id)))
    note_stale_exports(gradebook)
