"""`wordypy new`: a starter bot with the word list beside it, or a rules file."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from wordypy.assignment.starters import next_commands, quoted, rules_text, starter_text
from wordypy.cli.options import rules_option
from wordypy.errors import InputError
from wordypy.interfaces.picture import PILLOW
from wordypy.options import USUAL_RULES, GameOptions
from wordypy.text import printable
from wordypy.words import SHIPPED_WORDS

_IMPORTED_NAMES = sys.stdlib_module_names | {"wordypy", "numpy", "click", "rich", "PIL"}


@click.command("new")
@click.argument("file")
@click.option("--course", is_flag=True, help="Stubs of both Letter and Bot, to write from nothing.")
@click.option("--picture", is_flag=True, help="A bot that is told its feedback as a picture.")
@click.option("--game", is_flag=True, help="Write the rules of a game of your own, not a bot.")
@rules_option(USUAL_RULES)
def command(file: str, course: bool, picture: bool, game: bool, rules: str) -> None:
    """Write a starter bot to FILE, a .py or an .ipynb.

    The word list is put beside it as words.txt. Nothing is ever overwritten.
    """
    if game and (course or picture or rules != USUAL_RULES):
        raise click.UsageError("--game writes rules and not a bot, so it takes no other option.")
    lines = _new_game(file) if game else _new_bot(file, course, picture, rules)
    click.echo(printable("\n".join(lines)))


def _new_game(file: str) -> list[str]:
    if Path(file).suffix != ".py":
        raise InputError(f"{file} must end in .py, as in my_game.py.")
    _write_program(file, rules_text(), "game")
    return [
        f"Wrote {Path(file)}. Put your own rules in it, and then try them:",
        f"  wordypy play --rules {quoted(file)}",
        f"  wordypy class init homework --rules {quoted(file)}",
    ]


def _new_bot(file: str, course: bool, picture: bool, rules: str) -> list[str]:
    _write_program(file, starter_text(file, rules, course=course, picture=picture), "bot")
    lines = [f"Wrote {Path(file)}."]
    if GameOptions(rules).load()[0].listed_words:
        words = Path(file).with_name("words.txt")
        is_new = _create(words, Path(SHIPPED_WORDS).read_bytes())
        lines.append(f"Wrote {words}." if is_new else f"Kept the {words} that was already there.")
    if picture and not find_spec("PIL"):
        lines.append(f'It needs Pillow: python -m pip install "{PILLOW}"')
    lines.append("Open it and work through the TODOs. After each one, try:")
    return lines + [f"  {line}" for line in next_commands(file, rules)]


def _write_program(file: str, text: str, what: str) -> None:
    path = Path(file)
    if path.suffix == ".py" and path.stem in _IMPORTED_NAMES:
        other = f"{path.stem}_{what}.py"
        raise InputError(f"{path.name} would hide the module {path.stem}. Try {other}.")
    if not _create(path, text.encode("utf-8", errors="replace")):
        raise InputError(f"{file} already exists, and was left as it is. Choose another name.")


def _create(path: Path, content: bytes) -> bool:
    """Write a file unless its name is taken, even by a broken link."""
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return True
