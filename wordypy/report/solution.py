"""What `solve` shows: its progress, and the strategy that it found."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from wordypy.solver.solving import SearchProgress, Solution
from wordypy.text import counted

FORMAT = 1
# Where there is no terminal, a search stays silent for this long, so that a quick one says nothing.
_QUIET_SECONDS = 3


def solution_json(solution: Solution) -> dict[str, object]:
    keys = ("first", "total", "worst", "losses", "proven")
    return {"format": FORMAT} | {key: getattr(solution, key) for key in keys}


def solution_lines(solution: Solution, games: int) -> list[str]:
    wins = games - solution.losses
    lost = f", {solution.losses:,} lost" if solution.losses else ""
    lines = [f"Opening  {solution.first}", f"Won      {wins:,} of {counted(games, 'game')}{lost}"]
    if wins:
        mean = f"{solution.total / wins:.4f} a win"
        lines.append(f"Guesses  {solution.total:,} in all, {mean}, {solution.worst} at most")
    proven = {
        "all": "yes: no strategy does better",
        "opening": f"for this opening: no strategy that starts with {solution.first} does better",
        None: "no: a wider search may do better",
    }
    lines.append(f"Proven   {proven[solution.proven]}")
    if solution.stopped_early:
        lines.append("The search was stopped early. This is the best tree that it had found.")
    return lines


@contextmanager
def show_progress() -> Iterator[Callable[[SearchProgress], None]]:
    """On standard error: a bar on a terminal, and elsewhere a line for each better tree."""
    if not sys.stderr.isatty():
        yield _line_printer()
        return
    from wordypy.report.console import progress_bar  # Rich is slow to import.

    with progress_bar() as bar:
        task = bar.add_task("Ranking the openings", total=None)

        def update(progress: SearchProgress) -> None:
            text = _describe(progress)
            bar.update(task, description=text, completed=progress.done, total=progress.openings)

        yield update


def _line_printer() -> Callable[[SearchProgress], None]:
    quiet_until = monotonic() + _QUIET_SECONDS
    shown = ""

    def print_line(progress: SearchProgress) -> None:
        nonlocal shown
        if monotonic() >= quiet_until and (text := _describe(progress)) != shown:
            shown = text
            done = f"{progress.done:,} of {counted(progress.openings, 'opening')} done"
            print(f"{text} ({done})", file=sys.stderr, flush=True)

    return print_line


def _describe(progress: SearchProgress) -> str:
    search = "Exact search" if progress.width is None else f"Width {progress.width}"
    if (best := progress.best) is None:
        return search
    return f"{search}; best {best.first}: {best.total:,} guesses, {best.losses:,} lost"
