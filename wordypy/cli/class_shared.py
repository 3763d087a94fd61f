"""What the `wordypy class` subcommands share: how they speak, and how they get grading done."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from wordypy.classroom.batch import grade_uploads, save_references, ungraded
from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.grades import Grade
from wordypy.classroom.spreadsheet import write_number
from wordypy.classroom.workers import ClusterWorkers, LocalWorkers
from wordypy.report.console import open_console, progress_bar
from wordypy.text import counted, printable

PATH = click.Path(path_type=Path)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)
assignment_option = click.option(
    "--assignment", "assignment_file", type=PATH, metavar="FILE", help="The assignment.toml."
)

_PROGRESS_LINES = 10


def say(text: str) -> None:
    click.echo(printable(text))


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def standing(gradebook: Gradebook, grade: Grade) -> str:
    """Such as "Doe, Jane (1001): 87.5 of 100, graded"."""
    student, total = grade.student, write_number(gradebook.assignment.rubric.total)
    who = student.name if student.name == student.id else f"{student.name} ({student.id})"
    points = "no score" if grade.points is None else f"{write_number(grade.points)} of {total}"
    return f"{who}: {points}, {grade.status.replace('_', ' ')}{', late' if student.late else ''}"


def note_stale_exports(gradebook: Gradebook) -> None:
    """An export is a snapshot, and an old one is easy to upload by mistake."""
    reports = (gradebook.store.grades_file, *gradebook.store.feedback.glob("*.html"))
    changed = max(report.stat().st_mtime_ns for report in reports)
    for export in (gradebook.store.folder / f"{lms}-grades.csv" for lms in ("canvas", "moodle")):
        if export.exists() and export.stat().st_mtime_ns < changed:
            note(f"{export} is older than the results. Run `wordypy class export` again.")


def grade_what_is_left(gradebook: Gradebook, cores: int, scheduler: str | None = None) -> None:
    """Grade each upload that has no saved result, and say how the grader failed, if it did."""
    with closing(ClusterWorkers(scheduler, note) if scheduler else LocalWorkers(cores)) as workers:
        save_references(gradebook)
        uploads = ungraded(gradebook)
        if not uploads:
            note("Every result is saved already, so nothing is played again.")
            return
        note(f"Grading {counted(len(uploads), 'submission')}.")
        with _progress(len(uploads)) as advance:
            failures = grade_uploads(gradebook, uploads, workers, advance)
    for failure in failures[:5]:
        note(f"WordyPy itself failed: {failure}")


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal; in a log, a line for each tenth of the work."""
    started, done = time.monotonic(), 0
    is_log = not open_console(stderr=True).is_terminal
    with progress_bar() as bar:
        # The estimate rests on the whole run so far: one slow bot should not swing it.
        bar.speed_estimate_period = float("inf")
        task = bar.add_task("Grading", total=total)

        def advance() -> None:
            nonlocal done
            done += 1
            bar.advance(task)
            is_step = done * _PROGRESS_LINES % total < _PROGRESS_LINES
            if is_log and is_step and done < total:
                left = round((time.monotonic() - started) / done * (total - done))
                note(f"{done} of {total} graded, about {left // 60}:{left % 60:02} left.")

        yield advance
