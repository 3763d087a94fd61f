"""Why a bot's process ended, and where the bot was."""

import re
import signal
from contextlib import suppress

from wordypy.execution.messages import Died, Failure, MachineFault, overtime
from wordypy.files import decode
from wordypy.submissions.explain import MAX_FRAMES, is_students, place

# Exit statuses that no bot is likely to choose.
WENT_BACK = 86
GAVE_UP = 87
# What an operator or the system ends a process with. A bot's own faults raise other signals.
ENDING_SIGNALS = {
    getattr(signal, name)
    for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU")
    if hasattr(signal, name)
}
_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)


def children_of(pid: int) -> list[int]:
    """Only Linux tells."""
    with suppress(OSError), open(f"/proc/{pid}/task/{pid}/children", "rb") as file:
        return [int(child) for child in file.read().split()]
    return []


def death_notice(exit_code: int, level: int) -> Died | MachineFault:
    """The message for a process that ended with this code; a negative one is a signal."""
    if exit_code == GAVE_UP or -exit_code == getattr(signal, "SIGVTALRM", None):
        return Died(Failure("timeout"), level)
    if -exit_code in ENDING_SIGNALS:
        cause = f"Its process was killed from outside (signal {-exit_code})."
        return MachineFault(f"{cause} Memory may have run out.")
    if exit_code < 0:
        how = f"was killed: {signal.strsignal(-exit_code)} (signal {-exit_code})"
    else:
        how = f"ended with exit status {exit_code} before it had answered"
    return Died(Failure("crash", f"The bot's process {how}."), level)


def explain_death(failure: Failure, limit: float, stack: str, files: dict[str, bytes]) -> Failure:
    """Add the student's lines, from the stack that `faulthandler` printed as the process died."""
    frames = [
        (name, int(line), function)
        for name, line, function in _FRAME.findall(stack)
        if is_students(name) and name != "<string>"
    ]
    lines = []
    for name, line, function in reversed(list(dict.fromkeys(frames))[:MAX_FRAMES]):
        # Never from the disk: the bot could name any of the instructor's files here.
        quoted = "".join(decode(files.get(name, b"")).splitlines()[line - 1 : line])
        lines.append(place(name, line, function, quoted))
    if failure.kind == "timeout":
        return overtime(limit, lines)
    return Failure("crash", "\n".join([failure.reason, *lines]), failure.error)
