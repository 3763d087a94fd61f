"""`wordypy check`: the requirement checks."""

from dataclasses import replace
from typing import Any

import click

from wordypy.cli import FAILED
from wordypy.cli.bots import (
    assignment_option,
    command_settings,
    copy_option,
    find_bots,
    limit_options,
    warn_of_weak_isolation,
    watched,
)
from wordypy.cli.options import game_options, jobs_option, json_option
from wordypy.cli.output import STANDARD_OUTPUT, write_json, write_output
from wordypy.execution.launch import bot_name
from wordypy.grading.evaluate import check_bot
from wordypy.options import GameOptions
from wordypy.report.console import open_console
from wordypy.report.documents import checks_document
from wordypy.report.junit import checks_junit_xml
from wordypy.report.terminal import show_checks


@click.command("check", short_help="Test a bot against the assignment's requirements.")
@click.argument("name", metavar="BOT")
@game_options()
@assignment_option
@limit_options
@jobs_option
@copy_option
@json_option
@click.option("--junit", "junit_file", metavar="FILE", help="Write JUnit XML, for CI.")
def command(
    name: str,
    options: GameOptions,
    assignment_file: str | None,
    limits: dict[str, Any],
    jobs: int,
    copy: str | None,
    json_file: str | None,
    junit_file: str | None,
) -> int:
    """Test BOT against the assignment's requirements. The status is 1 if it fails one."""
    settings, assignment = command_settings(options, limits, assignment_file, [name], public=True)
    settings = replace(settings, jobs=jobs, copy=copy)
    outputs = [json_file, junit_file]
    [bot] = find_bots([name], settings, outputs, options, assignment, assignment_file)

    with watched(len(settings.targets)) as progress_of:
        checks = check_bot(bot, settings, progress_of(bot_name(bot)))
    warn_of_weak_isolation([checks.isolation])
    if json_file:
        write_json(json_file, checks_document(checks))
    if junit_file:
        write_output(junit_file, checks_junit_xml(checks))
    if STANDARD_OUTPUT not in (json_file, junit_file):
        show_checks(open_console(), checks)
    return 0 if checks.passed else FAILED
