"""`wordypy review`: a game that was played anywhere, rated turn by turn."""

from typing import Any

import click

from wordypy.cli.options import game_options, json_option, load_game
from wordypy.cli.output import STANDARD_OUTPUT, write_json
from wordypy.report.console import open_console
from wordypy.report.review import review_json, show_review
from wordypy.report.table_progress import prepare_table
from wordypy.solver.review import review_given_game


@click.command("review", short_help="Rate a game that was played anywhere.")
@click.argument("target")
@click.argument("guesses", nargs=-1, required=True, metavar="GUESS...")
@game_options("wordle")
@json_option
def command(target: str, guesses: tuple[str, ...], json_file: str | None, **options: Any) -> None:
    """Rate each GUESS of a game against TARGET: the words left, the best guess, skill and luck.

    The guesses and the target need not be in the word list.

    \b
      wordypy review DUCHY CRANE SLOTH DUCHY
    """
    game = load_game(options, json_file)
    prepare_table(game)
    review = review_given_game(game, target, guesses)
    write_json(json_file, review_json(review))
    if json_file != STANDARD_OUTPUT:
        show_review(open_console(), review)
