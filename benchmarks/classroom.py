"""What a class costs: python -m benchmarks.classroom PART...

Each part grades a generated Canvas download with the real command, and times it by the wall clock.
`cores`, `dask` and `provisional` share their runs when they are asked for together. Memory is read
on Linux only.
"""

import argparse
import compileall
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from statistics import median
from subprocess import Popen

from benchmarks.class_bots import mixed_submission, quick_submission, slow_submission
from wordypy.pool import cores
from wordypy.submissions.archives import zip_bytes
from wordypy.words import read_words

ROOT = Path(__file__).parent.parent
RELEASE_1_1 = "8c1bb7d"
MIXED_STUDENTS, MIXED_WORDS = 10, 1500
REAL_CLASS = 300


@dataclass(frozen=True)
class Run:
    seconds: float
    provisional: float | None  # The seconds until the provisional page.
    megabytes: float  # The peak of the command's own process.
    grades: dict[str, str]  # Each student's win rate and mean number of guesses.
    statuses: set[str]


def write_class(folder: Path, sources: Iterable[str], word_count: int | None) -> None:
    """Without a `word_count`, the assignment is the default one."""
    assignment = "format = 2\n"
    if word_count:
        words = read_words().words
        words = words[:: max(len(words) // word_count, 1)][:word_count]
        (folder / "words.txt").write_text("\n".join(words))
        assignment += "[game]\nwords = 'words.txt'"
    (folder / "assignment.toml").write_text(assignment)
    files = {
        f"student{number:04}_{1000 + number}_{50000 + number}_bot.py": source.encode()
        for number, source in enumerate(sources)
    }
    (folder / "download.zip").write_bytes(zip_bytes(files))


def grade_class(folder: Path, *options: object, code: Path = ROOT) -> Run:
    """Time the real command, as the copy of WordyPy in `code` has it."""
    out, log = Path(tempfile.mkdtemp(dir=folder)) / "results", folder / "log.txt"
    arguments = ("class", "grade", folder / "download.zip", "--out", out, "--seed", 1, *options)
    arguments += ("--assignment", folder / "assignment.toml")
    command = [sys.executable, "-u", "-m", "wordypy", *map(str, arguments)]
    provisional, megabytes = None, 0.0
    started = time.perf_counter()
    with open(log, "wb") as said, Popen(command, cwd=code, stdout=said, stderr=said) as process:
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process.pid))
            if provisional is None and b"provisional class page" in log.read_bytes():
                provisional = time.perf_counter() - started
            time.sleep(0.05)
    seconds = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(f"The command ended with status {process.returncode}.\n{log.read_text()}")
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    grades = {row["id"]: f"{row['win_rate']} {row['mean_guesses']}" for row in rows}
    return Run(seconds, provisional, megabytes, grades, {row["status"] for row in rows})


@cache
def gain_of_the_machine() -> float:
    """How much more of a plain loop two cores get through than one. No grader can do better."""

    def seconds(count: int) -> float:
        started = time.perf_counter()
        loop = [sys.executable, "-c", "sum(str(n) in 'WORDY' for n in range(15_000_000))"]
        for process in [Popen(loop) for _ in range(count)]:
            process.wait()
        return time.perf_counter() - started

    return median(2 * seconds(1) / seconds(2) for _ in range(3))


def peak_megabytes(pid: int) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return 0.0


@contextmanager
def one_core() -> Iterator[None]:
    """Where it can be had. Otherwise even one job spreads a little over a second core."""
    if sys.platform != "linux":
        yield
        return
    every_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(every_core)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, every_core)


@contextmanager
def cluster(folder: Path) -> Iterator[str]:
    """The address of a Dask scheduler on this machine, once it has two workers."""
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    address_file, environment = folder / "scheduler.json", os.environ | {"PYTHONPATH": str(ROOT)}
    with ExitStack() as stack:

        def start(*arguments: str) -> None:
            command = [sys.executable, "-m", "dask", *arguments, *local]
            command += ["--scheduler-file", str(address_file)]
            process = Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)

        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1")
        with import_module("distributed").Client(scheduler_file=str(address_file)) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(address_file.read_text())["address"]


def same_games(first: Run, second: Run) -> str:
    return "the same figures" if first.grades == second.grades else "OTHER FIGURES"


def against_release_1_1(folder: Path, students: int = 12, words: int = 60) -> None:
    write_class(folder, map(quick_submission, range(students)), words)
    old = folder / "release"
    subprocess.run(["git", "archive", "-o", f"{old}.zip", RELEASE_1_1], cwd=ROOT, check=True)
    shutil.unpack_archive(f"{old}.zip", old)
    compileall.compile_dir(old / "wordypy", quiet=1)
    with one_core():
        pairs = [
            (grade_class(folder, "--jobs", 1, code=old), grade_class(folder, "--jobs", 1))
            for _ in range(2)
        ]
    for before, now in pairs:
        print(
            f"Release 1.1: {before.seconds:.1f} s. Now: {now.seconds:.1f} s, "
            f"{now.seconds / before.seconds:.2f} of that (target: at most 0.6), "
            f"{same_games(before, now)}"
        )


@cache
def mixed_run(folder: Path, way: str, students: int, words: int) -> Run:
    write_class(folder, map(mixed_submission, range(students)), words)
    if way == "One core":
        with one_core():
            return grade_class(folder, "--jobs", 1)
    if way == "Two cores":
        return grade_class(folder, "--jobs", 2)
    with cluster(folder) as address:
        return grade_class(folder, "--scheduler", address)


def against_one_core(
    way: str, folder: Path, students: int = MIXED_STUDENTS, words: int = MIXED_WORDS
) -> None:
    two, most = mixed_run(folder, way, students, words), gain_of_the_machine()
    one = mixed_run(folder, "One core", students, words)
    gain = one.seconds / two.seconds
    print(f"One core: {one.seconds:.1f} s. {way}: {two.seconds:.1f} s, {same_games(one, two)}")
    print(f"That gains {gain:.2f}x, and two plain loops {most:.2f}x")
    print(f"The share of their gain: {gain / most:.2f} (target: at least 0.92)")


def provisional_page(
    folder: Path, students: int = MIXED_STUDENTS, words: int = MIXED_WORDS
) -> None:
    run = mixed_run(folder, "Two cores", students, words)
    if run.provisional is None:
        raise SystemExit("There was no provisional page.")
    print(
        f"The provisional page came after {run.provisional:.1f} s of {run.seconds:.1f} s: "
        f"{run.provisional / run.seconds:.1%} (target: at most 8%)"
    )


def real_class(folder: Path, students: int = 2, words: int | None = None) -> None:
    """The figure errs high, since what a class pays only once is scaled up with the rest."""
    write_class(folder, map(slow_submission, range(students)), words)
    run = grade_class(folder)
    if run.statuses != {"graded"}:
        print(f"Not every game was played. The statuses are: {', '.join(sorted(run.statuses))}")
    hours = run.seconds * REAL_CLASS / students / 3600
    print(f"Measured: {students} slow students on {cores()} cores took {run.seconds:.1f} s")
    print(f"Scaled from that, and not measured: {REAL_CLASS} would take {hours:.1f} hours")


def memory(folder: Path, students: int = 10, words: int = 60) -> None:
    for count in (students, 10 * students):
        write_class(folder, map(quick_submission, range(count)), words)
        run = grade_class(folder, "--jobs", 2)
        print(f"{count} students: {run.seconds:.1f} s, and {run.megabytes:.0f} MB in the grader")


PARTS: dict[str, Callable[..., None]] = {
    "quick": against_release_1_1,
    "cores": partial(against_one_core, "Two cores"),
    "dask": partial(against_one_core, "Two Dask workers"),
    "provisional": provisional_page,
    "real": real_class,
    "memory": memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--students", type=int, help="the size of the class")
    parser.add_argument("--words", type=int, help="the size of the word list")
    sizes = vars(parser.parse_args())
    compileall.compile_dir(ROOT / "wordypy", quiet=1)  # As an installed copy is.
    with tempfile.TemporaryDirectory() as folder:
        for part in sizes.pop("parts"):
            PARTS[part](Path(folder), **sizes)


if __name__ == "__main__":
    main()
