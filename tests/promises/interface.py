"""Reads the public interface off the running package, to compare it with a release's."""

import importlib
import inspect
import json

import click

from tests.helpers import some_words, write_words
from tests.submissions import bot_source
from wordypy.cli import wordypy as top_command

MODULES = ("wordypy", "wordypy.match", "wordypy.solver", "wordypy.requirement_tests")
JSON_COMMANDS = {
    "grade": ["grade", "bot.py", "--words", "list.txt"],
    "check": ["check", "bot.py", "--words", "list.txt"],
    "hint": ["hint", "--words", "list.txt"],
    "solve": ["solve", "--words", "list.txt"],
    "stats": ["stats"],
}


def python_names():
    """Each public name and member, with its parameters."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = _parameters(value)
            if inspect.isclass(value) and not issubclass(value, Exception | tuple):
                for member in (each for each in dir(value) if not each.startswith("_")):
                    path = f"{module.__name__}.{name}.{member}"
                    found[path] = _parameters(getattr(value, member))
    return found


def _parameters(value):
    """In order. A keyword-only one starts with *, and one with a default ends with =."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in parameters
    ]


def flags(command=top_command, path="wordypy"):
    """Each command's options, and each value that an option takes from a fixed choice."""
    options = [each for each in command.params if isinstance(each, click.Option)]
    found = {
        path: [
            f"{flag} {choice}".strip()
            for option in options
            for flag in option.opts
            for choice in getattr(option.type, "choices", [""])
        ]
    }
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            found |= flags(command.get_command(None, name), f"{path} {name}")
    return found


def json_keys(run, folder, command):
    write_words(folder / "list.txt", some_words(40))
    slips = "if self.turn == 2:\n    return 'ABACK'\nif self.turn == 3:\n    return None"
    (folder / "bot.py").write_text(bot_source(guess=slips))
    return sorted(set(_keys(json.loads(run(*JSON_COMMANDS[command], "--json", "-").stdout))))


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}{key}"
            yield from _keys(item, f"{path}{key}.")
