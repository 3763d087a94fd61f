"""Makes a command that clears the screen do nothing: under the grader, there is no screen."""

import io
import os
import re
from functools import cache
from typing import Any

_CLEAR = r"(cmd(\.exe)? /c |(ba)?sh -c |(/usr)?/bin/)?(cls|clear|reset|tput (clear|reset))"
_CLEARING = re.compile(rf"{_CLEAR}( ?(\|\||&&?|;) ?{_CLEAR})*", re.IGNORECASE)
_real_system = os.system


def system(command: Any) -> int:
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
