"""The file that a student starts from, as a script or as a notebook."""

import ast
import json
import re
from collections.abc import Sequence
from pathlib import Path, PurePath
from string import Template

from wordypy.errors import InputError
from wordypy.options import USUAL_RULES
from wordypy.submissions.sources import read_source

TEMPLATES = Path(__file__).with_name("templates")
_BEFORE_HANDING_IN = """## Before you hand it in

Restart the kernel, run all the cells, and save. A running notebook remembers code that you have
since deleted or renamed, but the grader sees only the saved file."""


def starter_text(
    filename: str,
    *,
    course: bool = False,
    picture: bool = False,
    kind: str = "letter",
    rules: str | None = None,
    first_cell: str = "",
    letters: str | None = None,
    commands: Sequence[str] = (),
) -> str:
    """A .py or an .ipynb, by its name. Its commands name `rules`, or the usual ones of the kind.

    With `course`, it has stubs of both Letter and Bot, which inherit from nothing. With
    `picture`, the bot is told its feedback as one. Given a pack's `letters`, its demo plays the
    pack's words.txt. A script suggests `commands`, if given, in place of the usual ones.
    """
    if course and kind != "letter":
        raise InputError(f"The course's Letter and Bot do not play the {kind} game.")
    if picture and kind != "letter":
        raise InputError(f"The {kind} game has no pictures.")
    path = PurePath(filename)
    rules = rules or (USUAL_RULES if kind == "letter" else kind)
    code = _template("course_bot" if course else f"{kind}_bot")
    if picture:
        code = _template("course_picture_bot" if course else "picture_bot")
    if path.suffix == ".ipynb":
        return _notebook(code, "Bot" if course else "MyBot", rules, first_cell)
    if path.suffix != ".py":
        raise InputError(f"{filename} must end in .py or .ipynb, as in my_bot.py.")
    lines = "".join(f"#     {line}\n" for line in commands or next_commands(path.name, rules))
    script = f"# A WordyPy bot. Work through the TODOs, and after each one try:\n#\n{lines}\n"
    if course:
        return f"{script}\n{code}"
    game = f'"{rules}"' + ("" if letters in (None, "a-z") else f', letters="{letters}"')
    words, comma = ('"words.txt"', ", ") if letters else ("", "")
    demo = Template(_template("demo")).substitute(game=game, words=words, comma=comma)
    return f"{script}{code}\n\n{demo}"


def own_bots(folder: Path) -> list[Path]:
    """The starters here that have been worked on, or else the first. Most students fill in one."""
    starters = [
        folder / name for name in ("my_bot.py", "my_bot.ipynb") if (folder / name).is_file()
    ]
    return [path for path in starters if not is_untouched(path)] or starters[:1]


def is_untouched(path: Path) -> bool:
    """Does this file define just what one of the starters does?"""
    own = _definitions(path.name, path.read_bytes())
    return any(
        own == _definitions("bot.py", file.read_bytes()) for file in TEMPLATES.glob("*_bot.txt")
    )


def _definitions(name: str, content: bytes) -> list[str] | None:
    source = read_source(name, content)
    if any(cell.error for cell in source.cells):
        return None
    kinds = (ast.ClassDef, ast.FunctionDef)
    return [ast.dump(each) for each in source.statements if isinstance(each, kinds)]


def next_commands(filename: str, rules: str) -> list[str]:
    """The commands that try a starter out."""
    name = filename if re.fullmatch(r"[\w./\\:-]+", filename) else _quoted(filename)
    flags = "" if rules == USUAL_RULES else f" --rules {rules}"
    return [f"wordypy {command} {name}{flags}" for command in ("check", "grade")]


def _quoted(filename: str) -> str:
    """Double quotes suit every shell, Windows's included."""
    return '"' + " ".join(filename.splitlines()) + '"'


def _template(name: str) -> str:
    return (TEMPLATES / f"{name}.txt").read_text(encoding="utf-8")


def _notebook(code: str, class_name: str, rules: str, first_cell: str) -> str:
    arguments = class_name if rules == USUAL_RULES else f'{class_name}, rules="{rules}"'
    cells = [
        ("markdown", "# My WordyPy bot\n\nWork through the TODOs. After each, run all the cells."),
        *([("code", first_cell)] if first_cell else []),
        ("code", "from wordypy import check, compare, grade, replay"),
        ("code", code.strip()),
        ("markdown", "## Does it meet the requirements?"),
        ("code", f"check({arguments})"),
        ("markdown", "## How well does it play?"),
        ("code", f"grade({arguments})"),
        ("markdown", _BEFORE_HANDING_IN),
    ]
    notebook = {
        "cells": [_cell(number, *cell) for number, cell in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1) + "\n"


def _cell(number: int, cell_type: str, source: str) -> dict[str, object]:
    cell: dict[str, object] = {
        "cell_type": cell_type,
        "id": f"cell-{number}",
        "metadata": {},
        "source": source.splitlines(keepends=True),
    }
    return {**cell, "execution_count": None, "outputs": []} if cell_type == "code" else cell
