"""`wordypy solve` beside Alex Selby's C++ solver: python -m benchmarks.solver LISTS --peer BINARY

LISTS is a folder with the original Wordle lists, guesses.txt and answers.txt. BINARY is wordle.cpp
from github.com/alex1770/wordle, compiled. Each run is a whole process, from cold, and the two
programs take turns. Times and ratios are medians. Needs Linux or macOS.

--all-openings instead proves SALET the best of all 12,972 openings, under `wordle` and `hard`: once
each, on one core and without the peer. The first alone takes about ten minutes.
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
OPENING = "SALET"
PEER_RESULT = re.compile(r"guess = (\w+)\n.*score = (\d+)")


@dataclass(frozen=True)
class Job:
    ours: str
    theirs: str
    total: int  # The published optimum.
    proven: str | None


JOBS = {
    "Prove SALET, wordle": Job("--rules wordle --first SALET --exact", "-w salet", 7920, "opening"),
    "Prove SALET, hard": Job("--rules hard --first SALET --exact", "-H -w salet", 8122, "opening"),
    "Width 10, wordle": Job("--rules wordle --width 10", "-n 10 -N 10", 7920, None),
}
LONG_JOBS = {
    "wordle": Job("--rules wordle --exact --jobs 1", "", 7920, "all"),
    "hard": Job("--rules hard --exact --jobs 1", "", 8122, "all"),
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


def compare(name: str, job: Job, lists: Path, peer: Path | None, pairs: int) -> str:
    words, answers = lists / "guesses.txt", lists / "answers.txt"
    ours, theirs = [], []
    for _ in range(pairs):
        game = ["--words", str(words), "--answers", str(answers)]
        ours.append(measure([*WORDYPY, "solve", *game, *job.ours.split(), "--json", "-"]))
        if peer:
            theirs.append(measure([peer, "-a", words, "-h", answers, *job.theirs.split()]))
    for run in ours:
        found = json.loads(run.output)
        check(name, job, "wordypy", found["first"], found["total"])
        if found["proven"] != job.proven:
            raise SystemExit(f"{name}: wordypy proved {found['proven']}, not {job.proven}.")
    for run in theirs:
        told = PEER_RESULT.search(run.output)
        if not told:
            raise SystemExit(f"{name}: {peer} printed no best first guess and score.")
        check(name, job, "the peer", told[1].upper(), int(told[2]))
    line = f"{name:<21}{job.total:>6,}{median(run.seconds for run in ours):7.2f} s"
    line += f"{max(run.megabytes for run in ours):5.0f} MB"
    if theirs:
        ratios = [our.seconds / their.seconds for our, their in zip(ours, theirs, strict=True)]
        line += f"{median(run.seconds for run in theirs):8.2f} s{median(ratios):7.2f}"
        line += f"  {min(ratios):.2f} to {max(ratios):.2f}"
    return line


def check(name: str, job: Job, program: str, first: str, total: int) -> None:
    """A time counts only if the answer is right."""
    if (first, total) != (OPENING, job.total):
        optimum = f"{job.total} from {OPENING}"
        raise SystemExit(f"{name}: {program} found {total} from {first}, not {optimum}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, metavar="LISTS")
    parser.add_argument("--peer", type=Path, metavar="BINARY", help="without it, only ours runs")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each program on each job")
    parser.add_argument(
        "--all-openings",
        nargs="*",
        choices=list(LONG_JOBS),
        metavar="RULES",
        help="run the long proof under wordle, hard, or by default both",
    )
    options = parser.parse_args()
    if options.all_openings is not None and options.peer:
        parser.error("--all-openings runs without the peer")
    peer = options.peer and options.peer.resolve()
    if peer and not (peer.is_file() and os.access(peer, os.X_OK)):
        parser.error(f"{options.peer} is not a program")
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")
    heading = f"{'Job':<21}{'Total':>6}{'CPU':>9}{'Memory':>8}"
    print(heading + (f"{'Peer CPU':>10}{'Ratio':>7}  Range" if peer else ""))
    lists = options.lists.resolve()
    if options.all_openings is not None:
        for rules in options.all_openings or LONG_JOBS:
            print(compare(f"All openings, {rules}", LONG_JOBS[rules], lists, None, 1), flush=True)
        return
    for name, job in JOBS.items():
        print(compare(name, job, lists, peer, options.pairs), flush=True)
    print("Targets: a ratio of at most 0.50 to the peer's CPU time, and under 250 MB.")


if __name__ == "__main__":
    main()
