"""The results folder: where the record and the reports lie, and who may write there."""

import io
import os
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import filelock

from wordypy.classroom.record.database import Record
from wordypy.classroom.record.records import Register, Upload, Work, digest
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.submissions.archives import ZIP_ERRORS, Files, zip_bytes
from wordypy.submissions.submission import Submission

_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9_.-]{0,59}")
# In the head of every page that any release has written.
_OUR_HEAD = b"content=\"default-src 'none'; img-src data:;"
_WITHDRAWN = (
    b"The grades are changing. If that was stopped: run wordypy class show on this folder.\n"
)


class BusyError(InputError):
    """Another command has the folder's lock."""


class Store:
    """Reports lie at the top of the folder. The record that they come from lies in records/."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.grades_file = folder / "grades.csv"
        self.class_page = folder / "class.html"
        self.leaderboard = folder / "leaderboard.html"
        self.feedback = folder / "feedback"
        self.marking = folder / "marking"
        self.records = folder / "records"
        self.record_file = self.records / "class.sqlite3"
        self._lock = filelock.FileLock(self.records / "lock", timeout=0)

    @cached_property
    def record(self) -> Record:
        return Record(self.record_file)

    def register(self) -> Register | None:
        """None for a folder in which nobody has been graded."""
        if not (self.record_file.is_file() and self.record.format):
            return None
        return self.record.register.get("class")

    def graded_register(self) -> Register:
        register = self.register()
        if register is None:
            raise InputError(
                f"{self.folder} holds no graded class. "
                "Give the --out folder of `wordypy class grade`."
            )
        return register

    def save_register(self, register: Register) -> None:
        self.record.register.put("class", register)

    @contextmanager
    def opened_for(self, sources: Sequence[Path]) -> Iterator[None]:
        """Make and lock the folder. A new one is not left behind if the input is refused."""
        if self.folder.resolve() in (source.resolve() for source in sources):
            raise InputError("The results need a folder of their own. Give --out another one.")
        is_new = not self.folder.exists()
        if self.register() is None:
            for path in (self.grades_file, self.class_page, self.leaderboard):
                if path.exists():
                    raise InputError(
                        f"Will not overwrite {path}: there is no class in {self.record_file}. "
                        "Restore that file if it is lost, or give --out a new folder."
                    )
            if any(self.feedback.glob("*")):
                raise InputError(f"Will not overwrite {self.feedback}. Give --out a new folder.")
        try:
            with self.locked():
                yield
        except InputError as error:
            if is_new and not isinstance(error, BusyError) and self.register() is None:
                if self.record_file.is_file():
                    self.record.close()
                shutil.rmtree(self.folder, ignore_errors=True)
            raise

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from writing here. The system frees the lock if we are killed."""
        for folder in (self.folder, self.records, self.feedback):
            make_folder(folder)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise BusyError(f"Another wordypy command is at work in {self.folder}.") from None
        try:
            yield
        finally:
            self._lock.release()

    def withdraw_reports(self, students: Iterable[str]) -> None:
        """Take down what a change to these students makes untrue, before the change is committed.

        The reports on the whole class get a notice in place, and so keep their permissions.
        """
        for path in (self.grades_file, self.class_page, self.leaderboard):
            if is_our_page(path) or (path == self.grades_file and path.is_file()):
                with suppress(InputError):  # Writing the new report names a file that is held open.
                    write_whole(path, _WITHDRAWN)
        for who in students:
            if is_our_page(page := self.feedback / file_name(who)):
                with suppress(OSError):
                    page.unlink()

    def lacks_grades_file(self) -> bool:
        """It is withdrawn first and written last, so this shows that a command was stopped."""
        try:
            return self.grades_file.read_bytes() == _WITHDRAWN
        except OSError:  # A spreadsheet may keep others from reading it.
            return not self.grades_file.exists()

    def keep(self, submission: Submission) -> Upload:
        """Keep a copy, so that a dispute can be settled after the download is gone."""
        names = sorted(submission.files)
        upload = Upload(digest(submission.sha256, names), submission.sha256, names)
        if upload.key not in self.record.files:
            self.record.files.put(upload.key, zip_bytes(submission.files))
        return upload

    def keep_files(self, files: Files) -> str:
        """Keep a copy of an assignment or a roster, and return its key."""
        return self.keep(Submission("settings", files)).key

    def files(self, key: str) -> Files:
        try:
            with zipfile.ZipFile(io.BytesIO(self.record.files.get(key) or b"")) as archive:
                return {name: archive.read(name) for name in archive.namelist()}
        except ZIP_ERRORS:
            raise self.record.damage() from None

    def submission(self, work: Work) -> Submission:
        # Students who hand in the same files share one result, so it bears nobody's name.
        return Submission("submission", self.files(work.upload.key), work.entry, work.class_name)

    def written_out(self, key: str) -> Path:
        """A folder that holds these kept files, for whatever needs them on the disk."""
        folder = self.records / "files" / key
        for name, content in self.files(key).items():
            if not (folder / name).parent.is_dir():
                make_folder((folder / name).parent)
            write_if_changed(folder / name, content)
        return folder

    def roster_file(self, register: Register) -> Path | None:
        """Our copy of the roster, if the class was graded with one."""
        key = register.copies.get("roster")
        return self.written_out(key) / min(self.files(key)) if key else None


def file_name(who: str, suffix: str = ".html") -> str:
    """A name that is this id's alone and is legal on every system, whatever the id."""
    if _PLAIN_NAME.fullmatch(who):
        return who + suffix
    return f"{re.sub(r'[^A-Za-z0-9]+', '_', who):.50}-{digest(who):.8}{suffix}"


def is_our_page(path: Path) -> bool:
    """Did WordyPy write this file, so that it may be replaced or removed?"""
    start = path.read_bytes()[:1000] if path.is_file() else b""
    return _OUR_HEAD in start or start == _WITHDRAWN


def write_if_changed(path: Path, content: bytes) -> None:
    """Write a file only if it differs, since a safe write waits for the disk."""
    if not (path.is_file() and path.read_bytes() == content):
        write_whole(path, content)


def make_folder(folder: Path) -> None:
    """Make a folder that is closed to other users. One that cannot be written in is bad input."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {error.filename}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write in {folder}: it is read-only.")
