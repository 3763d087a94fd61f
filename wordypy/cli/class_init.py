"""`wordypy class init`: an assignment file, and the starter pack that goes with it."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import click

from wordypy.assignment.appraisal import appraise_game, grade_solution
from wordypy.assignment.file import FILE_NAME, Assignment, default_assignment, read_assignment
from wordypy.assignment.own_files import require_a_free_name, rules_copy
from wordypy.assignment.pack import PACK_NAME, build_pack
from wordypy.assignment.verifying import verify
from wordypy.assignment.writing import assignment_files
from wordypy.cli.bots import watch_reference_bot
from wordypy.cli.class_shared import folder_argument, note, say
from wordypy.cli.options import game_options
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.options import GameOptions, read_rules
from wordypy.words import read_words


@click.command("init")
@folder_argument
@game_options()
@click.option("--title", metavar="TEXT", help="The assignment's name in your gradebook.")
@click.option("--require-letter", is_flag=True, help="Students write their own Letter too.")
@click.option("--picture", is_flag=True, help="Bots are told their feedback as a picture.")
def command(
    folder: Path, title: str | None, require_letter: bool, picture: bool, **game: Any
) -> None:
    """Write assignment.toml and a starter pack for students.

    Run it again after you edit assignment.toml: that file is kept, and the pack is made anew.
    """
    file, options = folder / FILE_NAME, GameOptions(**game)
    if not file.exists():
        has_tiles = options.game().shows_tiles
        if picture and not has_tiles:
            raise InputError(f"--picture cannot be met: {options.rules} has no pictures.")
        if require_letter and not has_tiles:
            raise InputError(f"--require-letter cannot be met: {options.rules} has no Letter.")
        assignment = default_assignment(options, "picture" if picture else None)
        assignment = replace(assignment, require_letter=require_letter)
        _write_new(folder, replace(assignment, title=(title or "").strip() or assignment.title))
        say(f"Wrote {file}. After you edit it, run this command again to update the pack.")
    elif options != GameOptions() or title or require_letter or picture:
        raise InputError(f"{file} exists. Edit it, then run this again without options.")
    assignment = read_assignment(file)
    for line in verify(assignment):
        note(line)
    for line in chain(appraise_game(assignment, watch_reference_bot), grade_solution(assignment)):
        say(line)
    write_whole(folder / PACK_NAME, build_pack(assignment, folder, watch_reference_bot))
    say(f"Wrote {folder / PACK_NAME}. Give this to your students.")


def _write_new(folder: Path, assignment: Assignment) -> None:
    files = assignment_files(assignment)
    for name in rules_copy(assignment.options.load()[0]):
        require_a_free_name("The rules file", name, [])
        if (path := folder / name).exists() and read_rules(path).source != files.pop(name).decode():
            raise InputError(f"Will not overwrite {path}. Move it away, or give --rules {path}.")
    for path in (folder / name for name in list(files) if (folder / name).exists()):
        # A list that is there already may stay, if it is the very list that was asked for.
        words = read_words(path, letters=assignment.options.letters).words
        if list(words) != files.pop(path.name).decode().split():
            raise InputError(
                f"Will not overwrite {path}. Move it away, or give it as --{path.stem} {path}."
            )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for name, content in files.items():
        write_whole(folder / name, content)
