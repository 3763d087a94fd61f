"""`wordypy class export`: the files that a learning platform imports."""

from pathlib import Path

import click

from wordypy.classroom.export import prepare, refuse_unmarked
from wordypy.classroom.intake.taking_in import edited_originals
from wordypy.classroom.pages.concerns import concerns
from wordypy.classroom.pages.similar import write_sources
from wordypy.classroom.platforms import PLATFORMS
from wordypy.classroom.platforms.export import FEEDBACK, GRADES
from wordypy.cli import GRADER_FAILED
from wordypy.cli.class_shared import PATH, folder_argument, note, reading, say
from wordypy.cli.output import check_outputs
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.text import counted

_EXPORTS = {key: platform.export for key, platform in sorted(PLATFORMS.items()) if platform.export}


@click.command("export")
@folder_argument
@click.option(
    "--to", required=True, type=click.Choice([*_EXPORTS, "sources"], case_sensitive=False)
)
@click.option("--roster", type=PATH, metavar="FILE", help="A newer gradebook or worksheet.")
@click.option("--column", metavar="NAME", help="The gradebook column for these grades.")
@click.option("--zero-missing", is_flag=True, help="Send 0 for those who handed in nothing.")
@click.option("--allow-unmarked", is_flag=True, help="Count a missing mark by hand as 0.")
def command(
    folder: Path,
    to: str,
    roster: Path | None,
    column: str | None,
    zero_missing: bool,
    allow_unmarked: bool,
) -> int:
    """Write the grades and the feedback as your LMS imports them.

    With --to sources, write each student's own code instead, for MOSS, JPlag or Dolos.
    """
    gradebook = reading(folder)
    if to == "sources":
        count, left_out = write_sources(gradebook, folder / to)
        for line in left_out:
            note(f"Left out: {line}")
        say(f"Wrote {counted(count, 'script')} in {folder / to}.")
        return 0
    grades = gradebook.grades()
    for line in edited_originals(gradebook):
        note(line)
    export = prepare(gradebook, grades, to, roster, column, zero_missing, note)
    outputs = _EXPORTS[to](export)
    refuse_unmarked(export, allow_unmarked)
    is_unfinished = any(grade.status == "not_graded" for grade in grades)
    if not outputs:
        own = f"{PLATFORMS[to].title}'s own download, or its gradebook as --roster"
        cure = "Run `class grade` again" if is_unfinished else f"Give `class grade` {own}"
        raise InputError(f"There is nothing to send. {cure}.")
    paths = [folder / f"{to}-{output.name}" for output in outputs]
    check_outputs([str(path) for path in paths], [roster])
    for earlier in (folder / f"{to}-{name}" for name in (GRADES, FEEDBACK)):
        if earlier.is_file() and not (roster and earlier.samefile(roster)):
            try:
                earlier.unlink()  # Left by a kill, it would be uploaded as if it were new.
            except OSError as error:
                raise InputError(f"Cannot replace {earlier}: {error.strerror}.") from None
    for path, output in zip(paths, outputs, strict=True):
        write_whole(path, output.content)
        holds = f", with {counted(output.grades, 'grade')}" if output.grades else ""
        say(f"Wrote {path}{holds}. Upload it at {output.upload_at}.")
    found = concerns(grades, gradebook.assignment).values()
    if doubted := sum(each.needs_a_look for each in found):
        note(f'Before you upload: "Needs a look" still lists {counted(doubted, "student")}.')
    return GRADER_FAILED if is_unfinished else 0
