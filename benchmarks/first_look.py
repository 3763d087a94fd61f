"""How soon a terminal shows a slow bot's estimate and first cause: python -m benchmarks.first_look

The bot is `Rescanning`, with one mistake put in. The command runs on a pseudo-terminal, so this
needs Linux or macOS. With --whole, each run goes on to its report, and the ratio is given too.
"""

import argparse
import inspect
import os
import pty
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks import students

# Each is some right code, and what a student wrote instead.
MISTAKES = {
    "no brackets": ("result.is_in_word() !=", "result.is_in_word !="),
    "wrong place": ("(word[place] == result.letter)", "(word[0] == result.letter)"),
    "clues forgotten": ("self.rows.append(guess_results)", "self.rows = [guess_results]"),
}
SIGNS = {"estimate": "±".encode(), "cause": b"Start here"}


def bot_with(mistake: str) -> str:
    right, wrong = MISTAKES[mistake]
    classes = inspect.getsource(students.Typical) + inspect.getsource(students.Rescanning)
    return f"import random\nfrom wordypy import Letter\n{classes.replace(right, wrong)}"


def seconds_until(command: str, bot: Path, whole: bool) -> dict[str, float]:
    """When each sign first reached the terminal, and when the command ended if it was let."""
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "wordypy", command, f"{bot}:Rescanning"]
    terminal = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "40"}
    started, seen, screen = perf_counter(), dict[str, float](), b""
    with subprocess.Popen(arguments, stdout=theirs, stderr=theirs, env=terminal) as process:
        os.close(theirs)
        is_stopped = False
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 65536):
                screen += chunk
                for name, sign in SIGNS.items():
                    if sign in screen:
                        seen.setdefault(name, perf_counter() - started)
                if len(seen) == len(SIGNS) and not (whole or is_stopped):
                    is_stopped = True
                    process.send_signal(signal.SIGINT)
    os.close(ours)
    return seen | {"report": perf_counter() - started} if whole else seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--command", choices=["grade", "check"], default="grade")
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for mistake in MISTAKES:
            (bot := Path(folder, "my_bot.py")).write_text(bot_with(mistake))
            runs = [seconds_until(options.command, bot, options.whole) for _ in range(options.runs)]
            times = {
                name: median(run.get(name, float("inf")) for run in runs)
                for name in dict.fromkeys([*SIGNS, *runs[0]])
            }
            figures = ", ".join(f"{name} after {took:.1f} s" for name, took in times.items())
            if options.whole:
                figures += f" ({times['report'] / times['cause']:.0f} times as long as the cause)"
            print(f"{mistake}: {figures}")


if __name__ == "__main__":
    main()
