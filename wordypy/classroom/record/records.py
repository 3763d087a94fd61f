"""What the results folder records, and how a record is written as JSON and read back."""

import hashlib
import json
import math
import types
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints, is_typeddict

from wordypy.errors import InputError
from wordypy.grading.own_tests import Tested
from wordypy.grading.results import Checks, Result

FORMAT = 2  # Format 1, which release 1.0 wrote, has no checksum.
Record = TypeVar("Record")
Team = tuple[str, str]  # Tells one group, or one student who works alone, from all others.


class DamageError(InputError):
    """A record is not as it was written."""


@dataclass(frozen=True)
class Upload:
    """A submission that the results folder keeps a copy of. `key` also covers its file names."""

    key: str
    sha256: str
    files: list[str]


@dataclass(frozen=True)
class Student:
    """One row of the gradebook. `platform` is None for someone who handed in nothing."""

    id: str
    name: str
    platform: str | None = None
    roster_id: str | None = None
    late: bool | None = None
    feedback_prefix: str = ""
    upload: Upload | None = None
    refused: str = ""  # Why the upload cannot be used. This is the student's doing.
    unread: str = ""  # Why we could not read it. This is not.
    notes: list[str] = field(default_factory=list)
    group: str = ""
    section: str = ""
    submitted: str | None = None  # An ISO time, without a zone if the download gives none.

    def noted(self, note: str) -> "Student":
        """With one more doubt for the instructor to look at."""
        return replace(self, notes=[*self.notes, note])

    @property
    def person(self) -> str:
        """An id that stays the same whether or not they have handed in work."""
        return self.roster_id or self.id

    @property
    def team(self) -> Team:
        """Equal only for the members of one group. Two sections may each have a "Group 1"."""
        if not self.group:
            return "", self.id
        return self.group, self.upload.key if self.upload else self.section


@dataclass(frozen=True)
class Register:
    """Who was in the latest download, and the secret seed that they are all graded with."""

    seed: int
    students: list[Student]
    left_out: list[str]
    aliases: dict[str, str] = field(default_factory=dict)  # By id, of former students too.
    former: list[str] = field(default_factory=list)  # The ids of those who have left the class.
    # These two list the other records, so that the loss of one is noticed.
    copies: dict[str, str] = field(default_factory=dict)  # The digest of each file of settings.
    results: list[str] = field(default_factory=list)  # The name of each saved result.
    originals: dict[str, str] = field(default_factory=dict)  # The last path given, by option.
    # By `Student.person`: the key of each upload so far, oldest first, with its time.
    attempts: dict[str, dict[str, str | None]] = field(default_factory=dict)


@dataclass(frozen=True)
class Work:
    """What is graded: an upload, and the bot in it if the instructor has named one."""

    upload: Upload
    entry: str | None = None
    class_name: str | None = None

    @property
    def key(self) -> str:
        is_named = self.entry or self.class_name
        return digest(self.upload.key, self.entry, self.class_name) if is_named else self.upload.key


@dataclass(frozen=True)
class Saved:
    """One evaluation, and the release that made it. A reference bot has no checks."""

    grader: str
    result: Result
    checks: Checks | None = None


@dataclass(frozen=True)
class Adjustment:
    """A repaired upload or a score that the instructor put in place of the student's own."""

    reason: str
    original: str | None  # The key of the student's upload at the time, to notice a resubmission.
    upload: Upload | None = None
    score: float | None = None
    entry: str | None = None
    class_name: str | None = None


@dataclass(frozen=True)
class Marks:
    """One student's cells of the marks sheet."""

    original: str | None = None  # The key of the upload that was marked.
    lines: dict[str, float] = field(default_factory=dict)
    adjustment: float = 0.0
    extra_days: float = 0.0
    comment: str = ""
    out_of: dict[str, float] = field(default_factory=dict)  # Each line's points when it was marked.

    def counting(self, manual: dict[str, float]) -> "Marks":
        """Without the marks of lines that the rubric has since dropped, or given other points."""
        same = {name: most for name, most in manual.items() if self.out_of.get(name, most) == most}
        lines = {name: mark for name, mark in self.lines.items() if mark <= same.get(name, -1)}
        return replace(self, lines=lines)


@dataclass(frozen=True)
class Change:
    """Something that was done by hand."""

    time: str
    what: str
    reason: str


@dataclass(frozen=True)
class Adjustments:
    """All that was done by hand, by student id."""

    repairs: dict[str, Adjustment]
    overrides: dict[str, Adjustment]
    marks: dict[str, Marks] = field(default_factory=dict)
    changes: dict[str, list[Change]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        needed = [each.upload for each in self.repairs.values()]
        if None in (*needed, *(each.score for each in self.overrides.values())):
            raise ValueError("A repair needs an upload, and an override a score.")

    def note_change(self, student: Student, what: str, reason: str) -> None:
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        self.changes.setdefault(student.id, []).append(Change(now, what, reason))


def digest(*parts: object) -> str:
    """A short name for this content."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def record_bytes(record: Register | Adjustments | Saved | Tested) -> bytes:
    data = asdict(record)
    head = {"format": FORMAT, "checksum": digest(json.dumps(data, default=repr))}
    return (json.dumps(head | data, indent=1, default=repr) + "\n").encode()


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """None if there is no such file. Any value that is not as it should be is a DamageError."""
    try:
        data = json.loads(path.read_bytes())
        if (found := from_json(int, data.pop("format"))) <= FORMAT:
            if found != 1 and data.pop("checksum") != digest(json.dumps(data)):
                raise ValueError("The checksum differs.")
            record: Record = from_json(kind, data)
            return record
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise DamageError(f"{path} is damaged.") from None
    raise InputError(f"{path} has format {found}, but this WordyPy reads up to format {FORMAT}.")


_hints = cache(get_type_hints)


def from_json(kind: Any, value: Any) -> Any:
    """Build a value of this type from JSON, or raise an error."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return None if value is None and type(None) in inner else from_json(inner[0], value)
    if is_dataclass(kind) or is_typeddict(kind):
        hints, build = _hints(kind), kind
        if kind is Result:
            value = {"name": "submission"} | value  # Release 1.0 stored none.
        return build(
            **{key: from_json(hints[key], value[key]) for key in hints.keys() & value.keys()}
        )
    if origin is dict:  # JSON's keys are all text.
        return {inner[0](key): from_json(inner[1], each) for key, each in value.items()}
    if origin in (list, tuple):
        return origin(from_json(inner[0], each) for each in from_json(list, value))
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return value
    if kind is Any or (value in inner if origin is Literal else type(value) is kind is not float):
        return value
    raise TypeError(f"{value!r} is not a {kind}.")
