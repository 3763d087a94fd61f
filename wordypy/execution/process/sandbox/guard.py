"""Refuses, in plain words, what a bot may not do.

This runs inside the bot's interpreter, so it stops accidents on every system. Stopping a bot
that is determined is the kernel's job: see `confinement`.
"""

import os
import sys
from importlib.machinery import ModuleSpec
from typing import Any

from wordypy.execution.process.channel import Setup
from wordypy.execution.process.side_effects import SideEffects

_STARTING = ("os.fork", "os.forkpty", "os.exec", "os.spawn", "os.posix_spawn", "os.system")
_SOCKETS = ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo")
_REFUSED = {
    **dict.fromkeys((*_STARTING, "os.startfile", "subprocess.Popen"), "start other processes"),
    **dict.fromkeys(_SOCKETS, "use the network"),
    **dict.fromkeys(("os.kill", "os.killpg"), "signal other processes"),
}
_FILE_EVENTS = ("open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate")
_WATCHED = {*_REFUSED, *_FILE_EVENTS, "mmap.__new__"}
_BOT_PACKAGES = ("bots", "wordypy.bots")


class Guard:
    """An audit hook and an import hook, which stay for the life of the process."""

    def __init__(self, setup: Setup, work: str, side_effects: SideEffects) -> None:
        self._setup = setup
        self._work = work
        self._side_effects = side_effects
        self._copying = False

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _WATCHED:
                self._audit(event, arguments)

        sys.addaudithook(audit)
        sys.meta_path.insert(0, self)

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
        if name in (*_BOT_PACKAGES, "wordypy.solver") and not self._setup.limits.borrow:
            raise ImportError(f"This assignment does not allow borrowing {name}. Write your own.")
        if name not in _BOT_PACKAGES:
            return None
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [self._setup.bots_folder]
        return spec

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FILE_EVENTS:
            self._side_effects.used_files = True
            self._side_effects.wrote |= event == "open" and self._writes_to_scratch(*arguments)
        elif event == "mmap.__new__":
            self._side_effects.mapped_memory = True
        elif not (self._copying or (event == "os.kill" and arguments[0] == os.getpid())):
            raise PermissionError(f"A bot may not {_REFUSED[event]}.")

    def _writes_to_scratch(self, path: Any, mode: object, flags: int) -> bool:
        if isinstance(path, int) or not flags & (os.O_WRONLY | os.O_RDWR):
            return False
        return os.path.abspath(os.fsdecode(path)).startswith(self._work)
