"""The facts that a class's record holds: what was handed in, played and decided."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec

from wordypy.errors import InputError
from wordypy.grading.results import Checks, Result

Team = tuple[str, str]  # Tells one group, or one student who works alone, from all others.
Value = float | str | None  # What a cell of the marks sheet holds.


class DamageError(InputError):
    """The record is not as it was written."""


@dataclass(frozen=True)
class Upload:
    """A submission that the record keeps a copy of. `key` also covers its file names."""

    key: str
    sha256: str
    files: list[str]


@dataclass(frozen=True)
class Student:
    """A person with one attempt of theirs. `platform` is None for someone who handed in nothing."""

    id: str
    name: str
    platform: str | None = None
    roster_id: str | None = None
    late: bool | None = None
    feedback_prefix: str = ""
    upload: Upload | None = None
    refused: str = ""  # Why the upload cannot be used. This is the student's doing.
    unread: str = ""  # Why we could not read it. This is not.
    notes: list[str] = field(default_factory=list)  # Doubts about who this is, and about when.
    group: str = ""
    section: str = ""
    submitted: str | None = None  # An ISO time, without a zone if the download gives none.
    doubts: list[str] = field(default_factory=list)  # About which files the student meant.

    def noted(self, note: str) -> "Student":
        """This student, with one more note for the instructor to look at."""
        return replace(self, notes=[*self.notes, note])

    def doubted(self, doubt: str) -> "Student":
        """This student, with one more doubt about their files."""
        return replace(self, doubts=[*self.doubts, doubt])

    @property
    def label(self) -> str:
        """Such as "Doe, Jane (1001)"."""
        return self.name if self.name == self.id else f"{self.name} ({self.id})"

    @property
    def person(self) -> str:
        """An id that stays the same whether or not they have handed in work."""
        return self.roster_id or self.id

    @property
    def upload_key(self) -> str | None:
        return self.upload.key if self.upload else None

    @property
    def attempt_key(self) -> str:
        """Differs when they hand in something new, even if that cannot be used."""
        return self.upload_key or digest(self.refused, self.submitted, self.feedback_prefix)

    @property
    def team(self) -> Team:
        """Equal only for the members of one group. Two sections may each have a "Group 1"."""
        if not self.group:
            return "", self.id
        return self.group, self.upload_key or self.section


@dataclass(frozen=True)
class Listed:
    """What a roster says of someone's work. Moodle's times are there, and not in its download."""

    submitted: str | None
    late: bool | None
    notes: list[str]


@dataclass(frozen=True)
class Download:
    """One zip or folder, as it was when it was given to `class grade`."""

    path: str
    made: tuple[float, float]  # When its newest file was written, and when it was itself.
    attempts: list[Student]  # A student's own are in order, the oldest first.
    left_out: list[str] = field(default_factory=list)  # A line for each file that is nobody's.
    is_anonymous: bool = False
    section: str = ""
    listed: dict[str, Listed] = field(default_factory=dict)  # By id, in the roster given with it.


@dataclass(frozen=True)
class Register:
    """The class that the downloads and the roster add up to, and the seed that it is graded by."""

    seed: int
    students: list[Student]
    left_out: list[str]
    aliases: dict[str, str] = field(default_factory=dict)  # By id, of former students too.
    former: list[str] = field(default_factory=list)  # The ids of those who have left the class.
    # "assignment" and "roster": the key of the kept files, and the path that they were given by.
    copies: dict[str, str] = field(default_factory=dict)
    originals: dict[str, str] = field(default_factory=dict)
    mixes_with: str = ""  # The release whose results may stand beside those of earlier ones.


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
    """One evaluation, and the release that made it. An estimate has no checks."""

    grader: str
    result: Result
    checks: Checks | None = None


@dataclass(frozen=True)
class Decision:
    """One thing that was done by hand. It stands until a later one of its kind replaces it."""

    kind: Literal["repair", "override", "mark", "checked", "remark"]
    student: str
    roster_id: str | None
    original: str | None  # The key of the student's upload at the time, to notice a resubmission.
    time: str
    what: str  # For `class show`. Without it, the decision is not listed there.
    reason: str
    is_undo: bool = False
    score: float | None = None  # Of an override.
    upload: Upload | None = None  # These three are a repair's.
    entry: str | None = None
    class_name: str | None = None
    column: str = ""  # These four are a mark's.
    value: Value = None
    out_of: float | None = None  # The points that its line of the rubric had.
    sheet: str = ""  # Which sheet it was read from.


def digest(*parts: object) -> str:
    """A short name for this content."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def from_json(kind: Any, value: Any) -> Any:
    """A value of this type, built from what `json.loads` gave."""
    return msgspec.convert(value, kind, str_keys=True)
