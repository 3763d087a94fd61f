"""What a graded class costs to work with, by its size: python -m benchmarks.record

It times a second run of `class grade` and each command by hand, with 300 students and with 3,000.
Every student has files, a result and marks of their own. Only one bot really plays: the others
get a copy of its result, since no command here plays a game. `class repair` is left out for that
reason too. The aim is under 2 s with 300, and at most twelve times that with 3,000.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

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
    "override": "override out 1 {turn} --reason Seen",
    "checked": "checked out {turn}",
    "marks --template": "marks out --template blank-{turn}.csv",
    "marks, for one student": "marks out one.csv",
    "marks, for everyone": "marks out all.csv",
    "export": "export out --to canvas",
}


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
    write_sheets(folder, size, turn=0)
    run(folder, "marks out all.csv")  # This also writes every page for the first time.


def write_sheets(folder: Path, size: int, turn: int) -> None:
    """Sheets in which every cell is a change."""
    rows = "".join(f"{n},{turn % 10}\n" for n in range(1, size + 1))
    (folder / "all.csv").write_text(f"id,style\n{rows}")
    (folder / "one.csv").write_text(f"id,comment\n1,Turn {turn}\n")


def run(folder: Path, command: str) -> float:
    """The seconds that this `wordypy class` command takes, with Python's start."""
    started = time.perf_counter()
    arguments = [sys.executable, "-m", "wordypy", "class", *command.split()]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs=2, default=[300, 3000])
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    small, large = options.students
    times: dict[tuple[str, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in (small, large):
            Path(scratch, str(size)).mkdir()
            make_class(Path(scratch, str(size)), size)
        for turn in range(1, options.turns + 1):
            for size in (small, large):
                write_sheets(folder := Path(scratch, str(size)), size, turn)
                for name, command in COMMANDS.items():
                    seconds = run(folder, command.format(turn=turn))
                    times.setdefault((name, size), []).append(seconds)
    print(f"| Command | {small:,} students | {large:,} | Ratio |\n|---|---|---|---|")
    for name in COMMANDS:
        few, many = median(times[name, small]), median(times[name, large])
        print(f"| {name} | {few:.2f} s | {many:.2f} s | {many / few:.1f} |")


if __name__ == "__main__":
    main()
