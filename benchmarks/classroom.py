"""How `wordypy class grade` scales: python -m benchmarks.classroom

It grades a generated Canvas download in which one submission in ten is broken or loops.
The defaults are a real assignment's, and take over half an hour; `--words 20 --time 2` is quick.
Every figure is a ratio of runs made here and now. Memory is read from /proc, so on Linux only.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wordypy.assignment.file import CLASS_LIMITS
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
CARELESS = BOT.format(choice="random.choice(self.words)", uses_yellows=False)
LOOPING = TYPICAL.replace("self.words.remove(guess)", "while not results[0].is_in_word(): pass")


@dataclass(frozen=True)
class Run:
    seconds: float
    grader_megabytes: float  # The peak of the command's own process.
    worker_megabytes: float  # The highest peak among its pool's workers.


def submission(number: int) -> dict[str, str]:
    """The mix repeats every 30 students, so that classes of 30 and 300 are alike."""
    own = f"\nSTUDENT = {number}\n"  # The same files twice would be graded only once.
    if number % 10 == 4:
        faulty = (LOOPING, "class Bot(:", TYPICAL.replace("self.words.remove", "self.wrods.remove"))
        return {"bot.py": LETTER + faulty[number // 10 % 3] + own}
    code = (TYPICAL, FIRST, CARELESS)[number % 3] + own
    if number % 5 == 0:
        cells = [{"cell_type": "code", "source": source} for source in (LETTER, code)]
        return {"bot.ipynb": json.dumps({"nbformat": 4, "cells": cells})}
    if number % 5 == 1:
        return {"bot-1.py": "from letter import Letter" + code, "letter-1.py": LETTER}
    return {"bot.py": LETTER + code}


def write_download(path: Path, students: int) -> Path:
    files = {
        f"student{number}_{1000 + number}_{50000 + 2 * number + index}_{name}": code.encode()
        for number in range(students)
        for index, (name, code) in enumerate(submission(number).items())
    }
    path.write_bytes(zip_bytes(files))
    return path


def write_assignment(folder: Path, count: int, seconds: float) -> None:
    words = read_words().words
    (folder / "words.txt").write_text("\n".join(words[:: max(len(words) // count, 1)][:count]))
    limits = f"time = {seconds}\nload_time = {seconds / 2}\nmove_time = {seconds / 18}"
    (folder / "assignment.toml").write_text(f"[game]\nwords = 'words.txt'\n[limits]\n{limits}")


def peak_megabytes(pid: int | str) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return 0.0


def children(pid: int) -> list[str]:
    with suppress(OSError):
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return []


def grade(folder: Path, students: int, cores: int) -> Run:
    """Time the real command. Running it again with the same arguments is a second run."""
    download = write_download(folder / f"{students}.zip", students)
    command = [sys.executable, "-m", "wordypy", "class", "grade", str(download), "--seed", "1"]
    command += ["--out", str(folder / f"{students}-on-{cores}"), "--jobs", str(cores)]
    command += ["--assignment", str(folder / "assignment.toml")]
    grader = workers = 0.0
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            grader = max(grader, peak_megabytes(process.pid))
            workers = max([workers, *map(peak_megabytes, children(process.pid))])
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"The command ended with status {process.returncode}.")
    return Run(time.perf_counter() - started, grader, workers)


def read_grades(out: Path) -> list[dict[str, str]]:
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--students", type=int, default=30, help="the large class has 10 times more"
    )
    parser.add_argument(
        "--words", type=int, default=len(read_words().words), help="the size of the word list"
    )
    parser.add_argument(
        "--time", type=float, default=CLASS_LIMITS.time, help="each bot's limit, in seconds"
    )
    options = parser.parse_args()
    few, many = options.students, 10 * options.students

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_assignment(folder, options.words, options.time)
        one_core, small = grade(folder, few, cores=1), grade(folder, few, cores=2)
        large, again = grade(folder, many, cores=2), grade(folder, many, cores=2)
        statuses = Counter(row["status"] for row in read_grades(folder / f"{many}-on-2"))

    print(f"\n{options.words} words, {options.time:g} s for each bot; statuses: {dict(statuses)}")
    runs = {f"{few}, one core": one_core, f"{few}, two cores": small}
    runs |= {f"{many}, two cores": large, f"{many}, second run": again}
    print(f"{'Students':<18}{'Time':>10}{'Grader':>10}{'Worker':>10}")
    for label, run in runs.items():
        memory = f"{run.grader_megabytes:7.0f} MB{run.worker_megabytes:7.0f} MB"
        print(f"{label:<18}{run.seconds:8.1f} s{memory}")
    print(
        f"Ten times the class: {large.seconds / small.seconds:.1f}x the time (target: at most 11)"
    )
    if small.grader_megabytes:
        growth = large.grader_megabytes / small.grader_megabytes
        print(f"Ten times the class: {growth:.2f}x the grader's memory (target: flat)")
    print(f"Two cores against one: {one_core.seconds / small.seconds:.2f}x (target: at least 1.7)")
    print(f"Second run: {again.seconds / large.seconds:.1%} of the first (target: under 2%)")


if __name__ == "__main__":
    main()
