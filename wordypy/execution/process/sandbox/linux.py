"""The few Linux system calls that Python's own library does not offer."""

import ctypes
import os
import struct
from functools import cache

PR_SET_DUMPABLE = 4
PR_SET_KEEPCAPS = 8
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call the C library, and raise OSError if it fails."""
    converted = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc(), function)(*converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def prctl(option: int, value: int, more: int | bytes = 0) -> None:
    call("prctl", option, value, more, 0, 0)


def drop_capabilities(*, keep_reading: bool) -> None:
    """Give up all of root's powers, or all but that of reading through private folders."""
    kept = _CAP_DAC_READ_SEARCH if keep_reading else 0
    header = struct.pack("Ii", _CAPABILITY_VERSION_3, 0)
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
