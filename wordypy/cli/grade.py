"""`wordypy grade`: play each bot on every word."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click

from wordypy.cli import FAILED, bots
from wordypy.cli.options import Number, jobs_option, json_option, seed_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json, write_output
from wordypy.evaluation.evaluate import evaluate_many
from wordypy.evaluation.ladder import ladder_for
from wordypy.grading.results import Result
from wordypy.report import terminal
from wordypy.report.console import heading, open_console
from wordypy.report.documents import grade_document
from wordypy.submissions.reference import reference_name
from wordypy.text import note, percent


@click.command("grade", short_help="Play each bot on every word, and report its win rate.")
@click.argument("names", metavar="[BOT]...", nargs=-1)
@bots.bot_options
@seed_option(0)
@bots.sample_option
@jobs_option
@bots.copy_option
@click.option(
    "--min-win-rate", type=Number(0, 1), metavar="0..1", help="Exit with status 1 below this."
)
@json_option
@click.option("--html", "html_file", metavar="FILE", help="Write a page with every game.")
@bots.junit_option
def command(
    names: Sequence[str],
    min_win_rate: float | None,
    json_file: str | None,
    html_file: str | None,
    junit_file: str | None,
    **options: Any,
) -> int:
    """Play each BOT on every word, and report its win rate.

    BOT is a .py or .ipynb file, FILE:Class, a folder, a zip, a saved strategy tree, or the name
    of a reference bot. Without one, every bot in bots/ plays.
    """
    outputs = [file for file in (json_file, html_file, junit_file) if file is not None]
    job = bots.prepare_job(names, options, outputs)
    is_one_bot = len(job.bots) == 1
    settings = replace(job.settings, diagnose=is_one_bot or bool(json_file or html_file))
    with bots.watched(job.bots, settings) as progress:
        found = evaluate_many(job.bots, settings, progress)
    results, scores = job.results(found), job.scores(found)

    if json_file:
        write_json(json_file, grade_document(results, settings, scores))
    if junit_file:
        from wordypy.report.junit import junit_xml  # XML and Jinja are slow to import.

        write_output(junit_file, junit_xml(results, min_win_rate))
    if html_file:
        from wordypy.report.html import report_page

        write_output(html_file, report_page(results, settings))
    if STANDARD_OUTPUT in outputs:
        return _status(results, min_win_rate or 0)

    console = open_console()
    terminal.show_causes(console, results[0].causes if is_one_bot else [])
    terminal.show_leaderboard(console, results, settings)
    if is_one_bot and (result := results[0]).status == "graded":
        replay = partial(_replay_command, str(job.names[0]), bots.typed(options))
        terminal.show_games(console, result, settings.game)
        terminal.show_diagnosis(console, result, settings.game, replay)
        if not reference_name(job.bots[0]):
            terminal.show_ladder(console, result, ladder_for(settings))
    for result, score in zip(results, scores, strict=True):
        if score:
            terminal.show_score(console, score, "" if is_one_bot else result.name)
    if outputs:
        heading(console, f"Wrote {', '.join(outputs)}")
    return _status(results, min_win_rate or 0)


def _replay_command(name: str, options: dict[str, Any], target: object) -> str:
    """The command that shows this very game: it repeats each option that could change a game."""
    flags = []
    for option, value in options.items():
        if option not in ("sample", "jobs", "copy"):
            values = value if isinstance(value, tuple) else [value]
            flags.append(f"--{option.replace('_', '-')}")
            flags += [f"{each:.15g}" if isinstance(each, float) else str(each) for each in values]
    game = [name, str(target)]
    has_dash = any(word.startswith("-") for word in game)
    return bots.command_line(["replay", *([*flags, "--", *game] if has_dash else [*game, *flags])])


def _status(results: Sequence[Result], min_win_rate: float) -> int:
    short = [result for result in results if result.win_rate < min_win_rate]
    for result in short:
        rate, least = percent(result.win_rate), percent(min_win_rate)
        note(f"{result.name} won {rate}, below the minimum of {least}.")
    return FAILED if short or any(result.status == "not_loaded" for result in results) else 0
