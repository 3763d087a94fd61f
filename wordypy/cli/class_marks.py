"""`wordypy class marks`: marks by hand, through a sheet that markers fill in."""

from pathlib import Path

import click

from wordypy.classroom.pages.class_page import class_notes
from wordypy.classroom.pages.marker_page import write_marker_pages
from wordypy.classroom.pages.reports import publish_overview
from wordypy.classroom.record import marks
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.cli.class_shared import PATH, changing, folder_argument, note, say
from wordypy.errors import InputError
from wordypy.files import write_whole


@click.command("marks")
@folder_argument
@click.argument("sheets", metavar="[FILE]...", nargs=-1, type=PATH)
@click.option("--template", type=PATH, metavar="FILE", help="Write a sheet to fill in.")
@click.option("--reason", default="", metavar="TEXT", help="Kept with each change, for you alone.")
def command(folder: Path, sheets: tuple[Path, ...], template: Path | None, reason: str) -> None:
    """Read marks, adjustments, extra days and comments from CSV or .xlsx files.

    Only the cells that were changed since the sheet was written count. An empty cell changes
    nothing, and one that holds only - takes back what was there. If any row is wrong, no mark is
    changed.
    """
    if bool(sheets) == bool(template):
        raise click.UsageError("Give either --template FILE, or the sheets that are filled in.")
    with changing(folder) as gradebook:
        if template:
            _write_template(gradebook, template)
        else:
            for line in marks.apply_sheets(gradebook, list(sheets), reason.strip()):
                say(line)
    grades = gradebook.grades()
    for line in class_notes(grades, gradebook.assignment):
        say(line)
    total = gradebook.assignment.rubric.total
    if over := [grade.student.name for grade in grades if (grade.points or 0) > total]:
        note(f"Above the rubric's total, which Moodle does not accept: {'; '.join(over)}.")


def _write_template(gradebook: Gradebook, path: Path) -> None:
    sheet = marks.template(gradebook)
    if path.is_file() and path.read_bytes() not in (b"", sheet):
        raise InputError(f"Will not overwrite {path}, which may hold marks. Give another name.")
    write_whole(path, sheet)
    grades = gradebook.grades()
    write_marker_pages(gradebook, grades)
    publish_overview(gradebook, grades)  # The class page links to them.
    say(f"Wrote {path}. Each student's files are on a page in {gradebook.store.marking}.")
