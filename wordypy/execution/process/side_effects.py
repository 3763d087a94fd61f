"""State that lives beyond a process's memory, and that no copy of a bot would therefore own."""

import _thread
import os
import select
import stat
import sys
from contextlib import suppress
from typing import Any

from wordypy.submissions.scratch import WORD_FILE, listing

if sys.platform != "win32":
    import fcntl

MAX_DESCRIPTORS = 64


class SideEffects:
    """Watches threads, open files and the scratch folder. The guard reports what it hears."""

    def __init__(self, folder: str) -> None:
        self.used_files = False
        self.mapped_memory = False
        self.has_written = False  # To a file, at any time since this process began.
        self._folder = folder
        self._wrote = False
        # A word list is often opened for writing and only read, so it is judged by its contents.
        self._word_files: dict[str, bytes] = {}
        self._files: list[object] = []
        self._inspections = 0
        self._threads = _thread._count()
        self._descriptors = self._open_descriptors()
        self._offsets: dict[int, int] = {}

    def note_opening(self, path: Any, flags: int) -> None:
        self.used_files = True
        if isinstance(path, int) or not flags & (os.O_WRONLY | os.O_RDWR):
            return
        path = os.path.abspath(os.fsdecode(path))
        if path.startswith(self._folder) and os.path.basename(path) == WORD_FILE:
            self._word_files.setdefault(path, _contents(path))
        else:
            self._wrote |= path.startswith(self._folder)

    def inspect(self, *, is_plain: bool) -> str:
        """What the last move did that makes copies of the bot unsound, or the empty string."""
        # A bot that can be copied in memory has no side effect that the guard does not hear of.
        if is_plain and not (self.used_files or self._offsets):
            return ""
        self.has_written |= self._wrote
        obstacle, self.used_files = self._obstacle(), False
        return obstacle

    def rewind(self) -> None:
        """Forks share their place in an open file: go back to where this process was."""
        for descriptor, offset in self._offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)

    def _obstacle(self) -> str:
        words = {path: _contents(path) for path in self._word_files}
        self._wrote |= words != self._word_files
        # The files at the top are the grader's own.
        found = (each for each in listing(self._folder) if os.path.dirname(each[0]) != self._folder)
        files: list[object] = [(path, each.st_size, each.st_ctime_ns) for path, each in found]
        self._inspections += 1
        # What is written while loading and opening is part of every game alike.
        changed = self._inspections > 2 and (self._wrote or files != self._files)
        self._files, self._word_files, self._wrote = files, words, False
        if changed:
            return "writes to files as it plays"
        if _thread._count() > self._threads:
            return "leaves a thread running"
        if self.mapped_memory:
            return "maps shared memory"
        opened = self._open_descriptors() - self._descriptors
        if not all(_is_read_only_file(each) or self._is_word_file(each) for each in opened):
            return "keeps a file open for writing"
        self._offsets = {descriptor: os.lseek(descriptor, 0, os.SEEK_CUR) for descriptor in opened}
        return ""

    def _is_word_file(self, descriptor: int) -> bool:
        paths = filter(os.path.exists, self._word_files)
        return any(os.path.samestat(os.fstat(descriptor), os.stat(path)) for path in paths)

    @staticmethod
    def _open_descriptors() -> set[int]:
        if sys.platform == "linux":
            return _EVERY_DESCRIPTOR - {
                descriptor for descriptor, state in _POLL.poll(0) if state & select.POLLNVAL
            }
        found = set()
        for descriptor in _EVERY_DESCRIPTOR:
            with suppress(OSError):
                os.fstat(descriptor)
                found.add(descriptor)
        return found


_EVERY_DESCRIPTOR = set(range(MAX_DESCRIPTORS))
if sys.platform == "linux":  # One call in place of 64, after every move.
    _POLL = select.poll()
    for _descriptor in _EVERY_DESCRIPTOR:
        _POLL.register(_descriptor, 0)


def _contents(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""


def _is_read_only_file(descriptor: int) -> bool:
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        return False
    if sys.platform == "win32":
        return True  # Writes still show in the scratch folder.
    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
