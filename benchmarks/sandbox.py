"""What proving the sandbox costs a class: python -m benchmarks.sandbox

The proof has two parts: a known-good bot, once, and the attempts that each fresh process makes.
Both are timed alone, by CPU time, since they are below the noise between two runs of a class.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.class_bots import mixed_submission
from benchmarks.classroom import write_class
from wordypy.assignment.file import read_assignment
from wordypy.evaluation.evaluate import evaluate
from wordypy.execution.backend import Limits
from wordypy.execution.process.backend import prepare
from wordypy.execution.process.child import Child
from wordypy.execution.process.examination import examine_sandbox
from wordypy.execution.process.sandbox.confinement import Confinement
from wordypy.execution.process.sandbox.proof import Proof
from wordypy.games import number_game
from wordypy.submissions.scratch import Scratch
from wordypy.submissions.submission import Submission

REPEATS = 5


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def known_good_bot_seconds() -> float:
    examine_sandbox.cache_clear()
    started = cpu_seconds()
    if not examine_sandbox().is_proved:
        raise SystemExit("This machine's sandbox is not proved.")
    return cpu_seconds() - started


def attempts_seconds() -> float:
    """In a fresh, confined fork, as in a bot's."""
    setup = prepare(Submission("", {}), number_game(1, 2), Limits(borrow=False))
    scratch = Scratch.temporary()
    scratch.lay_out({}, [])
    confinement = Confinement(setup, scratch)
    reading, writing = os.pipe()
    if not os.fork():
        spent = []

        def timed(attempts: Callable[..., object]) -> Callable[..., object]:
            def run(*arguments: object) -> object:
                started = time.process_time()
                held = attempts(*arguments)
                spent.append(time.process_time() - started)
                return held

            return run

        for name in ("check_room_to_work", "holds_files", "holds_network"):
            setattr(Proof, name, timed(getattr(Proof, name)))
        confinement.enter()
        os.write(writing, str(sum(spent)).encode())
        os._exit(0)
    os.close(writing)
    os.wait()
    scratch.remove()
    with open(reading, "rb") as pipe:
        return float(pipe.read())


def grade_students(students: int, words: int) -> tuple[float, int]:
    """The CPU seconds of a class's games and checks, and how many fresh processes they took."""
    with tempfile.TemporaryDirectory() as name:
        write_class(Path(name), [], words)
        settings = read_assignment(Path(name)).settings(seed=1)
    with patch.object(Child, "refresh", autospec=True, side_effect=Child.refresh) as refresh:
        started = cpu_seconds()
        for number in range(students):
            evaluate(Submission("bot", {"bot.py": mixed_submission(number).encode()}), settings)
        return cpu_seconds() - started, refresh.call_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--words", type=int, default=500)
    arguments = parser.parse_args()
    once = median(known_good_bot_seconds() for _ in range(REPEATS))
    each = median(attempts_seconds() for _ in range(REPEATS))
    whole, count = grade_students(arguments.students, arguments.words)
    print(f"{arguments.students} students on {arguments.words} words: {whole:.1f} CPU s")
    print(f"The known-good bot: {once:.2f} s")
    print(f"The attempts: {1000 * each:.2f} ms in each of {count} processes")
    print(f"The proof takes {(once + each * count) / (once + whole):.1%}. The target is under 2%.")


if __name__ == "__main__":
    main()
