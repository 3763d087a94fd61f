"""What a platform's file provides, and the tools that several of them use on a download."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from typing import Literal

from wordypy.classroom.platforms.export import Export, Output
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import Person, Roster


@dataclass
class Handin:
    """What one student handed in: entries under the names that the student gave them."""

    id: str
    name: str
    late: bool | None = None  # None where the download does not say.
    feedback_prefix: str = ""  # How a file's name must start for the platform to return it.
    group: str = ""  # The same as `name` if the download names only the group, not its members.
    submitted: str | None = None  # An ISO time.
    platform: str = "folder"  # The platform's key. `sort_by_student` fills it in.
    is_anonymous: bool = False
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # Doubts about whose work this is.
    doubts: list[str] = field(default_factory=list)  # About which files the student meant.
    earlier: list["Handin"] = field(default_factory=list)  # Their other attempts, oldest first.

    def add(self, entry: Entry, path: str) -> None:
        if entry.is_folder:
            return
        if any(known.path == path for known in self.entries):
            self.doubts.append(f"Two files are called {path}; the later one was graded.")
            self.entries = [known for known in self.entries if known.path != path]
        self.entries.append(replace(entry, path=path))


@dataclass(frozen=True)
class Platform:
    """One learning platform. It may have no roster or no export of its own."""

    title: str
    # Of the names at the top of a download, those that this platform gave, each with its owner.
    claim: Callable[[list[Entry], Roster | None], dict[str, str]]
    # The students of the entries that it claimed.
    read_download: Callable[[list[Entry], Roster | None], list[Handin]]
    # The people of a table, or None if the table is not this platform's.
    read_roster: Callable[[Roster], list[Person] | None] | None = None
    export: Callable[[Export], list[Output]] | None = None
    # What the ids in its download are: logins, which any roster may have; numbers that only its
    # own roster has; or private numbers, which no roster has.
    ids: Literal["login", "own", "private"] = "login"
    penalises_late_work: bool = False  # It takes points off imported scores, so we must not.


def claim_by(pattern: re.Pattern[str], entries: list[Entry]) -> dict[str, str]:
    """Claim the entries whose paths fit a pattern. Its group `owner` says whose they are."""
    return {e.top: found["owner"] for e in entries if (found := pattern.fullmatch(e.path))}


def shared_start(names: Iterable[str], separator: str) -> str:
    """The whole parts that all these names begin with, such as the assignment's title."""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    shared = takewhile(lambda column: len(set(column)) == 1, columns)
    return "".join(column[0] + separator for column in shared)


def newest_attempts(attempts: Iterable[Handin]) -> list[Handin]:
    """Each student's last attempt, with the others as its `earlier`."""
    by_student = defaultdict(list)
    for attempt in attempts:
        by_student[attempt.id].append(attempt)
    newest = []
    for own in by_student.values():
        *older, last = _in_order(own)
        if not all(attempt.submitted for attempt in older):
            last.doubts.append("An attempt that was not graded has no time, so it may be the last.")
        last.earlier = older
        newest.append(last)
    return newest


def _in_order(attempts: list[Handin]) -> list[Handin]:
    """Oldest first. Unless every time has its zone, only the clock's face can be compared."""
    times = [datetime.fromisoformat(attempt.submitted or "0001-01-01") for attempt in attempts]
    if not all(time.tzinfo for time in times):
        times = [time.replace(tzinfo=None) for time in times]
    return [attempts[index] for index in sorted(range(len(attempts)), key=times.__getitem__)]
