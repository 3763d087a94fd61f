"""`wordypy play`: the game for people."""

from contextlib import suppress
from typing import Any

import click
from rich.text import Text

from wordypy.cli.options import game_options, load_game, seed_option
from wordypy.cli.stats import warn
from wordypy.engine import GameEngine
from wordypy.errors import InputError, NoSolverError
from wordypy.play.ending import record, share_grid, verdict
from wordypy.play.session import play_game, show
from wordypy.play.store import record_game, statistics_file
from wordypy.report.console import as_rich, open_console
from wordypy.report.review import review_report
from wordypy.report.table_progress import prepare_table


@click.command("play")
@game_options("wordle")
@seed_option(None)
@click.option("--strict", is_flag=True, help="Accept only guesses that are in the word list.")
@click.option("--adversary", is_flag=True, help="No fixed target: the host dodges your guesses.")
@click.option(
    "--colour-blind",
    "--color-blind",
    "colour_blind",
    is_flag=True,
    help="Share a grid of orange and blue, not green and yellow.",
)
def command(
    seed: int | None, strict: bool, adversary: bool, colour_blind: bool, **options: Any
) -> None:
    """Play a game yourself.

    Type a guess and press Enter. Ctrl-C leaves, and that game is not counted.
    """
    engine = GameEngine(seed=seed)
    engine.host(load_game(options), adversary=adversary, strict=strict)
    console = open_console()
    play_game(console, engine, adversary)
    if not engine.over:
        show(console, [Text(), verdict(engine)])
        return

    rules = engine.game.rules
    # Saved before anything slower is done, so that an impatient Ctrl-C loses no game.
    try:
        statistics = record_game(statistics_file(), rules, engine.won, len(engine.history), warn)
        standing = [Text(), *record(console, rules, statistics)]
    except InputError as error:
        warn(f"This game was not saved. {error}")
        standing = []
    show(console, [Text(), verdict(engine), Text()])
    with suppress(KeyboardInterrupt, NoSolverError):
        prepare_table(engine.game)
        with console.status("Reviewing (Ctrl-C skips)", spinner="line"):
            from wordypy.solver.review import review_game  # The game itself needs no NumPy.

            review = review_game(engine.game, engine.target, engine.prev_guesses)
        show(console, [as_rich(console, review_report(review))])
    show(console, [*standing, Text(), *share_grid(console, engine, adversary, colour_blind)])
