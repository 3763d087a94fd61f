"""`wordypy class export`: the files that Canvas or Moodle imports."""

from pathlib import Path

import click

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.platforms import canvas, moodle
from wordypy.classroom.platforms.export import Export, by_platform_id
from wordypy.classroom.roster import Roster, read_roster
from wordypy.classroom.spreadsheet import csv_bytes
from wordypy.cli import GRADER_FAILED
from wordypy.cli.class_shared import PATH, folder_argument, note, say
from wordypy.cli.output import check_outputs
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.submissions.archives import zip_bytes
from wordypy.text import counted

# For each platform: what makes its two files, and where each is uploaded.
_PLATFORMS = {
    "canvas": (
        (canvas.gradebook, "Grades > Import"),
        (canvas.feedback_files, "the assignment > Re-Upload Submissions"),
    ),
    "moodle": (
        (moodle.worksheet, "Submissions > Upload grading worksheet"),
        (moodle.feedback_files, "Submissions > Upload multiple feedback files in a zip"),
    ),
}


@click.command("export")
@folder_argument
@click.option(
    "--to", "platform", required=True, type=click.Choice(list(_PLATFORMS), case_sensitive=False)
)
@click.option("--roster", type=PATH, metavar="FILE", help="A newer gradebook or worksheet.")
@click.option("--column", metavar="NAME", help="The gradebook column for these grades.")
@click.option("--zero-missing", is_flag=True, help="Send 0 for those who handed in nothing.")
def command(
    folder: Path, platform: str, roster: Path | None, column: str | None, zero_missing: bool
) -> int:
    """Write the grades and the feedback as your LMS imports them."""
    gradebook = Gradebook(folder)
    table_file, zip_file = folder / f"{platform}-grades.csv", folder / f"{platform}-feedback.zip"
    check_outputs([str(table_file), str(zip_file)], [roster])
    sheet, grades = _roster(gradebook, roster, platform), gradebook.grades()
    sent, left_out = by_platform_id(grades, platform, sheet, zero_missing)
    if not sent:
        raise InputError(
            f"There is nothing to send: {left_out[0]} Grade {platform.title()}'s own download, "
            "or give `class grade` its gradebook as --roster."
        )
    for line in left_out:
        note(f"Left out: {line}")

    export = Export(gradebook.assignment, gradebook.settings.game, sent, sheet, column, note)
    (table, table_place), (feedback, feedback_place) = _PLATFORMS[platform]
    write_whole(table_file, csv_bytes(table(export)))
    say(f"Wrote {table_file}, with {counted(len(sent), 'grade')}. Upload it at {table_place}.")
    write_whole(zip_file, zip_bytes(feedback(export)))
    say(f"Wrote {zip_file}. Upload it at {feedback_place}.")
    return GRADER_FAILED if any(grade.status == "not_graded" for grade in grades) else 0


def _roster(gradebook: Gradebook, given: Path | None, platform: str) -> Roster | None:
    if given is None and not gradebook.store.roster_file.exists():
        return None
    roster = read_roster(given or gradebook.store.roster_file)
    if given and roster.platform != platform:
        raise InputError(f"{given} is not a file that {platform.title()} exported.")
    return roster if roster.platform == platform else None
