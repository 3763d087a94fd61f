"""Canvas: its download, its gradebook, and the zip that it turns into submission comments."""

import html
import re
import statistics
from collections import defaultdict
from dataclasses import replace

from wordypy.classroom.platforms.base import Handin, Platform
from wordypy.classroom.platforms.export import Export, Output
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import (
    Person,
    Roster,
    cell,
    could_be,
    numbered_id,
    read_people,
    split_heading,
)
from wordypy.classroom.spreadsheet import Rows, as_text, read_maximum, write_number
from wordypy.errors import InputError
from wordypy.text import printable

_TAIL = r"_(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_NAMED = re.compile(r"(?P<late>_(?:LATE|late))?_(?P<id>\d+)" + _TAIL)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)" + _TAIL)
_DATED = re.compile(r"\D*_20\d\d_[01]\d_[0-3]\d(?!\d)")
# What Canvas adds to the name of a file that the student has uploaded before.
_COPY = re.compile(r"(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.\w+$)")
_POINTS_POSSIBLE = "Points Possible"


def _claim(entries: list[Entry], roster: Roster | None) -> dict[str, str]:
    return {e.top: _name(ways[-1]) for e in entries if (ways := _readings(e.path))}


def _readings(path: str) -> list[re.Match[str]]:
    """Each way to read a name. In team_1_23_456_bot.py, the user could be 1 or 23."""
    if anonymous := _ANONYMOUS.fullmatch(path):
        return [anonymous]
    top = "" if _DATED.match(path) else path.split("/")[0]
    found = (_NAMED.fullmatch(path, start) for start, mark in enumerate(top) if mark == "_")
    readings: dict[int, re.Match[str]] = {}
    for reading in filter(None, found):
        readings.setdefault(reading.start("id"), reading)  # The first includes any _LATE.
    return list(readings.values())


def _name(reading: re.Match[str]) -> str:
    return reading.string[: reading.pos] or reading["id"]


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    named = [(entry, ways) for entry in entries if (ways := _readings(entry.path))]
    plain = [ways[0] for _, ways in named if len(ways) == 1]
    people = roster.people if roster else []
    users = {way["id"] for way in plain} | {person.id for person in people}
    # Attachments are numbered as they arrive, so those of one assignment lie close together.
    usual = statistics.median([int(way["attachment"]) for way in plain if way["attachment"]] or [0])

    def doubt(way: re.Match[str]) -> tuple[bool, bool, float]:
        distance = abs(int(way["attachment"]) - usual) if way["attachment"] and usual else 0
        return not way["late"], way["id"] not in users, distance

    handins: dict[str, Handin] = {}
    for entry, ways in named:
        way = min(ways, key=doubt)
        new = Handin(way["id"], _name(way), bool(way["late"]), is_anonymous=way.re is _ANONYMOUS)
        handin = handins.setdefault(way["id"], new)
        if way["attachment"]:
            handin.feedback_prefix = entry.path[: way.start("file")]
        handin.add(entry, way["file"] or way["entry"])
    for handin in handins.values():
        _restore_names(handin)
    # If nobody is left without work, no member of a group can have been missed.
    ungrouped = {person.id: person.name for person in people if not person.group}
    for handin in handins.values() if ungrouped.keys() - handins.keys() else ():
        if handin.id in ungrouped and not could_be(handin.name, ungrouped[handin.id]):
            handin.notes.append(
                f"Canvas names this work {handin.name}, which may be a group. Add a group column "
                "to the roster, so that its other members get the grade too."
            )
    return list(handins.values())


def _restore_names(handin: Handin) -> None:
    """Turn helper-1.py back into helper.py, so that `import helper` works as it did at home."""
    for index, entry in enumerate(handin.entries):
        original = _COPY.sub("", entry.path)
        if original == entry.path:
            continue
        programs = (e for e in handin.entries if e != entry and e.path.endswith((".py", ".ipynb")))
        if any(other.path == original for other in handin.entries):
            handin.doubts.append(f"Both {original} and {entry.path} were handed in.")
        # If a program uses this very name, the student chose it, and not Canvas.
        elif not any(entry.path in program.text() for program in programs):
            handin.entries[index] = replace(entry, path=original)


def _read_roster(table: Roster) -> list[Person] | None:
    if not table.has("id", "section") or table.column("student", "lastname") is None:
        return None
    people = read_people(table, table.column("id") or 0, ("", _POINTS_POSSIBLE, "Student, Test"))
    return [replace(person, id=numbered_id(person.id, "Canvas")) for person in people]


def _export(export: Export) -> list[Output]:
    for user in [user for user in export.grades if not user.isdigit()]:
        export.without_id.append(export.grades[user])
        export.leave_out(user, "is anonymous.")
    _protect_groups(export)
    rows = _gradebook(export) if export.grades else []
    files = {}
    # Canvas finds the student by the two ids in the name of a file that they uploaded.
    anonymous = [grade for grade in export.without_id if _is_anonymous(grade.feedback_prefix)]
    for grade, page in export.pages([*export.grades.values(), *anonymous]):
        # Canvas may show the page under the name of that upload, so it may open as text.
        lines = ["If you see this as text, rename the file to feedback.html and open it again."]
        preface = html.escape("\n".join(lines + grade.lines), quote=False)
        text = f"\ufeff<!--\n{preface}\n-->\n{page}"
        files[f"{grade.feedback_prefix}feedback.html"] = text.encode()
    if anonymous:
        export.say("Canvas imports no anonymous grades. Download again once names are revealed.")
    export.note_pageless("Canvas")
    return [
        *export.table(rows, "Grades > Import"),
        *export.archive(files, "the assignment > Re-Upload Submissions"),
    ]


def _is_anonymous(prefix: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(prefix + "file"))


def _protect_groups(export: Export) -> None:
    """Canvas gives each imported grade to the student's whole group."""
    everyone = [*export.grades.values(), *export.without_id]
    hides_members = any(
        _is_anonymous(grade.feedback_prefix)
        or not (grade.group or could_be(grade.feedback_prefix.split("_")[0], grade.name))
        for grade in everyone
    )
    scores = defaultdict(set)
    for grade in (grade for grade in everyone if grade.group and grade.points is not None):
        scores[grade.group].add(grade.points)
    for user, grade in list(export.grades.items()):
        if grade.points is None and hides_members and not grade.group:
            export.leave_out(
                user,
                "may be in a group that handed in, and Canvas would give their 0 to all of it. "
                "Give `class grade` a roster with a group column.",
            )
    if uneven := [group for group, points in scores.items() if len(points) > 1]:
        export.say(
            f"Scores differ within {'; '.join(uneven)}. If these are Canvas's groups, turn on "
            '"Assign grades to each student individually" first, or all will get the last one.'
        )


def _gradebook(export: Export) -> Rows:
    """Only this assignment's column, so that an import can change no other grade."""
    roster, title = export.roster, export.column or export.title
    parts = enumerate(map(split_heading, roster.header if roster else []))
    titles = {place: name for place, (name, number) in parts if number.isdecimal()}
    if roster and (column := export.grade_column(roster, titles)) is not None:
        # Canvas finds an assignment by its id, which must stand in plain brackets.
        name, number = split_heading(roster.header[column])
        title = f"{name} ({number})" if column in titles else roster.header[column].strip()
        export.use_column(roster, column, _points_possible(roster, column))
    else:
        export.say(
            f"The grades go in a column called {title}, out of {export.total:g}. Canvas will ask "
            "if it has none. An assignment that it has keeps its own points, so check that they "
            f"are {export.total:g}. The import also ends any excusal. To have the scores scaled "
            "and excusals kept, give a gradebook that has the column as --roster."
        )
    sections = {person.id: person.section for person in roster.people} if roster else {}
    maximum = write_number(export.maximum or export.total)
    rows = [["Student", "ID", "Section", title], [_POINTS_POSSIBLE, "", "", maximum]]
    for user, grade in export.grades.items():
        points = write_number(export.points(grade))
        rows.append([printable(grade.name), user, sections.get(user, ""), points])
    return [[as_text(text) for text in row] for row in rows]


def _points_possible(roster: Roster, column: int) -> float | None:
    cells = [cell(row, column) for row in roster.rows if _POINTS_POSSIBLE in map(str.strip, row)]
    if not cells or not cells[0]:
        return None
    if (points := read_maximum(cells[0])) is None:
        raise InputError(f"{roster.header[column]} has {cells[0]!r} as its {_POINTS_POSSIBLE}.")
    return points


PLATFORM = Platform(
    "Canvas", _claim, _read_download, _read_roster, _export, ids="own", penalises_late_work=True
)
