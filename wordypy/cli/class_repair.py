"""`wordypy class repair`: grade a fixed file in a student's place."""

from pathlib import Path

import click

from wordypy.classroom import disputes
from wordypy.classroom.running import grade_class
from wordypy.classroom.runs import refuse_mixed_releases
from wordypy.cli import GRADER_FAILED
from wordypy.cli.class_shared import (
    changing,
    folder_argument,
    note,
    proved_sandbox,
    say,
    standing,
    unconfined_option,
)
from wordypy.cli.options import jobs_option
from wordypy.evaluation.workers import Processes


@click.command("repair")
@folder_argument
@click.argument("student")
@click.argument("file", required=False)
@click.option("--reason", default="", metavar="TEXT", help="What you changed. The student sees it.")
@click.option("--undo", is_flag=True, help="Grade the student's own files again.")
@unconfined_option
@jobs_option
def command(
    folder: Path,
    student: str,
    file: str | None,
    reason: str,
    undo: bool,
    unconfined: bool,
    jobs: int,
) -> int:
    """Grade FILE in a student's place, now and in every later run.

    A file with the name of one of the student's own replaces just that one. Any other file,
    folder or zip replaces the whole submission. FILE:Class names the bot to grade, and that FILE
    may be one that is only in the student's submission.
    """
    if undo == (file is not None):
        raise click.UsageError("Give either the repaired FILE or --undo.")
    sandbox = proved_sandbox(unconfined)
    with changing(folder) as gradebook, Processes(jobs) as workers:
        gradebook.settings = gradebook.settings.with_sandbox(sandbox)
        grade = gradebook.find(student)
        if file is None:
            with gradebook.record.transaction():
                disputes.undo(gradebook, grade, "repair", reason)
                refuse_mixed_releases(gradebook)
            if work := gradebook.grade_of(grade.student).work:
                grade_class(gradebook, workers, note, only=work)
        else:
            disputes.repair(gradebook, grade, file, reason, workers, say)
    grade = gradebook.grade_of(grade.student)
    say(standing(gradebook, grade))
    if grade.bot:
        say(f"Graded: {grade.bot}")
    return GRADER_FAILED if grade.is_ungraded else 0
