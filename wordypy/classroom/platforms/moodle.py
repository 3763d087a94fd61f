"""What Moodle imports: its own grading worksheet filled in, and a zip of feedback files."""

import html
import re

from wordypy.classroom.feedback import points_text
from wordypy.classroom.platforms.export import Export
from wordypy.classroom.roster import KEEP_THE_ORDER, Person, Roster, split_heading
from wordypy.classroom.spreadsheet import Rows, as_text, read_number
from wordypy.errors import InputError
from wordypy.submissions.archives import Files
from wordypy.text import printable

_HEADER = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments"
_DATE = re.compile(r"-|(?=.*\d{4})(?=.*\d[:.]\d\d).{10,60}")


def worksheet(export: Export) -> Rows:
    """The worksheet as it was downloaded, with the grades and the comments filled in."""
    roster = export.roster or _english_worksheet(export)
    grade_column = _grade_column(export, roster)
    comment_column = _comment_column(roster, grade_column)
    maximum_cell = _maximum_cell(roster, grade_column)
    if not maximum_cell and roster.column("maximum grade") is not None:
        raise InputError("Maximum Grade is not one number for all. Download the worksheet again.")
    maximum = read_number(maximum_cell) or export.assignment.rubric.total
    export.say(f"The grades go in the column {roster.header[grade_column]}.")
    export.note_scale(maximum)
    if comment_column is None:
        export.say("The worksheet has no column for comments, so feedback is in the zip alone.")
    else:
        export.say(f"The comments go in the column {roster.header[comment_column]}.")
    if over := [
        grade.student.name
        for grade in export.grades.values()
        if round(export.points(grade, maximum), 2) > maximum
    ]:
        export.say(f"Moodle will not accept a grade above the maximum: {'; '.join(over)}.")

    rows = [roster.header]
    for person in roster.people:
        # Moodle reads back a comment, so an earlier one is not made safe like the other cells.
        row = [
            cell if at == comment_column else as_text(cell) for at, cell in enumerate(person.row)
        ]
        if grade := export.grades.get(person.id):
            points = f"{export.points(grade, maximum):.2f}"
            # Moodle reads a number in the style of the language that it wrote the worksheet in.
            row[grade_column] = points.replace(".", ",") if "," in maximum_cell else points
            if comment_column is not None:
                lines = points_text(grade, export.assignment)
                row[comment_column] = "<br>".join(html.escape(line, quote=False) for line in lines)
        rows.append(row)
    return rows


def feedback_files(export: Export) -> Files:
    """Moodle splits each name at its underscores, and finds the participant's id second."""
    files = {}
    for participant, grade in export.grades.items():
        name = re.sub(r"[\W_]+", " ", grade.student.name).strip()[:60] or "Participant"
        path = f"{name}_{participant}_assignsubmission_file_feedback.html"
        files[path] = export.page(grade).encode()
    return files


def _english_worksheet(export: Export) -> Roster:
    export.say("Without --roster the worksheet is in English, which Moodle must then be too.")
    total = f"{export.assignment.rubric.total:.2f}"
    people = []
    for participant, grade in export.grades.items():
        name = printable(grade.student.name)
        row = [f"Participant {participant}", name, "", total, "-", ""]
        people.append(Person(participant, name, row))
    return Roster("moodle", _HEADER.split(","), [person.row for person in people], people)


def _grade_column(export: Export, roster: Roster) -> int:
    """By its heading, or in another language by its place: just before the maximum grade."""
    if roster.column("scale") is not None:
        raise InputError("This Moodle assignment is graded on a scale. Set it to points.")
    chosen, english = export.chosen_column(roster), roster.column("grade")
    if english is not None:
        return english if chosen is None else chosen
    if chosen is not None and _maximum_cell(roster, chosen):
        return chosen
    places = range(1, len(roster.header)) if chosen is None else ()
    fitting = [place for place in places if _stands_as_the_grade(roster, place)]
    if len(fitting) != 1:
        raise InputError(f"Cannot tell the grade's column and its maximum. {KEEP_THE_ORDER}")
    return fitting[0]


def _stands_as_the_grade(roster: Roster, column: int) -> bool:
    """Moodle writes the grade, its maximum, up to two columns of words, and then the dates."""
    dates = _dates_after(roster, column)
    if not (dates and dates[0] <= column + 4 and _maximum_cell(roster, column)):
        return False
    # Two empty columns look alike, but "Last modified (grade)" names the grade in many languages.
    brackets = (split_heading(roster.header[place])[1] for place in dates)
    named = {roster.column(word) for word in brackets if word} - {None}
    words = (cell for place in range(column + 2, dates[0]) for cell in _cells(roster, place))
    return (
        (not named or column in named)
        and all(read_number(cell) is not None for cell in _cells(roster, column) if cell)
        and all(any(map(str.isalpha, cell)) for cell in words)
    )


def _cells(roster: Roster, column: int) -> list[str]:
    return [cell.strip() for person in roster.people for cell in person.row[column : column + 1]]


def _dates_after(roster: Roster, column: int) -> list[int]:
    places = range(column + 1, len(roster.header))
    return [place for place in places if all(map(_DATE.fullmatch, _cells(roster, place)))]


def _maximum_cell(roster: Roster, grade_column: int) -> str:
    """The maximum follows the grade, and is the same number for everyone."""
    column = roster.column("maximum grade") or grade_column + 1
    cells = set(_cells(roster, column))
    return min(cells) if len(cells) == 1 and read_number(min(cells)) else ""


def _comment_column(roster: Roster, grade_column: int) -> int | None:
    """By its heading, or in another language by its place: just after the date of the grade."""
    if roster.column("last modified (grade)") is not None:
        return roster.column("feedback comments")
    dates = _dates_after(roster, grade_column)
    return dates[-1] + 1 if dates and dates[-1] + 1 < len(roster.header) else None
