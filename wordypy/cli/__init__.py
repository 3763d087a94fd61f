"""The `wordypy` command. Each subcommand is the `command` of its own file here."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from wordypy import __version__
from wordypy.errors import GraderError, InputError, MissingPackageError, NoSolverError
from wordypy.text import note

FAILED = 1
BAD_INPUT = 2
GRADER_FAILED = 3
INTERRUPTED = 130


class _LazyGroup(click.Group):
    """Imports only the command that is run, so that none pays for another's libraries."""

    def __init__(self, *arguments: Any, lazy: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._names = lazy.split()  # In the order that --help lists them.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args or ["--help"])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            choices = ", ".join(self._names)
            raise click.UsageError(f"No command is called {cmd_name!r}. Choose from {choices}.")
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        module = cmd_name if self.name == "wordypy" else f"{self.name}_{cmd_name}"
        try:
            return _import_command(f"wordypy.cli.{module}")
        except NoSolverError:
            return _needs_the_solver


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1)
def _needs_the_solver(arguments: tuple[str, ...]) -> None:
    """Not in a starter pack's copy, which has no solver."""
    raise NoSolverError


def _import_command(module: str) -> click.Command:
    """What an import makes is never garbage, and searching it for some slows every start."""
    if module not in sys.modules:
        gc.disable()
        try:
            importlib.import_module(module)
            gc.freeze()
        finally:
            gc.enable()
    command: click.Command = sys.modules[module].command
    return command


@click.group(
    cls=_LazyGroup,
    lazy="new check grade replay compare play stats hint review solve class web",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="wordypy")
def wordypy() -> None:
    """Write a bot that guesses words, and grade it on every one of them.

    Start with `wordypy new my_bot.py`, or see the reference bots with `wordypy grade`.
    """


@wordypy.group(
    "class", cls=_LazyGroup, lazy="init grade show repair override checked marks export gradescope"
)
def whole_class() -> None:
    """Grade a whole class, from the LMS download to the gradebook."""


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
    note(message)
    sys.exit(status)
