"""Refuses, in plain words, what a bot may not do.

This runs inside the bot's interpreter, so it stops accidents on every system. Stopping a bot
that is determined is the kernel's job: see `confinement`.
"""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from typing import Any, NoReturn

from wordypy.execution.backend import Setup
from wordypy.execution.imports import after_import
from wordypy.execution.process.deaths import ENDING_SIGNALS
from wordypy.execution.process.side_effects import SideEffects
from wordypy.execution.streams import quiet_popen, show_nothing
from wordypy.interfaces.picture import lend_font

_STARTING = {
    *("os.fork", "os.forkpty", "os.exec", "os.spawn", "os.posix_spawn", "os.system"),
    *("os.startfile", "subprocess.Popen", "_winapi.CreateProcess"),
}
_SOCKETS = {"socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"}
_SIGNALS = {"os.kill", "os.killpg", "signal.pthread_kill"}
_FILE_EVENTS = {"open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate"}
_WATCHED = {*_STARTING, *_SOCKETS, *_SIGNALS, *_FILE_EVENTS, "mmap.__new__"}
_BOT_PACKAGES = ("bots", "wordypy.bots")


class Guard:
    """An audit hook and import hooks, which stay for the life of the process."""

    def __init__(self, setup: Setup, side_effects: SideEffects) -> None:
        self._setup = setup
        self._side_effects = side_effects
        self._copying = False
        self._hidden = tuple(map(_as_folder, setup.hidden))

    @contextmanager
    def installed(self) -> Iterator[None]:
        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _WATCHED:
                self._audit(event, arguments)

        sys.addaudithook(audit)
        sys.meta_path.insert(0, self)
        signal.raise_signal = lambda number: os.kill(os.getpid(), number)  # It is not audited.
        with ExitStack() as hooks:
            for name, change in _CHANGED_LIBRARIES.items():
                hooks.enter_context(after_import(name, change))
            yield

    def fork(self) -> int:
        """The one fork that is allowed: ours, to copy the bot."""
        self._copying = True
        try:
            return os.fork()
        finally:
            self._copying = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == "bots" and any("bots" in file.split("/")[:-1] for file in self._setup.files):
            return None  # The student's own folder of that name.
        if name in self._setup.forbidden_modules:
            raise ImportError(f"This assignment does not allow borrowing {name}. Write your own.")
        if name not in _BOT_PACKAGES:
            return None
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [self._setup.bots_folder]
        return spec

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._refuse_hidden(arguments[0])
            self._side_effects.note_opening(arguments[0], arguments[2])
        elif event in _FILE_EVENTS:
            self._side_effects.used_files = True
        elif event == "mmap.__new__":
            self._side_effects.mapped_memory = True
        elif event in _SOCKETS:
            raise PermissionError("A bot may not use the network.")
        elif event in _SIGNALS:
            _check_signal(event, *arguments)
        elif not self._copying:
            _refuse_process()

    def _refuse_hidden(self, path: Any) -> None:
        if isinstance(path, int):
            return
        if _as_folder(os.path.realpath(os.fsdecode(path))).startswith(self._hidden):
            raise PermissionError(errno.EACCES, "A bot may not read this", path)


def _as_folder(path: str) -> str:
    return os.path.normcase(path) + os.sep


def _check_signal(event: str, target: int, number: int) -> None:
    if event == "os.killpg" or (event == "os.kill" and target != os.getpid()):
        raise PermissionError("A bot may not signal other processes.")
    # The grader takes these to have come from outside, and so to be no fault of the bot's.
    if number in ENDING_SIGNALS or number == getattr(signal, "SIGSTOP", None):
        raise SystemExit(f"The bot sent itself signal {number}.")


def _refuse_process(*arguments: object, **keywords: object) -> NoReturn:
    # An OSError, since libraries that only try to start a program expect one.
    raise ChildProcessError(
        "A bot may not start other processes, as multiprocessing and subprocess do. "
        "Do the work in an ordinary loop."
    )


# multiprocessing makes its locks and pipes first, and would fail there with an error about files.
_CHANGED_LIBRARIES = {
    "multiprocessing.synchronize": lambda m: setattr(m.SemLock, "__init__", _refuse_process),
    "multiprocessing.connection": lambda m: setattr(m, "Pipe", _refuse_process),
    "multiprocessing.heap": lambda m: setattr(m.Arena, "__init__", _refuse_process),
    "PIL.Image": lambda m: setattr(m.Image, "show", show_nothing),
    "PIL.ImageFont": lend_font,
    "subprocess": lambda m: setattr(m, "Popen", quiet_popen(m.Popen)),
}
