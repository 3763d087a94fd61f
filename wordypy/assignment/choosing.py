"""Chooses how a bot is evaluated: by an assignment that is named or found, or by options."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordypy.assignment import FILE_NAME as FILE_NAME
from wordypy.errors import InputError, RulesError
from wordypy.files import FilePath
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions

if TYPE_CHECKING:
    from wordypy.assignment.file import Assignment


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
    assignment = None
    # The readers are imported late, since most runs have no TOML to read.
    if named:
        from wordypy.assignment.file import read_assignment

        assignment = read_assignment(named).public() if public else read_assignment(named)
        if other := _first_difference(assignment.options, given):
            raise InputError(f"The assignment sets the game, so leave out --{other}.")
    elif file := _found_near(bots):
        assignment = _found(file, given, say)
    game, notes = (assignment.options if assignment else GameOptions(**given)).load()
    for note in notes:
        say(note)
    return (assignment.settings() if assignment else Settings(game)), assignment


def _found(file: Path, given: dict[str, Any], say: Callable[[str], None]) -> "Assignment | None":
    from wordypy.assignment.found import UntrustedRulesError, read_found

    try:
        assignment, distrusted = read_found(file, given.get("rules"))
        other = _first_difference(assignment.options, given)
    except UntrustedRulesError:
        if "rules" not in given:
            raise
        other = "rules"
    if other:
        say(f"Not using {file}, since --{other} asks for another game.")
        return None
    say(f"Using the game, the limits and the rubric of {file}.")
    for line in distrusted:
        say(line)
    return assignment


def _found_near(bots: Iterable[object]) -> Path | None:
    folders = [_folder_of(bot) for bot in bots]
    if not folders:
        return None
    # Several students' folders could each hold a copy of their own.
    places = [folders[0], ""] if len(set(folders)) == 1 else [""]
    files = (Path(folder, FILE_NAME) for folder in places)
    return next((file for file in files if os.path.isfile(file)), None)


def _folder_of(bot: object) -> str:
    """That of its file. A class from a notebook has none, and gets the current folder."""
    if isinstance(bot, str | os.PathLike):
        return os.path.dirname(bot)
    file = getattr(sys.modules.get(bot.__module__), "__file__", None) or ""
    is_here = os.path.dirname(file) == os.getcwd()
    return "" if is_here else os.path.dirname(file)


def _first_difference(options: GameOptions, given: dict[str, Any]) -> str | None:
    """The first option that would change this game."""

    def facts(options: GameOptions) -> dict[str, Any]:
        return options.load()[0].facts() | {"letters": None}  # Those matter only by their words.

    for name, value in given.items():
        try:
            if facts(replace(options, **{name: value})) != facts(options):
                return name
        except RulesError:
            raise
        except InputError:
            return name
    return None
