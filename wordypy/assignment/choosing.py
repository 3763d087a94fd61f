"""Chooses how a bot is evaluated: by an assignment that is named or found, or by options."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordypy.errors import InputError
from wordypy.files import FilePath
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions

if TYPE_CHECKING:
    from wordypy.assignment.file import Assignment

FILE_NAME = "assignment.toml"


def choose_settings(
    given: dict[str, Any],
    named: FilePath | None,
    bots: Iterable[object],
    say: Callable[[str], None],
    *,
    public: bool = False,
) -> tuple[Settings, "Assignment | None"]:
    """`given` holds the game options that the user gave. With `public`, no private list is used.

    Without a `named` assignment, one that lies beside the bots or in this folder is used, as in a
    starter pack, unless the options ask for another game.
    """
    assignment, file = None, named or _found_near(bots)
    if file:
        from wordypy.assignment.file import read_assignment  # Most runs have no TOML to read.

        assignment = read_assignment(file)
        assignment = assignment.public() if public or not named else assignment
        if other := _first_difference(assignment.options, given):
            if named:
                raise InputError(f"The assignment sets the game, so leave out --{other}.")
            say(f"Not using {file}, since --{other} asks for another game.")
            assignment = None
        elif not named:
            say(f"Using the game, the limits and the rubric of {file}.")
    game, notes = (assignment.options if assignment else GameOptions(**given)).load()
    for note in notes:
        say(note)
    return (assignment.settings() if assignment else Settings(game)), assignment


def _found_near(bots: Iterable[object]) -> Path | None:
    folders = [os.path.dirname(bot) if isinstance(bot, str | os.PathLike) else "" for bot in bots]
    # Several students' folders could each hold a copy of their own.
    places = [*set(folders), ""] if len(set(folders)) == 1 else [""] * bool(folders)
    files = (Path(folder, FILE_NAME) for folder in places)
    return next((file for file in files if os.path.isfile(file)), None)


def _first_difference(options: GameOptions, given: dict[str, Any]) -> str | None:
    """The first option that would change this game."""

    def facts(options: GameOptions) -> tuple[object, ...]:
        game = options.load()[0]
        return game.rules, game.attempts, game.answers, getattr(game, "words", ())

    for name, value in given.items():
        try:
            if facts(replace(options, **{name: value})) != facts(options):
                return name
        except InputError:
            return name
    return None
