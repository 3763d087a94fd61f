"""Notices a call of a rules file that never returns. The calls themselves pay nothing for it."""

import sys
import time
from collections.abc import Callable
from types import FrameType

# The code of a rules file has this before its name, by which its frames are known.
RULES_MARK = "rules in "
PATIENCE = 5  # Seconds.
NEVER_RETURNED = f"did not return within {PATIENCE} seconds."

is_on = False  # Only a process that judges games is watched. A bot's has a clock of its own.


class StuckError(Exception):
    """Raised inside the call that is stuck."""


def interrupt(thread: int, frames: list[FrameType]) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(StuckError))


def start(on_stuck: Callable[[int, list[FrameType]], None] = interrupt) -> None:
    """Watch every thread from now on. `on_stuck` gets a thread, and its frames in the rules."""
    global is_on
    if not is_on and sys.platform != "emscripten":  # A browser has no threads, but a Stop button.
        import threading

        threading.Thread(target=_watch, args=(on_stuck,), daemon=True).start()
    is_on = True


def _watch(on_stuck: Callable[[int, list[FrameType]], None]) -> None:
    # Looks are counted, not timed, so that a paused process is not taken for a stuck one.
    looks: dict[FrameType, int] = {}
    while True:
        time.sleep(1)
        before, looks = looks, {}
        for thread, innermost in sys._current_frames().items():
            if frames := _frames_in_rules(innermost):
                call = frames[0]
                looks[call] = before.get(call, 0) + 1
                if looks[call] > PATIENCE:
                    on_stuck(thread, frames)


def _frames_in_rules(frame: FrameType | None) -> list[FrameType]:
    """From the outermost to the innermost."""
    frames: list[FrameType] = []
    while frame:
        if frame.f_code.co_filename.startswith(RULES_MARK):
            frames.insert(0, frame)
        frame = frame.f_back
    return frames
