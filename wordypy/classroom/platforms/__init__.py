"""The learning platforms: their downloads, their rosters and their exports."""

from collections.abc import Iterable

from wordypy.classroom.platforms.downloads import _platform
from wordypy.classroom.platforms.listing import Entry


def platform_of(paths: Iterable[str]) -> str | None:
    """The name of the platform whose download has these files, or None if they are no download."""
    paths = list(paths)
    for names in (paths, [path.partition("/")[2] for path in paths]):
        platform = _platform([Entry(name) for name in names])
        # A student's own hw_1_2_bot.py looks like Canvas's name for one file.
        if platform != "folder" and len({tuple(name.split("_")[:2]) for name in names}) > 1:
            return platform.title()
    return None
