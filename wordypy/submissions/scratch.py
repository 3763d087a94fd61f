"""The temporary folder in which a bot lives."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress

WORD_FILE = "words.txt"
MAX_ENTRIES = 5000

_PREFIX = "wordypy-"


class Scratch:
    """`work` holds a copy of the submission and may be written; `given` holds the word list."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.work = os.path.join(folder, "work")
        self.given = os.path.join(folder, "given")
        self.word_file = os.path.join(self.given, WORD_FILE)

    @classmethod
    def temporary(cls) -> "Scratch":
        import tempfile  # The bot's process never needs it.

        return cls(os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX)))

    def lay_out(self, files: dict[str, bytes], words: Sequence[str]) -> None:
        """Put everything as a fresh bot should find it."""
        for folder in (self.work, self.given):
            os.makedirs(folder, mode=0o700, exist_ok=True)
            _empty(folder)
        write_words(self.word_file, words)
        for name, content in files.items():
            path = os.path.join(self.work, name)
            # A name that this system refuses matters only if the bot opens it: that error is clear.
            with suppress(OSError, ValueError):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                with open(path, "wb") as file:
                    file.write(content)

    def remove(self) -> None:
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
        file.write("\n".join([*words, ""]).encode("ascii"))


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
