"""What the commands that run a bot share: their settings, their progress and their warnings."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from wordypy.assignment.choosing import FILE_NAME, choose_settings
from wordypy.cli.options import COUNT, Command, Number
from wordypy.cli.output import check_outputs
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.execution.launch import COPY_WAYS, Playable
from wordypy.files import FilePath
from wordypy.grading.evaluate import Progress
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.lookup import find_bot
from wordypy.options import GameOptions
from wordypy.report.console import progress_bar
from wordypy.submissions.submission import Submission, split_class
from wordypy.text import printable

if TYPE_CHECKING:
    from wordypy.assignment.file import Assignment

_PROTECTIONS = {
    "limits": "limit its memory",
    "files": "keep it away from your files",
    "network": "keep it off the network",
}

assignment_option = click.option(
    "--assignment",
    "assignment_file",
    metavar="FILE",
    help="Use this assignment's game and limits.  [default: an assignment.toml beside the bot]",
)
sample_option = click.option(
    "--sample", type=COUNT, metavar="N", help="Play only N targets, picked by the seed."
)
copy_option = click.option(
    "--copy",
    type=click.Choice(COPY_WAYS),
    help="Copy a bot only this way. Windows has no fork, and uses deepcopy.",
)


def command_settings(
    options: GameOptions,
    limits: dict[str, Any],
    assignment_file: str | None,
    names: Sequence[str],
    *,
    public: bool = False,
) -> tuple[Settings, "Assignment | None"]:
    """The game and the limits, from the options or from an assignment."""
    source = click.get_current_context().get_parameter_source
    given = {k: v for k, v in vars(options).items() if source(k) == ParameterSource.COMMANDLINE}
    settings, assignment = choose_settings(given, assignment_file, names, _note, public=public)
    return replace(settings, limits=replace(settings.limits, **limits)), assignment


def _note(text: str) -> None:
    click.echo(printable(text), err=True)


def find_bots(
    names: Sequence[str],
    settings: Settings,
    outputs: Sequence[str | None],
    options: GameOptions,
    assignment: "Assignment | None",
    assignment_file: str | None,
) -> list[Playable]:
    """The bots of these names. An output that would overwrite any input is refused."""
    for name in names:
        _refuse_a_class(name)
    bots = [find_bot(name, settings.game) for name in names]
    games = [assignment.options, assignment.public_options] if assignment else [options]
    inputs: list[FilePath | None] = [file for game in games for file in (game.words, game.answers)]
    for name, bot in zip(names, bots, strict=True):
        path, _ = split_class(name)
        files = bot.files if isinstance(bot, Submission) else ()
        inputs += [path, path.parent / FILE_NAME, *(path / file for file in files)]
    check_outputs(outputs, [*inputs, assignment_file, FILE_NAME])
    return bots


def _refuse_a_class(name: str) -> None:
    """Asked of the names alone, since a whole class may be past the limits of one submission."""
    if not (os.path.isdir(name) or (name.lower().endswith(".zip") and zipfile.is_zipfile(name))):
        return
    from wordypy.classroom.platforms import platform_of
    from wordypy.classroom.platforms.listing import open_source

    with open_source(Path(name)) as listing:
        platform = platform_of(entry.path for entry in listing.entries)
    if platform:
        command = command_line(["class", "grade", name, "--out", "results"])
        raise InputError(f"{name} is a whole class from {platform}, not one bot. Run: {command}")


def told_apart(results: list[Result], names: Sequence[str]) -> list[Result]:
    """Two files of the same name go by their paths."""
    short = [result.name for result in results]
    return [
        replace(result, name=name) if short.count(result.name) > 1 else result
        for result, name in zip(results, names, strict=True)
    ]


@contextmanager
def watched(games: int) -> Iterator[Callable[[str], Progress]]:
    """A progress bar, and a way to point it at the next bot."""
    with progress_bar() as bar:
        task = bar.add_task("", total=games)

        class Shown(Progress):
            def games_done(self, count: int) -> None:
                bar.update(task, completed=count)

            def notice(self, text: str) -> None:
                bar.console.print(printable(text))

        def progress_of(name: str) -> Progress:
            bar.reset(task, description=printable(name))
            return Shown()

        yield progress_of


def warn_of_weak_isolation(isolations: Iterable[list[str]]) -> None:
    """Say once what this system could not do for the bots that ran in a child process."""
    children = [isolation for isolation in isolations if "process" in isolation]
    missing = [text for name, text in _PROTECTIONS.items() if any(name not in i for i in children)]
    if missing:
        click.echo(
            f"Note: the bot has its own process and time limits, but this system cannot "
            f"{', or '.join(missing)}. Run only code that you trust.",
            err=True,
        )


def command_line(arguments: list[str]) -> str:
    """A `wordypy` command that works in the user's shell, whether or not it is on the PATH."""
    script = shutil.which("wordypy", path=os.path.dirname(sys.executable))
    if script and shutil.which("wordypy") == script:
        program = ["wordypy"]
    else:
        path = Path(script or sys.executable)
        is_near = path.is_relative_to(Path.cwd())
        program = [os.path.join(".", path.relative_to(Path.cwd())) if is_near else str(path)]
        program += [] if script else ["-m", "wordypy"]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([*program, *arguments])


_SECONDS = Number(min=0, max=1e6, min_open=True)
_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "time": (_SECONDS, "S", "CPU seconds for the whole bot."),
    "load_time": (_SECONDS, "S", "CPU seconds to load and make the first guess."),
    "move_time": (_SECONDS, "S", "CPU seconds for each later guess."),
    "memory": (click.IntRange(min=64), "MB", "Memory for the bot."),
    "file_size": (COUNT, "MB", "Files that the bot may write."),
    "processes": (COUNT, "N", "Threads that the bot may run at once."),
}


def limit_options(command: Command) -> Command:
    """The command receives `limits`: a dict of those that were given."""

    @functools.wraps(command)
    def gather(**values: Any) -> Any:
        given = {name: value for name in _OPTIONS if (value := values.pop(name)) is not None}
        return command(**values, limits=given)

    wrapped: Command = gather
    for name, (kind, metavar, purpose) in reversed(_OPTIONS.items()):
        text = f"{purpose}  [default: {getattr(Limits, name)}]"
        wrapped = click.option(_flag(name), type=kind, metavar=metavar, help=text)(wrapped)
    return wrapped


def limit_flags(limits: dict[str, Any]) -> list[str]:
    return [word for name, value in limits.items() for word in (_flag(name), f"{value:.15g}")]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
