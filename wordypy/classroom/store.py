"""The results folder. Every file is written whole, so a kill at any moment loses no result."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from wordypy.assignment.file import FILE_NAME
from wordypy.classroom.students import Student, Upload
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.grading.results import Checks, Result
from wordypy.submissions.archives import zip_bytes
from wordypy.submissions.submission import Submission, read_submission

FORMAT = 1
Stored = TypeVar("Stored")
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True)
class Register:
    """Who was in the latest download, and the secret seed that they are all graded with."""

    seed: int
    grader: str
    students: list[Student]
    left_out: list[str]


@dataclass(frozen=True)
class Adjustment:
    """A repaired upload or a score that the instructor put in place of the student's own."""

    reason: str
    original: str | None  # The key of the student's upload at the time, to notice a resubmission.
    upload: Upload | None = None
    score: float | None = None


@dataclass(frozen=True)
class Adjustments:
    """By student id."""

    repairs: dict[str, Adjustment] = field(default_factory=dict)
    overrides: dict[str, Adjustment] = field(default_factory=dict)


def digest(*parts: object) -> str:
    """A short name for this content."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def write_if_changed(path: Path, content: bytes) -> None:
    """Most files of a second run are as they were, and a safe write waits for the disk."""
    if not (path.is_file() and path.read_bytes() == content):
        write_whole(path, content)


class Store:
    """Reports lie at the top of the folder. All that they are made from lies in records/."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.grades_file = folder / "grades.csv"
        self.class_page = folder / "class.html"
        self.feedback = folder / "feedback"
        self.records = folder / "records"
        self.assignment_file = self.records / FILE_NAME
        self.roster_file = self.records / "roster.csv"
        self._register_file = self.records / "register.json"
        self._adjustments_file = self.records / "adjustments.json"
        self._results = self.records / "results"
        self._uploads = self.records / "submissions"

    @contextmanager
    def opened_for(self, source: Path) -> Iterator[None]:
        """Make and lock the folder. A new one is not left behind if the input is refused."""
        if source.resolve() == self.folder.resolve():
            raise InputError("The results need a folder of their own. Give --out another one.")
        is_new = not self.folder.exists()
        self._create()
        with self.locked():
            try:
                yield
            except InputError:
                if is_new and not self._register_file.exists():
                    shutil.rmtree(self.folder, ignore_errors=True)
                raise

    def _create(self) -> None:
        if not self._results.is_dir():
            for path in (self.grades_file, self.class_page, self.feedback, self.assignment_file):
                if path.exists():
                    raise InputError(f"Will not overwrite {path}. Give --out a new folder.")
        try:
            for folder in (self.folder, self.records, self._results, self._uploads, self.feedback):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {error.filename}: {error.strerror}.") from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from writing here. The system frees the lock if we are killed."""
        with open(self.records / "lock", "ab") as file:
            try:
                _lock(file.fileno())
            except (BlockingIOError, PermissionError):
                raise InputError(f"Another wordypy command is at work in {self.folder}.") from None
            except OSError:
                pass  # Some network drives have no locks.
            # What a killed run had half written.
            for pattern in ("records/**/*", "feedback/*", "grades.csv.*", "class.html.*"):
                for draft in self.folder.glob(f"{pattern}.part"):
                    draft.unlink()
            yield

    def register(self) -> Register | None:
        return _read(self._register_file, _register_from_json)

    def save_register(self, register: Register) -> None:
        _write(self._register_file, register)

    def adjustments(self) -> Adjustments:
        return _read(self._adjustments_file, _adjustments_from_json) or Adjustments()

    def save_adjustments(self, adjustments: Adjustments) -> None:
        _write(self._adjustments_file, adjustments)

    def result(self, key: str) -> Result | None:
        return self._saved(key, Result.from_json)

    def checks(self, key: str) -> Checks | None:
        return self._saved(key, Checks.from_json)

    def save_result(self, key: str, result: Result | Checks) -> None:
        _write(self._results / f"{key}.json", result)

    def keep(self, submission: Submission) -> Upload:
        """Keep a copy, so that a dispute can be settled after the download is gone."""
        names = sorted(submission.files)
        upload = Upload(digest(submission.sha256, names), submission.sha256, names)
        if not self.upload_file(upload).exists():
            write_whole(self.upload_file(upload), zip_bytes(submission.files))
        return upload

    def upload_file(self, upload: Upload) -> Path:
        return self._uploads / f"{upload.key}.zip"

    def submission(self, upload: Upload) -> Submission:
        # Students who hand in the same files share one result, so it bears nobody's name.
        return replace(read_submission(str(self.upload_file(upload))), name="submission")

    def _saved(self, key: str, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        with suppress(InputError):  # A damaged result is simply made again.
            return _read(self._results / f"{key}.json", build)
        return None


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _write(path: Path, value: Register | Adjustments | Result | Checks) -> None:
    text = json.dumps({"format": FORMAT} | asdict(value), indent=1, default=repr)
    write_if_changed(path, (text + "\n").encode())


def _read(path: Path, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
    if not os.path.isfile(path):
        return None
    try:
        data = json.loads(path.read_bytes())
        if (found := data.pop("format")) == FORMAT:
            return build(data)
    except _DAMAGE:
        raise InputError(f"{path} is damaged. Restore it, or grade into a new folder.") from None
    raise InputError(f"{path} has format {found}, but this WordyPy reads format {FORMAT}.")


def _with_upload(data: dict[str, Any]) -> dict[str, Any]:
    return data | {"upload": data["upload"] and Upload(**data["upload"])}


def _register_from_json(data: dict[str, Any]) -> Register:
    students = [Student(**_with_upload(student)) for student in data["students"]]
    return replace(Register(**data), students=students)


def _adjustments_from_json(data: dict[str, Any]) -> Adjustments:
    def by_student(kind: str) -> dict[str, Adjustment]:
        return {who: Adjustment(**_with_upload(each)) for who, each in data[kind].items()}

    return Adjustments(by_student("repairs"), by_student("overrides"))
