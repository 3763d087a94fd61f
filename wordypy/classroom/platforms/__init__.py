"""The learning platforms. Each has one file here, with its download, its roster and its export."""

from collections.abc import Iterable
from dataclasses import replace

from wordypy.classroom.platforms import (
    blackboard,
    brightspace,
    canvas,
    github,
    gradescope,
    moodle,
    nbgrader,
)
from wordypy.classroom.platforms.base import Platform
from wordypy.classroom.platforms.listing import GIT, Entry, listed
from wordypy.classroom.platforms.people import Roster

# Where two fit equally, the earlier one wins. So those with the loosest patterns come last.
PLATFORMS = {
    platform.key: platform
    for platform in (
        gradescope.PLATFORM,
        nbgrader.PLATFORM,
        brightspace.PLATFORM,
        blackboard.PLATFORM,
        github.PLATFORM,
        moodle.PLATFORM,
        canvas.PLATFORM,
    )
}


def platform_of(paths: Iterable[str]) -> str | None:
    """The platform whose download has these files, or None if they are one person's work."""
    found = recognise([entry for path in paths for entry in listed(Entry(path))], None)
    if found is None:
        return None
    platform, entries = found
    return platform.title if len(set(platform.claim(entries, None).values())) > 1 else None


def recognise(entries: list[Entry], roster: Roster | None) -> tuple[Platform, list[Entry]] | None:
    """The platform that named at least half of what lies at the top, inside any outer folders."""
    while entries:
        counts = {key: len(platform.claim(entries, roster)) for key, platform in PLATFORMS.items()}
        likeliest = max(counts, key=counts.__getitem__)
        if 2 * counts[likeliest] >= len({entry.top for entry in entries}):
            return PLATFORMS[likeliest], entries
        entries = unwrapped(entries)
    return None


def unwrapped(entries: list[Entry]) -> list[Entry]:
    """What is inside the one folder that zipping or unzipping put around them all, if one did."""
    if len({entry.top for entry in entries}) != 1:
        return []
    return [replace(entry, path=entry.inner) for entry in entries if entry.inner not in ("", GIT)]
