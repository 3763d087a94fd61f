"""An assignment that was found, and not named, is as untrusted as the bot beside it.

The exception is a student's own starter pack. Its wheel holds a checksum of each file of its
assignment, so the WordyPy that was installed from that wheel can vouch for them.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from itertools import product
from pathlib import Path

from wordypy.assignment.file import Assignment, make_assignment
from wordypy.assignment.folder import AssignmentFolder, is_inside
from wordypy.assignment.schema import AssignmentFile, PrivateTable, read_tables
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.files import FilePath, read_bytes
from wordypy.games import LetterGame
from wordypy.options import GameOptions
from wordypy.words import MAX_MEGABYTES

VOUCHER = Path(__file__).with_name("voucher.json")  # Only a starter pack's wheel has one.
_FORMAT = 1
_LIMITS = ("time", "load_time", "move_time", "memory", "file_size", "processes")


class UntrustedRulesError(InputError):
    """The assignment names a rules file, which would run unconfined."""


def read_found(file: Path, trusted_rules: FilePath | None = None) -> tuple[Assignment, list[str]]:
    """The public part of the assignment, and a line on whatever was not taken on trust.

    `trusted_rules` are those that the user gave as `--rules`.
    """
    tables = _read_inside(file)
    tables.private, tables.tests.hidden, tables.pack.solution = PrivateTable(), None, None
    notes, is_vouched_for = [], _is_vouched_for(file.parent)
    if not is_vouched_for:
        _refuse_a_rules_file(file, tables.game.rules, trusted_rules)
    if not is_vouched_for and (taken := _take_away_powers(tables)):
        notes.append(
            f"{file} is not that of the starter pack that WordyPy was installed from, so "
            f"{' and '.join(taken)}. If you trust it, add --assignment {file}."
        )
    return make_assignment(tables, file, stay_inside=True), notes


def read_found_whole(file: Path) -> Assignment:
    """The assignment with its private part. One that names code to run is refused."""
    tables = _read_inside(file)
    rules = tables.game.rules.strip()
    if code := tables.tests.public or tables.tests.hidden or GameOptions(rules).rules_path:
        raise InputError(
            f"{file} names {code}, which is code and was not run. If you trust it, "
            f"add --assignment {file}."
        )
    return make_assignment(tables, file, stay_inside=True)


def voucher(files: Mapping[str, bytes]) -> bytes:
    """What VOUCHER holds, given assignment.toml and every file that it names."""
    checksums = {name: _checksum(content) for name, content in files.items()}
    return json.dumps({"format": _FORMAT, "files": checksums}).encode()


def _read_inside(file: Path) -> AssignmentFile:
    if not is_inside(file, file.parent):
        raise InputError(
            f"{file} is a link to a file outside its folder. If you trust it, "
            f"add --assignment {file}."
        )
    return read_tables(file)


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


def _refuse_a_rules_file(file: Path, rules: str, trusted: FilePath | None) -> None:
    if not GameOptions(rules.strip()).rules_path:
        return
    path = AssignmentFolder(file, stay_inside=False).path("game.rules", rules)
    if trusted and os.path.realpath(trusted) == os.path.realpath(path):
        return
    raise UntrustedRulesError(
        f"{file} takes its rules from {path.name}, which is code and was not run. That happens "
        "unasked only in the starter pack that WordyPy was installed from, with none of the "
        f"assignment's files changed. If you trust it, add --assignment {file}."
    )


def _take_away_powers(tables: AssignmentFile) -> list[str]:
    """Drop its code and its slow bots, and lower its limits to a lone bot's. Say what was done."""
    taken = []
    if tables.tests.public:
        taken.append(f"the tests in {tables.tests.public} are not run")
        tables.tests.public = None
    for name in _LIMITS:
        if getattr(tables.limits, name) > (most := getattr(Limits, name)):
            taken.append(f"its limit on {name} is lowered to {most}")
            setattr(tables.limits, name, most)
    # A reference bot plays under no limit, and these can take hours and gigabytes on a long list.
    for measure, end in product(("win_rate", "mean_guesses"), ("full", "zero")):
        scale = getattr(tables.rubric, measure)
        if (bot := str(getattr(scale, end)).strip().lower()) in LetterGame.solver_bots:
            taken.append(f"rubric.{measure}.{end} has its default in place of the bot {bot}")
            setattr(scale, end, None)
    return taken
