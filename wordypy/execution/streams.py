"""A bot has no terminal: what it prints is kept, `input()` gets an empty line, and a command that
clears the screen or shows an image does nothing.
"""

import builtins
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any

from wordypy.submissions.explain import place

# A demo's menu must end soon, but a pause for debugging may come once for each word of the list.
INPUTS_TO_LOAD, INPUTS_A_MOVE = 100, 100_000
_NOBODY = "input() was called again and again, but nobody is there to answer"
_CLEAR = r"(cmd(\.exe)? /c |(ba)?sh -c |(/usr)?/bin/)?(cls|clear|reset|tput (clear|reset))"
_CLEARING = re.compile(rf"{_CLEAR}( ?(\|\||&&?|;) ?{_CLEAR})*", re.IGNORECASE)
_real_system = os.system


class Streams(io.RawIOBase):
    """Keeps the start of what is printed in each move, and counts the rest."""

    name = "<stdout>"

    def __init__(self, keep: int) -> None:
        self.max_inputs = INPUTS_TO_LOAD
        self._keep = keep
        self._kept, self._input_note = b"", ""
        self._size = self._lines = self._inputs = 0
        self._text = io.TextIOWrapper(
            self, "utf-8", "backslashreplace", newline="\n", write_through=True
        )

    @contextmanager
    def installed(self) -> Iterator[None]:
        saved = sys.stdin, sys.stdout, sys.stderr, builtins.input, os.system
        subprocess: Any = sys.modules.get("subprocess")
        popen = subprocess and subprocess.Popen
        image: Any = getattr(sys.modules.get("PIL.Image"), "Image", None)
        show = image and image.show
        try:
            sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self._text, self._text
            builtins.input, os.system = self._input, _system
            if subprocess:
                subprocess.Popen = quiet_popen(popen)
            if image:
                image.show = show_nothing
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr, builtins.input, os.system = saved
            if subprocess:
                subprocess.Popen = popen
            if image:
                image.show = show

    def take(self) -> tuple[str, int, str]:
        """The text kept, the number of lines printed and a note on any input, since last time."""
        if not (self._size or self._inputs):
            return "", 0, ""
        text = self._kept.decode(errors="ignore")
        if self._keep and self._size > self._keep:
            text += f"\n[{self._size - self._keep:,} more bytes were printed]\n"
        taken = text, self._lines, self._input_note if self._inputs else ""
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
        if not self._inputs:
            caller = sys._getframe(1)
            line = place(caller.f_code.co_filename, caller.f_lineno)
            self._input_note = f"This call of input() was answered with an empty line:\n{line}"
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


def show_nothing(image: object, *arguments: object, **options: object) -> None:
    """Stands in for Pillow's `Image.show`."""


def _system(command: Any) -> int:
    """Stands in for `os.system`."""
    return 0 if _clears(command) else _real_system(command)


@cache
def quiet_popen(real: Any) -> type:
    """Stands in for `subprocess.Popen`, which the rest of that module goes through."""

    class Popen(real):  # type: ignore[misc]
        def __init__(self, args: Any, *more: Any, **options: Any) -> None:
            self._is_skipped = _clears(args)
            if not self._is_skipped:
                super().__init__(args, *more, **options)
                return
            is_text = any(map(options.get, ("text", "universal_newlines", "encoding")))
            self.args, self.returncode, self.stdin = args, 0, None
            self.stdout = self.stderr = io.StringIO() if is_text else io.BytesIO()

        def communicate(self, *more: Any, **options: Any) -> Any:
            if self._is_skipped:
                return self.stdout.read(), self.stderr.read()
            return super().communicate(*more, **options)

    return Popen


def _clears(command: Any) -> bool:
    words = command if isinstance(command, list | tuple) else str(command).split()
    return bool(_CLEARING.fullmatch(" ".join(map(str, words))))
