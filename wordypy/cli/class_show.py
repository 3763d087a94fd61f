"""`wordypy class show`: all that went into one student's grade."""

import textwrap
from pathlib import Path

import click

from wordypy.classroom.disputes import reproducing_arguments
from wordypy.classroom.intake.taking_in import download_lines
from wordypy.classroom.pages.concerns import concerns
from wordypy.classroom.pages.feedback import advice_text, rubric_lines
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.store import file_name
from wordypy.classroom.runs import write_reports
from wordypy.classroom.spreadsheet import write_number
from wordypy.cli.bots import command_line
from wordypy.cli.class_overview import show_overview
from wordypy.cli.class_shared import changing, folder_argument, note, reading, say, standing
from wordypy.errors import InputError
from wordypy.text import counted


@click.command("show")
@folder_argument
@click.argument("student", required=False)
def command(folder: Path, student: str | None) -> None:
    """Explain one student's grade, and how to reproduce it.

    STUDENT is an id, a name or part of a name. The output holds the secret seed. Without a
    STUDENT, write grades.csv and the pages again, and list the downloads and what needs a look.
    """
    if student is None:
        _show_class(folder)
    else:
        gradebook = reading(folder)
        _show_student(gradebook, gradebook.find(student))


def _show_class(folder: Path) -> None:
    with changing(folder) as gradebook:
        grades = write_reports(gradebook)
    say(
        f"Wrote {gradebook.store.grades_file} and the pages, for {counted(len(grades), 'student')}."
    )
    if gradebook.run == "stopped":
        say("The last run was stopped. `wordypy class grade` goes on with it.")
    say("Downloads:")
    for line in download_lines(gradebook.store):
        say(f"  {line}")
    say("")
    show_overview(gradebook, grades)


def _show_student(gradebook: Gradebook, grade: Grade) -> None:
    say(standing(gradebook, grade))
    if grade.override:
        earned = f" from {write_number(grade.score.points)}" if grade.score else ""
        say(f"Overridden{earned}: {grade.override.reason}")
    if grade.repair:
        say(f"A repaired copy was graded. {grade.repair.reason}".strip())
    found = concerns(gradebook.grades(), gradebook.assignment).get(grade.student.id)
    for line in found.lines if found else []:
        say(line)
    _rubric_lines(gradebook, grade)
    if grade.checks:
        say(f"\n{advice_text(grade, gradebook.assignment)}")
    for message in grade.withheld.values():
        say(f"\nNot shown to the student: {message}")
    say("")
    for label, fact in _facts(gradebook, grade).items():
        if fact:
            say(f"{label:<11}{fact}")
    decisions = gradebook.histories[grade.student.id].decisions.values()
    if changes := [each for each in decisions if each.what]:
        say("\nChanges by hand:")
        for change in changes:
            say(f"  {change.time}  {change.what}{change.reason and ': '}{change.reason}")
    try:
        _files(gradebook, grade)
    except InputError as error:  # The folder may be read-only.
        note(str(error))


def _files(gradebook: Gradebook, grade: Grade) -> None:
    if own := grade.student.upload:
        say("\nThe files that were handed in, to copy before you change them:")
        say(f"  {gradebook.store.written_out(own.key)}")
    if grade.work:
        arguments = reproducing_arguments(gradebook, grade.work)
        say("\nTo reproduce the grade:")
        say(f"  {command_line(arguments)}")


def _rubric_lines(gradebook: Gradebook, grade: Grade) -> None:
    if lines := rubric_lines(grade, gradebook.assignment):
        say("")
    for line in lines:
        points, most = write_number(line.points), write_number(line.max_points)
        say(f"{points:>6} of {most:<4} {line.title}: {line.detail}")
    if grade.marks.adjustment:
        say(f"{grade.marks.adjustment:>+6g}{'':9}Adjustment")
    if grade.late_penalty:
        say(f"{-grade.late_penalty:>+6g}{'':9}Late by {counted(grade.days_late or 0, 'day')}")


def _facts(gradebook: Gradebook, grade: Grade) -> dict[str, str | None]:
    settings, limits = gradebook.settings, gradebook.settings.limits
    student, upload, facts = grade.student, grade.upload, dict[str, str | None]()
    if upload:
        facts["Files"] = textwrap.shorten(", ".join(upload.files), 300)
        facts["SHA-256"] = upload.sha256
    facts |= {"Bot": grade.bot, "Group": student.group, "Section": student.section}
    facts["Submitted"] = student.submitted
    facts["Extra days"] = write_number(grade.marks.extra_days or None)
    facts |= {"Comment": grade.marks.comment, "Alias": grade.alias}
    if grade.repair and (own := student.upload):
        facts["Handed in"] = f"SHA-256 {own.sha256}"
    facts["Game"] = (
        f"{settings.game.rules} rules, {settings.game.attempts} attempts, "
        f"{len(settings.targets):,} targets"
        + (" from the private list" if gradebook.assignment.is_private else "")
    )
    facts["Seed"] = str(settings.seed)
    facts["Limits"] = (
        f"{limits.time:g} s in all, {limits.load_time:g} s to load, {limits.move_time:g} s a move, "
        f"{limits.memory} MB of memory, {limits.file_size} MB of files, "
        f"{limits.processes} processes"
    )
    if grade.result:
        facts["Isolation"] = ", ".join(grade.result.isolation) or "none"
        facts["Grader"] = grade.grader
    facts["Feedback"] = str(gradebook.store.feedback / file_name(student.id))
    return facts
