"""What a platform's file provides, and the tools that several of them use on a download."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from itertools import takewhile
from typing import Literal

from wordypy.classroom.platforms.export import Export, Output
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import Person, Roster

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# A file's name cannot hold a colon, so the parts of a time may be joined by anything, or nothing.
_CLOCK = (
    r"\D{1,5}(?P<hour>\d\d?)[-:_.]?(?P<minute>\d\d)(?:[-:_](?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?P<half>[ap])?(?:\.?m\.?)?\s*(?P<zone>z|utc|gmt|[-+]\d\d[:_]?\d\d)?"
)
_DATES = (
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    r"(?:\w+, )?(?P<day>\d\d?) (?P<month>[a-z]{3})[a-z.]*,? (?P<year>\d{4})",
    r"(?:\w+, )?(?P<month>[a-z]{3})[a-z.]* (?P<day>\d\d?),? (?P<year>\d{4})",
)


@dataclass
class Handin:
    """What one student handed in: entries under the names that the student gave them."""

    id: str
    name: str
    platform: str = "folder"
    late: bool | None = None  # None where the download does not say.
    feedback_prefix: str = ""  # How a file's name must start for the platform to return it.
    group: str = ""  # If it is also the `name`, this is a group's work and the roster says whose.
    submitted: str | None = None
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, entry: Entry, path: str) -> None:
        if entry.is_folder:
            return
        if any(known.path == path for known in self.entries):
            self.notes.append(f"Two files are called {path}; the later one was graded.")
            self.entries = [known for known in self.entries if known.path != path]
        self.entries.append(replace(entry, path=path))


@dataclass(frozen=True)
class Platform:
    """One learning platform. It may have no roster or no export of its own."""

    key: str
    title: str
    # The files and folders at the top of a download that it named, and whose work each is.
    claim: Callable[[list[Entry], Roster | None], dict[str, str]]
    # The students of the entries that it claimed.
    read_download: Callable[[list[Entry], Roster | None], list[Handin]]
    # The people of a table, or None if the table is not this platform's.
    read_roster: Callable[[Roster], list[Person] | None] | None = None
    export: Callable[[Export], list[Output]] | None = None
    # The download's ids: a login, a number that its own roster has, or one that no roster has.
    ids: Literal["login", "own", "private"] = "login"


def claim_by(pattern: re.Pattern[str], entries: list[Entry]) -> dict[str, str]:
    """Claim the entries whose paths fit a pattern. Its group `owner` says whose they are."""
    return {e.top: found["owner"] for e in entries if (found := pattern.fullmatch(e.path))}


def shared_start(names: Iterable[str], separator: str) -> str:
    """The whole parts that all these names begin with, such as the assignment's title."""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    shared = takewhile(lambda column: len(set(column)) == 1, columns)
    return "".join(column[0] + separator for column in shared)


def newest_attempts(attempts: Iterable[Handin]) -> list[Handin]:
    """Each student's last attempt, whole: files of two attempts may not work together."""
    by_student = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: attempt.submitted or ""):
        by_student[attempt.id].append(attempt)
    for *older, newest in by_student.values():
        if older:
            times = " or ".join(str(attempt.submitted) for attempt in older)
            newest.notes.append(f"Graded the attempt of {newest.submitted}, not {times}.")
    return [own[-1] for own in by_student.values()]


def read_time(text: str) -> str | None:
    """The ISO form of a time as platforms write it, in digits or in English."""
    text = " ".join(text.lower().split())
    for found in filter(None, (re.fullmatch(date + _CLOCK, text) for date in _DATES)):
        with suppress(ValueError):
            year, day, hour, minute, second = (
                int(found[part] or 0) for part in ("year", "day", "hour", "minute", "second")
            )
            month = found["month"]
            month = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            if found["half"]:
                hour = hour % 12 + 12 * (found["half"] == "p")
            zone = _zone(found["zone"]) if found["zone"] else None
            return datetime(year, month, day, hour, minute, second, tzinfo=zone).isoformat()
    return None


def _zone(text: str) -> timezone:
    if text.isalpha():
        return timezone.utc
    return timezone(timedelta(hours=int(text[:3]), minutes=int(text[0] + text[-2:])))
