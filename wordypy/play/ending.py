"""What is shown once a game is over: the verdict, a grid to share, and the record."""

import math

from rich.console import Console
from rich.text import Text

from wordypy.engine import GameEngine
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.play.store import Statistics
from wordypy.report.console import can_show
from wordypy.text import counted, percent

SQUARES = {
    GREEN: "\N{LARGE GREEN SQUARE}",
    YELLOW: "\N{LARGE YELLOW SQUARE}",
    ABSENT: "\N{BLACK LARGE SQUARE}",
}
# Orange and blue stay apart in the common kinds of colour blindness; green and yellow do not.
COLOUR_BLIND_SQUARES = SQUARES | {GREEN: "\N{LARGE ORANGE SQUARE}", YELLOW: "\N{LARGE BLUE SQUARE}"}
BAR_WIDTH = 30
USUAL_ROWS = 6


def verdict(engine: GameEngine) -> Text:
    answer = f"The {engine.game.noun} was {engine.target}."
    if engine.won:
        guesses = counted(len(engine.history), "guess", "guesses")
        return Text(f"You won in {guesses}! {answer}", style="bold green")
    if engine.over:
        return Text(f"You lost: no attempts are left. {answer}", style="bold red")
    return Text(f"You left the game, so it is not counted. {answer}")


def share_grid(
    console: Console, engine: GameEngine, adversary: bool, colour_blind: bool
) -> list[Text]:
    """The feedback without the guesses, so that it gives nothing away."""
    game = engine.game
    score = f"{len(engine.history) if engine.won else 'X'}/{game.attempts}"
    title = f"WordyPy {game.rules} {score}" + (" against the adversary" if adversary else "")
    rows = [game.show(feedback) for _, feedback in engine.history]
    squares = COLOUR_BLIND_SQUARES if colour_blind else SQUARES
    if game.shows_tiles and can_show(console, "".join(squares.values())):
        rows = ["".join(squares[mark] for mark in row) for row in rows]
    return [Text(line) for line in (title, *rows)]


def record(console: Console, rules: str, statistics: Statistics) -> list[Text]:
    """The figures, then the wins as a histogram."""
    if not statistics.played:
        return [Text(f"No games yet under the {rules} rules. Try: wordypy play --rules {rules}")]
    figures = (
        f"played {statistics.played:,}, wins {statistics.wins:,} "
        f"({percent(statistics.wins / statistics.played)}), "
        f"current streak {statistics.current_streak:,}, best streak {statistics.best_streak:,}"
    )
    lines = [Text(f"Your record under the {rules} rules:", style="bold"), Text(figures)]
    return lines + (_histogram(console, statistics.distribution) if statistics.wins else [])


def _histogram(console: Console, wins: dict[int, int]) -> list[Text]:
    block = "\N{FULL BLOCK}" if can_show(console, "\N{FULL BLOCK}") else "#"
    most = max(wins.values())
    width = max(1, min(BAR_WIDTH, console.width - len(f"  1 | {most:,}")))
    lines = []
    for guesses in sorted({*range(1, USUAL_ROWS + 1), *wins}):
        count = wins.get(guesses, 0)
        bar = block * math.ceil(width * count / most)
        lines.append(Text.assemble(f"{guesses:>3} |", (bar, "green"), f" {count:,}"))
    return lines
