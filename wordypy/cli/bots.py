"""What `grade`, `check` and `replay` share: their settings, their progress and their warnings."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordypy.cli.options import COUNT, Command, Number, load_game
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.execution.launch import COPY_WAYS, Playable
from wordypy.files import FilePath
from wordypy.grading.evaluate import Progress
from wordypy.grading.settings import Settings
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
    "--assignment", "assignment_file", metavar="FILE", help="Use this assignment's game and limits."
)
copy_option = click.option(
    "--copy",
    type=click.Choice(COPY_WAYS),
    help="Copy a bot only this way. Windows has no fork, and uses deepcopy.",
)


def choose_settings(
    options: GameOptions,
    limits: dict[str, Any],
    assignment_file: str | None,
    *,
    public: bool = False,
) -> tuple[Settings, "Assignment | None"]:
    """The game and the limits, from the options or from an assignment or its public part."""
    if assignment_file is None:
        return Settings(load_game(options), limits=Limits(**limits)), None
    if options != GameOptions():
        raise InputError(f"The assignment sets the game, so leave out {options.flags()[0]}.")
    from wordypy.assignment.file import read_assignment

    assignment = read_assignment(assignment_file)
    used = assignment.public() if public else assignment
    load_game(used.options)  # For its notes.
    return replace(used.settings(), limits=replace(used.limits, **limits)), assignment


def word_files(options: GameOptions, assignment: "Assignment | None") -> list[FilePath | None]:
    games = [assignment.options, assignment.public_options] if assignment else [options]
    return [file for game in games for file in (game.words, game.answers)]


def input_files(name: str, bot: Playable) -> list[Path]:
    """The files that a bot was read from, which no output may overwrite."""
    path, _ = split_class(name)
    return [path, *(path / file for file in bot.files)] if isinstance(bot, Submission) else [path]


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
