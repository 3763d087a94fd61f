"""The results folder. Every file is written whole, so a kill at any moment loses no result."""

import os
import re
import shutil
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from wordypy.assignment.file import FILE_NAME
from wordypy.classroom.record.records import (
    Adjustments,
    DamageError,
    Record,
    Register,
    Upload,
    Work,
    digest,
    read_record,
    record_bytes,
)
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.submissions.archives import ZIP_ERRORS, zip_bytes
from wordypy.submissions.submission import Submission

_DRAFT = "." + "[0-9a-f]" * 8 + ".part"  # How the name of a half-written file ends.
_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9_.-]{0,59}")


def file_name(who: str, suffix: str = ".html") -> str:
    """A name that is this id's alone and is legal on every system, whatever the id."""
    if _PLAIN_NAME.fullmatch(who):
        return who + suffix
    return f"{re.sub(r'[^A-Za-z0-9]+', '_', who):.50}-{digest(who):.8}{suffix}"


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
        self.leaderboard = folder / "leaderboard.html"
        self.feedback = folder / "feedback"
        self.marking = folder / "marking"
        self.records = folder / "records"
        self.assignment_file = self.records / FILE_NAME
        self.roster_file = self.records / "roster.csv"
        self.register_file = self.records / "register.json"
        self.adjustments_file = self.records / "adjustments.json"
        self.results = self.records / "results"
        self.provisional = self.records / "provisional"
        self._uploads = self.records / "submissions"
        # Second copies of the two records that no run could make again.
        self._spare = self.records / "spare"

    @contextmanager
    def opened_for(self, sources: Sequence[Path]) -> Iterator[None]:
        """Make and lock the folder. A new one is not left behind if the input is refused."""
        if self.folder.resolve() in (source.resolve() for source in sources):
            raise InputError("The results need a folder of their own. Give --out another one.")
        is_new = not self.folder.exists()
        if not (self.results.is_dir() or self._uploads.is_dir() or self.register_file.exists()):
            reports = (self.grades_file, self.class_page, self.leaderboard, self.feedback)
            for path in (path for path in (*reports, self.assignment_file) if path.exists()):
                raise InputError(f"Will not overwrite {path}. Give --out a new folder.")
        with self.locked():
            try:
                yield
            except InputError:
                if is_new and not self.register_file.exists():
                    shutil.rmtree(self.folder, ignore_errors=True)
                raise

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from writing here. The system frees the lock if we are killed."""
        inner = (self.results, self.provisional, self._uploads, self._spare, self.feedback)
        for folder in (self.folder, self.records, *inner):
            make_folder(folder)
        try:
            lock = os.open(self.records / "lock", os.O_WRONLY | os.O_CREAT, 0o666)
        except OSError as error:
            raise InputError(f"Cannot write in {self.records}: {error.strerror}.") from None
        try:
            self._lock(lock)
            # Clear away what a killed run had half written.
            for pattern in ("records/**/*", "feedback/*.html", "marking/*.html", "*.*"):
                for draft in self.folder.glob(pattern + _DRAFT):
                    draft.unlink()
            yield
        finally:
            os.close(lock)

    def _lock(self, descriptor: int) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise InputError(f"Another wordypy command is at work in {self.folder}.") from None
        except OSError:
            pass  # Some network drives have no locks.

    def register(self) -> Register | None:
        """None for a folder in which nobody has been graded."""
        advice = (
            "It holds the seed. Restore it, give `class grade` the same --seed "
            "(`class show` printed it), or grade into a new folder."
        )
        register = self._read_either(self.register_file, Register, advice)
        was_graded = self.records.is_dir() and self.grades_file.exists()
        if register is None and (was_graded or any(self.results.glob("*.json"))):
            raise DamageError(f"{self.register_file} is missing. {advice}")
        return register

    def save_register(self, register: Register) -> None:
        self._write_both(self.register_file, register)

    def adjustments(self) -> Adjustments:
        advice = "Restore it, or delete it to go on without any repair, override or mark."
        return self._read_either(self.adjustments_file, Adjustments, advice) or Adjustments({}, {})

    def save_adjustments(self, adjustments: Adjustments) -> None:
        self._write_both(self.adjustments_file, adjustments)

    def losses(self) -> list[str]:
        """A line for each record that is now read from its second copy."""
        lines = []
        for path, kind in ((self.register_file, Register), (self.adjustments_file, Adjustments)):
            if (self._spare / path.name).exists():
                try:
                    loss = "" if read_record(path, kind) else f"{path} is missing."
                except DamageError as error:
                    loss = str(error)
                lines += [f"{loss} Its copy in {self._spare} is used."] * bool(loss)
        return lines

    def check_assignment(self, register: Register) -> None:
        """Refuse a copy that was cut short. It would still be read, and would change the grades."""
        for name in sorted({FILE_NAME, *register.copies} - {self.roster_file.name}):
            self._check_copy(self.records / name, register, "--assignment")

    def checked_roster(self, register: Register) -> Path | None:
        """Our copy of the roster, if the class was graded with one."""
        if not (self.roster_file.exists() or any(one.roster_id for one in register.students)):
            return None
        self._check_copy(self.roster_file, register, "--roster")
        return self.roster_file

    def _check_copy(self, path: Path, register: Register, option: str) -> None:
        if not path.is_file():
            raise DamageError(f"{path} is missing. Give `class grade` its {option} again.")
        if register.copies.get(path.name) not in (None, digest(path.read_bytes())):
            raise DamageError(
                f"{path} is not as it was saved. Give `class grade` its {option} again."
            )

    def keep(self, submission: Submission) -> Upload:
        """Keep a copy, so that a dispute can be settled after the download is gone."""
        names = sorted(submission.files)
        upload = Upload(digest(submission.sha256, names), submission.sha256, names)
        if self.loss_of(upload):
            write_whole(self.upload_file(upload), zip_bytes(submission.files))
        return upload

    def upload_file(self, upload: Upload) -> Path:
        return self._uploads / f"{upload.key}.zip"

    def submission(self, work: Work) -> Submission:
        path = self.upload_file(work.upload)
        with suppress(*ZIP_ERRORS), zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
            # Students who hand in the same files share one result, so it bears nobody's name.
            submission = Submission("submission", files, work.entry, work.class_name)
            if submission.sha256 == work.upload.sha256:
                return submission
        raise DamageError(f"{path} is {'damaged' if path.exists() else 'missing'}.")

    def loss_of(self, upload: Upload) -> str:
        """What is wrong with our copy of it, if anything is."""
        try:
            self.submission(Work(upload))
        except DamageError as error:
            return str(error)
        return ""

    def _read_either(self, path: Path, kind: type[Record], advice: str) -> Record | None:
        damage = None
        for copy in (path, self._spare / path.name):
            try:
                if record := read_record(copy, kind):
                    return record
            except DamageError as error:
                damage = damage or error
        if damage:
            raise DamageError(f"{damage} {advice}")
        return None

    def _write_both(self, path: Path, record: Register | Adjustments) -> None:
        content = record_bytes(record)
        for copy in (self._spare / path.name, path):
            write_if_changed(copy, content)


def make_folder(folder: Path) -> None:
    """A folder that is closed to other users. One that cannot be written in is bad input."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {error.filename}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write in {folder}: it is read-only.")
