"""Rules files beside the built-in games that they restate: python -m benchmarks.rules_file

Each run is a whole command on the shipped words, and the two sides take turns. Times are CPU
seconds, with those of every process that the command waited for. Needs Linux or macOS.
"""

import json
import os
import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.solver import ROOT, WORDYPY, Run, measure

# As an instructor would write them, with no thought for speed. Only the first bans any guess.
RESTATED = {
    "wordypy": """
def feedback(guess, target):
    return "".join("G" if g == t else "Y" if g in target else "." for g, t in zip(guess, target))

def why_illegal(guess, history):
    for earlier, pattern in history:
        for place, mark in enumerate(pattern):
            if mark == "G" and guess[place] != earlier[place]:
                return f"It must keep the green {earlier[place]}."
""",
    "wordle": """
def feedback(guess, target):
    spare = [t for g, t in zip(guess, target) if g != t]
    marks = ""
    for g, t in zip(guess, target):
        if g == t:
            marks += "G"
        elif g in spare:
            marks += "Y"
            spare.remove(g)
        else:
            marks += "."
    return marks
""",
}


class Job(NamedTuple):
    rules: str
    command: str
    target: float
    pairs: int = 3


JOBS = [
    Job("wordypy", "grade readme_bot.py", 1.3),
    Job("wordypy", "grade entropy", 1.5),
    Job("wordypy", "solve", 1.5, pairs=1),
    Job("wordle", "grade entropy", 1.5, pairs=1),
    Job("wordle", "solve", 1.5, pairs=1),
]


def readme_bot() -> str:
    found = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    assert found
    return found[1]


def outcome(run: Run) -> str:
    """What the command found, to show whether both games did the same work."""
    document: dict[str, Any] = json.loads(run.output)
    if "results" in document:
        [result] = document["results"]
        return f"{result['wins']} wins in {result['mean_guesses']:.3f} guesses"
    return f"{document['losses']} losses and {document['total']} guesses"


def compare(job: Job, folder: Path) -> str:
    words = [folder / word if word.endswith(".py") else word for word in job.command.split()]
    command, file = [*WORDYPY, *words, "--json", "-", "--rules"], folder / f"my_{job.rules}.py"
    runs = [(measure([*command, job.rules]), measure([*command, file])) for _ in range(job.pairs)]
    ours, theirs = (median(run.seconds for run in side) for side in zip(*runs, strict=True))
    ratio = median(second.seconds / first.seconds for first, second in runs)
    return (
        f"{job.command}, {job.rules}: {ratio:.2f} times as long (target: at most {job.target})\n"
        f"  built in  {ours:5.2f} s, {outcome(runs[0][0])}\n"
        f"  the file  {theirs:5.2f} s, {outcome(runs[0][1])}"
    )


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ["WORDYPY_HOME"] = folder  # So that no table is there from an earlier run.
        Path(folder, "readme_bot.py").write_text(readme_bot(), "utf-8")
        for rules, source in RESTATED.items():
            (file := Path(folder, f"my_{rules}.py")).write_text(source, "utf-8")
            first = measure([*WORDYPY, "grade", "entropy", "--sample", "1", "--rules", file])
            print(f"The first run of {rules} builds its table: {first.seconds:.1f} s", flush=True)
        for job in JOBS:
            print(compare(job, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
