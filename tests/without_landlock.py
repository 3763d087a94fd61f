"""Runs a command as on a kernel without Landlock: python without_landlock.py root|user COMMAND...

A seccomp filter, which every descendant inherits, fails Landlock's three system calls. With
"user", root becomes an ordinary user who owns root's files, so that it can still read its Python.
"""

import ctypes
import errno
import os
import struct
import sys
from pathlib import Path

from wordypy.execution.process.sandbox import linux

NO_USER_NAMESPACES = 77


def without_landlock(who="root"):
    """What to put before a command."""
    return [sys.executable, __file__, who]


def become_a_user():
    try:
        linux.call("unshare", 0x10000000)  # CLONE_NEWUSER
    except OSError:
        sys.exit(NO_USER_NAMESPACES)
    Path("/proc/self/setgroups").write_text("deny")
    for name in ("uid_map", "gid_map"):
        Path("/proc/self", name).write_text("1000 0 1")


def switch_landlock_off():
    steps = [
        (0x20, 0, 0, 0),  # Load the number of the call.
        (0x35, 0, 2, 444),  # Below 444: allow.
        (0x25, 1, 0, 446),  # Above 446: allow.
        (0x06, 0, 0, 0x00050000 | errno.ENOSYS),
        (0x06, 0, 0, 0x7FFF0000),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
    linux.prctl(linux.PR_SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)))


if __name__ == "__main__":
    if sys.argv[1] == "user" and os.geteuid() == 0:
        become_a_user()
    switch_landlock_off()
    os.execvp(sys.argv[2], sys.argv[2:])
