"""Proves a sandbox by trying it: what a bot must not do has to fail, and what it needs to work.

This runs before any of the student's code, and before the guard, whose refusals prove nothing.
"""

import errno
import os
from _socket import AF_INET, SOCK_DGRAM, SOCK_STREAM, socket  # `socket` itself is slow to import.
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial

from wordypy.errors import GraderError
from wordypy.submissions.scratch import Scratch

_LOOPBACK = "127.0.0.1"


class Proof:
    """A bait that is laid out once, and that each fresh process reaches for when it is confined.

    The bait belongs to the bot's own user. File modes would hide a private folder from another
    user, but not the downloads and results that everyone may read, so they must not pass.
    """

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._folder = os.path.join(scratch.folder, "bait")
        self._file = os.path.join(self._folder, "secret")
        os.mkdir(self._folder)
        _open(self._file, os.O_WRONLY | os.O_CREAT)
        self._ports: dict[int, socket] = {}
        for kind in (SOCK_STREAM, SOCK_DGRAM):
            with suppress(OSError):  # A container may have no network to begin with.
                port = socket(AF_INET, kind)
                port.bind((_LOOPBACK, 0))
                self._ports[kind] = port

    def check_room_to_work(self) -> None:
        """Raises GraderError if the sandbox is too tight for any bot."""
        own_file = os.path.join(self._scratch.work, os.urandom(8).hex())
        try:
            _open(own_file, os.O_RDWR | os.O_CREAT)
            os.remove(own_file)
            for needed in (self._scratch.word_file, os.__file__, __file__):
                _open(needed, os.O_RDONLY)
        except PermissionError as error:
            raise GraderError(f"The sandbox keeps a bot from {error.filename}.") from None

    def holds_files(self, hidden: Iterable[str]) -> bool:
        """Is it denied to read, change, list and create files outside the bot's own folders?"""
        attempts: list[Callable[[], object]] = [
            partial(_open, self._file, os.O_RDONLY),
            partial(_open, self._file, os.O_WRONLY | os.O_APPEND),
            partial(os.listdir, self._folder),
            partial(_open, os.path.join(self._folder, "new"), os.O_WRONLY | os.O_CREAT),
            partial(_open, __file__, os.O_WRONLY | os.O_APPEND),  # It may only be read.
        ]
        attempts += [partial(_open, path, os.O_RDONLY) for path in hidden if os.path.isfile(path)]
        return all(map(_is_denied, attempts))

    def holds_network(self) -> bool:
        """Is it denied to connect to our own ports, by TCP and by UDP? They are closed after."""
        holds = all(_is_denied(partial(self._connect, kind)) for kind in (SOCK_STREAM, SOCK_DGRAM))
        for port in self._ports.values():
            port.close()
        return holds

    def _connect(self, kind: int) -> None:
        with closing(socket(AF_INET, kind)) as client:
            if kind in self._ports:
                client.settimeout(1)
                client.connect(self._ports[kind].getsockname())


def _open(path: str, flags: int) -> None:
    os.close(os.open(path, flags, 0o600))


def _is_denied(attempt: Callable[[], object]) -> bool:
    """Only a denial counts: "not found" or "connection refused" shows that nothing stopped it."""
    try:
        attempt()
    except OSError as error:
        return error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)
    return False
