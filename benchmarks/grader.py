"""The grader beside a plain loop: python -m benchmarks.grader [PART...]

The loop builds a new bot for each word, in this process. The grader is timed as a whole command,
by the wall clock. Each ratio is the median of --pairs pairs. Memory is read from /proc.
The parts are typical, rescanning, entropy, confinement and size.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks import students
from wordypy.evaluation.evaluate import evaluate
from wordypy.execution.process import child
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.submissions.submission import read_submission
from wordypy.words import SHIPPED_WORDS

GRADER = [sys.executable, str(Path(__file__).parent.parent / "grader.py")]
TYPICAL, RESCANNING, ENTROPY = (
    f"{students.__file__}:{name}" for name in ("Typical", "Rescanning", "Entropy")
)
GAME = GameOptions().load()[0]

_UNCONFINED = (
    "from wordypy.execution.process.sandbox import confinement, landlock; "
    "landlock.version = lambda: 0; "
    "confinement.Confinement.enter = lambda self: ['process']; main()"
)


def plain_loop(bot_class: type[students.Typical], games: int) -> float:
    """Seconds for every word, estimated from so many games. It skips even the legality check."""
    started = perf_counter()
    for target in random.sample(GAME.answers, games):
        bot = bot_class(SHIPPED_WORDS)
        for _ in range(GAME.attempts):
            if (guess := bot.make_guess()) == target:
                break
            bot.record_guess_results(guess, GAME.results(guess, GAME.feedback(guess, target)))
    return (perf_counter() - started) * len(GAME.answers) / games


def command(*arguments: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes together."""
    started, peak = perf_counter(), 0.0
    with subprocess.Popen([*GRADER, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(str(process.pid)))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"grader.py {' '.join(arguments)} ended with {process.returncode}.")
    return perf_counter() - started, peak


def megabytes(pid: str) -> float:
    with suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 2**20
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(megabytes(each) for path in lists for each in path.read_text().split())
    return 0.0


def compare(pairs: int, loop: Callable[[], float], runs: dict[str, list[str]]) -> None:
    rounds = [(loop(), [command(*each) for each in runs.values()]) for _ in range(pairs)]
    print(f"  {'The plain loop':<44}{median(seconds for seconds, _ in rounds):9,.1f} s")
    for index, label in enumerate(runs):
        seconds = median(timed[index][0] for _, timed in rounds)
        ratio = median(plain / timed[index][0] for plain, timed in rounds)
        peak = max(timed[index][1] for _, timed in rounds)
        print(f"  {label:<44}{seconds:9,.1f} s {ratio:9,.2f} times as fast {peak:5.0f} MB")


def typical(pairs: int) -> None:
    runs = {
        "That bot (target: 1.5)": [TYPICAL],
        "That bot, always forking": [TYPICAL, "--copy", "fork"],
        "All reference bots (target: 1, and 300 MB)": [],
    }
    compare(pairs, lambda: plain_loop(students.Typical, len(GAME.answers)), runs)


def rescanning(pairs: int) -> None:
    """On one core, and with time enough that no game is left to an estimate."""
    runs = {"That bot, on one core (target: 1.3)": [RESCANNING, "--jobs", "1", "--time", "9999"]}
    every_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(every_core)])
    compare(pairs, lambda: plain_loop(students.Rescanning, len(GAME.answers) // 4), runs)
    os.sched_setaffinity(0, every_core)


def entropy(pairs: int) -> None:
    runs = {
        "That bot (target: 300)": [ENTROPY],
        "That bot, without fork (target: 300)": [ENTROPY, "--copy", "deepcopy"],
    }
    compare(pairs, lambda: plain_loop(students.Entropy, games=1), runs)


def confinement(pairs: int) -> None:
    """No option turns confinement off, so this swaps the line that starts the child."""
    confined = child.BOOT

    def seconds(boot: str) -> float:
        child.BOOT = boot
        result = evaluate(read_submission(TYPICAL), Settings(GAME, jobs=cores())).result
        child.BOOT = confined
        if ("files" in result.isolation) != (boot == confined):
            raise SystemExit(f"Cannot compare: {result.isolation} were in force.")
        return result.seconds

    unconfined = confined.replace("main()", _UNCONFINED)
    cost = median(seconds(confined) / seconds(unconfined) for _ in range(pairs)) - 1
    print(f"  Confinement costs {cost:+.1%} (target: under 10%)")


def size(pairs: int) -> None:
    """Ten times the dictionary, made of the starts and ends of real words. One pair."""
    halves = ({word[:2] for word in GAME.answers}, {word[2:] for word in GAME.answers})
    joined = sorted(map("".join, itertools.product(*halves)))
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.txt")
        large.write_text("\n".join(sorted(random.sample(joined, 10 * len(GAME.answers)))))
        usual, tenfold = command(TYPICAL), command(TYPICAL, "--words", str(large))
    for label, (seconds, peak) in {"The usual list": usual, "Ten times that": tenfold}.items():
        print(f"  {label} {seconds:6.1f} s {peak:5.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (typical, rescanning, entropy, confinement, size)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--pairs", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}")
    random.seed(0)
    for name in options.parts or parts:
        print(name, flush=True)
        parts[name](options.pairs)


if __name__ == "__main__":
    main()
