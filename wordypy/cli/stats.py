"""`wordypy stats`: a person's record at `wordypy play`."""

import os
from dataclasses import asdict

import click

from wordypy.cli.options import json_option, rules_option
from wordypy.cli.output import STANDARD_OUTPUT, check_outputs, write_json
from wordypy.play.ending import record
from wordypy.play.session import show
from wordypy.play.store import read_statistics, statistics_file
from wordypy.report.console import open_console
from wordypy.text import printable

JSON_FORMAT = 1


@click.command("stats")
@rules_option("wordle")
@json_option
def command(rules: str, json_file: str | None) -> None:
    """Show your record at `wordypy play`.

    Each rule set has its own. WORDYPY_HOME sets the folder where they are kept.
    """
    path, rules = statistics_file(), os.path.basename(rules)  # A rules file goes by its name.
    check_outputs([json_file], [path])
    statistics = read_statistics(path, rules, warn)
    write_json(json_file, {"format": JSON_FORMAT, **asdict(statistics)})
    if json_file != STANDARD_OUTPUT:
        console = open_console()
        show(console, record(console, rules, statistics))


def warn(message: str) -> None:
    click.echo(printable(f"Warning: {message}"), err=True)
