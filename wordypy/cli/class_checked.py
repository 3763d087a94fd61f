"""`wordypy class checked`: take students off "Needs a look"."""

from pathlib import Path

import click

from wordypy.classroom import disputes
from wordypy.cli.class_shared import changing, folder_argument, say, standing


@click.command("checked")
@folder_argument
@click.argument("students", metavar="STUDENT...", nargs=-1, required=True)
@click.option("--reason", default="", metavar="TEXT", help="What you found, for you alone.")
@click.option("--undo", is_flag=True, help="Put them back on the list.")
def command(folder: Path, students: tuple[str, ...], reason: str, undo: bool) -> None:
    """Take students off "Needs a look", until they hand in something new.

    It changes no score. A group is checked as one.
    """
    with changing(folder) as gradebook:
        grades = [gradebook.find(who) for who in students]
        changed = disputes.check(gradebook, grades, reason, undo)
    for student in changed:
        say(standing(gradebook, gradebook.grade_of(student)))
