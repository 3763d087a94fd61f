"""State that lives outside a process's memory, and that no copy of a bot would therefore own."""

import _thread
import os
import select
import stat
import sys
from contextlib import suppress

from wordypy.execution.backend import Reply
from wordypy.submissions.scratch import listing

if sys.platform != "win32":
    import fcntl

MAX_DESCRIPTORS = 64


class SideEffects:
    """Watches threads, open files and the scratch folder. The guard reports what it hears."""

    def __init__(self, work: str) -> None:
        self.used_files = False
        self.wrote = False
        self.mapped_memory = False
        self._work = work
        self._files: list[object] = []
        self._inspections = 0
        self._threads = _thread._count()
        self._descriptors = self._open_descriptors()
        self._offsets: dict[int, int] = {}

    def inspect(self, reply: Reply, *, is_self_contained: bool = False) -> None:
        """Mark the reply if the move that it ends has made copies of the bot unsound."""
        # Such a bot has no way outside that the guard would not have heard of.
        if is_self_contained and not (self.used_files or self._offsets):
            return
        self.used_files = False
        if obstacle := self._obstacle():
            reply.obstacle, reply.stale = obstacle, True

    def rewind(self) -> None:
        """Forks share their place in an open file: go back to where this process was."""
        for descriptor, offset in self._offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)

    def _obstacle(self) -> str:
        files: list[object] = [(path, s.st_size, s.st_ctime_ns) for path, s in listing(self._work)]
        self._inspections += 1
        # What is written while loading and opening is part of every game alike.
        changed = self._inspections > 2 and (self.wrote or files != self._files)
        self._files, self.wrote = files, False
        if changed:
            return "writes to files as it plays"
        if _thread._count() > self._threads:
            return "leaves a thread running"
        if self.mapped_memory:
            return "maps shared memory"
        opened = self._open_descriptors() - self._descriptors
        if not all(map(_is_read_only_file, opened)):
            return "keeps a file open for writing"
        self._offsets = {descriptor: os.lseek(descriptor, 0, os.SEEK_CUR) for descriptor in opened}
        return ""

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


def _is_read_only_file(descriptor: int) -> bool:
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        return False
    if sys.platform == "win32":
        return True  # Writes still show in the scratch folder.
    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
