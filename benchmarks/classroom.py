"""What a class costs: python -m benchmarks.classroom

It grades a generated Canvas download in which half of the bots rescan the whole list before each
guess, as real ones do, and one in ten is broken. Every figure is a ratio of runs made here and now.
The defaults take about 8 minutes. On so short a list the provisional page comes later than on a
real one: `--students 4 --words 4400 --provisional` measures it there.
Memory is read on Linux only.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from wordypy.submissions.archives import zip_bytes
from wordypy.words import read_words

ROOT = Path(__file__).parent.parent

LETTER = """
class Letter:
    def __init__(self, letter):
        self.letter, self.in_word, self.in_correct_place = letter, False, False

    def is_in_word(self):
        return self.in_word

    def is_in_correct_place(self):
        return self.in_correct_place
"""
BOT = """
import random

class Bot:
    def __init__(self, word_list_file):
        with open(word_list_file) as file:
            self.words = file.read().upper().split()

    def make_guess(self):
        return {choice}

    def record_guess_results(self, guess, results):
        self.words.remove(guess)
        for place, told in enumerate(results):
            if told.is_in_correct_place():
                self.words = [word for word in self.words if word[place] == told.letter]
            elif not told.is_in_word():
                self.words = [word for word in self.words if told.letter not in word]
            elif {uses_yellows}:
                self.words = [word for word in self.words if told.letter in word]
"""
TYPICAL = BOT.format(choice="random.choice(self.words)", uses_yellows=True)
FIRST = BOT.format(choice="self.words[0]", uses_yellows=True)
RESCANS = """
import random

class Bot:
    def __init__(self, word_list_file):
        with open(word_list_file) as file:
            self.words = file.read().upper().split()
        self.clues = []

    def fits(self, word):
        wrong = 0
        for place, told in self.clues:
            if (told.letter in word) != told.is_in_word():
                wrong += 1
            if (word[place] == told.letter) != told.is_in_correct_place():
                wrong += 1
        return wrong == 0

    def make_guess(self):
        return random.choice([word for word in self.words if self.fits(word)])

    def record_guess_results(self, guess, results):
        self.clues.extend(enumerate(results))
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    provisional: float | None  # The seconds until the provisional page, with the load failures.
    megabytes: float  # The peak of the command's own process.
    grades: list[dict[str, str]]


def submission(number: int) -> str:
    """The mix repeats every ten students. The last of them is the one that does not load."""
    others = (TYPICAL, FIRST, TYPICAL, FIRST, "class Bot(:")
    code = others[number // 2 % 5] if number % 2 else RESCANS
    return f"{LETTER}{code}\nSTUDENT = {number}\n"  # The same files would be graded only once.


def write_assignment(folder: Path, count: int) -> None:
    words = read_words().words
    (folder / "words.txt").write_text("\n".join(words[:: max(len(words) // count, 1)][:count]))
    (folder / "assignment.toml").write_text("format = 2\n[game]\nwords = 'words.txt'")


def wordypy(folder: Path, *arguments: object) -> list[str]:
    settings = ("--assignment", folder / "assignment.toml", "--seed", 1)
    return [sys.executable, "-m", "wordypy", *map(str, (*arguments, *settings))]


def grade_each(folder: Path, students: int) -> float:
    """The seconds for one `grade` of each student, one after another, on one core."""
    started = time.perf_counter()
    for number in range(students):
        (folder / "bot.py").write_text(submission(number))
        command = wordypy(folder, "grade", folder / "bot.py", "--jobs", 1)
        if subprocess.run(command, cwd=ROOT, capture_output=True).returncode > 1:
            raise SystemExit(f"`grade` failed for student {number}.")
    return time.perf_counter() - started


def grade_class(folder: Path, students: int, name: str, *options: object) -> Run:
    """Time the real command. Running it again under the same name is a second run."""
    download, out = folder / "download.zip", folder / name
    files = {
        f"student{number:04}_{1000 + number}_{50000 + number}_bot.py": submission(number).encode()
        for number in range(students)
    }
    download.write_bytes(zip_bytes(files))
    command = wordypy(folder, "class", "grade", download, "--out", out, *options)
    provisional, megabytes, started = None, 0.0, time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process.pid))
            if provisional is None and (out / "class.html").exists():
                page = (out / "class.html").read_text(encoding="utf-8")
                if "(provisional)" in page and page.count("Did not load") == students // 10:
                    provisional = time.perf_counter() - started
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    seconds = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(f"The command ended with status {process.returncode}.")
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        return Run(seconds, provisional, megabytes, list(csv.DictReader(file)))


def gain_of_the_machine() -> float:
    """How much more of a plain loop two cores get through than one. No grader can do better."""

    def seconds(count: int) -> float:
        started = time.perf_counter()
        loop = [sys.executable, "-c", "sum(str(n) in 'WORDY' for n in range(15_000_000))"]
        for process in [subprocess.Popen(loop) for _ in range(count)]:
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
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def cluster(folder: Path) -> Iterator[str]:
    """The address of a Dask scheduler on this machine, once it has two workers."""
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    address_file, environment = folder / "scheduler.json", os.environ | {"PYTHONPATH": str(ROOT)}
    with ExitStack() as stack:

        def start(*arguments: str) -> None:
            command = [sys.executable, "-m", "dask", *arguments, *local]
            command += ["--scheduler-file", str(address_file)]
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)

        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1")
        with import_module("distributed").Client(scheduler_file=str(address_file)) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(address_file.read_text())["address"]


def print_provisional(runs: dict[str, Run]) -> None:
    for label, run in runs.items():
        when = f"after {run.provisional / run.seconds:.1%}" if run.provisional else "never seen"
        print(f"{label}: provisional page {when} (target: within 10% of the run)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=10, help="the size of the class")
    parser.add_argument("--words", type=int, default=1500, help="the size of the word list")
    parser.add_argument(
        "--memory", action="store_true", help="also grade ten times the class, to compare memory"
    )
    parser.add_argument("--provisional", action="store_true", help="time only that page")
    options = parser.parse_args()
    students = options.students

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_assignment(folder, options.words)
        runs = {"Two cores": grade_class(folder, students, "two", "--jobs", 2)}
        if options.provisional:
            print_provisional(runs)
            return
        with one_core():
            singly = grade_each(folder, students)
            one = grade_class(folder, students, "one", "--jobs", 1)
        again = grade_class(folder, students, "two", "--jobs", 2)
        if find_spec("distributed"):
            with cluster(folder) as address:
                runs["Dask, two workers"] = grade_class(
                    folder, students, "dask", "--scheduler", address
                )
        large = grade_class(folder, 10 * students, "large", "--jobs", 2) if options.memory else None

    print(f"\n{students} students, {options.words:,} words")
    print(f"One grade for each student: {singly:.1f} s")
    print(f"One core: {one.seconds:.1f} s, {one.seconds / singly:.2f}x that (target: at most 1.15)")
    for label, run in runs.items():
        same = "the same grades" if run.grades == one.grades else "OTHER GRADES"
        gain = f"{one.seconds / run.seconds:.2f}x one core (target: at least 1.85)"
        print(f"{label}: {run.seconds:.1f} s, {gain}, {same}")
    print(f"A plain loop on two cores: {gain_of_the_machine():.2f}x one core")
    print_provisional({"One core": one} | runs)
    print(f"Second run: {again.seconds:.1f} s")
    if large:
        small = runs["Two cores"]
        print(f"Ten times the class: {large.seconds / small.seconds:.1f}x the time")
        print(f"The grader's memory: {small.megabytes:.0f} MB, and then {large.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
