"""`wordypy new`: a starter bot, and the word list beside it."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from wordypy.assignment.starters import next_commands, starter_text
from wordypy.cli.options import rules_option
from wordypy.errors import InputError
from wordypy.games import RULE_SETS
from wordypy.interfaces.picture import PILLOW
from wordypy.options import USUAL_RULES
from wordypy.text import printable
from wordypy.words import SHIPPED_WORDS

_IMPORTED_NAMES = sys.stdlib_module_names | {"wordypy", "numpy", "click", "rich", "PIL"}


@click.command("new")
@click.argument("file")
@click.option("--course", is_flag=True, help="Stubs of both Letter and Bot, to write from nothing.")
@click.option("--picture", is_flag=True, help="A bot that is told its feedback as a picture.")
@rules_option(USUAL_RULES)
def command(file: str, course: bool, picture: bool, rules: str) -> None:
    """Write a starter bot to FILE, a .py or an .ipynb.

    The word list is put beside it as words.txt. Nothing is ever overwritten.
    """
    path = Path(file)
    kind = "letter" if rules in RULE_SETS else rules
    text = starter_text(file, course=course, picture=picture, kind=kind, rules=rules)
    if path.suffix == ".py" and path.stem in _IMPORTED_NAMES:
        raise InputError(f"{path.name} would hide the module {path.stem}. Try {path.stem}_bot.py.")
    if not _create(path, text.encode("utf-8", errors="replace")):
        raise InputError(f"{file} already exists, and was left as it is. Choose another name.")

    lines = [f"Wrote {path}."]
    if kind != "number":
        words = path.with_name("words.txt")
        is_new = _create(words, Path(SHIPPED_WORDS).read_bytes())
        lines.append(f"Wrote {words}." if is_new else f"Kept the {words} that was already there.")
    if picture and not find_spec("PIL"):
        lines.append(f'It needs Pillow: python -m pip install "{PILLOW}"')
    lines.append("Open it and work through the TODOs. After each one, try:")
    lines += [f"  {line}" for line in next_commands(file, rules)]
    click.echo(printable("\n".join(lines)))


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
