"""A rules file that restates `wordypy`, beside the built-in game: python -m benchmarks.rules_file

Each run is a whole command on the shipped words, and the two games take turns. Times are CPU
seconds, with those of every process that the command waited for. Needs Linux or macOS.
"""

import argparse
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.solver import ROOT, WORDYPY, Run, measure

# As an instructor would write it, with no thought for speed.
RULES = '''"""Once a letter is green, keep it in that place."""


def feedback(guess, target):
    return "".join("G" if g == t else "Y" if g in target else "." for g, t in zip(guess, target))


def why_illegal(guess, history):
    for earlier, pattern in history:
        for place, mark in enumerate(pattern):
            if mark == "G" and guess[place] != earlier[place]:
                return f"It must keep the green {earlier[place]}."
'''


@dataclass(frozen=True)
class Job:
    arguments: tuple[str, ...]
    target: float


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


def compare(name: str, job: Job, rules: Path, pairs: int) -> str:
    command = [*WORDYPY, *job.arguments, "--json", "-"]
    runs = [(measure(command), measure([*command, "--rules", rules])) for _ in range(pairs)]
    built_in, file = (median(run.seconds for run in side) for side in zip(*runs, strict=True))
    ratio = median(theirs.seconds / ours.seconds for ours, theirs in runs)
    return (
        f"{name}: {ratio:.2f} times as long (target: at most {job.target})\n"
        f"  built in  {built_in:5.2f} s, {outcome(runs[0][0])}\n"
        f"  the file  {file:5.2f} s, {outcome(runs[0][1])}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3)
    pairs = parser.parse_args().pairs
    with TemporaryDirectory() as folder:
        os.environ["WORDYPY_HOME"] = folder  # So that no table is there from an earlier run.
        rules, bot = Path(folder, "restated.py"), Path(folder, "my_bot.py")
        rules.write_text(RULES, "utf-8")
        bot.write_text(readme_bot(), "utf-8")
        first = measure([*WORDYPY, "grade", "entropy", "--sample", "1", "--rules", rules])
        print(f"The first run, which builds the table: {first.seconds:.1f} s", flush=True)
        jobs = {
            "The README's bot": Job(("grade", str(bot)), 1.3),
            "entropy": Job(("grade", "entropy"), 1.5),
            "solve": Job(("solve",), 1.5),
        }
        for name, job in jobs.items():
            print(compare(name, job, rules, pairs), flush=True)


if __name__ == "__main__":
    main()
