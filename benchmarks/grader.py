"""The grader beside a plain loop: python -m benchmarks.grader [PART...]

The loop builds a new bot for each word, in this process. The grader is timed as a whole command,
by the wall clock. Memory is read from /proc. Without a PART, those with a target of speed are run:
typical, rescanning and entropy. The others are copying, confinement and size.
"""

import argparse
import itertools
import random
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import mean, median, stdev
from time import perf_counter, process_time
from typing import Any

from benchmarks import students
from benchmarks.classroom import one_core
from wordypy.evaluation.evaluate import evaluate
from wordypy.execution.process import child
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.submissions.submission import read_submission
from wordypy.text import counted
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


def plain_game(bot_class: Any, target: str) -> None:
    """It skips even the legality check."""
    bot = bot_class(SHIPPED_WORDS)
    for _ in range(GAME.attempts):
        if (guess := bot.make_guess()) == target:
            break
        bot.record_guess_results(guess, GAME.results(guess, GAME.feedback(guess, target)))


def plain_loop(bot_class: type, games: int) -> float:
    """Seconds for every word, estimated from so many games."""
    started = perf_counter()
    for target in random.sample(GAME.answers, games):
        plain_game(bot_class, target)
    return (perf_counter() - started) * len(GAME.answers) / games


def command(*arguments: str, meanwhile: Callable[[], None] = lambda: None) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes together."""
    started, peak = perf_counter(), 0.0
    with subprocess.Popen([*GRADER, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(str(process.pid)))
            meanwhile()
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


def compare(pairs: int, bot_class: type, games: int, runs: dict[str, list[str]]) -> None:
    """Each figure is the median of so many pairs."""
    rounds = [
        (plain_loop(bot_class, games), [command(*each) for each in runs.values()])
        for _ in range(pairs)
    ]
    print_loop(median(seconds for seconds, _ in rounds), games)
    for index, label in enumerate(runs):
        seconds = median(timed[index][0] for _, timed in rounds)
        ratio = median(plain / timed[index][0] for plain, timed in rounds)
        print_run(label, seconds, ratio, max(timed[index][1] for _, timed in rounds))


def print_loop(seconds: float, games: int, margin: str = "") -> None:
    how = f", estimated from {counted(games, 'game')}" if games < len(GAME.answers) else ""
    print(f"  {'The plain loop':<44}{seconds:9,.1f} s{margin}{how}")


def print_run(label: str, seconds: float, ratio: float, peak: float) -> None:
    print(f"  {label:<44}{seconds:9,.1f} s {ratio:9,.2f} times as fast {peak:5.0f} MB")


def typical(pairs: int) -> None:
    runs = {"That bot (target: 1.5)": [TYPICAL], "All reference bots (target: 1, and 300 MB)": []}
    compare(pairs, students.Typical, len(GAME.answers), runs)


def rescanning(bot: str) -> None:
    """One run on one core, with time enough that the grader plays every word.

    A machine's speed drifts over so long a run. So the loop's games are a sample, played on the
    same core all through it, and the CPU time that they take is deducted from the grader's.
    """
    file, _, name = bot.rpartition(":")
    bot_class, games = runpy.run_path(file)[name], list[float]()

    def play_one() -> None:
        began = process_time()
        plain_game(bot_class, random.choice(GAME.answers))
        games.append(process_time() - began)

    with one_core():
        seconds, peak = command(bot, "--jobs", "1", "--time", "9999", meanwhile=play_one)
    seconds, loop = seconds - sum(games), mean(games) * len(GAME.answers)
    margin = 1.96 * stdev(games) / len(games) ** 0.5 / mean(games)
    print_loop(loop, len(games), f" ±{margin:.0%}")
    print_run("That bot, on one core (target: 1.3)", seconds, loop / seconds, peak)


def entropy() -> None:
    compare(1, students.Entropy, 1, {"That bot (target: 300)": [ENTROPY]})


def copying() -> None:
    """One pair for each way of copying that is not that bot's default."""
    runs = {"The typical bot, always forking": [TYPICAL, "--copy", "fork"]}
    compare(1, students.Typical, len(GAME.answers), runs)
    runs = {"The entropy bot, without fork (target: 300)": [ENTROPY, "--copy", "deepcopy"]}
    compare(1, students.Entropy, 1, runs)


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


def size() -> None:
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--pairs", type=int, default=3, help="for typical and confinement")
    parser.add_argument("--bot", default=RESCANNING, metavar="FILE:Class", help="for rescanning")
    options = parser.parse_args()
    parts: dict[str, Callable[[], None]] = {
        "typical": lambda: typical(options.pairs),
        "rescanning": lambda: rescanning(options.bot),
        "entropy": entropy,
        "copying": copying,
        "confinement": lambda: confinement(options.pairs),
        "size": size,
    }
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}")
    random.seed(0)
    for name in options.parts or ("typical", "rescanning", "entropy"):
        print(name, flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
