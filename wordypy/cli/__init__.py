"""The `wordypy` command. Each subcommand is the `command` of its own file here."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from wordypy import __version__
from wordypy.errors import GraderError, InputError, MissingPackageError
from wordypy.text import printable

FAILED = 1
BAD_INPUT = 2
GRADER_FAILED = 3
INTERRUPTED = 130


class _LazyGroup(click.Group):
    """Imports only the command that is run, so that none pays for another's libraries."""

    def __init__(self, *arguments: Any, lazy: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.invoke_without_command, self.no_args_is_help = True, False
        self._names = lazy.split()  # In the order that --help lists them.

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            choices = ", ".join(self._names)
            raise click.UsageError(f"No command is called {cmd_name!r}. Choose from {choices}.")
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        module = cmd_name if self.name == "wordypy" else f"{self.name}_{cmd_name}"
        command: click.Command = importlib.import_module(f"wordypy.cli.{module}").command
        return command


@click.group(
    cls=_LazyGroup,
    lazy="new check grade replay compare play stats hint review solve class",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="wordypy")
@click.pass_context
def wordypy(context: click.Context) -> None:
    """Write a bot that guesses words, and grade it on every one of them.

    Start with `wordypy new my_bot.py`, or see the reference bots with `wordypy grade`.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@wordypy.group(
    "class", cls=_LazyGroup, lazy="init grade show repair override marks export gradescope"
)
@click.pass_context
def whole_class(context: click.Context) -> None:
    """Grade a whole class, from the LMS download to the gradebook."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and turn whatever goes wrong into one line and an exit status."""
    # NumPy's thread pool costs more to start than our small products could gain from it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = wordypy.main(arguments, prog_name="wordypy", standalone_mode=False)
    except click.Abort:
        _stop("Interrupted.", INTERRUPTED)
    except click.ClickException as error:
        _stop(f"Error: {error.format_message()}", BAD_INPUT)
    except InputError as error:
        _stop(f"Error: {error}", BAD_INPUT)
    except MissingPackageError as error:
        _stop(f"Error: {error}", GRADER_FAILED)
    except (GraderError, OSError) as error:
        _stop(f"WordyPy itself failed: {error}", GRADER_FAILED)
    except Exception:
        sys.excepthook(*sys.exc_info())
        _stop("WordyPy itself failed. This is a bug in WordyPy, not in a bot.", GRADER_FAILED)
    sys.exit(status or 0)


def _stop(message: str, status: int) -> NoReturn:
    print(printable(message), file=sys.stderr)
    sys.exit(status)
