"""Blackboard: its download, and the Grade Center's file for working offline."""

import re

from wordypy.classroom.platforms.base import (
    Handin,
    Platform,
    claim_by,
    newest_attempts,
    shared_start,
)
from wordypy.classroom.platforms.export import Export, Output
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import Person, Roster, read_people
from wordypy.classroom.platforms.times import read_time
from wordypy.classroom.spreadsheet import as_comment, as_text, write_number
from wordypy.errors import InputError

_PATH = re.compile(
    r"(?P<owner>(?P<who>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<id>\S+)\)")
# "Essay [Total Pts: 50 Score] |123". A calculated column has "up to 50".
_COLUMN = re.compile(r"(?P<title>.*?) *\[[^\]:]+: *(?P<points>\d[\d.,]*)[^\]]*\] *(\|\d+)?\s*")
_NAMES = ("Last Name", "First Name", "Username")
_COMMENTS = ("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format")


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    named = [(entry, found) for entry in entries if (found := _PATH.fullmatch(entry.path))]
    # A title and a user name can both hold underscores, but the title is the same for everyone.
    title = shared_start({found["who"] for _, found in named}, "_")

    attempts: dict[str, Handin] = {}
    receipts = {}
    for entry, found in named:
        user = found["who"].removeprefix(title)
        new = Handin(user, user, submitted=read_time(found["time"]))
        attempt = attempts.setdefault(found["owner"], new)
        if found["file"]:
            attempt.add(entry, found["file"])
        elif (told := _RECEIPT.match(entry.text())) and found["who"].endswith("_" + told["id"]):
            receipts[user] = told["id"], told["name"]
    handins = newest_attempts(attempts.values())
    for handin in handins:
        handin.id, handin.name = receipts.get(handin.id, (handin.id, handin.name))
    return handins


def _read_roster(table: Roster) -> list[Person] | None:
    user = table.column("username")
    is_ours = table.has("availability") or any(map(_COLUMN.fullmatch, table.header))
    return list(read_people(table, user)) if is_ours and user is not None else None


def _export(export: Export) -> list[Output]:
    """The user names and this assignment's column, so that an upload changes no other grade."""
    if (roster := export.roster) is None:
        raise InputError("Give the Grade Center's file (Work Offline > Download) as --roster.")
    column = export.use_points_column(roster, _COLUMN)
    # Comments are in the file only if it was downloaded for one column, and with them.
    is_one_column = sum(bool(_COLUMN.fullmatch(heading)) for heading in roster.header) == 1
    has_comments = is_one_column and roster.has(*_COMMENTS)
    if not has_comments:
        export.say("The Grade Center's file has no comments, so hand out the feedback yourself.")
    comments = [roster.column(name) or 0 for name in _COMMENTS if has_comments]
    places = [at for at in map(roster.column, _NAMES) if at is not None] + [column, *comments]
    rows = [[as_text(roster.header[at]) for at in places]]
    for person in roster.people:
        if grade := export.grades.get(person.id):
            row = list(person.row)
            row[column] = write_number(export.points(grade))
            if has_comments:
                row[comments[2]] = grade.html
                row[comments[3]] = "HTML"
            rows.append([(as_comment if at in comments else as_text)(row[at]) for at in places])
    return export.table(rows, "Grade Center > Work Offline > Upload")


PLATFORM = Platform(
    "Blackboard",
    lambda entries, roster: claim_by(_PATH, entries),
    _read_download,
    _read_roster,
    _export,
)
