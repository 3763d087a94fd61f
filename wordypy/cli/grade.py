"""`wordypy grade`: play each bot on every word."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click
from rich.console import Console

from wordypy.cli import FAILED
from wordypy.cli.bots import (
    assignment_option,
    command_line,
    command_settings,
    copy_option,
    find_bots,
    limit_flags,
    limit_options,
    sample_option,
    told_apart,
    warn_of_weak_isolation,
    watched,
)
from wordypy.cli.options import Number, game_options, jobs_option, json_option, seed_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json, write_output
from wordypy.execution.launch import Playable
from wordypy.grading.ladder import ladder_for
from wordypy.grading.many import evaluate_many
from wordypy.grading.results import Result
from wordypy.grading.scoring import Score, expected_score
from wordypy.grading.settings import Settings
from wordypy.lookup import every_bot
from wordypy.options import GameOptions
from wordypy.report import terminal
from wordypy.report.console import open_console
from wordypy.report.documents import grade_document
from wordypy.report.junit import junit_xml
from wordypy.submissions.reference import reference_name
from wordypy.text import percent, printable

if TYPE_CHECKING:
    pass


@click.command("grade", short_help="Play each bot on every word, and report its win rate.")
@click.argument("names", metavar="[BOT]...", nargs=-1)
@game_options()
@assignment_option
@seed_option(0)
@sample_option
@limit_options
@jobs_option
@copy_option
@click.option(
    "--min-win-rate", type=Number(0, 1), metavar="0..1", help="Exit with status 1 below this."
)
@json_option
@click.option("--html", "html_file", metavar="FILE", help="Write a page with every game.")
@click.option("--junit", "junit_file", metavar="FILE", help="Write JUnit XML, for CI.")
def command(
    names: Sequence[str],
    options: GameOptions,
    assignment_file: str | None,
    seed: int,
    sample: int | None,
    limits: dict[str, Any],
    jobs: int,
    copy: str | None,
    min_win_rate: float | None,
    json_file: str | None,
    html_file: str | None,
    junit_file: str | None,
) -> int:
    """Play each BOT on every word, and report its win rate.

    BOT is a .py or .ipynb file, FILE:Class, a folder, a zip, a saved strategy tree, or the name
    of a reference bot. Without one, every bot in bots/ plays.
    """
    settings, assignment = command_settings(options, limits, assignment_file, names)
    settings = replace(settings, seed=seed, sample=sample or settings.sample, jobs=jobs, copy=copy)
    names = names or every_bot(settings.game)
    outputs = [json_file, html_file, junit_file]
    bots = find_bots(names, settings, outputs, options, assignment, assignment_file)

    with watched(len(settings.targets)) as progress_of:
        diagnose = len(bots) == 1 or bool(json_file or html_file)
        found = evaluate_many(bots, replace(settings, diagnose=diagnose), progress_of)
    results = told_apart([each.result for each in found], names)
    warn_of_weak_isolation(result.isolation for result in results)
    scores = [
        expected_score(assignment.rubric, settings, each) if assignment else None for each in found
    ]
    _write_files(results, scores, settings, min_win_rate, *outputs)

    if STANDARD_OUTPUT not in outputs:
        console = open_console()
        if len(results) == 1:
            terminal.show_causes(console, results[0].causes)
        terminal.show_leaderboard(console, results, settings)
        for result in results:
            terminal.show_messages(console, result, with_losses=len(results) > 1)
        if len(results) == 1 and results[0].status == "graded":
            flags = ["--assignment", assignment_file] if assignment_file else options.flags()
            flags += [*(["--seed", str(seed)] if seed else []), *limit_flags(limits)]
            _show_one(console, names[0], bots[0], results[0], settings, flags)
        for result, earned in zip(results, scores, strict=True):
            if earned:
                terminal.show_score(console, earned, result.name if len(results) > 1 else "")
        if written := [file for file in outputs if file]:
            terminal.heading(console, f"Wrote {', '.join(written)}")
    return _status(results, min_win_rate)


def _write_files(
    results: Sequence[Result],
    scores: Sequence[Score | None],
    settings: Settings,
    min_win_rate: float | None,
    json_file: str | None,
    html_file: str | None,
    junit_file: str | None,
) -> None:
    if json_file:
        write_json(json_file, grade_document(results, settings, scores))
    if junit_file:
        write_output(junit_file, junit_xml(results, min_win_rate))
    if html_file:
        from wordypy.report.html import report_page  # Jinja is slow to import.

        write_output(html_file, report_page(results, settings))


def _show_one(
    console: Console, name: str, bot: Playable, result: Result, settings: Settings, flags: list[str]
) -> None:
    def replay_command(target: object) -> str:
        game = [name, str(target)]
        has_dash = any(word.startswith("-") for word in game)
        return command_line(["replay", *([*flags, "--", *game] if has_dash else [*game, *flags])])

    terminal.show_games(console, result, settings.game)
    terminal.show_diagnosis(console, result, settings.game, replay_command)
    if not reference_name(bot):
        terminal.show_ladder(console, result, ladder_for(settings))


def _status(results: Sequence[Result], min_win_rate: float | None) -> int:
    short = [result for result in results if result.win_rate < (min_win_rate or 0)]
    for result in short:
        rates = f"{percent(result.win_rate)}, below the minimum of {percent(min_win_rate or 0)}"
        click.echo(printable(f"{result.name} won {rates}."), err=True)
    return FAILED if short or any(result.status == "not_loaded" for result in results) else 0
