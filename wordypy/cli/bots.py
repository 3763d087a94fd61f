"""What the commands that run a bot share: their options and their progress."""

import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from wordypy.assignment.choosing import FILE_NAME
from wordypy.cli.options import COUNT, Decorator, Number, game_options, together
from wordypy.cli.output import check_outputs
from wordypy.cli.watching import TerminalWatcher
from wordypy.errors import InputError
from wordypy.evaluation.evaluate import Progress
from wordypy.evaluation.ladder import QUICK_SAMPLE
from wordypy.evaluation.scoring import Rubric
from wordypy.execution.backend import Limits
from wordypy.execution.launch import COPY_WAYS, Playable, bot_name
from wordypy.grading.settings import Settings
from wordypy.lookup import Job, prepare
from wordypy.report.blocks import Block, folded, unfolded
from wordypy.report.console import open_console, progress_bar, show
from wordypy.submissions.reference import reference_class
from wordypy.submissions.submission import Submission, split_class
from wordypy.text import note, printable

_SECONDS = Number(min=0, max=1e6, min_open=True)


def _limit(flag: str, kind: Any, metavar: str, purpose: str) -> Decorator:
    default = getattr(Limits, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, type=kind, metavar=metavar, help=f"{purpose}  [default: {default}]")


# The options of every command that runs a bot. `prepare` knows each of them by its name.
bot_options = together(
    game_options(),
    click.option(
        "--assignment",
        metavar="FILE",
        help="Use this assignment's game and limits.  [default: an assignment.toml beside the bot]",
    ),
    _limit("--time", _SECONDS, "S", "CPU seconds for the whole bot."),
    _limit("--load-time", _SECONDS, "S", "CPU seconds to load and make the first guess."),
    _limit("--move-time", _SECONDS, "S", "CPU seconds for each later guess."),
    _limit("--memory", click.IntRange(min=64), "MB", "Memory for the bot."),
    _limit("--file-size", COUNT, "MB", "Files that the bot may write."),
    _limit("--processes", COUNT, "N", "Threads that the bot may run at once."),
)
sample_option = click.option(
    "--sample", type=COUNT, metavar="N", help="Play only N targets, picked by the seed."
)
copy_option = click.option(
    "--copy",
    type=click.Choice(COPY_WAYS),
    help="Copy a bot only this way. Windows has no fork, and uses deepcopy.",
)
details_option = click.option(
    "--details", is_flag=True, help="Show all that the short report leaves out."
)
junit_option = click.option(
    "--junit", "junit_file", metavar="FILE", help="Write JUnit XML, for CI."
)


def as_asked(report: Sequence[Block], details: bool) -> list[Block]:
    """The whole report with --details, and otherwise the short one."""
    return unfolded(report) if details else folded(report, "Add --details to see the rest.")


def typed(options: dict[str, Any]) -> dict[str, Any]:
    """Only the options that the user typed, since a default must not override an assignment."""
    source = click.get_current_context().get_parameter_source
    return {name: options[name] for name in options if source(name) == ParameterSource.COMMANDLINE}


def prepare_job(
    names: Sequence[str],
    options: dict[str, Any],
    outputs: Sequence[str | None] = (),
    *,
    public: bool = False,
) -> Job:
    """Find the bots and their settings. An output that would overwrite any input is refused."""
    for name in names:
        _refuse_a_class(name)
    job = prepare(names, typed(options), public=public)
    inputs = [FILE_NAME, *(options[name] for name in ("assignment", "rules", "words", "answers"))]
    if job.assignment:
        inputs += job.assignment.paths
    for name, bot in zip(map(str, job.names), job.bots, strict=True):
        path, _ = split_class(name)
        files = bot.files if isinstance(bot, Submission) else ()
        inputs += [path, path.parent / FILE_NAME, *(path / file for file in files)]
    check_outputs(outputs, inputs)
    return job


def _refuse_a_class(name: str) -> None:
    """Only file names are read, since a class may be too large to open as one submission."""
    if not (os.path.isdir(name) or (name.lower().endswith(".zip") and zipfile.is_zipfile(name))):
        return
    from wordypy.classroom.platforms.downloads import platform_of
    from wordypy.classroom.platforms.listing import open_source

    with open_source(Path(name)) as listing:
        platform = platform_of(entry.path for entry in listing.entries)
    if platform:
        command = command_line(["class", "grade", name, "--out", "results"])
        raise InputError(f"{name} is a whole class from {platform}, not one bot. Run: {command}")


@contextmanager
def watched(
    bots: Sequence[Playable],
    settings: Settings,
    rubric: Rubric | None = None,
    *,
    is_piping: bool = False,
    prints_verdicts: bool = False,
) -> Iterator[TerminalWatcher]:
    """On a terminal, what is known so far stays in sight above a bar. Ctrl-C prints it anywhere.

    If the command `is_piping` a document to standard output, nothing else is put there.
    """
    watcher = TerminalWatcher(len(bots), settings.game, rubric, prints_verdicts and not is_piping)

    def so_far() -> list[Block]:
        return watcher.unprinted(watcher.report)

    try:
        with ExitStack() as shown:
            if sys.stderr.isatty():
                watcher.bar = shown.enter_context(progress_bar(so_far))
                name = bot_name(bots[0]) if len(bots) == 1 else f"{len(bots)} bots"
                games = len(bots) * len(settings.targets)
                watcher.bar.add_task(printable(name), total=games)
            yield watcher
    except KeyboardInterrupt:
        show(open_console(stderr=is_piping), so_far())
        raise


def watch_reference_bot(name: str, settings: Settings) -> AbstractContextManager[Progress]:
    """A pack or a page holds the reference bots' figures, which take a while on a long list."""
    if len(settings.targets) > QUICK_SAMPLE:
        note(f"The reference bot {name} plays {len(settings.targets):,} games, for the pack.")
    return watched([reference_class(name, settings.game.kind)], settings)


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
