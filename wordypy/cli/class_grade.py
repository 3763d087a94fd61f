"""`wordypy class grade`: from a download to grades.csv and the feedback pages."""

from collections import Counter
from pathlib import Path

import click

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.grades import Grade, concerns
from wordypy.classroom.intake import take_in
from wordypy.classroom.reports import median_points, publish
from wordypy.classroom.spreadsheet import write_number
from wordypy.classroom.store import Store
from wordypy.cli import GRADER_FAILED
from wordypy.cli.bots import warn_of_weak_isolation
from wordypy.cli.class_shared import (
    PATH,
    assignment_option,
    grade_what_is_left,
    note,
    note_stale_exports,
    say,
)
from wordypy.cli.options import jobs_option, seed_option
from wordypy.text import counted

_MOST_LISTED = 10


@click.command("grade")
@click.argument("source", type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The folder for the results.")
@assignment_option
@click.option("--roster", type=PATH, metavar="FILE", help="The gradebook that the LMS exports.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the workers of a Dask scheduler.")
@seed_option(None)
@jobs_option
def command(
    source: Path,
    out: Path,
    assignment_file: Path | None,
    roster: Path | None,
    scheduler: str | None,
    seed: int | None,
    jobs: int,
) -> int:
    """Grade a Canvas, Moodle or Blackboard zip, or a folder.

    Results are saved as they come, so the same command goes on after a stop, and grades only
    what is new in a later download. Without --seed, a secret one is drawn and kept in DIR.
    """
    store = Store(out)
    with store.opened_for(source):
        take_in(store, source, assignment_file, roster, seed, note)
        gradebook = Gradebook(out)
        grade_what_is_left(gradebook, jobs, scheduler)
        grades = publish(gradebook)
    warn_of_weak_isolation(grade.result.isolation for grade in grades if grade.result)
    _report(gradebook, grades)
    note_stale_exports(gradebook)
    if waiting := sum(grade.status == "not_graded" for grade in grades):
        note(f"No score yet for {counted(waiting, 'student')}. The same command tries again.")
        return GRADER_FAILED
    return 0


def _report(gradebook: Gradebook, grades: list[Grade]) -> None:
    statuses = Counter(grade.status.replace("_", " ") for grade in grades)
    tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    say(f"{counted(len(grades), 'student')}: {tally}.")
    if (median := median_points(grades)) is not None:
        say(f"Median score: {write_number(median)} of {gradebook.assignment.rubric.total:g}.")
    found = concerns(grades)
    names = {grade.student.id: grade.student.name for grade in grades}
    _list("Needs a look:", [f"{names[who]}: {lines[0]}" for who, lines in found.items()])
    _list("Files that were not graded:", gradebook.register.left_out)
    store = gradebook.store
    say(f"\nGrades      {store.grades_file}")
    say(f"Class page  {store.class_page}")
    say(f"Feedback    {store.feedback}")


def _list(heading: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{heading}")
    for line in lines[:_MOST_LISTED]:
        say(f"  {line}")
    if len(lines) > _MOST_LISTED:
        say(f"  And {len(lines) - _MOST_LISTED} more on the class page.")
