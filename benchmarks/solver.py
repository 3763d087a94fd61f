"""`wordypy solve` beside Alex Selby's C++ solver: python -m benchmarks.solver LISTS --peer BINARY

LISTS is a folder with the original Wordle lists, guesses.txt and answers.txt. BINARY is wordle.cpp
from github.com/alex1770/wordle, compiled. Each run is a whole process, from cold, and the two
programs take turns. Needs Linux or macOS.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parent.parent
WORDYPY = (sys.executable, "-m", "wordypy")


@dataclass(frozen=True)
class Job:
    ours: str
    theirs: str
    total: int  # The published optimum.


JOBS = {
    "Prove SALET, wordle": Job("--rules wordle --first SALET --exact", "-w salet", 7920),
    "Prove SALET, hard": Job("--rules hard --first SALET --exact", "-H -w salet", 8122),
    "Width 10, wordle": Job("--rules wordle --width 10", "-n 10 -N 10", 7920),
}


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float  # Of CPU time, with that of any process that it started.
    megabytes: float


def measure(command: Sequence[str | Path]) -> Run:
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed with status {os.waitstatus_to_exitcode(status)}.")
    units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Run(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / units_per_megabyte)


def compare(name: str, lists: Path, peer: Path | None, pairs: int) -> str:
    job, words, answers = JOBS[name], lists / "guesses.txt", lists / "answers.txt"
    ours, theirs = [], []
    for _ in range(pairs):
        game = ["--words", str(words), "--answers", str(answers)]
        ours.append(measure([*WORDYPY, "solve", *game, *job.ours.split(), "--json", "-"]))
        if peer:
            theirs.append(measure([peer, "-a", words, "-h", answers, *job.theirs.split()]))
    if (total := json.loads(ours[0].output)["total"]) != job.total:
        raise SystemExit(f"{name}: found {total}, but the published optimum is {job.total}.")
    line = f"{name:<21}{total:>6,}{median(run.seconds for run in ours):7.2f} s"
    line += f"{max(run.megabytes for run in ours):5.0f} MB"
    if theirs:
        found = re.search(r"score = (\d+)", theirs[0].output)
        ratio = median(our.seconds / their.seconds for our, their in zip(ours, theirs, strict=True))
        line += f"{found[1] if found else '?':>12}{median(run.seconds for run in theirs):7.2f} s"
        line += f"{ratio:7.2f}"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, metavar="LISTS")
    parser.add_argument("--peer", type=Path, metavar="BINARY", help="without it, only ours runs")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each program on each job")
    options = parser.parse_args()
    peer = options.peer and options.peer.resolve()
    heading = f"{'Job':<21}{'Total':>6}{'CPU':>9}{'Memory':>8}"
    print(heading + (f"{'Peer total':>12}{'CPU':>9}{'Ratio':>7}" if peer else ""))
    for name in JOBS:
        print(compare(name, options.lists.resolve(), peer, options.pairs), flush=True)
    print("Targets: a ratio of at most 0.50 to the peer's CPU time, and under 250 MB.")


if __name__ == "__main__":
    main()
