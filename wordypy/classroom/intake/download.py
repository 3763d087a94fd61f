"""Reads one download: every attempt in it, with a copy of each kept."""

import time
import zipfile
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wordypy.classroom.platforms.base import Handin
from wordypy.classroom.platforms.downloads import sort_by_student
from wordypy.classroom.platforms.listing import Listing, open_source
from wordypy.classroom.platforms.people import Roster
from wordypy.classroom.record.records import Download, Listed, Student, Upload
from wordypy.errors import InputError
from wordypy.submissions.archives import Files, Tally
from wordypy.submissions.submission import Submission, gather

Keep = Callable[[Submission], Upload]


def read_download(
    source: Path, roster: Roster | None, keep: Keep, own_files: Collection[Path]
) -> Download:
    """A zip or a folder, apart from the instructor's `own_files` that lie in it."""
    with open_source(source, own_files) as listing:
        handins, strays = sort_by_student(listing, roster)
        if not handins:
            raise InputError(f"{source} holds no submissions. {' '.join(strays[:1])}".strip())
        attempts = [_receive(each, keep) for last in handins for each in (*last.earlier, last)]
    platforms = {handin.id: handin.platform for handin in handins}
    return Download(
        str(source.resolve()),
        (_newest_file(source, listing), source.stat().st_mtime),
        [replace(attempt, platform=platforms[attempt.id]) for attempt in attempts],
        strays,
        is_anonymous=all(handin.is_anonymous for handin in handins),
        listed=listed_in(roster) if roster else {},
    )


def listed_in(roster: Roster) -> dict[str, Listed]:
    """What this roster says of the work that it knows of, by id."""
    people = (person for person in roster.people if person.submitted)
    return {one.id: Listed(one.submitted, one.late, list(one.notes)) for one in people}


def _newest_file(source: Path, listing: Listing) -> float:
    if listing.is_zip:
        with zipfile.ZipFile(source) as archive:
            newest = max(member.date_time for member in archive.infolist())
        return time.mktime((*newest, 0, 0, -1))
    times = [0.0]
    for entry in listing.entries:
        if not entry.is_folder:
            with suppress(OSError):  # The listing may spell its name in another way.
                times.append((source / entry.path).stat().st_mtime)
    return max(times)


def _receive(handin: Handin, keep: Keep) -> Student:
    """Read one student's files, and have a copy kept."""
    facts = vars(handin).keys() - {"entries", "is_anonymous", "earlier"}
    student = Student(**{name: getattr(handin, name) for name in facts})
    tally = Tally()
    try:
        for entry in handin.entries:
            tally.add(entry.path, entry.size)
    except InputError as error:
        return replace(student, refused=str(error))
    try:
        files = {entry.path: entry.read() for entry in handin.entries}
    except InputError as error:
        return replace(student, unread=str(error))
    try:
        submission = unpack(files)
    except InputError as error:
        return replace(student, refused=str(error))
    return replace(student, upload=keep(submission))


def unpack(files: Files) -> Submission:
    """What was handed in, with its archives opened. An InputError here is the student's doing."""
    submission = gather("submission", files)
    if not submission.files:
        raise InputError("The submission holds no files.")
    return submission
