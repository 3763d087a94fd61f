"""An assignment that was found, and not named, is as untrusted as the bot beside it.

The exception is a student's own starter pack. Its wheel holds a checksum of each file of its
assignment, so the WordyPy that was installed from that wheel can vouch for them.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from wordypy.assignment.file import Assignment, is_inside, make_assignment
from wordypy.assignment.schema import AssignmentFile, PrivateTable, read_tables
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.files import read_bytes
from wordypy.words import MAX_MEGABYTES

VOUCHER = Path(__file__).with_name("voucher.json")  # Only a starter pack's wheel has one.
_FORMAT = 1
_LIMITS = ("time", "load_time", "move_time", "memory", "file_size", "processes")


def read_found(file: Path) -> tuple[Assignment, list[str]]:
    """The public part of the assignment, and a line on whatever was not taken on trust."""
    if not is_inside(file, file.parent):
        raise InputError(
            f"{file} is a link to a file outside its folder. If you trust it, "
            f"add --assignment {file}."
        )
    tables = read_tables(file)
    tables.private, tables.tests.hidden = PrivateTable(), None
    notes = []
    if not _is_vouched_for(file.parent) and (taken := _take_away_powers(tables)):
        notes.append(
            f"{file} is not that of the starter pack that WordyPy was installed from, so "
            f"{' and '.join(taken)}. If you trust it, add --assignment {file}."
        )
    return make_assignment(tables, file, stay_inside=True), notes


def voucher(files: Mapping[str, bytes]) -> bytes:
    """What VOUCHER holds, given assignment.toml and every file that it names."""
    checksums = {name: _checksum(content) for name, content in files.items()}
    return json.dumps({"format": _FORMAT, "files": checksums}).encode()


def _is_vouched_for(folder: Path) -> bool:
    if not VOUCHER.exists():
        return False
    for name, checksum in json.loads(VOUCHER.read_bytes())["files"].items():
        path = folder / name
        if not (is_inside(path, folder) and os.path.isfile(path)):
            return False
        if _checksum(read_bytes(path, MAX_MEGABYTES)) != checksum:
            return False
    return True


def _checksum(content: bytes) -> str:
    """Git and editors change the ends of lines, and nothing else changes with them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _take_away_powers(tables: AssignmentFile) -> list[str]:
    """Drop the code that it names, and lower its limits to a lone bot's. Say what was done."""
    taken = []
    if tables.tests.public:
        taken.append(f"the tests in {tables.tests.public} are not run")
        tables.tests.public = None
    for name in _LIMITS:
        if getattr(tables.limits, name) > (most := getattr(Limits, name)):
            taken.append(f"its limit on {name} is lowered to {most}")
            setattr(tables.limits, name, most)
    return taken
