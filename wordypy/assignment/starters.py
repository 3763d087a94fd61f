"""The file that a student starts from, as a script or as a notebook."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from string import Template

from wordypy.assignment.own_files import STARTER_COPY, read_starter
from wordypy.errors import InputError
from wordypy.interfaces import interface_named
from wordypy.options import USUAL_RULES, GameOptions
from wordypy.submissions.sources import read_source
from wordypy.submissions.starter import is_as_given

TEMPLATES = Path(__file__).with_name("templates")
_BEFORE_HANDING_IN = """## Before you hand it in

Restart the kernel, run all the cells, and save. A running notebook remembers code that you have
since deleted or renamed, but the grader sees only the saved file."""


@dataclass(frozen=True)
class Starter:
    """A bot's first code, and the `--rules` by which it is tried."""

    code: str
    rules: str
    letters: str | None = None  # Those of a pack's words.txt, which its demo then plays.
    is_ours: bool = True  # An instructor's own script is handed out just as it is.

    @property
    def class_name(self) -> str:
        names = [
            each.name
            for each in ast.parse(self.code).body
            if isinstance(each, ast.ClassDef) and "def make_guess(" in ast.unparse(each)
        ]
        return names[-1] if names else "MyBot"

    @property
    def caution(self) -> str:
        """A comment, if its notes are about the usual colours and the rules are someone's own."""
        has_own_rules = GameOptions(self.rules).rules_path
        if not (self.is_ours and has_own_rules and "green" in self.code.lower()):
            return ""
        return (
            "# The notes below describe the usual game. In yours, the rules file says what each\n"
            "# colour means, and which guesses are allowed.\n\n"
        )

    def script(self, commands: Sequence[str]) -> str:
        """The text of a .py file that suggests these commands."""
        if not self.is_ours:
            return self.code
        lines = "".join(f"#     {line}\n" for line in commands)
        script = f"# A WordyPy bot. Work through the TODOs, and after each one try:\n#\n{lines}\n"
        script += self.caution
        if self.class_name != "MyBot":  # The course's, which is written without our package.
            return f"{script}\n{self.code}"
        game = _literal(self.rules)
        if self.letters not in (None, "a-z"):
            game += f', letters="{self.letters}"'
        words, comma = ('"words.txt"', ", ") if self.letters else ("", "")
        demo = Template(_text("demo.txt")).substitute(game=game, words=words, comma=comma)
        return f"{script}{self.code}\n\n{demo}"

    def notebook(self, first_cell: str = "") -> str:
        """The text of an .ipynb file."""
        return _notebook(self.caution + self.code, self.class_name, self.rules, first_cell)


def starter_text(
    filename: str, rules: str = USUAL_RULES, *, course: bool = False, picture: bool = False
) -> str:
    """Our own starter, as a .py or an .ipynb by its name.

    With `course`, it has stubs of both Letter and Bot, which inherit from nothing. With
    `picture`, the bot is told its feedback as one.
    """
    path = PurePath(filename)
    if path.suffix not in (".py", ".ipynb"):
        raise InputError(f"{filename} must end in .py or .ipynb, as in my_bot.py.")
    game, _ = GameOptions(rules).load()
    if course and not game.shows_tiles:
        raise InputError(f"The course's Letter and Bot do not play the {game.rules} game.")
    if picture and not game.shows_tiles:
        raise InputError(f"The {game.rules} game has no pictures.")
    interface = interface_named("picture" if picture else None)
    starter = Starter(template(interface.starter(game, course)), rules)
    if path.suffix == ".ipynb":
        return starter.notebook()
    return starter.script(next_commands(path.name, rules))


def template(name: str) -> str:
    """The code of one of our starters."""
    return _text(f"{name}_bot.txt")


def rules_text() -> str:
    """A rules file to start from."""
    return _text("rules.txt")


def our_starters() -> list[str]:
    return [_text(file.name) for file in sorted(TEMPLATES.glob("*_bot.txt"))]


def own_bots(folder: Path) -> list[Path]:
    """The starters here that have been worked on, or else the first. Most students fill in one."""
    bots = [folder / name for name in ("my_bot.py", "my_bot.ipynb") if (folder / name).is_file()]
    starters = our_starters()
    if (folder / STARTER_COPY).is_file():
        with suppress(InputError):
            starters.append(read_starter(folder / STARTER_COPY))
    worked_on = []
    for path in bots:
        source = read_source(path.name, path.read_bytes())
        if not any(is_as_given(source, starter) for starter in starters):
            worked_on.append(path)
    return worked_on or bots[:1]


def next_commands(filename: str, rules: str) -> list[str]:
    """The commands that try a starter out."""
    flags = "" if rules == USUAL_RULES else f" --rules {quoted(rules)}"
    return [f"wordypy {command} {quoted(filename)}{flags}" for command in ("check", "grade")]


def quoted(filename: str) -> str:
    """The name as it is typed in a command. Double quotes suit every shell, Windows's included."""
    if re.fullmatch(r"[\w./\\:-]+", filename):
        return filename
    return '"' + " ".join(filename.splitlines()) + '"'


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _text(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _notebook(code: str, class_name: str, rules: str, first_cell: str) -> str:
    arguments = class_name if rules == USUAL_RULES else f"{class_name}, rules={_literal(rules)}"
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
