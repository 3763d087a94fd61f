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
from wordypy.evaluation.scoring import staged
from wordypy.grading.basic_checks import broken_games
from wordypy.grading.results import Findings, Result
from wordypy.lookup import Job
from wordypy.report.blocks import Block, Details, Heading, unfolded
from wordypy.report.console import open_console, show
from wordypy.report.documents import grade_document
from wordypy.report.grade import grade_report, results_report
from wordypy.report.summary import what_was_played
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
@bots.details_option
@json_option
@click.option("--html", "html_file", metavar="FILE", help="Write a page with every game.")
@bots.junit_option
def command(
    names: Sequence[str],
    min_win_rate: float | None,
    details: bool,
    json_file: str | None,
    html_file: str | None,
    junit_file: str | None,
    **options: Any,
) -> int:
    """Play each BOT on every word, and report its win rate.

    BOT is a .py or .ipynb file, FILE:Class, a folder, a zip, a saved strategy tree, or the name
    of a reference bot. Without one, your own bot plays in a starter pack, and elsewhere every bot
    in bots/.
    """
    outputs = [file for file in (json_file, html_file, junit_file) if file is not None]
    job = bots.prepare_job(names, options, outputs)
    is_explained = len(job.bots) == 1 or details or bool(json_file or html_file)
    settings = replace(job.settings, diagnose=is_explained)
    is_piping, report = STANDARD_OUTPUT in outputs, []
    with bots.watched(job.bots, job.settings, job.rubric, is_piping=is_piping) as watcher:
        found = [staged(each, job.rubric) for each in evaluate_many(job.bots, settings, watcher)]
        if html_file or not is_piping:  # It may take a while, if reference bots have to play.
            report = _report(job, found, bots.typed(options), is_whole=details or bool(html_file))
    results = job.results(found)

    if json_file:
        write_json(json_file, grade_document(results, settings, job.scores(found)))
    if junit_file:
        from wordypy.report.junit import junit_xml  # XML and Jinja are slow to import.

        pairs = zip(results, found, strict=True)
        excused = [result.name for result, each in pairs if not _lacks_a_bot(each)]
        write_output(junit_file, junit_xml(results, settings.game, min_win_rate, excused))
    if html_file:
        from wordypy.report.html import report_page

        write_output(html_file, report_page(report, results, settings.game))
    if not is_piping:
        wrote = [Heading(f"Wrote {', '.join(outputs)}")] if outputs else []
        show(open_console(), [*bots.as_asked(report, details), *wrote])
    is_short = _falls_short(results, min_win_rate or 0)
    return FAILED if is_short or any(map(_lacks_a_bot, found)) else 0


def _report(
    job: Job, found: Sequence[Findings], options: dict[str, Any], *, is_whole: bool
) -> list[Block]:
    """One bot's report, or a table of several with the report of each among its details."""
    results, scores, about = job.results(found), job.scores(found), what_was_played(job.settings)

    def report_of(index: int) -> list[Block]:
        result = results[index]
        # The ladder may have to be measured, and a bot with a mistake has more pressing news.
        is_sound = not (result.causes or broken_games(result))
        is_ranked = len(results) == 1 and not reference_name(job.bots[0])
        has_ladder = is_ranked and result.status == "graded" and (is_sound or is_whole)
        return grade_report(
            result,
            job.settings.game,
            found[index].checks,
            scores[index],
            ladder=ladder_for(job.settings) if has_ladder else None,
            replay=partial(_replay_command, str(job.names[index]), options),
            about=about,
        )

    if len(results) == 1:
        return report_of(0)
    each = [report_of(index) for index in range(len(results))] if is_whole else []
    details = Details([block for report in each for block in unfolded(report)])
    return [*results_report(results, scores, about), details]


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


def _falls_short(results: Sequence[Result], min_win_rate: float) -> bool:
    short = [result for result in results if result.win_rate < min_win_rate]
    for result in short:
        rate, least = percent(result.win_rate), percent(min_win_rate)
        note(f"{result.name} won {rate}, below the minimum of {least}.")
    return bool(short)


def _lacks_a_bot(found: Findings) -> bool:
    """An early stage of an assignment may be passed without one."""
    return found.result.status == "not_loaded" and not (found.checks and found.checks.passed)
