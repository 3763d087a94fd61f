"""What proving the sandbox costs a class: python -m benchmarks.sandbox

The proof has two parts: a known-good bot, once, and the attempts that each fresh process makes.
Both are timed alone, since they are smaller than the noise between two runs of a class.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.classroom import grade_class, write_assignment
from wordypy.execution.backend import Limits
from wordypy.execution.process.backend import prepare
from wordypy.execution.process.examination import examine_sandbox
from wordypy.execution.process.sandbox.proof import Proof
from wordypy.games import number_game
from wordypy.submissions.scratch import Scratch
from wordypy.submissions.submission import Submission

REPEATS = 5


def known_good_bot_seconds() -> float:
    examine_sandbox.cache_clear()
    started = time.perf_counter()
    if not examine_sandbox().is_proved:
        raise SystemExit("This machine's sandbox is not proved.")
    return time.perf_counter() - started


def attempts_seconds() -> float:
    """In a fresh fork, as in a bot's. Nothing is denied here."""
    hidden = prepare(Submission("", {}), number_game(1, 2), Limits(borrow=False)).hidden
    scratch = Scratch.temporary()
    scratch.lay_out({}, [])
    reading, writing = os.pipe()
    if not os.fork():
        started = time.perf_counter()
        proof = Proof(scratch)
        proof.check_room_to_work()
        proof.holds_files(hidden)
        proof.holds_network()
        os.write(writing, str(time.perf_counter() - started).encode())
        os._exit(0)
    os.close(writing)
    os.wait()
    scratch.remove()
    with open(reading, "rb") as pipe:
        return float(pipe.read())


def processes_started() -> int:
    """On the whole machine, with threads, so this is more than the number of proofs."""
    lines = Path("/proc/stat").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("processes"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--words", type=int, default=500)
    arguments = parser.parse_args()
    once = median(known_good_bot_seconds() for _ in range(REPEATS))
    each = median(attempts_seconds() for _ in range(REPEATS))
    with tempfile.TemporaryDirectory() as name:
        write_assignment(Path(name), arguments.words)
        before = processes_started()
        whole = grade_class(Path(name), arguments.students, "out", "--jobs", 1).seconds
        count = processes_started() - before
    print(f"A class of {arguments.students} on {arguments.words} words, one core: {whole:.1f} s")
    print(f"The known-good bot: {once:.2f} s")
    print(f"The attempts: {1000 * each:.2f} ms in each of at most {count} processes")
    print(f"The proof takes at most {(once + each * count) / whole:.1%} of the time. Target: 2%")


if __name__ == "__main__":
    main()
