"""What the `wordypy class` subcommands share: their options, and how they speak."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.migration import open_store
from wordypy.classroom.record.store import BusyError
from wordypy.classroom.runs import write_reports
from wordypy.classroom.spreadsheet import write_number
from wordypy.cli import GRADER_FAILED
from wordypy.errors import GraderError, InputError
from wordypy.execution.backend import Sandbox
from wordypy.execution.process.examination import sandbox_for_class
from wordypy.text import printable

PATH = click.Path(path_type=Path)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)
assignment_option = click.option(
    "--assignment", "assignment_file", type=PATH, metavar="FILE", help="The assignment.toml."
)
unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run students' code even if the sandbox cannot be proved."
)


def proved_sandbox(unconfined: bool) -> Sandbox:
    """Call this before anything is written. Without `unconfined`, an unproved one is refused."""
    try:
        sandbox = sandbox_for_class(unconfined=unconfined)
    except GraderError as error:
        note(f"Error: {error}")
        raise SystemExit(GRADER_FAILED) from None
    if not sandbox.is_proved:
        note(f"Note: students' code is not confined. {sandbox.problem}")
    return sandbox


def say(text: str) -> None:
    click.echo(printable(text))


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def standing(gradebook: Gradebook, grade: Grade) -> str:
    """Such as "Doe, Jane (1001): 87.5 of 100, graded"."""
    total = write_number(gradebook.assignment.rubric.total)
    points = "no score" if grade.points is None else f"{write_number(grade.points)} of {total}"
    facts = [points, grade.status.replace("_", " ")]
    if grade.late:
        facts.append("late")
    if grade.checked:
        facts.append("checked")
    return f"{grade.student.label}: {', '.join(facts)}"


def note_stale_exports(gradebook: Gradebook) -> None:
    """An export is a snapshot, and an old one is easy to upload by mistake."""
    reports = (gradebook.store.grades_file, *gradebook.store.feedback.glob("*.html"))
    changed = max(report.stat().st_mtime_ns for report in reports)
    for export in sorted(gradebook.store.folder.glob("*-grades.csv")):
        if export.stat().st_mtime_ns < changed:
            note(f"{export} is older than the results. Run `wordypy class export` again.")


@contextmanager
def changing(folder: Path) -> Iterator[Gradebook]:
    """A graded class that no other command can write to. Its reports follow any change."""
    store = open_store(folder, note)
    store.graded_register()  # Nothing is made in a folder that holds no class.
    with store.locked():
        gradebook = Gradebook(store)
        is_current = gradebook.run == "finished" and not gradebook.is_ahead_of_reports()
        shown = gradebook.grades() if is_current else []
        try:
            yield gradebook
        except BaseException:
            with suppress(InputError, GraderError):
                _catch_up(Gradebook(store))  # The old one may hold what was rolled back.
            raise
        _catch_up(gradebook, shown)
    note_stale_exports(gradebook)


def reading(folder: Path) -> Gradebook:
    """A graded class. Reports that a kill or an open spreadsheet left behind are written first."""
    store = open_store(folder, note)
    gradebook = Gradebook(store)
    if gradebook.is_ahead_of_reports():
        try:
            with store.locked():
                gradebook = Gradebook(store)  # It may have changed before the lock was ours.
                _catch_up(gradebook)
        except BusyError:
            gradebook.run = "running" if gradebook.run == "stopped" else gradebook.run
        except InputError as error:
            note(str(error))
    return gradebook


def _catch_up(gradebook: Gradebook, shown: Collection[Grade] = ()) -> None:
    if gradebook.is_ahead_of_reports():
        write_reports(gradebook, shown=shown)
