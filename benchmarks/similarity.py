"""The search for copies, beside copydetect: python -m benchmarks.similarity [ranks | times]

On a labelled set of your own: python -m benchmarks.similarity LABELS.csv
Each row names two scripts that lie beside that file, and has 1 for a copy or else 0.

copydetect is not a dependency. Install it first to have its column: pip install copydetect
"""

import ast
import csv
import importlib
import importlib.util
import io
import itertools
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from benchmarks.disguises import DISGUISES, ENGINE, SOLUTIONS
from wordypy.assignment.starters import starter_text
from wordypy.classroom.pages.similar import write_similar
from wordypy.classroom.record.records import Student, Upload
from wordypy.classroom.similarity.ranking import Ranking, read_program
from wordypy.submissions.submission import Submission

Scores = dict[tuple[int, int], float]
SMALL, LARGE = 300, 3000


def our_scores(codes: list[str]) -> Scores:
    programs = [
        read_program(str(index), "", "", {"bot.py": code.encode()})
        for index, code in enumerate(codes)
    ]
    pairs = (pair for pair in Ranking(programs).pairs if pair.kind == "student")
    return {(int(pair.first.id), int(pair.second.id)): pair.similarity for pair in pairs}


def copydetect_scores(codes: list[str]) -> Scores:
    """With its default of 25 characters a match, and given the starters and the engine."""
    peer = importlib.import_module("copydetect")

    def fingerprint(code: str, given: list[int]) -> object:
        return peer.CodeFingerprint("bot.py", 25, 1, given, fp=io.StringIO(code))

    starters = (starter_text("bot.py"), starter_text("bot.py", course=True), ENGINE)
    given = list({mark for text in starters for mark in vars(fingerprint(text, []))["hashes"]})
    prints = enumerate(fingerprint(code, given) for code in codes)
    return {
        (first, second): sum(peer.compare_files(one, other)[1]) / 2
        for (first, one), (second, other) in itertools.combinations(prints, 2)
    }


def ranks(scores_of: Callable[[list[str]], Scores], disguise: Callable[[str], str]) -> list[int]:
    """Copy each solution in turn. Rank 1 is above every honest pair; a tie counts against it."""
    copy = len(SOLUTIONS)
    found = []
    for index, code in enumerate(SOLUTIONS):
        scores = scores_of([*SOLUTIONS, disguise(code)])
        honest = [score for pair, score in scores.items() if copy not in pair]
        found.append(1 + sum(score >= scores.get((index, copy), 0) for score in honest))
    return found


def tools() -> dict[str, Callable[[list[str]], Scores]]:
    if importlib.util.find_spec("copydetect"):
        return {"WordyPy": our_scores, "copydetect": copydetect_scores}
    return {"WordyPy": our_scores}


def show_auc(labels: Path) -> None:
    """How often a copy outranks an honest pair. A pair that is not listed scores 0."""
    with open(labels, encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if row[-1:] in (["0"], ["1"])]
    names = sorted({name for row in rows for name in row[:2]})
    codes = [(labels.parent / name).read_text(encoding="utf-8") for name in names]
    for tool, scores_of in tools().items():
        scores = scores_of(codes)
        by_label: dict[str, list[float]] = {"0": [], "1": []}
        for row in rows:
            first, second = sorted(map(names.index, row[:2]))
            by_label[row[-1]].append(scores.get((first, second), 0))
        contests = list(itertools.product(by_label["1"], by_label["0"]))
        won = sum((copy > honest) + (copy == honest) / 2 for copy, honest in contests)
        print(f"{tool}: AUC {won / len(contests):.2f} on {len(rows):,} pairs")


def show_ranks() -> None:
    count = len(SOLUTIONS)
    print(f"Of {count} copies, those above all {count * (count - 1) // 2} honest pairs:")
    for name, disguise in DISGUISES.items():
        found = {tool: ranks(scores_of, disguise) for tool, scores_of in tools().items()}
        cells = (f"{t} {r.count(1):2} (worst rank {max(r):2})" for t, r in found.items())
        print(f"  {name:20}", *cells, sep="  ")


def made_up_class(size: int) -> list[str]:
    """About 120 lines each: an engine, and four solutions with other constants."""
    rng = random.Random(size)
    codes = []
    for _ in range(size):
        tree = ast.parse("".join(rng.sample(SOLUTIONS, 4)))
        for node in ast.walk(tree):
            if isinstance(node, ast.Subscript | ast.Return) and node.value and rng.random() < 0.5:
                node.value = ast.BinOp(node.value, ast.Mult(), ast.Constant(rng.randrange(20)))
        codes.append(ast.unparse(tree) + ENGINE)
    return codes


def seconds(size: int) -> list[float]:
    """For a first run, and for a second with nothing changed."""
    work = {str(index): {"bot.py": code.encode()} for index, code in enumerate(made_up_class(size))}
    students = [Student(who, who, upload=Upload(who, who, ["bot.py"])) for who in work]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):
            started = perf_counter()
            write_similar(Path(folder), students, lambda one: Submission("", work[one.key]), "")
            times.append(perf_counter() - started)
    return times


def show_times() -> None:
    (small, again), (large, _) = seconds(SMALL), seconds(LARGE)
    print(f"{SMALL:,} students: {small:.1f} s (target: under 30); unchanged, {again:.3f} s")
    print(f"{LARGE:,} students: {large:.1f} s, {large / small:.1f} times that (target: at most 15)")


if __name__ == "__main__":
    what = sys.argv[1] if sys.argv[1:] else "both"
    if what in ("ranks", "both"):
        show_ranks()
    if what in ("times", "both"):
        show_times()
    if what not in ("ranks", "times", "both"):
        show_auc(Path(what))
