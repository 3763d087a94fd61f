"""`wordypy solve`: the best strategy for a word list."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from wordypy.cli.options import COUNT, SECONDS, game_options, jobs_option, json_option, load_game
from wordypy.cli.output import STANDARD_OUTPUT, write_json, write_output
from wordypy.errors import InputError
from wordypy.options import GameOptions
from wordypy.report.solution import show_progress, solution_json, solution_lines
from wordypy.report.table_progress import prepare_table
from wordypy.solver.board import remaining_game, require_words
from wordypy.solver.clues import clue_text, read_clues
from wordypy.solver.solving import USUAL_WIDTH, solve
from wordypy.solver.strategy import tree_text
from wordypy.text import printable


@click.command("solve")
@click.argument("clues", nargs=-1, metavar="[GUESS=PATTERN]...")
@game_options()
@click.option("--first", metavar="WORD", help="Open with this guess, or make it after the clues.")
@click.option(
    "--width", type=COUNT, metavar="K", help=f"Guesses per position.  [default: {USUAL_WIDTH}]"
)
@click.option("--exact", is_flag=True, help="Try every guess, which proves the result.")
@click.option("--openings", type=COUNT, metavar="N", help="Openings to try.  [default: the width]")
@click.option("--time", "seconds", type=SECONDS, metavar="S", help="Stop after S seconds.")
@jobs_option
@click.option("--tree", "tree_file", metavar="FILE", help="Save the strategy, for `grade FILE`.")
@json_option
def command(
    clues: tuple[str, ...],
    first: str | None,
    width: int | None,
    exact: bool,
    openings: int | None,
    seconds: float | None,
    jobs: int,
    tree_file: str | None,
    json_file: str | None,
    **options: Any,
) -> None:
    """Find the best strategy for a word list.

    The best has the fewest losses, and then the fewest guesses. With clues, typed as for `hint`, it
    starts from that position. Ctrl-C stops the search and keeps the best tree so far.

    \b
      wordypy solve --first SPARE
      wordypy solve --rules wordle CRANE=..Y.G --exact
    """
    if exact and width:
        raise InputError("Give either --width or --exact, which tries every guess, not both.")
    if first is not None and openings:
        raise InputError("Give either --first or --openings, not both.")
    game = require_words(load_game(options, tree_file, json_file))
    history = read_clues(game, clues)
    prepare_table(remaining_game(game, history), jobs)
    width = None if exact else width or USUAL_WIDTH
    with show_progress() as show:
        solution = solve(
            game,
            history=history,
            first=first,
            width=width,
            openings=openings,
            seconds=seconds,
            jobs=jobs,
            report=show,
        )

    lines = solution_lines(solution, game, history)
    if tree_file is not None:
        # A tree gets shared, so the command that it records names no folders.
        given = GameOptions(**options)
        names = [path and Path(path).name for path in (given.words, given.answers)]
        words = [
            *map(clue_text, history),
            *replace(given, rules=game.rules, words=names[0], answers=names[1]).flags(),
        ]
        words += ["--first", solution.first] if first else []
        words += ["--openings", str(openings)] if openings else []
        words += ["--width", str(width)] if width else ["--exact"]
        made_by = f"wordypy solve {shlex.join(words)}"
        made_by += "  # stopped early" if solution.stopped_early else ""
        write_output(tree_file, tree_text(solution.tree, game, made_by, history))
        grade = shlex.join(["wordypy", "grade", tree_file, *given.flags()])
        use = "it starts from the clues, so it is not a bot" if clues else f"to play it: {grade}"
        lines.append(f"Saved    {tree_file}; {use}")
    write_json(json_file, solution_json(solution, history))
    if STANDARD_OUTPUT not in (tree_file, json_file):
        click.echo(printable("\n".join(lines)))
