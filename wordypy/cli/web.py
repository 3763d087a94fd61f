"""`wordypy web`: the whole assignment in one HTML file."""

from pathlib import Path

import click

from wordypy.assignment.file import FILE_NAME, default_assignment, read_assignment
from wordypy.assignment.verifying import verify
from wordypy.cli.bots import watch_reference_bot
from wordypy.cli.output import check_outputs
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.submissions.reference import has_reference_bots
from wordypy.text import note, printable
from wordypy.web.building import build_page
from wordypy.web.contents import require_what_a_page_has


@click.command("web", short_help="Write the assignment as one web page, with an editor.")
@click.option("--out", required=True, metavar="FILE.html", help="The page to write.")
@click.option("--assignment", "named", metavar="FILE", help="[default: the default game]")
def command(out: str, named: str | None) -> None:
    """Write one HTML file that holds the handout, an editor and the grader.

    Students open it in a browser, with nothing to install and no network.
    """
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out} must end in .html, as in homework.html.")
    if not has_reference_bots():
        raise InputError("This copy of WordyPy came in a starter pack, and cannot make a page.")
    assignment = read_assignment(named) if named else default_assignment()
    check_outputs([out], [named, *assignment.paths])
    folder = None
    if named:
        folder = Path(named) if Path(named).is_dir() else Path(named).parent
    elif Path(FILE_NAME).exists():
        note(f"Note: this is the default game. For your own, add --assignment {FILE_NAME}.")
    require_what_a_page_has(assignment.public())
    for line in verify(assignment):
        note(line)
    page = build_page(assignment, folder, watch_reference_bot)
    write_whole(out, page)
    size = f"{len(page) / 1e6:.1f} MB"
    click.echo(printable(f"Wrote {out} ({size}). Hand it out, or put it on your course's site."))
