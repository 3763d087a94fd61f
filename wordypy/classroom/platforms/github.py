"""GitHub Classroom and Classroom 50: a clone called <assignment>-<login> each, and a roster."""

import re
from collections import Counter
from dataclasses import replace

from wordypy.classroom.platforms.base import Handin, Platform, shared_start
from wordypy.classroom.platforms.listing import GIT, Entry
from wordypy.classroom.platforms.people import Person, Roster, cell, read_people
from wordypy.classroom.spreadsheet import comparable


def _claim(entries: list[Entry], roster: Roster | None) -> dict[str, str]:
    folders = {entry.top for entry in entries if "/" in entry.path}
    prefix = _prefix_by_roster(folders, roster) if roster and roster.platform == "github" else ""
    if not prefix and len(folders) > 1 and any(entry.inner == GIT for entry in entries):
        prefix = shared_start(folders, "-")
    return {name: name[len(prefix) :] for name in folders if prefix and name.startswith(prefix)}


def _prefix_by_roster(folders: set[str], roster: Roster) -> str:
    """An assignment's name and a login can both hold hyphens."""
    known = {key for one in roster.people for key in (*one.aliases, comparable(one.group))}
    votes = Counter(
        folder[: hyphen.end()]
        for folder in sorted(folders)
        for hyphen in re.finditer("-(?=.)", folder)
        if comparable(folder[hyphen.end() :]) in known
    )
    return max(votes, key=votes.__getitem__, default="")


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    # No time is taken: a commit's is whatever its author's computer said.
    handins = {top: Handin(who, who) for top, who in _claim(entries, roster).items()}
    for entry in entries:
        handins[entry.top].add(entry, entry.inner)
    return [handins[top] for top in sorted(handins)]


def _read_roster(table: Roster) -> list[Person] | None:
    if table.has("username", "github_id", "role"):
        return _classroom_50_students(table)
    if not table.has("identifier", "github_username"):
        return None
    return list(read_people(table, table.fullest("identifier", "github_username") or 0))


def _classroom_50_students(table: Roster) -> list[Person]:
    """By user name, without the staff. Someone who is only invited has just an e-mail address."""
    username, email, role = (
        table.column("username") or 0,
        table.column("email"),
        table.column("role"),
    )
    rows = [list(row) for row in table.rows if comparable(cell(row, role)) in ("student", "")]
    for row in rows:
        row[username] = cell(row, username) or cell(row, email)
    return list(read_people(replace(table, rows=rows), username))


PLATFORM = Platform("GitHub Classroom", _claim, _read_download, _read_roster)
