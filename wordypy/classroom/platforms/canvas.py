"""What Canvas imports: a gradebook, and a zip that it turns into submission comments."""

import html

from wordypy.classroom.feedback import points_text
from wordypy.classroom.platforms.export import Export
from wordypy.classroom.roster import Roster, heading_key, split_heading
from wordypy.classroom.spreadsheet import Rows, as_text, read_number, write_number
from wordypy.errors import InputError
from wordypy.submissions.archives import Files
from wordypy.text import counted, printable

_POINTS_POSSIBLE = "Points Possible"


def gradebook(export: Export) -> Rows:
    """Only this assignment's column, so that an import can change no other grade."""
    roster = export.roster
    title, maximum = export.column or export.assignment.title, export.assignment.rubric.total
    if roster and (column := _assignment_column(export, roster)) is not None:
        title = _as_canvas_writes(roster.header[column])
        maximum = _points_possible(roster, column) or maximum
        export.say(f"The grades go in the column {title}.")
        export.note_scale(maximum)
    else:
        export.say(f"The grades go in a column called {title}. Canvas will ask if it has none.")

    place = roster.column("section") if roster else None
    sections = (
        {person.id: person.row[place] for person in roster.people} if roster and place else {}
    )
    rows = [["Student", "ID", "Section", title], [_POINTS_POSSIBLE, "", "", write_number(maximum)]]
    for user, grade in export.grades.items():
        points = write_number(export.points(grade, maximum))
        rows.append([printable(grade.student.name), user, sections.get(user, ""), points])
    return [[as_text(cell) for cell in row] for row in rows]


def feedback_files(export: Export) -> Files:
    """Canvas finds the student by the two ids in the name of a file that they uploaded."""
    files = {}
    for grade in export.grades.values():
        if prefix := grade.student.feedback_prefix:
            # Canvas may show the page under the name of that upload, so it may open as text.
            lines = ["If you see this as text, rename the file to feedback.html and open it again."]
            lines += points_text(grade, export.assignment)
            preface = html.escape("\n".join(lines), quote=False)
            page = f"\ufeff<!--\n{preface}\n-->\n{export.page(grade)}"
            files[f"{prefix}feedback.html"] = page.encode()
    if lacking := len(export.grades) - len(files):
        export.say(
            f"No feedback is zipped for {counted(lacking, 'student')}: "
            "Canvas attaches it only to a file that came in its own download."
        )
    return files


def _assignment_column(export: Export, roster: Roster) -> int | None:
    if (chosen := export.chosen_column(roster)) is not None:
        return chosen
    wanted = heading_key(export.assignment.title)
    parts = enumerate(map(split_heading, roster.header))
    titles = {place: heading_key(title) for place, (title, number) in parts if number.isdecimal()}
    fitting = [place for place, title in titles.items() if title == wanted]
    fitting = fitting or [place for place, title in titles.items() if wanted and wanted in title]
    if len(fitting) > 1:
        choices = "; ".join(roster.header[place] for place in fitting)
        raise InputError(f"Choose the gradebook's column with --column: {choices}.")
    return fitting[0] if fitting else None


def _as_canvas_writes(heading: str) -> str:
    """Canvas finds an assignment by its id, which must stand in plain brackets."""
    title, number = split_heading(heading)
    return f"{title} ({number})" if number.isdecimal() else heading.strip()


def _points_possible(roster: Roster, column: int) -> float | None:
    cells = [row[column] for row in roster.rows if _POINTS_POSSIBLE in map(str.strip, row)]
    if not cells or not cells[0].strip():
        return None
    if (points := read_number(cells[0])) is None:
        raise InputError(f"{roster.header[column]} has {cells[0]!r} as its {_POINTS_POSSIBLE}.")
    return points
