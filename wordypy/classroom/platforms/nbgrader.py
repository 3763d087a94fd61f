"""nbgrader: the exchange's inbound folder, or the submitted folder that collecting fills."""

import re

from wordypy.classroom.platforms.base import Handin, Platform, claim_by, newest_attempts
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import Roster
from wordypy.classroom.platforms.times import read_time
from wordypy.errors import InputError

_TIME_FILE = "timestamp.txt"
_INBOUND = re.compile(
    r"(?P<owner>(?P<id>[^/]+)\+(?P<assignment>[^/+]+)\+"
    r"(?P<time>\d{4}-\d\d-\d\d[^/+]*(?:\+\d\d(?:[:_]?\d\d)?(?=[+/]))?)[^/]*)/(?P<file>.*)"
)
_SUBMITTED = re.compile(r"(?P<owner>(?P<id>[^/]+)/(?P<assignment>[^/]+))/(?P<file>.*)")


def _claim(entries: list[Entry], roster: Roster | None) -> dict[str, str]:
    times = [entry for entry in entries if entry.inner.partition("/")[2] == _TIME_FILE]
    # A lone folder of attempts, each with its own time, is only the folder around them.
    times = [entry for entry in times if not _INBOUND.fullmatch(entry.inner)]
    return claim_by(_INBOUND, entries) or claim_by(_SUBMITTED, times)


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    attempts: dict[str, Handin] = {}
    assignments = set()
    for entry in entries:
        if found := _INBOUND.fullmatch(entry.path) or _SUBMITTED.fullmatch(entry.path):
            assignments.add(found["assignment"])
            new = Handin(found["id"], found["id"])
            new.submitted = read_time(found.groupdict().get("time", ""))
            attempt = attempts.setdefault(found["owner"], new)
            if found["file"] == _TIME_FILE:
                attempt.submitted = attempt.submitted or read_time(entry.text())
            else:
                attempt.add(entry, found["file"])
    if len(assignments) > 1:
        raise InputError(
            f"This nbgrader folder holds several assignments: {', '.join(sorted(assignments))}. "
            "Copy the folders of one of them to a new folder, and grade that."
        )
    # Sorted by name, since only the name has the fractions of a second that break a tie.
    return newest_attempts(attempts[owner] for owner in sorted(attempts))


PLATFORM = Platform("nbgrader", _claim, _read_download)
