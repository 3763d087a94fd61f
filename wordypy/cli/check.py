"""`wordypy check`: the requirement checks."""

from pathlib import Path
from typing import Any

import click

from wordypy.assignment import FILE_NAME
from wordypy.cli import FAILED, bots
from wordypy.cli.options import jobs_option, json_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json, write_output
from wordypy.errors import InputError
from wordypy.evaluation.evaluate import check_bot
from wordypy.report.checks import checks_report
from wordypy.report.console import open_console, show
from wordypy.report.documents import checks_document


@click.command("check", short_help="Test a bot against the assignment's requirements.")
@click.argument("name", metavar="BOT", required=False)
@bots.bot_options
@bots.sample_option
@jobs_option
@bots.copy_option
@bots.details_option
@json_option
@bots.junit_option
def command(
    name: str | None, details: bool, json_file: str | None, junit_file: str | None, **options: Any
) -> int:
    """Test BOT against the assignment's requirements. The status is 1 if it fails one."""
    job = bots.prepare_job([name or _own_bot()], options, [json_file, junit_file], public=True)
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


def _own_bot() -> str:
    """In a starter pack, the one starter that has been worked on."""
    from wordypy.assignment.starters import own_bots  # Only a starter pack needs it.

    found = own_bots(Path()) if Path(FILE_NAME).is_file() else []
    if len(found) != 1:
        raise InputError("Name the bot to check, as in `wordypy check my_bot.py`.")
    return str(found[0])
