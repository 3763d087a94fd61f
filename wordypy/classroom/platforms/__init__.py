"""The learning platforms. Each has one file here, with its download, its roster and its export."""

from importlib import import_module

from wordypy.classroom.platforms.base import Platform

# The name of each platform's file is also its key, which the records and `class export --to` use.
# Where two fit a download equally well, the earlier one wins, so the loosest patterns come last.
_KEYS = (
    "gradescope",
    "nbgrader",
    "brightspace",
    "blackboard",
    "github",
    "moodle",
    "canvas",
)
PLATFORMS: dict[str, Platform] = {key: import_module(f"{__name__}.{key}").PLATFORM for key in _KEYS}
_PLAIN = Platform("a plain folder", lambda entries, roster: {}, lambda entries, roster: [])


def platform_for(key: str | None) -> Platform:
    """A plain folder and a plain table have no file here, and get the defaults."""
    return PLATFORMS.get(key or "", _PLAIN)
