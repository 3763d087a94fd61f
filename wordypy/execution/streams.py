"""What a bot prints, and what it is told when it asks for input."""

import builtins
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from wordypy.execution import screen

# A demo's menu must end soon, but a pause for debugging may come once for each word of the list.
INPUTS_TO_LOAD, INPUTS_A_MOVE = 100, 100_000
_NOBODY = "input() was called again and again, but nobody is there to answer"


class Streams(io.RawIOBase):
    """Keeps the start of what is printed in each move, and counts the rest."""

    name = "<stdout>"

    def __init__(self, keep: int) -> None:
        self.max_inputs = INPUTS_TO_LOAD
        self._keep = keep
        self._kept = b""
        self._size = self._lines = self._inputs = 0
        self._text = io.TextIOWrapper(
            self, "utf-8", "backslashreplace", newline="\n", write_through=True
        )

    @contextmanager
    def installed(self) -> Iterator[None]:
        saved = sys.stdin, sys.stdout, sys.stderr, builtins.input, os.system
        subprocess: Any = sys.modules.get("subprocess")
        popen = subprocess and subprocess.Popen
        try:
            sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self._text, self._text
            builtins.input, os.system = self._input, screen.system
            if subprocess:
                subprocess.Popen = screen.quiet_popen(popen)
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr, builtins.input, os.system = saved
            if subprocess:
                subprocess.Popen = popen

    def take(self) -> tuple[str, int, bool]:
        """The text kept, the lines printed and whether input was asked for, since last time."""
        if not (self._size or self._inputs):
            return "", 0, False
        text = self._kept.decode(errors="ignore")
        if self._keep and self._size > self._keep:
            text += f"\n[{self._size - self._keep:,} more bytes were printed]\n"
        taken = text, self._lines, self._inputs > 0
        self._kept, self._size, self._lines, self._inputs = b"", 0, 0, 0
        return taken

    def write(self, data: Any) -> int:
        data = bytes(data)
        if self._size < self._keep:
            self._kept += data[: self._keep - self._size]
        self._size += len(data)
        self._lines += data.count(b"\n")
        return len(data)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open: the stream outlives the game in which a bot closed it."""

    def _input(self, prompt: object = "") -> str:
        self._inputs += 1
        if self._inputs > self.max_inputs:
            _fail_again_on_the_next_line(sys._getframe(1))
            raise EOFError(_NOBODY)
        return ""


def _fail_again_on_the_next_line(frame: FrameType) -> None:
    """A menu loop catches every error and asks again. Failing inside its handler ends it."""

    def fail(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise EOFError(_NOBODY)
        return fail

    frame.f_trace = fail
    sys.settrace(lambda *event: None)
