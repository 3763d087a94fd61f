"""Gradescope's Export Submissions: numbered folders, and a file that says whose each is."""

import re
from collections import defaultdict
from typing import Any

from wordypy.classroom.platforms.base import Handin, Platform, claim_by
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import Roster
from wordypy.classroom.platforms.times import read_time
from wordypy.errors import InputError
from wordypy.files import decode

_METADATA = "submission_metadata.yml"
_PATH = re.compile(r"(?P<owner>submission_(?:\d+(?=/)|metadata\.yml$)).*")


def _claim(entries: list[Entry], roster: Roster | None) -> dict[str, str]:
    claimed = claim_by(_PATH, entries)
    return claimed if _METADATA in claimed else {}


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    import yaml  # Slow to import, and needed nowhere else.

    folders = defaultdict(list)
    for entry in entries:
        folders[entry.top].append(entry)
    text = decode(folders.pop(_METADATA)[0].read())
    try:
        # This loader builds nothing but text, lists and dictionaries, so the id 007 stays 007.
        metadata = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return [
            handin
            for folder, files in folders.items()
            for handin in _submitters(folder, files, metadata.get(folder, {}))
        ]
    except (yaml.YAMLError, AttributeError, TypeError):
        raise InputError(f"{_METADATA} is damaged. Export the submissions again.") from None


def _submitters(folder: str, files: list[Entry], about: dict[str, Any]) -> list[Handin]:
    members = about.get(":submitters") or [{}]
    handins = []
    for member in members:
        student_id = member.get(":sid") or member.get(":email") or folder
        handin = Handin(student_id.strip(), member.get(":name") or student_id)
        handin.submitted = read_time(about.get(":created_at", ""))
        handin.group = folder if len(members) > 1 else ""
        if not member:
            handin.notes.append(f"{_METADATA} does not say whose work this is.")
        for entry in files:
            handin.add(entry, entry.inner)
        handins.append(handin)
    return handins


PLATFORM = Platform("Gradescope", _claim, _read_download)
