"""Which file of a submission holds the bot, and which class in it is the bot."""

import ast
import re
from collections.abc import Callable
from types import ModuleType

from wordypy.bot import BaseBot, kind_of
from wordypy.submissions.explain import LoadError, nearest
from wordypy.submissions.sources import Source, is_stub

METHODS = ("make_guess", "record_guess_results")
_TEST_DOUBLE = re.compile("Dummy|Fake|Mock|Stub|Test")
_INTERFACE = (
    "A bot is a class with the methods make_guess(self) and "
    "record_guess_results(self, guess, guess_results)."
)


def imported_names(sources: list[Source]) -> set[str]:
    """Every part of every module name that these files import."""
    modules = []
    for node in (node for source in sources for node in source.nodes()):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {part for module in modules for part in module.split(".")}


def natural_order(source: Source) -> list[str]:
    """Sorts cell_2.py before cell_10.py."""
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", source.path)]


def choose_source(sources: list[Source], class_name: str | None, notes: list[str]) -> Source:
    """The file with a finished bot: nearest the top, not a test, and the last by name."""
    if len(sources) == 1:
        return sources[0]
    finished = [source for source in sources if _bot_classes(source, class_name)]
    if not finished:
        return max(sources, key=lambda source: (_mentions_a_bot(source), natural_order(source)))
    imported = imported_names(finished)
    chosen = max(
        finished,
        key=lambda source: (
            "test" not in source.stem.lower(),
            source.stem not in imported,
            -source.path.count("/"),
            natural_order(source),
        ),
    )
    same = _bot_classes(chosen, class_name)
    rivals = [
        source.path
        for source in finished
        if source.stem not in imported and _bot_classes(source, class_name) != same
    ]
    if rivals:
        notes.append(
            f"Graded the bot in {chosen.path}, not the different one in {', '.join(rivals)}. "
            "Hand in one bot, or name the file."
        )
    return chosen


def _bot_classes(source: Source, class_name: str | None) -> list[str]:
    """The code of the classes that look like finished bots."""
    classes = [node for node in source.nodes() if isinstance(node, ast.ClassDef)]
    if class_name:
        return [ast.dump(node) for node in classes if node.name == class_name]
    return [ast.dump(node) for node in classes if looks_finished(node)]


def looks_finished(node: ast.ClassDef) -> bool:
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and member.name == METHODS[0]:
            return not is_stub(member)
    return any(ast.unparse(base).endswith("Bot") for base in node.bases)


def _mentions_a_bot(source: Source) -> list[bool]:
    text = "".join(cell.text for cell in source.cells)
    is_broken_bot = "def make_guess" in text and any(cell.error for cell in source.cells)
    return [is_broken_bot, *(clue in text for clue in ("make_guess", "Bot"))]


def choose_class(
    module: ModuleType,
    classes: list[type],
    source: Source,
    kind: str,
    class_name: str | None,
    notes: list[str],
) -> type:
    """The named class, or else the last finished bot for this game that no other one extends."""
    if class_name:
        if class_name not in (names := [cls.__name__ for cls in classes]):
            found = ", ".join(names) or "none"
            raise LoadError(f"{source.path} has no class {class_name}. Its classes: {found}.")
        classes = [cls for cls in classes if cls.__name__ == class_name]
    bots = [cls for cls in classes if not _missing_methods(cls)]
    if not bots:
        raise LoadError(_why_no_bot(module, classes, source))
    finished = _prefer(bots, lambda cls: not _is_blank(cls, source))
    finished = _prefer(finished, lambda cls: not _TEST_DOUBLE.search(cls.__name__))
    playing = _prefer(finished, lambda cls: kind_of(cls) in (kind, None))
    leaves = [cls for cls in playing if not any(cls in other.__mro__[1:] for other in playing)]
    *others, chosen = leaves
    if _is_blank(chosen, source):
        raise LoadError(
            f"{source.path} is a blank template: {chosen.__name__}.make_guess has not been written."
        )
    _require_methods_inside(chosen, source)
    if others:
        notes.append(
            f"Graded {chosen.__name__}, the last bot in the file, not "
            f"{', '.join(cls.__name__ for cls in others)}. "
            f"To choose, write {source.path}:{others[0].__name__}."
        )
    return chosen


def _require_methods_inside(cls: type, source: Source) -> None:
    """Badly indented, the method would leave ours in force, and the bot would never learn."""
    if getattr(cls, METHODS[1]) is not BaseBot.record_guess_results:
        return
    nodes = source.nodes()
    members = [member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body]
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name == METHODS[1] and node not in members:
            raise LoadError(
                f"In {source.path}, {METHODS[1]} (line {node.lineno}) is not a method of "
                f"{cls.__name__}. Indent its `def` exactly as far as that of make_guess."
            )


def require_playable(cls: type, kind: str) -> None:
    """Raise LoadError unless this class can play this kind of game."""
    if _missing_methods(cls):
        raise LoadError(_why_not_a_bot(cls))
    if (own := kind_of(cls)) not in (kind, None):
        rules = "wordypy" if own == "letter" else own
        raise LoadError(
            f"{cls.__name__} plays the {own} game, not the {kind} game. Use --rules {rules}."
        )


def _prefer(classes: list[type], test: Callable[[type], bool]) -> list[type]:
    return [cls for cls in classes if test(cls)] or classes


def _missing_methods(cls: type) -> list[str]:
    """A subclass of ours may ignore feedback, but not if it only misspelt the method."""
    methods = {name: getattr(cls, name, None) for name in METHODS}
    unwritten = [
        name for name, own in methods.items() if not callable(own) or own is getattr(BaseBot, name)
    ]
    if unwritten == [METHODS[1]] and issubclass(cls, BaseBot) and not _misspelt(cls, METHODS[1]):
        return []
    return unwritten


def _misspelt(cls: type, method: str) -> str | None:
    own = [name for name in dir(cls) if name not in METHODS and not name.startswith("_")]
    return nearest(method, own) if own else None


def _is_blank(cls: type, source: Source) -> bool:
    code = getattr(getattr(cls, METHODS[0]), "__code__", None)
    return code is not None and any(
        isinstance(member, ast.FunctionDef)
        and member.lineno == code.co_firstlineno
        and is_stub(member)
        for cell in source.cells
        if cell.name == code.co_filename
        for statement in cell.statements
        if isinstance(statement, ast.ClassDef)
        for member in statement.body
    )


def _why_no_bot(module: ModuleType, classes: list[type], source: Source) -> str:
    for cls in reversed(classes):
        has_a_method = any(hasattr(cls, name) or _misspelt(cls, name) for name in METHODS)
        if has_a_method or "bot" in cls.__name__.lower():
            return f"In {source.path}, {_why_not_a_bot(cls)}"
    if hasattr(module, METHODS[0]):
        return f"In {source.path}, make_guess is outside any class: indent it. {_INTERFACE}"
    for node in source.nodes():
        if (
            isinstance(node, ast.ClassDef)
            and node not in source.statements
            and looks_finished(node)
        ):
            return (
                f"In {source.path}, class {node.name} (line {node.lineno}) is inside a block that "
                "does not run when the file is loaded. Move it to the top level."
            )
    if not any(isinstance(node, ast.ClassDef | ast.FunctionDef) for node in source.statements):
        is_blank = any(isinstance(node, ast.Raise) for node in source.statements)
        return f"{source.path} {'is a blank template' if is_blank else 'has no bot'}. {_INTERFACE}"
    return f"{source.path} has no bot, or one with an interface of its own. {_INTERFACE}"


def _why_not_a_bot(cls: type) -> str:
    missing = _missing_methods(cls)
    for method in missing:
        if wrong := _misspelt(cls, method):
            code = getattr(getattr(cls, wrong), "__code__", None)
            line = f" (line {code.co_firstlineno})" if code else ""
            return f"{cls.__name__} has a method `{wrong}`{line}: did you mean `{method}`?"
    if not [name for name in vars(cls) if not name.startswith("__")]:
        return f"{cls.__name__} is a blank template: it has no methods yet. {_INTERFACE}"
    if len(missing) == len(METHODS):
        return f"{cls.__name__} has an interface of its own. {_INTERFACE}"
    return f"{cls.__name__} has no method `{missing[0]}`. {_INTERFACE}"
