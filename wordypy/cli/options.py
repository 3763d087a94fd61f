"""Options that mean the same in every command."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

from wordypy.alphabet import LETTERS
from wordypy.cli.output import check_outputs
from wordypy.games import RULES, AnyGame
from wordypy.options import USUAL_RULES, GameOptions
from wordypy.pool import cores

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class Number(click.FloatRange):
    """A float range that also refuses nan and inf."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


class RulesChoice(click.Choice):  # type: ignore[type-arg]
    """The name of a built-in game, or the path of a rules file."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if GameOptions(value).rules_path:
            return value
        if str(value).lower() not in RULES:
            self.fail(f"{value!r} is not one of {', '.join(RULES)}, or a FILE.py.", param, ctx)
        return super().convert(value, param, ctx)


COUNT = click.IntRange(min=1)
SECONDS = Number(min=0, min_open=True)


def together(*options: Decorator) -> Decorator:
    """Several options as one decorator. --help lists them in this order."""
    return lambda command: functools.reduce(lambda inner, add: add(inner), options[::-1], command)


def rules_option(default: str) -> Decorator:
    return click.option(
        "--rules",
        type=RulesChoice(RULES, case_sensitive=False),
        metavar="NAME",
        default=default,
        show_default=True,
        help=f"The game: {', '.join(RULES)}, or a FILE.py of your own rules.",
    )


def game_options(default_rules: str = USUAL_RULES) -> Decorator:
    """The options that choose a game. Each is named after a field of GameOptions."""
    return together(
        rules_option(default_rules),
        click.option("--words", metavar="FILE", help="The word list.  [default: words.txt]"),
        click.option("--answers", metavar="FILE", help="Possible targets.  [default: all words]"),
        click.option("--length", type=COUNT, metavar="N", help="Use the words of N letters."),
        click.option(
            "--letters",
            type=click.Choice(LETTERS, case_sensitive=False),
            metavar="WHICH",
            default=GameOptions.letters,
            help="a-z, any (keep every letter) or fold (drop accents).  [default: a-z]",
        ),
        click.option(
            "--range", type=(int, int), metavar="LOW HIGH", help="For numbers.  [default: 1 100]"
        ),
        click.option("--attempts", type=COUNT, metavar="N", help="Guesses allowed in a game."),
    )


def seed_option(default: int | None) -> Decorator:
    return click.option(
        "--seed", type=int, metavar="N", default=default, help="The same seed gives the same games."
    )


jobs_option = click.option(
    "--jobs", type=COUNT, metavar="N", default=cores, help="Cores to use.  [default: all]"
)
json_option = click.option(
    "--json", "json_file", metavar="FILE", help="Write the result as JSON; - is standard output."
)


def load_game(options: dict[str, Any], *outputs: str | None) -> AnyGame:
    """Load the game, once it is sure that no output would overwrite its files."""
    given = GameOptions(**options)
    check_outputs(outputs, [given.rules_path, given.words, given.answers])
    return given.game()
