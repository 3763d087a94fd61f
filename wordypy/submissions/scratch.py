"""The temporary folder in which a bot lives."""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from wordypy.errors import GraderError

if TYPE_CHECKING:
    from filelock import BaseFileLock

WORD_FILE = "words.txt"
MAX_ENTRIES = 5000

_PREFIX = "wordypy-"
# Held for as long as the folder's maker lives.
_LOCK = "lock"
# Made once the lock is held. A folder without it is new, or not ours, and is never cleared.
_WAS_LOCKED = "was-locked"
_LONG_AGO = 10**9
_BAD_NAMES = {errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG, errno.ENOENT, errno.EACCES}
_CLASHES = {errno.EEXIST, errno.ENOTDIR, errno.EISDIR}


class Scratch:
    """`work` holds a copy of the submission and may be written; `given` holds the word list."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.work = os.path.join(folder, "work")
        self.given = os.path.join(folder, "given")
        self.word_file = os.path.join(self.given, WORD_FILE)
        self._lock: BaseFileLock | None = None

    @classmethod
    def temporary(cls) -> "Scratch":
        """A new one. Any that a killed run left behind are cleared."""
        import tempfile  # The bot's process never needs it.

        with _as_machine_fault():
            scratch = cls(os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX)))
        if sys.platform != "emscripten":  # A browser has no locks, and leaves no folder behind.
            _clear_abandoned(tempfile.gettempdir())
            with suppress(OSError, ImportError):  # A class is graded without any package, too.
                scratch._lock = _locked(scratch.folder)
                open(os.path.join(scratch.folder, _WAS_LOCKED), "xb").close()
        return scratch

    def lay_out(self, files: dict[str, bytes], words: Sequence[str]) -> None:
        """Put everything as a fresh bot should find it."""
        self.hand_out(words)
        with _as_machine_fault():
            os.makedirs(self.work, mode=0o700, exist_ok=True)
            _empty(self.work)
            for name, content in files.items():
                _write_if_possible(os.path.join(self.work, name), content)

    def hand_out(self, words: Sequence[str]) -> None:
        """Write the word file that the constructor is given."""
        with _as_machine_fault():
            os.makedirs(self.given, mode=0o700, exist_ok=True)
            _empty(self.given)
            write_words(self.word_file, words)

    def note_words(self) -> None:
        """Date the word file long ago, so that even an immediate change will show."""
        with suppress(OSError):
            os.utime(self.word_file, (_LONG_AGO, _LONG_AGO))

    def has_changed_words(self) -> bool:
        try:
            return os.stat(self.word_file).st_mtime > _LONG_AGO
        except OSError:
            return True

    def try_writing(self) -> None:
        """Raises OSError if the disk is full, or can no longer be written."""
        with open(path := os.path.join(self.folder, "probe"), "wb") as file:
            file.write(bytes(8192))
        os.remove(path)

    def remove(self) -> None:
        if self._lock:
            self._lock.release()
        with suppress(OSError):
            _empty(self.folder)
            os.rmdir(self.folder)

    def is_larger_than(self, limit: int) -> bool:
        size = 0
        for count, (_, status) in enumerate(listing(self.work)):
            size += status.st_size
            if size > limit or count > MAX_ENTRIES:
                return True
        return False


def without_scratch_paths(text: str) -> str:
    """The folder means nothing to a student, and would make equal errors look different."""
    return re.sub(rf"[^\s'\"(]*{_PREFIX}\w{{8}}[\\/]+(?:work|given)[\\/]+", "", text)


def write_words(path: str, words: Sequence[str]) -> None:
    with open(path, "wb") as file:
        file.write("\n".join([*words, ""]).encode("utf-8"))


def listing(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    """Everything under a folder, without following links."""
    unread = [folder]
    while unread:
        with suppress(OSError), os.scandir(unread.pop()) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                yield entry.path, status
                if stat.S_ISDIR(status.st_mode):
                    unread.append(entry.path)


@contextmanager
def _as_machine_fault() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GraderError(
            f"Cannot write to the temporary folder: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder."
        ) from None


def _write_if_possible(path: str, content: bytes) -> None:
    """A name that this system refuses matters only if the bot opens it: that error is clear."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    except ValueError:
        pass
    except OSError as error:
        if error.errno not in _BAD_NAMES | _CLASHES:
            raise


def _locked(folder: str) -> "BaseFileLock":
    """Raises OSError if another has it."""
    from filelock import FileLock  # The bot's process never needs it.

    lock = FileLock(os.path.join(folder, _LOCK), timeout=0, thread_local=False)
    lock.acquire()
    return lock


def _clear_abandoned(root: str) -> None:
    with suppress(OSError, ImportError):
        for name in filter(re.compile(rf"{_PREFIX}\w{{8}}").fullmatch, os.listdir(root)):
            folder = os.path.join(root, name)
            with suppress(OSError):
                status = os.lstat(folder)
                is_ours = sys.platform == "win32" or status.st_uid == os.geteuid()
                mark = os.path.join(folder, _WAS_LOCKED)
                if is_ours and stat.S_ISDIR(status.st_mode) and os.path.exists(mark):
                    _locked(folder).release()
                    os.remove(mark)
                    Scratch(folder).remove()


def _empty(folder: str) -> None:
    """Unlike `shutil.rmtree`, this copes with locked folders and with any depth of nesting."""
    while names := os.listdir(folder):
        for path in (os.path.join(folder, name) for name in names):
            if not _unlock(path):
                os.remove(path)
                continue
            for inner in (os.path.join(path, name) for name in os.listdir(path)):
                _unlock(inner)
                os.rename(inner, os.path.join(folder, os.urandom(8).hex()))
            os.rmdir(path)


def _unlock(path: str) -> bool:
    """Make a folder, or a read-only file, removable. True if it is a folder."""
    mode = os.lstat(path).st_mode
    if stat.S_ISDIR(mode) or (stat.S_ISREG(mode) and not mode & stat.S_IWUSR):
        os.chmod(path, 0o700)
    return stat.S_ISDIR(mode)
