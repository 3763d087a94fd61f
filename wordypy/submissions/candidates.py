"""Which files of a submission may hold the bot, and which bot the submission itself names."""

import ast
import os
import re
from collections.abc import Collection
from functools import cache

from wordypy.files import PACKAGE_FOLDER
from wordypy.submissions.explain import LoadError
from wordypy.submissions.sources import NOT_AN_EXPORT, Source, is_stub

METHODS = ("make_guess", "record_guess_results")
_GRADED = re.compile(
    r"""^[^#\n]*?\b(?:(?:grade|check)\((?:bot=)?["']?|wordypy (?:grade|check) +)([\w./:-]+)""",
    re.MULTILINE,
)
_STARTERS = os.path.join(PACKAGE_FOLDER, "assignment", "templates")


def imported_names(sources: list[Source]) -> set[str]:
    """Every part of every module name that these files import."""
    modules = []
    for node in (node for source in sources for node in source.nodes()):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {part for module in modules for part in module.split(".")}


def looks_finished(node: ast.ClassDef) -> bool:
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and member.name == METHODS[0]:
            return not is_stub(member)
    return any(ast.unparse(base).endswith("Bot") for base in node.bases)


def bot_definitions(source: Source, others: Collection[str] = ()) -> list[ast.ClassDef]:
    """Its classes that look like finished bots, or extend one of these or of the `others`.

    Of two with one name, the last counts.
    """
    found: dict[str, ast.ClassDef] = {}
    for node in (node for each in (*source.written, source) for node in each.classes()):
        bases = (last_name(ast.unparse(base)) for base in node.bases)
        if looks_finished(node) or any(base in (*found, *others) for base in bases):
            found.pop(node.name, None)
            found[node.name] = node
    return list(found.values())


def is_untouched_starter(bot: ast.ClassDef) -> bool:
    return _body_of(bot) in _starters()


def ignores_feedback(bot: ast.ClassDef) -> bool:
    """Has it no loop, apart from its constructor's? A stub that stands in for a bot has none."""
    methods = [each for each in bot.body if getattr(each, "name", "") != "__init__"]
    loops = (ast.For, ast.While, ast.comprehension)
    return not any(isinstance(node, loops) for method in methods for node in ast.walk(method))


def files_with_a_bot(
    sources: list[Source], entry: str | None, class_name: str | None, notes: list[str]
) -> list[Source]:
    """The files between which only play can choose: usually one. `notes` tells of the rest.

    Raises LoadError if there is no code, or no file `entry`.
    """
    if entry:
        if named := [source for source in sources if source.path == entry]:
            return named
        found = ", ".join(source.path for source in sources[:10])
        raise LoadError(f"The submission has no file {entry}. It holds: {found}.")
    if not sources:
        raise LoadError(f"The submission has no .py file or notebook. {NOT_AN_EXPORT}")
    if len(sources) == 1:
        return sources
    from wordypy.submissions.reference import reference_paths  # Slow to import.

    bots = {source: bots_among(source, sources) for source in sources}
    if class_name:
        holders = [s for s in sources if any(bot.name == class_name for bot in bots[s])]
    else:
        holders = [s for s in sources if bots[s] or has_a_broken_bot(s)]
    if len(holders) < 2:
        return holders or [max(reversed(sources), key=_mentions_a_bot)]

    def drop(dropped: list[Source], reason: str) -> list[Source]:
        if len(dropped) == len(holders):
            return holders
        notes.extend(f"Passed over {source.path}: {reason}." for source in dropped)
        return [source for source in holders if source not in dropped]

    starters = [
        s for s in holders if all(map(is_untouched_starter, bots[s])) and not has_a_broken_bot(s)
    ]
    holders = drop(starters, "it is the untouched starter")
    ours = tuple(f"bots/{path.name}" for path in reference_paths())
    return drop([s for s in holders if s.path.endswith(ours)], "it is one of WordyPy's own bots")


def bots_among(source: Source, sources: list[Source]) -> list[ast.ClassDef]:
    """Its bot classes, with those that only extend a bot from another of the files."""
    return bot_definitions(source, {bot.name for each in sources for bot in bot_definitions(each)})


def has_a_broken_bot(source: Source) -> bool:
    return any(cell.is_broken_bot for cell in source.cells)


def named_bots(source: Source) -> set[str]:
    """The classes and files that it grades, as by `grade(MyBot)` or `!wordypy grade a.py`."""
    if not source.mentions("wordypy"):
        return set()
    named = (name for cell in source.cells for name in _GRADED.findall(cell.text))
    return {
        os.path.basename(name) if name.endswith((".py", ".ipynb")) else last_name(name)
        for name in named
    }


def last_name(named: str) -> str:
    """The class of `module.Class` or of `FILE:Class`."""
    return named.replace(":", ".").rpartition(".")[2]


def _body_of(bot: ast.ClassDef) -> str:
    """Equal for two classes that differ only in their names, comments, docstrings and layout."""
    return _code(bot).replace(repr(bot.name), "", 1)


def _code(statement: ast.stmt) -> str:
    """Without comments, docstrings or layout."""
    tree = ast.parse(ast.unparse(statement))
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree)


@cache
def _starters() -> set[str]:
    found = set()
    for name in os.listdir(_STARTERS):
        if name.endswith("_bot.txt"):
            with open(os.path.join(_STARTERS, name), encoding="utf-8") as file:
                statements = ast.parse(file.read()).body
            found |= {_body_of(each) for each in statements if isinstance(each, ast.ClassDef)}
    return found


def _mentions_a_bot(source: Source) -> list[bool]:
    clues = ("def make_guess(self", "def solution", "make_guess", "Bot")
    return [source.mentions(clue) for clue in clues]
