"""Options that mean the same in every command."""

import functools
import math
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from wordypy.alphabet import LETTERS
from wordypy.games import RULES, AnyGame
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.text import printable

Command = Callable[..., Any]


class Number(click.FloatRange):
    """A float range that also refuses nan and inf."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


COUNT = click.IntRange(min=1)
SECONDS = Number(min=0, min_open=True)


def bundle(name: str, kind: Any, *options: Callable[[Command], Command]) -> Callable[..., Command]:
    """Add options to a command, which receives them as one dataclass in the argument `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**values: Any) -> Any:
            given = {field.name: values.pop(field.name, None) for field in fields(kind)}
            chosen = {key: value for key, value in given.items() if value is not None}
            return command(**values, **{name: kind(**chosen)})

        wrapped: Command = gather
        for add_option in reversed(options):
            wrapped = add_option(wrapped)
        return wrapped

    return decorate


def rules_option(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--rules",
        type=click.Choice(RULES, case_sensitive=False),
        metavar="NAME",
        default=default,
        show_default=True,
        help=f"The game: {', '.join(RULES)}.",
    )


def game_options(default_rules: str = GameOptions.rules) -> Callable[..., Command]:
    """The options that choose a game. The command receives them as `options`."""
    return bundle(
        "options",
        GameOptions,
        rules_option(default_rules),
        click.option("--words", metavar="FILE", help="The word list.  [default: words.txt]"),
        click.option("--answers", metavar="FILE", help="Possible targets.  [default: all words]"),
        click.option("--length", type=COUNT, metavar="N", help="Use the words of N letters."),
        click.option(
            "--letters",
            type=click.Choice(LETTERS, case_sensitive=False),
            metavar="WHICH",
            help="a-z, any (keep every letter) or fold (drop accents).  [default: a-z]",
        ),
        click.option(
            "--range", type=(int, int), metavar="LOW HIGH", help="For numbers.  [default: 1 100]"
        ),
        click.option("--attempts", type=COUNT, metavar="N", help="Guesses allowed in a game."),
    )


def seed_option(default: int | None) -> Callable[[Command], Command]:
    return click.option(
        "--seed", type=int, metavar="N", default=default, help="The same seed gives the same games."
    )


jobs_option = click.option(
    "--jobs", type=COUNT, metavar="N", default=cores, help="Cores to use.  [default: all]"
)
json_option = click.option(
    "--json", "json_file", metavar="FILE", help="Write the result as JSON; - is standard output."
)


def load_game(options: GameOptions) -> AnyGame:
    """Load the game, and say on standard error what was left out of its word files."""
    game, notes = options.load()
    for note in notes:
        click.echo(printable(note), err=True)
    return game
