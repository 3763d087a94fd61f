"""Brightspace (D2L): its download, its gradebook, and its zip of feedback files."""

import re
from dataclasses import replace

from wordypy.classroom.platforms.base import Handin, Platform, claim_by, newest_attempts
from wordypy.classroom.platforms.export import Export, Output
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import Person, Roster, read_people
from wordypy.classroom.platforms.times import read_time
from wordypy.classroom.spreadsheet import as_text, write_number
from wordypy.errors import InputError

_PATH = re.compile(
    r"(?P<owner>(?P<id>\d+)-\d+ ?- (?P<name>[^/]+?) ?- (?P<time>(?:(?! - )[^/])*?\d{4}[^/]*?))"
    r"(?:/| - )(?P<file>.*)"
)
_INDEX = "index.html"
_COLUMN = re.compile(r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<points>[\d.,]+).*>)?\s*")
_IDS = ("OrgDefinedId", "Username")
_END = "End-of-Line Indicator"


def _claim(entries: list[Entry], roster: Roster | None) -> dict[str, str]:
    claimed = claim_by(_PATH, entries)
    has_index = claimed and any(entry.path == _INDEX for entry in entries)
    return claimed | ({_INDEX: min(claimed.values())} if has_index else {})


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    attempts: dict[str, Handin] = {}
    for entry in entries:
        if found := _PATH.fullmatch(entry.path):
            # In group work, the group's name comes before that of the member who uploaded.
            name = found["name"].rpartition(" - ")[2]
            new = Handin(found["id"], name, submitted=read_time(found["time"]))
            new.feedback_prefix = entry.path[: found.start("file")]
            attempts.setdefault(found["owner"], new).add(entry, found["file"])
    ids = [attempt.id for attempt in attempts.values()]
    for owner, attempt in attempts.items():
        if attempt.submitted is None and ids.count(attempt.id) > 1:
            raise InputError(
                f"Cannot read the date in {owner}, so {attempt.name}'s last attempt is unknown. "
                "Set Brightspace to English and download again, or delete the older attempts."
            )
    return newest_attempts(attempts.values())


def _read_roster(table: Roster) -> list[Person] | None:
    id_column = table.fullest(*_IDS)
    if id_column is None or table.column(_END, "OrgDefinedId") is None:
        return None
    people = read_people(table, id_column)
    return [replace(person, id=person.id.removeprefix("#")) for person in people]


def _export(export: Export) -> list[Output]:
    """The ids and this assignment's column, so that an import changes no other grade."""
    if (roster := export.roster) is None:
        raise InputError("Give Brightspace's gradebook (Grades > Export) as --roster.")
    column = export.use_points_column(roster, _COLUMN)
    ids = [at for at in map(roster.column, _IDS) if at is not None]
    rows = [[*(as_text(roster.header[at]) for at in (*ids, column)), _END]]
    for person in roster.people:
        if grade := export.grades.get(person.id):
            points = write_number(export.points(grade))
            rows.append([*(as_text(person.row[at]) for at in ids), points, "#"])
    pages = export.pages(export.grades.values())
    files = {f"{grade.feedback_prefix}feedback.html": page.encode() for grade, page in pages}
    export.note_pageless("Brightspace")
    return [
        *export.table(rows, "Grades > Enter Grades > Import"),
        *export.archive(files, "the assignment's submissions > Add Feedback Files"),
    ]


PLATFORM = Platform("Brightspace", _claim, _read_download, _read_roster, _export, ids="private")
