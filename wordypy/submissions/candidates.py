"""Which files of a submission may hold the bot, and which bot the submission itself names."""

import ast
import os
import re
from collections.abc import Collection
from functools import cache

from wordypy.files import PACKAGE_FOLDER
from wordypy.submissions.needs import Needs
from wordypy.submissions.sources import Source, is_stub

METHODS = ("make_guess", "record_guess_results")
GRADING_CALLS = ("grade", "check")
_COMMAND = re.compile(r"^\s*!.*\bwordypy (?:grade|check) +([\w./:-]+)", re.MULTILINE)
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
    nodes = (node for each in (*source.written, source) for node in each.nodes())
    found: dict[str, ast.ClassDef] = {}
    for node in nodes:
        if isinstance(node, ast.ClassDef) and (
            looks_finished(node)
            or any(last_name(ast.unparse(base)) in (*found, *others) for base in node.bases)
        ):
            found.pop(node.name, None)
            found[node.name] = node
    return list(found.values())


def is_untouched_starter(bot: ast.ClassDef) -> bool:
    return body_of(bot) in _starters()


def body_of(bot: ast.ClassDef) -> str:
    """Equal for two classes that differ only in their names, comments, docstrings and layout."""
    return _code(bot).replace(repr(bot.name), "", 1)


def files_with_a_bot(
    sources: list[Source], class_name: str | None, notes: list[str], *, obeys_calls: bool
) -> list[Source]:
    """The files between which only a trial can choose: usually one. `notes` tells of the rest."""
    if len(sources) == 1:
        return sources
    from wordypy.submissions.reference import REFERENCE_BOTS, reference_path  # Slow to import.

    names = {bot.name for source in sources for bot in bot_definitions(source)}
    bots = {source: bot_definitions(source, names) for source in sources}
    if class_name:
        holders = [s for s in sources if any(bot.name == class_name for bot in bots[s])]
    else:
        holders = [s for s in sources if bots[s] or any(cell.is_broken_bot for cell in s.cells)]
    if len(holders) < 2:
        return holders or [max(reversed(sources), key=_mentions_a_bot)]

    def keep(kept: list[Source], reason: str) -> list[Source]:
        notes.extend(f"Passed over {s.path}: {reason}." for s in holders if kept and s not in kept)
        return kept or holders

    # A class with half of the methods is only a part of the bot that imports it.
    imported = imported_names(holders)
    parts = [s for s in holders if s.stem in imported and not s.mentions(METHODS[1], "Bot)")]
    holders = [source for source in holders if source not in parts] or holders
    starters = [
        source
        for source in holders
        if all(map(is_untouched_starter, bots[source]))
        and not any(cell.is_broken_bot for cell in source.cells)
    ]
    holders = keep([s for s in holders if s not in starters], "it is the untouched starter")
    ours = {reference_path(n, kind).name for kind in REFERENCE_BOTS for n in REFERENCE_BOTS[kind]}
    shipped = [s for s in holders if s.path.endswith(tuple(f"bots/{name}" for name in ours))]
    holders = keep([s for s in holders if s not in shipped], "it is one of WordyPy's own bots")
    naming = [s for s in sources if s not in starters and obeys_calls]
    named = {holder for source in naming for holder in _named_files(source, holders, bots)}
    holders = keep([s for s in holders if s in named], "your call of grade or check names another")
    distinct = {_fingerprint(source, bots[source], sources): source for source in holders}
    return keep([s for s in holders if s in distinct.values()], "its bot is an identical copy")


def named_bots(source: Source) -> list[str]:
    """What its own calls of `grade` and `check` are given, such as MyBot or "my_bot.py:Fast"."""
    if not source.mentions("wordypy"):
        return []
    nodes = source.nodes()
    calls = {*GRADING_CALLS} - {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == "wordypy":
            calls |= {each.asname or each.name for each in node.names if each.name in GRADING_CALLS}
    # In `for bot in (Old, New): grade(bot)`, the name stands for each of them in turn.
    looped = {
        ast.unparse(name) for n in nodes if isinstance(n, ast.For) for name in ast.walk(n.target)
    }
    named = [name for cell in source.cells for name in _COMMAND.findall(cell.text)]
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name)) if name in calls:
                pass
            case ast.Call(ast.Attribute(ast.Name(), name)) if name in GRADING_CALLS:
                pass
            case _:
                continue
        for bot in [*node.args[:1], *(each.value for each in node.keywords if each.arg == "bot")]:
            if isinstance(bot, ast.Constant | ast.Name | ast.Attribute):
                named.append(str(bot.value) if isinstance(bot, ast.Constant) else ast.unparse(bot))
    return [name for name in named if name not in looped]


def last_name(named: str) -> str:
    """The class of `module.Class` or of `FILE:Class`."""
    return named.replace(":", ".").rpartition(".")[2]


def _named_files(
    source: Source, holders: list[Source], bots: dict[Source, list[ast.ClassDef]]
) -> list[Source]:
    found = []
    imported = imported_names([source])
    for named in named_bots(source):
        path = os.path.basename(named.partition(":")[0])
        defining = [s for s in holders if any(bot.name == last_name(named) for bot in bots[s])]
        found += (
            [holder for holder in holders if os.path.basename(holder.path) == path]
            or [holder for holder in defining if holder is source]
            or [holder for holder in defining if holder.stem in imported and source not in defining]
        )
    return found


def _fingerprint(source: Source, bots: list[ast.ClassDef], sources: list[Source]) -> object:
    """Equal for two files whose bots are sure to play alike."""
    if source.written or any(cell.error for cell in source.cells):
        return tuple(cell.text for cell in source.cells)
    needs = Needs(source.statements, {"Letter", *(bot.name for bot in bots)})
    code = tuple(_code(each) for each in source.statements if each in needs.statements)
    neighbours = frozenset(
        cell.text
        for other in sources
        if other.folder == source.folder and other.stem in imported_names([source])
        for cell in other.cells
    )
    return code, neighbours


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
            found |= {body_of(each) for each in statements if isinstance(each, ast.ClassDef)}
    return found


def _mentions_a_bot(source: Source) -> list[bool]:
    return [source.mentions(clue) for clue in ("def make_guess", "make_guess", "Bot")]
