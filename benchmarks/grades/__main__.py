"""Grade a class in three ways, and compare each score with one worked out apart from the grader.

Fails if a score is wrong, or if "Needs a look" holds other students than those whom students.txt
marks as in doubt. Needs Linux and psutil.
"""

import argparse
import csv
import os
import re
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.grades.course import ASSIGNMENT, WORDS, read_students
from benchmarks.grades.oracle import Expected, work_out
from benchmarks.grades.ways import WAYS


def needing_a_look(results: Path) -> list[str]:
    page = (results / "class.html").read_text(encoding="utf-8")
    section = page.partition("Needs a look</h2>")[2].partition("</section>")[0]
    return re.findall(r"<li>(?:<a [^>]*>)?(\w+)", section)


def compare(results: Path, expected: dict[str, Expected], in_doubt: set[str]) -> int:
    """Print each fault, and return their number."""
    with open(results / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    wrong = 0
    for name, ours in expected.items():
        score, win_rate, mean = (rows[name][key] for key in ["score", "win_rate", "mean_guesses"])
        if score == "" or not ours.allows(float(score), float(win_rate or 0), float(mean or 0)):
            wrong += 1
            print(f"  {name} has a score of {score!r} with a win rate of {win_rate},")
            print(f"    not {ours.score:.2f} with {ours.win_rate:.4f} and {ours.checks}")
    listed = set(needing_a_look(results))
    for name in sorted(listed - in_doubt):
        print(f'  {name} is under "Needs a look", but in no doubt: {rows[name]["doubts"]}')
    for name in sorted(in_doubt - listed):
        print(f'  {name} is in doubt, but not under "Needs a look".')
    print(f"  {len(expected) - wrong} of {len(expected)} scores are right.")
    print(f'  {len(listed)} are under "Needs a look", and {len(in_doubt)} should be.')
    return wrong + len(listed ^ in_doubt)


def main() -> int:
    students = read_students()
    parser = argparse.ArgumentParser("python -m benchmarks.grades", description=__doc__)
    parser.add_argument("--way", choices=WAYS, action="append", help="default: all")
    parser.add_argument("--students", choices=students, nargs="+", metavar="NAME")
    parser.add_argument("--seed", type=int, default=1, help="the grader's seed")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the results")
    options = parser.parse_args()

    # Only the oracle gets a fixed order of sets. The grader must see to that by itself.
    if sys.flags.hash_randomization:
        again = [sys.executable, "-m", "benchmarks.grades", *sys.argv[1:]]
        os.execve(sys.executable, again, {**os.environ, "PYTHONHASHSEED": "0"})
    del os.environ["PYTHONHASHSEED"]

    began = perf_counter()
    expected = {name: work_out(students[name]) for name in options.students or students}
    print(f"Worked out {len(expected)} scores in {perf_counter() - began:.0f} s.", flush=True)
    in_doubt = {name for name in expected if "doubt" in students[name].tags}
    faults = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        download, assignment = folder / "download", folder / "assignment.toml"
        download.mkdir(parents=True)
        assignment.write_text(ASSIGNMENT)
        (folder / "words.txt").write_text("\n".join(WORDS))
        for name in expected:
            students[name].hand_in(download)
        for way in options.way or WAYS:
            command = [sys.executable, "-m", "wordypy", "class", "grade", str(download)]
            command += [f"--assignment={assignment}", f"--seed={options.seed}"]
            began = perf_counter()
            ending = WAYS[way]([*command, f"--out={folder / way}"], len(expected))
            print(f"\n{way}: {ending}, {perf_counter() - began:.0f} s")
            faults += compare(folder / way, expected, in_doubt)
            sys.stdout.flush()
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
