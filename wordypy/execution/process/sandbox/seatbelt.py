"""Seatbelt: macOS denies a process everything that its profile does not allow.

This has never been run on a Mac. The proof decides whether it holds, and whether it is too tight.
"""

import ctypes
import os
from collections.abc import Iterable

from wordypy.errors import GraderError

# Not all of /System, since every user's files also lie under /System/Volumes/Data.
_SYSTEM_FILES = (
    *("/System/Library", "/System/Cryptexes/OS", "/System/Volumes/Preboot/Cryptexes/OS"),
    *("/Library/Apple", "/private/var/db/dyld", "/private/var/db/timezone"),
    *("/usr/share/locale", "/usr/share/zoneinfo.default", "/dev/random"),
    # Pythons from Homebrew and MacPorts find their C libraries here.
    *("/opt/homebrew/Cellar", "/usr/local/Cellar", "/opt/local/lib"),
)

_RULES_FOR_EVERY_BOT = """\
(version 1)
(deny default)
; A hard link in the scratch folder would make a readable file writable.
(deny file-link)
(deny process-info*)
(allow process-info* (target self))
(allow signal (target self))
(allow process-fork)
(allow sysctl-read
  (sysctl-name-prefix "hw.")
  (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "sysctl.proc_")
  (sysctl-name "kern.hostname")
  (sysctl-name "kern.maxfilesperproc")
  (sysctl-name "kern.secure_kernel")
  (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.version"))
(allow file-read-metadata)
(allow file-read* (literal "/"))
"""


def profile(readable: Iterable[str], writable: Iterable[str], hidden: Iterable[str]) -> str:
    """The rules for one bot. The last rule that matches wins, so the hidden paths come last."""
    rules = []
    for path in (*_SYSTEM_FILES, *readable):
        rules.append(f"(allow file-read* file-map-executable {_under(path)})")
    for path in writable:
        rules.append(f"(allow file-read* file-write* {_under(path)})")
    for path in hidden:
        rules.append(f"(deny file-read* file-map-executable {_under(path)})")
    return _RULES_FOR_EVERY_BOT + "\n".join(rules)


def enter(rules: str) -> None:
    """Confine this process and its descendants for good."""
    error = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(os.fsencode(rules), ctypes.c_uint64(0), ctypes.byref(error)):
        reason = " ".join(os.fsdecode(error.value or b"").split())
        raise GraderError(f"macOS refused the sandbox's rules: {reason}")


def _under(path: str) -> str:
    """Seatbelt sees only real paths: /tmp, for one, is a link to /private/tmp."""
    escaped = os.path.realpath(path).replace("\\", "\\\\").replace('"', '\\"')
    return f'(subpath "{escaped}")'
