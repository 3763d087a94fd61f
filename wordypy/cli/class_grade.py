"""`wordypy class grade`: from a download to grades.csv and the feedback pages."""

from pathlib import Path

import click

from wordypy.classroom.intake.taking_in import edited_originals, take_back, take_in
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.migration import open_store
from wordypy.classroom.running import grade_class
from wordypy.classroom.runs import begin_run, under_way, withdraw_changed, write_reports
from wordypy.classroom.spreadsheet import write_number
from wordypy.classroom.workers import open_workers
from wordypy.cli import GRADER_FAILED
from wordypy.cli.class_overview import MOST_LISTED, show_overview
from wordypy.cli.class_shared import (
    PATH,
    assignment_option,
    note,
    note_stale_exports,
    proved_sandbox,
    say,
    unconfined_option,
)
from wordypy.cli.options import jobs_option, seed_option
from wordypy.text import counted


@click.command("grade")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The folder for the results.")
@assignment_option
@click.option("--roster", type=PATH, metavar="FILE", help="The gradebook that the LMS exports.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the workers of a Dask scheduler.")
@click.option("--regrade", is_flag=True, help="Play saved results again, and list what changed.")
@click.option("--keep-results", is_flag=True, help="Keep an earlier release's beside new ones.")
@click.option("--take-back", "mistakes", multiple=True, metavar="DOWNLOAD", help="Drop a download.")
@unconfined_option
@seed_option(None)
@jobs_option
def command(
    sources: tuple[Path, ...],
    out: Path,
    assignment_file: Path | None,
    roster: Path | None,
    scheduler: str | None,
    regrade: bool,
    keep_results: bool,
    mistakes: tuple[str, ...],
    unconfined: bool,
    seed: int | None,
    jobs: int,
) -> int:
    """Grade your platform's download, or a folder. Every one that you give adds to the class.

    Results are saved as they come, so the same command goes on after a stop, and grades only
    what is new in another download. Without --seed, a secret one is drawn and kept in DIR.
    """
    if regrade and keep_results:
        raise click.UsageError("Give either --regrade or --keep-results.")
    sandbox = proved_sandbox(unconfined)
    store = open_store(out, note)
    with store.opened_for(sources), open_workers(jobs, scheduler, note) as workers:
        last = Gradebook(store) if store.register() else None
        before = last.grades() if last else []
        # The saved assignment that the pages were drawn from, unless they are out of date.
        drawn_from = last.assignment_folder if last and not last.is_ahead_of_reports() else None
        with store.record.transaction():
            for name in mistakes:
                take_back(store, name, note)
            take_in(store, list(sources), assignment_file, roster, seed, note)
            gradebook = Gradebook(store)
            begin_run(gradebook, regrade=regrade, keep_results=keep_results)
            unchanged = withdraw_changed(gradebook, before)
        gradebook.settings = gradebook.settings.with_sandbox(sandbox)
        try:
            with under_way(gradebook):
                is_sound = grade_class(gradebook, workers, note)
            shown = unchanged if gradebook.assignment_folder == drawn_from else []
            grades = write_reports(gradebook, shown=shown)
        except BaseException:  # Such as Ctrl-C. The next run cannot know the old scores.
            _list_changes(before, gradebook.grades(), in_full=regrade)
            raise
    _list_changes(before, grades, in_full=regrade)
    show_overview(gradebook, grades)
    note_stale_exports(gradebook)
    for line in edited_originals(gradebook):
        note(line)
    if waiting := sum(grade.status == "not_graded" for grade in grades):
        note(f"No score yet for {counted(waiting, 'student')}. The next run tries again.")
    return GRADER_FAILED if waiting or not is_sound else 0


def _list_changes(before: list[Grade], after: list[Grade], in_full: bool) -> None:
    old = {grade.student.id: grade.points for grade in before}
    changed = [
        f"  {new.student.name} ({new.student.id}): "
        f"from {write_number(points)} to {write_number(new.points) or 'no score'}"
        for new in after
        if (points := old.get(new.student.id)) not in (None, new.points)
    ]
    if changed or in_full:
        say(f"{counted(len(changed), 'score')} changed:" if changed else "No score changed.")
    for line in changed if in_full else changed[:MOST_LISTED]:
        say(line)
    if changed[MOST_LISTED:] and not in_full:
        say(f"  And {len(changed) - MOST_LISTED} more.")
