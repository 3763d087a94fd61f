"""`wordypy compare`: did my change help?"""

from dataclasses import replace
from typing import Any

import click

from wordypy.cli import FAILED
from wordypy.cli.bots import (
    assignment_option,
    command_settings,
    find_bots,
    limit_options,
    sample_option,
    told_apart,
    warn_of_weak_isolation,
    watched,
)
from wordypy.cli.options import game_options, jobs_option, json_option, seed_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json
from wordypy.grading.compare import compare_results
from wordypy.grading.many import evaluate_many
from wordypy.options import GameOptions
from wordypy.report import terminal
from wordypy.report.console import open_console
from wordypy.report.documents import comparison_document


@click.command("compare", short_help="Say which of two bots is better, or that it is too close.")
@click.argument("first")
@click.argument("second")
@game_options()
@assignment_option
@seed_option(0)
@sample_option
@limit_options
@jobs_option
@click.option("--all", "every_game", is_flag=True, help="Draw every game that only one bot won.")
@json_option
def command(
    first: str,
    second: str,
    options: GameOptions,
    assignment_file: str | None,
    seed: int,
    sample: int | None,
    limits: dict[str, Any],
    jobs: int,
    every_game: bool,
    json_file: str | None,
) -> int:
    """Play two bots on the same targets, and test the difference in wins and in guesses.

    Give the old bot as FIRST and the new one as SECOND. Each is named as for `wordypy grade`.
    """
    names = [first, second]
    settings, assignment = command_settings(options, limits, assignment_file, names)
    sample = sample or settings.sample
    settings = replace(settings, seed=seed, sample=sample, jobs=jobs, checks=False, diagnose=False)
    bots = find_bots(names, settings, [json_file], options, assignment, assignment_file)
    with watched(len(settings.targets)) as progress_of:
        found = evaluate_many(bots, settings, progress_of)
    results = told_apart([each.result for each in found], names)
    warn_of_weak_isolation(result.isolation for result in results)
    comparison = compare_results(results[0], results[1], settings)
    if json_file:
        write_json(json_file, comparison_document(comparison, settings))
    if json_file != STANDARD_OUTPUT:
        console = open_console()
        terminal.show_leaderboard(console, results, settings)
        for result in results:
            terminal.show_messages(console, result, with_losses=True)
        terminal.show_comparison(console, comparison, settings.game, every_game=every_game)
    return FAILED if any(result.status == "not_loaded" for result in results) else 0
