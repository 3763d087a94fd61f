"""Landlock: the kernel denies a process every file, port and signal that no rule allows."""

import os
import struct
from collections.abc import Iterable
from contextlib import suppress

from wordypy.execution.process.sandbox.linux import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _RULE_PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE = 1 << 4 | 1 << 5
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_ON_FILES = _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _READ_FILE | _READ_DIR
_WRITE = _READ | _WRITE_FILE | _REMOVE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE

# How many rights of each kind Landlock knows, by the version that brought them.
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 5: 16, 9: 17}
_NETWORK_RIGHTS = {4: 2, 10: 4}
_SCOPES = {6: 2}
STOPS_SIGNALS = 6


def version() -> int:
    """The kernel's version of Landlock, or 0 if it has none."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Built once, and entered by each fresh process."""

    def __init__(
        self, abi: int, readable: Iterable[str], writable: Iterable[str], hidden: Iterable[str]
    ) -> None:
        rights = [_all_rights(counts, abi) for counts in (_FILE_RIGHTS, _NETWORK_RIGHTS, _SCOPES)]
        attributes = struct.pack("3Q", *rights)
        self._known = rights[0]
        self._descriptor = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
        self._hidden = [os.path.realpath(path) for path in hidden]
        for path in readable:
            self._allow_reading(os.path.realpath(path))
        for path in writable:
            self._allow(path, _WRITE)

    def enter(self) -> None:
        call("syscall", _RESTRICT_SELF, self._descriptor, 0)
        os.close(self._descriptor)  # Or this bot could add rules for the next one.

    def _allow_reading(self, path: str) -> None:
        """A rule covers a whole tree, so to hide a branch, allow each of the others."""
        if any(path == hidden or path.startswith(hidden + os.sep) for hidden in self._hidden):
            return
        if not any(hidden.startswith(path + os.sep) for hidden in self._hidden):
            self._allow(path, _READ)
            return
        self._allow(path, _READ_DIR)
        with suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    self._allow_reading(entry.path)

    def _allow(self, path: str, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return  # What does not exist needs no rule.
        try:
            rights &= self._known if os.path.isdir(path) else self._known & _ON_FILES
            rule = struct.pack("=Qi", rights, descriptor)
            call("syscall", _ADD_RULE, self._descriptor, _RULE_PATH_BENEATH, rule, 0)
        finally:
            os.close(descriptor)


def _all_rights(counts: dict[int, int], abi: int) -> int:
    return (1 << max((count for since, count in counts.items() if since <= abi), default=0)) - 1
