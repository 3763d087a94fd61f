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
    with bots.watched(job.bots, job.settings) as progress:
        checks = check_bot(bot, job.settings, progress)
    write_json(json_file, checks_document(checks))
    if junit_file:
        from wordypy.report.junit import checks_junit_xml  # XML is slow to import.

        write_output(junit_file, checks_junit_xml(checks))
    if STANDARD_OUTPUT not in (json_file, junit_file):
        show(open_console(), bots.as_asked(checks_report(checks, job.settings.game), details))
    return 0 if checks.passed else FAILED
