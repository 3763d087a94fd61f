"""`wordypy class show`: all that went into one student's grade."""

import textwrap
from pathlib import Path

import click

from wordypy.classroom.pages.concerns import concerns
from wordypy.classroom.pages.feedback import advice_text, rubric_lines
from wordypy.classroom.record.disputes import reproducing_arguments
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.store import file_name
from wordypy.classroom.spreadsheet import write_number
from wordypy.cli.bots import command_line
from wordypy.cli.class_shared import folder_argument, note_damage, say, standing
from wordypy.text import counted


@click.command("show")
@folder_argument
@click.argument("student")
def command(folder: Path, student: str) -> None:
    """Explain one student's grade, and how to reproduce it.

    STUDENT is an id, a name or part of a name. The output holds the secret seed.
    """
    gradebook = Gradebook(folder)
    grade = gradebook.find(student)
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
    for paragraph in advice_text(grade, gradebook.assignment):
        say(f"\n{paragraph}")
    for message in grade.withheld.values():
        say(f"\nNot shown to the student: {message}")
    say("")
    for label, fact in _facts(gradebook, grade).items():
        if fact:
            say(f"{label:<11}{fact}")
    if changes := gradebook.store.adjustments().changes.get(grade.student.id):
        say("\nChanges by hand:")
        for change in changes:
            say(f"  {change.time}  {change.what}{change.reason and ': '}{change.reason}")
    note_damage(gradebook)
    if grade.work:
        if loss := gradebook.store.loss_of(grade.work.upload):
            say(loss)
        say("\nTo reproduce the grade:")
        say(f"  {command_line(reproducing_arguments(gradebook, grade.work))}")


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
        facts["Kept in"] = str(gradebook.store.upload_file(upload))
    facts |= {"Bot": grade.bot, "Group": student.group, "Section": student.section}
    facts["Submitted"] = student.submitted
    facts["Extra days"] = write_number(grade.marks.extra_days or None)
    facts |= {"Comment": grade.marks.comment, "Alias": grade.alias}
    if grade.repair and (own := student.upload):
        facts["Handed in"] = f"{gradebook.store.upload_file(own)} (SHA-256 {own.sha256})"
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
