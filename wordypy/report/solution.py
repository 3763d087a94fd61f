"""What `solve` shows: its progress, and the strategy that it found."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from wordypy.games import History, WordGame
from wordypy.solver.clues import clue_text
from wordypy.solver.solving import SearchProgress, Solution
from wordypy.text import counted

FORMAT = 1
# Where there is no terminal, a search stays silent for this long, so that a quick one says nothing.
_QUIET_SECONDS = 3


def solution_figures(solution: Solution) -> dict[str, object]:
    return {key: getattr(solution, key) for key in ("first", "total", "worst", "losses", "proven")}


def solution_json(solution: Solution, history: History[str, Any]) -> dict[str, object]:
    clues = {"clues": [*map(clue_text, history)]} if history else {}
    return {"format": FORMAT} | clues | solution_figures(solution)


def solution_lines(
    solution: Solution, game: WordGame[Any], history: History[str, Any]
) -> list[str]:
    games = len(game.candidates(history))
    wins = games - solution.losses
    lines = [f"Opening  {solution.first}"]
    if history:
        attempts = counted(game.attempts - len(history), "attempt")
        position = f"{' '.join(map(clue_text, history))} ({game.rules}, {attempts} left)"
        lines = [f"After    {position}", f"Next     {solution.first}"]
    lost = f", {solution.losses:,} lost" if solution.losses else ""
    lines.append(f"Won      {wins:,} of {counted(games, 'game')}{lost}")
    if wins:
        total = f"{solution.total:,}{' more' if history else ''} in all"
        lines.append(
            f"Guesses  {total}, {solution.total / wins:.4f} a win, {solution.worst} at most"
        )
    kind, starts = ("guess", "goes on") if history else ("opening", "starts")
    proven = {
        "all": "yes: no strategy does better",
        "opening": f"for this {kind}: no strategy that {starts} with {solution.first} does better",
        None: "no: a wider search may do better",
    }
    lines.append(f"Proven   {proven[solution.proven]}")
    if solution.stopped_early:
        lines.append("The search was stopped early. This is the best tree that it had found.")
    return lines


@contextmanager
def show_progress() -> Iterator[Callable[[SearchProgress], None]]:
    """On standard error: a bar on a terminal, and elsewhere a line now and then."""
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
    """Prints each better tree, the count of openings at ever longer gaps, and the last of them."""
    started, shown, next_count = monotonic(), ("", 0), 0.0

    def print_line(progress: SearchProgress) -> None:
        nonlocal shown, next_count
        seconds, text = monotonic() - started, _describe(progress)
        is_due = text != shown[0] or seconds >= next_count or progress.done == progress.openings
        if seconds >= _QUIET_SECONDS and is_due and (text, progress.done) != shown:
            shown, next_count = (text, progress.done), seconds + max(_QUIET_SECONDS, seconds / 10)
            done = f"{progress.done:,} of {counted(progress.openings, 'opening')} done"
            print(f"{text} ({done})", file=sys.stderr, flush=True)

    return print_line


def _describe(progress: SearchProgress) -> str:
    search = "Exact search" if progress.width is None else f"Width {progress.width}"
    if (best := progress.best) is None:
        return search
    return f"{search}; best {best.first}: {best.total:,} guesses, {best.losses:,} lost"
