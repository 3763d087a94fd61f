"""`wordypy check`: the requirement checks."""

from typing import Any

import click

from wordypy.cli import FAILED, bots
from wordypy.cli.options import jobs_option, json_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json, write_output
from wordypy.evaluation.evaluate import check_bot
from wordypy.report.checks import checks_report
from wordypy.report.console import open_console, show
from wordypy.report.documents import checks_document


@click.command("check", short_help="Test a bot against the assignment's requirements.")
@click.argument("name", metavar="BOT")
@bots.bot_options
@bots.sample_option
@jobs_option
@bots.copy_option
@bots.details_option
@json_option
@bots.junit_option
def command(
    name: str, details: bool, json_file: str | None, junit_file: str | None, **options: Any
) -> int:
    """Test BOT against the assignment's requirements. The status is 1 if it fails one."""
    job = bots.prepare_job([name], options, [json_file, junit_file], public=True)
    [bot] = job.bots
    is_piping = STANDARD_OUTPUT in (json_file, junit_file)
    with bots.watched(
        job.bots, job.settings, job.rubric, is_piping=is_piping, prints_verdicts=True
    ) as watcher:
        checks = check_bot(bot, job.settings, watcher)
    if job.rubric:
        checks = job.rubric.staged(checks)
    write_json(json_file, checks_document(checks))
    if junit_file:
        from wordypy.report.junit import checks_junit_xml  # XML is slow to import.

        write_output(junit_file, checks_junit_xml(checks))
    if not is_piping:
        report = watcher.unprinted(checks_report(checks, job.settings.game))
        show(open_console(), bots.as_asked(report, details))
    return 0 if checks.passed else FAILED
