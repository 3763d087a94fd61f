"""The options that limit a bot."""

import functools
from typing import Any

import click

from wordypy.cli.options import COUNT, Command, Number
from wordypy.runner.limits import Limits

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
