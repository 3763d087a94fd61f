"""`wordypy hint`: the candidates and the best next guesses in a position."""

from typing import Any

import click

from wordypy.cli.options import COUNT, game_options, json_option, load_game
from wordypy.cli.output import STANDARD_OUTPUT, write_json
from wordypy.report.console import open_console
from wordypy.report.hint import Advice, advice_json, print_advice
from wordypy.report.table_progress import prepare_table
from wordypy.solver import rank_guesses
from wordypy.solver.advice import search_position
from wordypy.solver.board import require_words
from wordypy.solver.clues import read_clues


@click.command("hint")
@click.argument("clues", nargs=-1, metavar="[GUESS=PATTERN]...")
@game_options("wordle")
@click.option("--top", type=COUNT, metavar="N", default=10, help="Guesses to show.  [default: 10]")
@click.option("--all", "show_all", is_flag=True, help="List every candidate.")
@json_option
def command(
    clues: tuple[str, ...], top: int, show_all: bool, json_file: str | None, **options: Any
) -> None:
    """Show the candidates left and the best next guesses.

    Give each guess so far with its pattern: G right place, Y elsewhere in the word, . or B absent;
    coloured squares will do too. Under other rules, give the feedback as `play` shows it.

    \b
      wordypy hint CRANE=..Y.G MOIST=BBBYB
      wordypy hint --rules match CRANE=2 SLATE=3
    """
    game = require_words(load_game(options, json_file))
    history = read_clues(game, clues)
    candidates = sorted(game.candidates(history))
    is_over = len(history) >= game.attempts or any(guess in candidates for guess, _ in history)
    if not is_over:
        prepare_table(game.after(history))
    guesses = [] if is_over else rank_guesses(game, history, limit=top if candidates[1:] else 1)
    search = None if is_over else search_position(game, history)
    advice = Advice(game, history, candidates, guesses, search)
    write_json(json_file, advice_json(advice))
    if json_file != STANDARD_OUTPUT:
        print_advice(open_console(), advice, every_candidate=show_all)
