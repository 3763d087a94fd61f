"""A class in the terminal: how it did, what needs a look, and where its reports are."""

from collections import Counter

from wordypy.classroom.pages.class_page import class_notes, median_points
from wordypy.classroom.pages.concerns import Concerns, concerns
from wordypy.classroom.pages.marker_page import INDEX
from wordypy.classroom.pages.similar import PAGE, closest_pair
from wordypy.classroom.pages.to_do import settling_commands, stake_text
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.store import file_name
from wordypy.classroom.spreadsheet import write_number
from wordypy.cli.bots import command_line
from wordypy.cli.class_shared import say
from wordypy.text import counted

MOST_LISTED = 10
_MOST_LINES_EACH = 4


def show_overview(gradebook: Gradebook, grades: list[Grade]) -> None:
    assignment, store = gradebook.assignment, gradebook.store
    statuses = Counter(grade.status.replace("_", " ") for grade in grades)
    tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    say(f"{counted(len(grades), 'student')}: {tally}.")
    if (median := median_points(grades)) is not None:
        say(f"Median score: {write_number(median)} of {assignment.rubric.total:g}.")
    for line in class_notes(grades, assignment):
        say(line)
    doubted = [each for each in concerns(grades, assignment).values() if each.needs_a_look]
    entries = [_entry(gradebook, each) for each in doubted[:MOST_LISTED]]
    _list("Needs a look:", entries, len(doubted))
    left_out = gradebook.register.left_out
    _list("Files that were not graded:", left_out[:MOST_LISTED], len(left_out))
    say(f"\nGrades       {store.grades_file}")
    say(f"Class page   {store.class_page}")
    say(f"Feedback     {store.feedback}")
    say(f"Leaderboard  {store.leaderboard}")
    say(f"Similar code {store.folder / PAGE}  {closest_pair(store.folder)}".strip())
    if assignment.rubric.manual:
        say(f"For markers  {store.marking / INDEX}")


def _entry(gradebook: Gradebook, found: Concerns) -> str:
    student, store = found.grade.student, gradebook.store
    seen = "\n".join(found.lines).splitlines()
    lines = [f"{student.label}: {stake_text(found, gradebook.assignment.rubric.total)}"]
    lines += seen[:_MOST_LINES_EACH]
    if len(seen) > _MOST_LINES_EACH:
        lines.append("The class page has more.")
    lines.append(f"Their page: {store.feedback / file_name(student.id)}")
    for when, arguments in settling_commands(found, store.folder).items():
        lines.append(f"{when}: {command_line(arguments)}")
    return "\n    ".join(lines)


def _list(heading: str, shown: list[str], count: int) -> None:
    if shown:
        say(f"\n{heading}")
    for entry in shown:
        say(f"  {entry}")
    if count > len(shown):
        say(f"  And {count - len(shown)} more on the class page.")
