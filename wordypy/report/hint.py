"""What `hint` shows: the candidates left, and the best next guesses."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rich.console import Console
from rich.table import Table

from wordypy.games import History, WordGame
from wordypy.report.console import draw_turn
from wordypy.report.solution import solution_figures
from wordypy.solver import RatedGuess, Solution
from wordypy.text import counted, printable

FORMAT = 1
_CANDIDATES_SHOWN = 60
_NO_WIN = "A search found no legal way to win in the attempts that are left."


@dataclass(frozen=True)
class Advice:
    """There is no `search` if the game is over, or too large to search."""

    game: WordGame[Any]
    history: History[str, Any]
    candidates: Sequence[str]
    guesses: Sequence[RatedGuess]
    search: Solution | None


def advice_json(advice: Advice) -> dict[str, object]:
    return {
        "format": FORMAT,
        "rules": advice.game.rules,
        "candidates": list(advice.candidates),
        "guesses": [asdict(row) | {"bits": round(row.bits, 6)} for row in advice.guesses],
        "search": advice.search and solution_figures(advice.search),
    }


def print_advice(console: Console, advice: Advice, *, every_candidate: bool) -> None:
    game, history, candidates = advice.game, advice.history, advice.candidates
    for played, turn in enumerate(history, start=1):
        left = len(game.candidates(history[:played]))
        console.print(draw_turn(console, game, *turn), f" {left:,} left")
    if history:
        console.print()
    if len(candidates) == 1:
        is_won = any(guess == candidates[0] for guess, _ in history)
        console.print(f"{'Solved' if is_won else 'One candidate is left'}: {candidates[0]}.")
        if advice.search and (reason := game.why_illegal(candidates[0], history)):
            console.print(printable(reason), _way_round(advice.search))
        return

    shown = candidates if every_candidate else candidates[:_CANDIDATES_SHOWN]
    console.print(f"{counted(len(candidates), 'candidate')}:", style="bold")
    for line in textwrap.wrap(" ".join(shown), min(console.width, 80) - 2, break_long_words=False):
        console.print(f"  {line}")
    if hidden := len(candidates) - len(shown):
        console.print(f"  and {hidden:,} more; --all lists them")
    console.print()

    attempts = game.attempts - len(history)
    if attempts <= 0:
        console.print(f"No attempt is left of the {game.attempts}; --attempts allows more.")
        return
    console.print(
        f"Best guesses ({game.rules}, {counted(attempts, 'attempt')} left):", style="bold"
    )
    console.print(_table(advice.guesses))
    console.print()
    console.print(_search_choice(advice.search, len(candidates)), width=min(console.width, 100))


def _way_round(search: Solution) -> str:
    return _NO_WIN if search.losses else f"Guess {search.first} first."


def _search_choice(search: Solution | None, games: int) -> str:
    if search is None:
        return "These look one move ahead. Too many words are left for a search to the end."
    if not (wins := games - search.losses):
        return _NO_WIN
    return (
        f"These look one move ahead. A search to the end of the game chooses {search.first}, and "
        f"wins {wins:,} of {games:,} games, in "
        f"{search.total / wins:.2f} more guesses on average. "
        + ("That is proven best." if search.proven else "That is not proven best.")
    )


def _table(guesses: Sequence[RatedGuess]) -> Table:
    table = Table(box=None, padding=(0, 0, 0, 2), header_style="dim")
    table.add_column("Guess", overflow="fold")
    for heading in ("Mean left", "Worst left", "Bits", "Can win"):
        table.add_column(heading, justify="right", overflow="fold")
    for row in guesses:
        figures = f"{row.expected_left:,.2f}", f"{row.worst_left:,}", f"{row.bits:.2f}"
        table.add_row(row.guess, *figures, "yes" if row.is_candidate else "no")
    return table
