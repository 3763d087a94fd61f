"""Puts a process under every limit and restriction that this system offers."""

import os
import stat
import sys
from contextlib import suppress

from wordypy.execution.backend import Setup
from wordypy.execution.process.sandbox import landlock, linux, seatbelt, seccomp
from wordypy.execution.process.sandbox.proof import Proof
from wordypy.execution.process.side_effects import MAX_DESCRIPTORS
from wordypy.files import MEGABYTE
from wordypy.submissions.scratch import Scratch, listing

if sys.platform != "win32":
    import resource

NOBODY = 65534
# Each bot gets a user id of its own from here up, so that none can starve or inspect another.
_FIRST_OWN_USER = 2_000_000_000
# Room for the copies that the walk keeps waiting.
_WAITING_COPIES = 32
# An ordinary user's limit counts all their programs, and they may start more meanwhile.
_DESKTOP_SLACK = 256

_SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo"),
    *("/nix/store", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def unproved(isolation: list[str]) -> str:
    """What a bot with these protections can still do, and why. Empty if its sandbox is proved."""
    dangers = {"files": "read and change your files", "network": "use the network"}
    possible = [danger for name, danger in dangers.items() if name not in isolation]
    if not possible:
        return ""
    why = ""
    if sys.platform not in ("linux", "darwin"):
        why = ", since WordyPy has a sandbox only for Linux and macOS"
    elif sys.platform == "linux" and not landlock.version():
        why = ", since Landlock is missing from this Linux or switched off"
    return f"A bot can {' and '.join(possible)}{why}."


class Confinement:
    """Prepared once, before any of the student's code has run; entered by each fresh process."""

    def __init__(self, setup: Setup, scratch: Scratch) -> None:
        self._setup = setup
        self._scratch = scratch
        self._own_user = _FIRST_OWN_USER + os.getpid()
        self._has_walls = not (setup.limits.sandbox and setup.limits.sandbox.is_too_tight)
        self._abi = landlock.version() if sys.platform == "linux" and self._has_walls else 0
        if sys.platform != "win32":
            self._proof = Proof(scratch)
        readable = (*_SYSTEM_FILES, *setup.readable)
        writable = (scratch.work, scratch.given, os.devnull)
        self._ruleset = None
        if self._abi:
            self._ruleset = landlock.Ruleset(self._abi, readable, writable, setup.hidden)
        elif sys.platform == "darwin":
            self._profile = seatbelt.profile(readable, writable, setup.hidden)

    def enter(self) -> list[str]:
        """Confine this process for good, and return what was then proved to be in force."""
        if sys.platform == "win32":
            return ["process"]
        proof = self._proof
        user = self._leave_root() if self._has_walls and os.geteuid() == 0 else None
        limited = self._set_limits(shares_user=user != self._own_user)
        if self._has_walls:
            self._raise_walls()
        proof.check_room_to_work()
        in_force = {
            "process": True,
            # macOS accepts a limit on memory, but does not enforce it.
            "limits": limited and sys.platform == "linux",
            "files": proof.holds_files(self._setup.hidden),
            "network": proof.holds_network(),
        }
        return [name for name, holds in in_force.items() if holds]

    def _raise_walls(self) -> None:
        if sys.platform == "linux":
            linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
            linux.prctl(linux.PR_SET_DUMPABLE, 0)
            if self._ruleset:
                self._ruleset.enter()
            seccomp.install(deny_signals=self._abi < landlock.STOPS_SIGNALS)
        elif sys.platform == "darwin":
            seatbelt.enter(self._profile)

    def _leave_root(self) -> int | None:
        """Become another user, and return which. A small container may have no other."""
        os.chmod(self._scratch.folder, 0o711)
        # Python may live in root's home. Landlock, where there is one, still decides what is read.
        needed = (os.path.dirname(os.__file__), os.path.dirname(__file__), self._scratch.folder)
        keep_reading = self._ruleset is not None or not all(map(_anyone_can_enter, needed))
        if sys.platform == "linux":
            linux.prctl(linux.PR_SET_KEEPCAPS, 1)
        user = next((user for user in (self._own_user, NOBODY) if self._become(user)), None)
        if sys.platform == "linux":
            try:
                linux.drop_capabilities(keep_reading=keep_reading)
            except PermissionError:  # Docker's root lacks that power to begin with.
                linux.drop_capabilities(keep_reading=False)
        return user

    def _become(self, user: int) -> bool:
        try:
            for path, _ in listing(self._scratch.folder):
                os.chown(path, user, user, follow_symlinks=False)
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
        except OSError:
            return False
        return True

    def _set_limits(self, *, shares_user: bool) -> bool:
        limits = self._setup.limits
        others = _running_tasks() + _DESKTOP_SLACK if shares_user else 0
        wanted = {
            resource.RLIMIT_AS: limits.memory * MEGABYTE,
            resource.RLIMIT_FSIZE: limits.file_size * MEGABYTE,
            resource.RLIMIT_NPROC: limits.processes + _WAITING_COPIES + others,
            resource.RLIMIT_NOFILE: MAX_DESCRIPTORS,
            resource.RLIMIT_CORE: 0,
        }
        all_set = True
        for kind, value in wanted.items():
            ceiling = resource.getrlimit(kind)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            try:
                resource.setrlimit(kind, (value, value))
            except (OSError, ValueError, OverflowError):
                all_set = False
        return all_set


def _running_tasks() -> int:
    with suppress(OSError), open("/proc/loadavg", encoding="ascii") as file:
        return int(file.read().split()[3].partition("/")[2])
    return 2000  # No count is to be had on macOS, so allow for a busy desktop.


def _anyone_can_enter(path: str) -> bool:
    path = os.path.realpath(path)
    parent = os.path.dirname(path)
    return bool(os.stat(path).st_mode & stat.S_IXOTH) and (
        parent == path or _anyone_can_enter(parent)
    )
