"""How often the first cause is the true one: python -m benchmarks.causes [STYLE...]

Each file in styles/ is a correct bot. One line at a time is made wrong: by the edits that follow
`#>` on that line, and by the mechanical ones below. A slip counts if some game shows it.

Each file in styles/half_written has unfinished bots with one kind of mistake. `#!` marks each
line that is right to name, or the `def` of a function that lacks a line.
"""

import argparse
import linecache
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from wordypy.diagnosis.causes import find_causes, wastes_last_guess
from wordypy.diagnosis.investigate import CAUTION
from wordypy.engine import Play
from wordypy.evaluation.evaluate import evaluate
from wordypy.execution.backend import Limits
from wordypy.execution.launch import Playable
from wordypy.games import AnyGame, word_game
from wordypy.grading.results import Cause
from wordypy.grading.settings import Settings
from wordypy.submissions.submission import Submission
from wordypy.words import read_words

STYLES = Path(__file__).parent / "styles"
HALF_WRITTEN = STYLES / "half_written"
IMPORTS = "import random\nfrom wordypy import Bot, Letter\n"
# Short of the right line, a cause may name only a function, or another line with a caution.
VERDICTS = ("right", "function", "cautious", "wrong", "no cause")
MECHANICAL = [
    (r" == ", " != "),
    (r" != ", " == "),
    (r" not in ", " in "),
    (r"(?<=if )(\S+) in ", r"\1 not in "),
    (r"\bif not ", "if "),
    (r" and ", " or "),
    (r" or ", " and "),
    (r" [<>]=? ", " == "),
    (r"\bTrue\b", "False"),
    (r"\bFalse\b", "True"),
    (r"\ball\(", "any("),
    (r"\bany\(", "all("),
    (r"\bcontinue\b", "break"),
    (r"(is_in_\w+)\(\)", r"\1"),
    (r"in_correct_place\b(?!\(self)", "in_word"),
    (r"\[(i|place|position|index)\]", r"[\1 - 1]"),
    (r"enumerate\((\w+)\)", r"enumerate(\1, 1)"),
    (r"\.upper\(\)", ".lower()"),
    (r"(?<=  )self\.(?=\w+ = )", ""),
    (r"(?<=  )return (?=\w)", ""),
    (r"(?<=^ {8})( *)(?!for|if|el|def|while|with|try|except|super)\w.*[^:(\[,]$", r"\1pass"),
]


class Slip(NamedTuple):
    made: str  # "listed", "mechanical", or the name of a file of half-written bots.
    lines: list[int]  # Those that are right to name.
    text: str
    source: str


def read_style(name: str) -> tuple[str, list[Slip]]:
    """The correct bot, and each slip in it."""
    rows = [line.split(" #> ") for line in (STYLES / f"{name}.txt").read_text().splitlines()]
    lines = [row[0].rstrip() for row in rows]
    slips = {}
    for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
        indent = line[: len(line) - len(line.lstrip())]
        for made, text in (*_mechanical(line), *(("listed", indent + each) for each in row[1:])):
            source = "\n".join([*lines[:index], text, *lines[index + 1 :], ""])
            slips[source] = Slip(made, [index, index + 1, index + 2], text.strip(), source)
    return "\n".join([*lines, ""]), list(slips.values())


def read_half_written(name: str) -> list[Slip]:
    """The bots of one file, without their marks."""
    slips = []
    for bot in (HALF_WRITTEN / f"{name}.txt").read_text().split("# ---\n"):
        lines = (IMPORTS + bot).splitlines()
        marked = [number for number, line in enumerate(lines, start=1) if line.endswith("#!")]
        source = (IMPORTS + bot).replace("  #!", "")
        slips.append(Slip(name, marked, lines[marked[0] - 1].strip(" #!"), source))
    return slips


def _mechanical(line: str) -> Iterator[tuple[str, str]]:
    for pattern, replacement in MECHANICAL:
        for found in re.finditer(pattern, line):
            text = line[: found.start()] + found.expand(replacement) + line[found.end() :]
            yield "mechanical", text


def as_class(source: str) -> Playable:
    """The bot's class, defined in this process as a notebook would define it."""
    name = f"bot_{abs(hash(source))}"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    module = sys.modules[name] = ModuleType(name)
    exec(compile(source, name, "exec"), vars(module))
    bot: type = vars(module).get("MyBot") or vars(module)["Bot"]
    return bot


def as_file(source: str) -> Playable:
    return Submission("my_bot", {"my_bot.py": source.encode()})


def examine(bot: Playable, settings: Settings) -> tuple[bool, list[Cause], float]:
    """Whether any game shows a mistake, the causes, and the seconds that they took."""
    result = evaluate(bot, settings).result
    is_shown = result.status == "not_loaded" or any(
        _shows_a_mistake(settings.game, play) for play in result.plays
    )
    began = time.perf_counter()
    return is_shown, find_causes(bot, settings, result), time.perf_counter() - began


def _shows_a_mistake(game: AnyGame, play: Play) -> bool:
    """It broke off, or was lost with a last guess that the clues had ruled out."""
    if play.outcome != "out_of_attempts":
        return play.outcome not in ("won", "unplayed")
    return wastes_last_guess(game, play)


def verdict_on(causes: list[Cause], slip: Slip) -> str:
    """One of VERDICTS, for the first cause."""
    if not causes:
        return "no cause"
    cause = causes[0]
    if cause.function:
        is_marked = slip.made not in ("listed", "mechanical") and cause.line in slip.lines
        return "right" if is_marked else "function"
    if cause.line in slip.lines:
        return "right"
    return "cautious" if cause.text.endswith(CAUTION) else "wrong"


def _slips_of(name: str) -> list[Slip]:
    if (HALF_WRITTEN / f"{name}.txt").exists():
        return read_half_written(name)
    correct, slips = read_style(name)
    return [Slip("correct", [], "", correct), *slips]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "styles", nargs="*", default=[p.stem for p in sorted(STYLES.rglob("*.txt"))]
    )
    parser.add_argument("--rules", default="wordypy")
    parser.add_argument("--sample", type=int, default=40, help="games for each bot")
    parser.add_argument(
        "--classes",
        dest="make",
        action="store_const",
        const=as_class,
        default=as_file,
        help="run them in this process, which is quicker",
    )
    options = parser.parse_args()
    game = word_game(options.rules, read_words().words[::8])
    limits = Limits(load_time=1, move_time=0.1)
    settings = Settings(
        game, sample=options.sample, limits=limits, stop_at_hang=True, finds_causes=False
    )
    tally, slowest = Counter[tuple[str, str]](), 0.0
    for style in options.styles:
        for slip in _slips_of(style):
            is_shown, causes, seconds = examine(options.make(slip.source), settings)
            slowest = max(slowest, seconds)
            verdict = verdict_on(causes, slip)
            tally[slip.made if is_shown or slip.made == "correct" else "not shown", verdict] += 1
            if verdict != "right" and (causes or is_shown):
                told = "".join(f"\n    {cause.line}: {cause.text}" for cause in causes[:1])
                print(f"{verdict}: {style}, lines {slip.lines}: {slip.text}{told}", flush=True)
    print(f"\n{'':20}{'bots':>6}", *(f"{each:>10}" for each in VERDICTS))
    for made in sorted({made for made, _ in tally}):
        counts = [tally[made, each] for each in VERDICTS]
        print(f"{made:20}{sum(counts):6}", *(f"{count:10}" for count in counts))
    print(f"The slowest search took {slowest:.2f} s.")


if __name__ == "__main__":
    main()
