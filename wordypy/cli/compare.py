"""`wordypy compare`: did my change help?"""

from dataclasses import replace
from typing import Any

import click

from wordypy.cli import FAILED, bots
from wordypy.cli.options import jobs_option, json_option, seed_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json
from wordypy.evaluation.evaluate import evaluate_many
from wordypy.grading.compare import compare_results
from wordypy.report.console import open_console, show
from wordypy.report.documents import comparison_document
from wordypy.report.games import comparison_report
from wordypy.report.summary import what_was_played


@click.command("compare", short_help="Say which of two bots is better, or that it is too close.")
@click.argument("first")
@click.argument("second")
@bots.bot_options
@seed_option(0)
@bots.sample_option
@jobs_option
@click.option("--all", "every_game", is_flag=True, help="Draw every game that only one bot won.")
@json_option
def command(
    first: str, second: str, every_game: bool, json_file: str | None, **options: Any
) -> int:
    """Play two bots on the same targets, and test the difference in wins and in guesses.

    Give the old bot as FIRST and the new one as SECOND. Each is named as for `wordypy grade`.
    """
    job = bots.prepare_job([first, second], options, [json_file])
    settings = replace(job.settings, checks=False, diagnose=False)
    with bots.watched(job.bots, job.settings, is_piping=json_file == STANDARD_OUTPUT) as progress:
        results = job.results(evaluate_many(job.bots, settings, progress))
    comparison = compare_results(results[0], results[1], settings)
    write_json(json_file, comparison_document(comparison, settings))
    if json_file != STANDARD_OUTPUT:
        about = what_was_played(settings)
        report = comparison_report(comparison, settings.game, about=about, every_game=every_game)
        show(open_console(), report)
    return FAILED if any(result.status == "not_loaded" for result in results) else 0
