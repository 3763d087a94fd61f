"""Who handed in which files: by a platform's names for them, or as a plain folder."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace

from wordypy.classroom.platforms import PLATFORMS
from wordypy.classroom.platforms.base import Handin
from wordypy.classroom.platforms.listing import GIT, Entry, Listing, listed
from wordypy.classroom.platforms.people import Roster
from wordypy.classroom.spreadsheet import comparable
from wordypy.errors import InputError

# In a plain folder, a lone file of these kinds is the instructor's, not a student's.
_PAPERWORK = (".txt", ".csv", ".tsv", ".md", ".toml", ".json", ".yml", ".yaml", ".xls", ".xlsx")
# Parts of a name that tell one person's attempts apart, or their files, and never two people.
_ATTEMPT = (
    r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_t ][-\d_.: ]*)?|final|old|new|copy|late|latest"
    r"|(?:attempt|try|version|v|resubmission|resubmit|draft)[-_ ]?\d+|resubmission|resubmit"
)
_FILE = r"my|(?:my)?bot|helpers?|utils?|main|letter|tests?|engine|readme|report|writeup|src|docs"
_NOT_A_NAME = re.compile(rf"\(\d+\)|(?<![^\W_])(?:{_ATTEMPT}|{_FILE})(?![^\W_])", re.IGNORECASE)


def sort_by_student(source: Listing, roster: Roster | None) -> tuple[list[Handin], list[str]]:
    """Every student's files, and a line for each file that belongs to nobody."""
    found = _recognise(source.entries, roster)
    if found is None:
        handins, strays = _plain((source.is_zip and _unwrapped(source.entries)) or source.entries)
        _refuse_attempts_and_loose_files(handins, roster)
        return handins, source.left_out + strays
    key, entries = found
    platform = PLATFORMS[key]
    claimed = platform.claim(entries, roster)
    handins = platform.read_download([entry for entry in entries if entry.top in claimed], roster)
    handins = [replace(handin, platform=key) for handin in handins]
    loose, strays = _plain([entry for entry in entries if entry.top not in claimed])
    for handin in loose:
        handin.notes.append(f"These files are not named as {platform.title} names them.")
        if any(other.id == handin.id for other in handins):
            handin.id += " (loose)"
    return handins + loose, source.left_out + strays


def platform_of(paths: Iterable[str]) -> str | None:
    """The platform whose download has these files, or None if they are one person's work."""
    found = _recognise([entry for path in paths for entry in listed(Entry(path))], None)
    if found is None:
        return None
    platform, entries = PLATFORMS[found[0]], found[1]
    return platform.title if len(set(platform.claim(entries, None).values())) > 1 else None


def _recognise(entries: list[Entry], roster: Roster | None) -> tuple[str, list[Entry]] | None:
    """The platform that named at least half of what lies at the top, inside any outer folders."""
    while entries:
        counts = {key: len(platform.claim(entries, roster)) for key, platform in PLATFORMS.items()}
        likeliest = max(counts, key=counts.__getitem__)
        if 2 * counts[likeliest] >= len({entry.top for entry in entries}):
            return likeliest, entries
        entries = _unwrapped(entries)
    return None


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """What is inside the one folder that zipping or unzipping put around them all, if one did."""
    if len({entry.top for entry in entries}) != 1:
        return []
    return [replace(entry, path=entry.inner) for entry in entries if entry.inner not in ("", GIT)]


def _plain(entries: list[Entry]) -> tuple[list[Handin], list[str]]:
    """Each file or folder at the top is a student; alice.py and alice.pdf are the same one."""
    handins: dict[str, Handin] = {}
    strays = []
    for entry in sorted(entries, key=_is_paperwork):
        is_file = "/" not in entry.path
        name = os.path.splitext(entry.top)[0] if is_file else entry.top
        name = re.sub(r"\.(py|ipynb|tar)$", "", name) if is_file else name
        if _is_paperwork(entry) and name not in handins:
            strays.append(f"{entry.path}: it is not a program, and is named after no student.")
        else:
            handins.setdefault(name, Handin(name, name)).add(entry, entry.inner or entry.top)
    return list(handins.values()), strays


def _is_paperwork(entry: Entry) -> bool:
    path = entry.path.lower()
    is_program = path.endswith((".py.txt", ".ipynb.json", ".ipynb.txt"))
    return "/" not in path and path.endswith(_PAPERWORK) and not is_program


def _refuse_attempts_and_loose_files(handins: list[Handin], roster: Roster | None) -> None:
    """al_v1 and al_v2, or al_bot and al_helper, would be graded as two students."""
    people = roster.people if roster else []
    enrolled = {key for person in people for key in (*person.aliases, comparable(person.name))}
    by_owner: dict[str, Handin] = {}
    for handin in handins:
        own = comparable(handin.name)
        owner = own if own in enrolled else comparable(_NOT_A_NAME.sub("", handin.name))
        other = by_owner.setdefault(owner, handin)
        if comparable(other.name) != own:
            raise InputError(
                f"These files are in no platform's layout, and {other.name} and {handin.name} "
                "look like one person's attempts or loose files, not like two students. Give "
                "the platform's own download, or one file or folder for each student, named "
                "after them. If they are two students, list both in a --roster."
            )
