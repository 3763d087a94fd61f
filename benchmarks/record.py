"""What a graded class costs to work with, by its size: python -m benchmarks.record

It times a second run of `class grade` and each command by hand, with 300 students and with 3,000.
Every student has files, a result and marks of their own. Only one bot really plays: the others
get a copy of its result. No command here plays a game but `class repair`, whose bot plays 200.
The aim is under 2 s with 300, and at most twelve times that with 3,000.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from wordypy.classroom.intake.taking_in import take_in
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.store import Store
from wordypy.evaluation.evaluate import evaluate
from wordypy.evaluation.scoring import play_references
from wordypy.submissions.archives import zip_bytes
from wordypy.words import read_words

BOT = """
from wordypy import Bot

class MyBot(Bot):
    def make_guess(self):
        return self.word_list[0]

    def record_guess_results(self, guess, results):
        for place, told in enumerate(results):
            self.word_list = [
                word for word in self.word_list
                if (word[place] == told.letter) == told.in_correct_place
                and (told.letter in word) == told.in_word
            ]
"""
ASSIGNMENT = '[game]\nwords = "words.txt"\nsample = 200\n[rubric.manual]\nstyle = 10\n'
COMMANDS = {
    "grade, a second run": "grade class.zip --out out",
    "show": "show out 1",
    "override": "override out 1 50 --reason Seen",
    "checked": "checked out 2",
    "marks --template": "marks out --template blank.csv",
    "marks, for one student": "marks out one.csv",
    "marks, for everyone": "marks out all.csv",
    "export": "export out --to canvas",
    "repair": "repair out 3 bot.py",
}


class Seconds(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f})"


def own_code(number: int) -> str:
    """The bot, with a function that no other student has."""
    chance = random.Random(number)
    steps = (f"    x = x {chance.choice('+-*%&|')} {chance.randrange(1, 999)}" for _ in range(12))
    return "\n".join([BOT, "def helper(x):", *steps, "    return x\n"])


def make_class(folder: Path, size: int) -> None:
    ids = range(1, size + 1)
    download = {f"student{n}_{n}_{9000 + n}_bot.py": own_code(n).encode() for n in ids}
    (folder / "class.zip").write_bytes(zip_bytes(download))
    (folder / "words.txt").write_text("\n".join(read_words(None).words))
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    rows = "".join(f"Student {n},{n},Section {n % 10},\n" for n in ids)
    (folder / "roster.csv").write_text(f"Student,ID,Section,WordyPy (7)\n{rows}")
    store = Store(folder / "out")
    with store.locked():
        files = (folder / "assignment.toml", folder / "roster.csv")
        take_in(store, [folder / "class.zip"], *files, seed=1, say=lambda line: None)
        gradebook = Gradebook(store)
        works, settings = gradebook.works(), gradebook.settings
        findings = evaluate(store.submission(works[0]), settings)
        with store.record.transaction():
            gradebook.results.save_references(
                play_references(gradebook.assignment.rubric, settings)
            )
            for work in works:
                gradebook.results.save(work, findings)
    (folder / "all.csv").write_text("id,style\n" + "".join(f"{n},7\n" for n in ids))
    (folder / "one.csv").write_text("id,comment\n1,Well done\n")
    (folder / "bot.py").write_text(own_code(0).replace("word_list[0]", "word_list[-1]"))
    run(folder, "show out")  # This writes every page for the first time.


def run(folder: Path, command: str) -> Seconds:
    """What this `wordypy class` command takes, with Python's start."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    arguments = [sys.executable, "-m", "wordypy", "class", *command.split()]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Seconds(time.perf_counter() - wall, sum(os.times()[:4]) - cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs=2, default=[300, 3000])
    small, large = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        folders = Path(scratch, "small"), Path(scratch, "large")
        for folder, size in zip(folders, (small, large), strict=True):
            folder.mkdir()
            make_class(folder, size)
        print("By the wall clock, and in brackets by CPU time.\n")
        print(f"| Command | {small:,} students | {large:,} | Ratio |\n|---|---|---|---|")
        for name, command in COMMANDS.items():
            few, many = (run(folder, command) for folder in folders)
            ratio = f"{many.wall / few.wall:.1f} ({many.cpu / few.cpu:.1f})"
            print(f"| {name} | {few} | {many} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
