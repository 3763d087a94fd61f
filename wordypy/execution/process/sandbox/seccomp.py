"""A seccomp filter for what Landlock leaves open, and for kernels that have no Landlock."""

import ctypes
import errno
import os
import struct
from contextlib import suppress

from wordypy.execution.process.sandbox.linux import PR_SET_SECCOMP, prctl

# The machines known here, with their audit codes. System call numbers follow in this order.
_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
Calls = dict[str, tuple[int | None, int | None]]

# fmt: off
_DENIED: Calls = {
    # The network.
    "socket": (41, 198), "socketpair": (53, 199), "io_uring_setup": (425, 425),
    # Other programs and processes, and leaving the group that the supervisor kills.
    "execve": (59, 221), "execveat": (322, 281), "ptrace": (101, 117),
    "process_vm_readv": (310, 270), "process_vm_writev": (311, 271), "pidfd_getfd": (438, 438),
    "setpriority": (141, 140), "ioprio_set": (251, 30), "perf_event_open": (298, 241),
    "setsid": (112, 157), "setpgid": (109, 154), "unshare": (272, 97), "setns": (308, 268),
    # Changing a file without opening it.
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "removexattrat": (466, 466), "file_setattr": (469, 469), "truncate": (76, 45),
    "open_by_handle_at": (304, 265), "fallocate": (285, 47),
    # Memory that outlives the process, or escapes its limit.
    "shmget": (29, 194), "shmat": (30, 196), "msgget": (68, 186), "semget": (64, 190),
    "mq_open": (240, 180), "add_key": (248, 217), "request_key": (249, 218),
    "keyctl": (250, 219), "memfd_create": (319, 279),
}
# Allowed only when the first argument is 0, which means the calling process.
_ON_ITSELF: Calls = {
    "prlimit64": (302, 261), "sched_setaffinity": (203, 122), "sched_setscheduler": (144, 119),
    "sched_setparam": (142, 118), "sched_setattr": (314, 274),
}
_SIGNALS: Calls = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "pidfd_send_signal": (424, 424),
}
# fmt: on

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER_AT, _MACHINE_AT, _FIRST_ARGUMENT_AT = 0, 4, 16
_ALLOW, _DENY = 0x7FFF0000, 0x00050000 | errno.EPERM
_X32_CALLS = 0x40000000
_MODE_FILTER = 2


def install(*, deny_signals: bool) -> None:
    """Filter this process and its descendants for good, if that can be done here."""
    machine = os.uname().machine
    if machine not in _MACHINES or struct.calcsize("P") != 8:
        return
    program = _program(machine, _DENIED | _SIGNALS if deny_signals else _DENIED)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    with suppress(OSError):
        prctl(PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(program), ctypes.addressof(code)))


def _program(machine: str, denied: Calls) -> list[tuple[int, int, int, int]]:
    """Each step is an operation, the steps to skip if true and if false, and a value."""
    column = list(_MACHINES).index(machine)
    allow, deny = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _DENY)
    program = [(_LOAD, 0, 0, _MACHINE_AT), (_IF_EQUAL, 1, 0, _MACHINES[machine]), deny]
    program += [(_LOAD, 0, 0, _NUMBER_AT), (_IF_AT_LEAST, 0, 1, _X32_CALLS), deny]
    for number in filter(None, (numbers[column] for numbers in denied.values())):
        program += [(_IF_EQUAL, 0, 1, number), deny]
    for number in filter(None, (numbers[column] for numbers in _ON_ITSELF.values())):
        program += [(_IF_EQUAL, 0, 4, number), (_LOAD, 0, 0, _FIRST_ARGUMENT_AT)]
        program += [(_IF_EQUAL, 0, 1, 0), allow, deny]
    return [*program, allow]
