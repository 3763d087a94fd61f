"""Which classes of a loaded file are bots, or why none is."""

import ast
import sys
from types import ModuleType

from wordypy.bot import BaseBot, kind_of
from wordypy.games import FAMILIES
from wordypy.submissions.candidates import METHODS, bot_definitions, is_untouched_starter
from wordypy.submissions.explain import LoadError, is_students, nearest, short_name
from wordypy.submissions.sources import Source, is_stub

_INTERFACE = (
    "A bot is a class with the methods make_guess(self) and "
    "record_guess_results(self, guess, guess_results)."
)


def own_classes(module: ModuleType) -> dict[str, type]:
    """The student's classes, by the names that the file has for them."""
    # An instance counts too: a demo may have said `Bot = Bot("words.txt")`.
    classes = {
        name: value if isinstance(value, type) else type(value)
        for name, value in vars(module).items()
        if isinstance(value, type) or name == type(value).__name__
    }
    return {name: cls for name, cls in classes.items() if is_own(cls)}


def is_own(value: type | ModuleType) -> bool:
    """Is this class or module the student's?"""
    home = sys.modules.get(value.__module__) if isinstance(value, type) else value
    file = getattr(home, "__file__", None)
    return bool(file and is_students(file))


def bots_to_try(
    known: dict[str, type],
    module: ModuleType,
    sources: list[Source],
    kind: str,
    class_name: str | None,
    notes: list[str],
) -> dict[str, type]:
    """Those of the `known` classes between which only play can choose: usually one.

    The module is that of the first source. Raises LoadError if none is a bot.
    """
    source = sources[0]
    if class_name and class_name not in known:
        found = ", ".join(known) or "none"
        raise LoadError(f"{source.path} has no class {class_name}. Its classes: {found}.")
    # A class that has a second name goes by its first.
    names = {cls: name for name, cls in reversed(known.items())}
    if class_name:
        names = {known[class_name]: class_name}
    classes = list(reversed(names))
    bots = [cls for cls in classes if not (_missing_methods(cls) or _is_blank(cls, sources))]
    if not bots:
        raise LoadError(_why_no_bot(module, classes, source))
    if len(bots) == 1:
        return {names[bots[0]]: bots[0]}

    def keep(kept: list[type], reason: str) -> list[type]:
        bases = {base for cls in kept for base in cls.__mro__}
        notes.extend(f"Passed over {names[c]}: {reason}." for c in bots if kept and c not in bases)
        return kept or bots

    definitions = {bot.name: bot for bot in bot_definitions(source)}
    starters = [name for name, bot in definitions.items() if is_untouched_starter(bot)]
    bots = keep([cls for cls in bots if kind_of(cls) in (kind, None)], "it plays another game")
    bots = keep([cls for cls in bots if names[cls] not in starters], "it is the untouched starter")
    bots = keep([cls for cls in bots if cls.__module__ == module.__name__], "it is only imported")
    # A class that was defined again is later than its name's first use.
    order = {name: place for place, name in enumerate(definitions)}
    return {names[cls]: cls for cls in sorted(bots, key=lambda cls: order.get(names[cls], -1))}


def require_methods_inside(cls: type, source: Source) -> None:
    """Badly indented, the method would leave ours in force, and the bot would never learn."""
    if getattr(cls, METHODS[1]) is not BaseBot.record_guess_results:
        return
    nodes = source.nodes()
    members = [member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body]
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name == METHODS[1] and node not in members:
            move = "Put it in the same cell as the class. " if source.is_notebook else ""
            raise LoadError(
                f"In {_cell_of(node, source)}, {METHODS[1]} (line {node.lineno}) is not a method "
                f"of {cls.__name__}. {move}Indent its `def` exactly as far as that of make_guess."
            )


def require_playable(cls: type, kind: str) -> None:
    """Raise LoadError unless this class can play this kind of game."""
    if _missing_methods(cls):
        raise LoadError(_why_not_a_bot(cls))
    if (own := kind_of(cls)) and own != kind:
        rules = FAMILIES[own].usual_rules
        raise LoadError(
            f"{cls.__name__} plays the {own} game, not the {kind} game. Use --rules {rules}."
        )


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


def _is_blank(cls: type, sources: list[Source]) -> bool:
    code = getattr(getattr(cls, METHODS[0]), "__code__", None)
    stubs = (
        (cell.name, member.lineno)
        for source in sources
        for cell, definition in source.placed(ast.ClassDef)
        for member in definition.body
        if isinstance(member, ast.FunctionDef) and is_stub(member)
    )
    is_a_stub = code and (code.co_filename, code.co_firstlineno) in stubs
    return bool(is_a_stub or getattr(cls, "__abstractmethods__", None))


def _cell_of(node: ast.AST, source: Source) -> str:
    return next(cell.name for cell, top in source.placed(ast.stmt) if node in ast.walk(top))


def _why_no_bot(module: ModuleType, classes: list[type], source: Source) -> str:
    for cls in reversed(classes):
        if not _missing_methods(cls):
            method = f"{cls.__name__}.{min(getattr(cls, '__abstractmethods__', None) or METHODS)}"
            return f"{source.path} is a blank template: {method} has not been written."
    for cls in reversed(classes):
        has_a_method = any(hasattr(cls, name) or _misspelt(cls, name) for name in METHODS)
        if has_a_method or "bot" in cls.__name__.lower():
            return f"In {source.path}, {_why_not_a_bot(cls)}"
    for cell, function in source.placed(ast.FunctionDef):
        if function.name == METHODS[0] and [each.arg for each in function.args.args] == ["self"]:
            line = cell.line(function.lineno)
            return f"make_guess is outside any class: indent it.\n{line}\n{_INTERFACE}"
    for node in bot_definitions(source):
        if node in source.nodes():
            where = f"In {_cell_of(node, source)}, class {node.name} (line {node.lineno})"
            if node in source.statements:
                return f"{where} is gone once the file has run: a decorator or a line replaces it."
            return (
                f"{where} is inside a block that does not run when the file is loaded. "
                "Move it to the top level."
            )
    if any(getattr(node, "name", "") == "solution" for node in source.statements):
        return (
            f"{source.path} has no bot. Its function `solution` belongs to the course's third "
            f"assignment, which WordyPy does not grade. {_INTERFACE}"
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
            line = f" ({short_name(code.co_filename)}, line {code.co_firstlineno})" if code else ""
            return f"{cls.__name__} has a method `{wrong}`{line}: did you mean `{method}`?"
    if not [name for name in vars(cls) if not name.startswith("__")]:
        return f"{cls.__name__} is a blank template: it has no methods yet. {_INTERFACE}"
    if len(missing) == len(METHODS):
        return f"{cls.__name__} has an interface of its own. {_INTERFACE}"
    return f"{cls.__name__} has no method `{missing[0]}`. {_INTERFACE}"
