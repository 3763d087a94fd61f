"""Recognises the course's later assignments, whose bots read pictures of the board."""

import ast
from collections.abc import Iterable

from wordypy.submissions.candidates import imported_names, looks_finished
from wordypy.submissions.explain import LoadError, place
from wordypy.submissions.sources import Source

LATER_ASSIGNMENT = (
    "belongs to the course's later image assignments, which WordyPy does not grade yet. "
    "Hand in the bot of the first assignment, which is given Letters."
)
_IMAGE_ENGINE = "wordy"


def set_image_bots_aside(sources: list[Source], notes: list[str]) -> None:
    """Take them out, so that they hide no other bot. Raise LoadError if there is no other."""
    found = [
        (cell, statement)
        for source in sources
        for cell in source.cells
        for statement in cell.statements
        if isinstance(statement, ast.ClassDef) and _is_image_bot(statement, source)
    ]
    solutions = [source for source in sources if "solution" in _functions(source.statements)]
    if not found and not solutions:
        return
    for cell, bot in found:
        cell.statements.remove(bot)
    if any(map(_may_hold_a_bot, sources)):
        notes += [
            f"Skipped a bot of the later image assignments:\n{place(cell.name, bot.lineno)}"
            for cell, bot in found
        ]
        return
    if found:
        cell, bot = found[0]
        names = ", ".join(argument.arg for argument in _constructor(bot).args[1:])
        raise LoadError(f"In {cell.name}, {bot.name}({names}) {LATER_ASSIGNMENT}")
    raise LoadError(f"{solutions[0].path} defines solution(board), which {LATER_ASSIGNMENT}")


def names_a_display(parameters: Iterable[str]) -> bool:
    return any("display" in name or "spec" in name for name in parameters)


def _is_image_bot(bot: ast.ClassDef, source: Source) -> bool:
    if "bot" not in bot.name.lower() and not looks_finished(bot):
        return False
    constructor = _constructor(bot)
    names = [argument.arg for argument in constructor.args]
    required = names[: len(names) - len(constructor.defaults)]
    if names_a_display(required[2:]):
        return True
    # An optional `display` may well be a switch for printing, unless that engine is imported.
    return names_a_display(names[2:]) and _IMAGE_ENGINE in imported_names([source])


def _constructor(bot: ast.ClassDef) -> ast.arguments:
    function = _functions(bot.body).get("__init__")
    return function.args if function else ast.arguments([], [], None, [], [], None, [])


def _functions(statements: list[ast.stmt]) -> dict[str, ast.FunctionDef]:
    return {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}


def _may_hold_a_bot(source: Source) -> bool:
    is_broken_bot = any(cell.error and "def make_guess" in cell.text for cell in source.cells)
    classes = (node for node in source.nodes() if isinstance(node, ast.ClassDef))
    return is_broken_bot or any(map(looks_finished, classes))
