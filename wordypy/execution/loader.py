"""Loads a submission. This runs the student's code, so it belongs in the bot's own process."""

import ast
import os
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import NoReturn

import wordypy
from wordypy.execution.backend import Reply
from wordypy.execution.clock import Clock
from wordypy.execution.process.channel import Setup
from wordypy.execution.statements import Runner, SkippedCallError
from wordypy.interfaces.letter_contract import BROKEN_LETTER
from wordypy.submissions.candidates import (
    choose_class,
    choose_source,
    imported_names,
    natural_order,
)
from wordypy.submissions.explain import LoadError, is_students
from wordypy.submissions.image_bots import set_image_bots_aside
from wordypy.submissions.scratch import WORD_FILE, Scratch, write_words
from wordypy.submissions.sources import NOT_AN_EXPORT, Source, read_source

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef)


def load_class(setup: Setup, scratch: Scratch, clock: Clock, reply: Reply) -> type:
    """The submission's bot class. What failed or was skipped on the way is added to `reply`."""
    notes = reply.notes
    warnings.simplefilter("ignore")
    sources = _read_sources(setup)
    set_image_bots_aside(sources, notes)
    named = [source for source in sources if source.path == setup.entry]
    main = named[0] if named else choose_source(sources, setup.class_name, notes)
    reply.file = main.path
    siblings = [source for source in sources if source.folder == main.folder and source is not main]

    home = os.path.join(scratch.work, main.folder)
    os.chdir(home)
    sys.path += [home, scratch.work]
    sys.argv = [main.path]
    importable = {s.stem: s for s in siblings if s.stem not in sys.stdlib_module_names}
    runner = Runner(importable, scratch.work, notes)
    sys.meta_path.insert(0, runner)
    for name in ("check", "grade"):
        setattr(wordypy, name, _skipping(name))
    if "wordypy" in importable:  # A natural name for the course's engine, so theirs comes first.
        del sys.modules["wordypy"]

    is_free = main.stem not in sys.modules and main.stem not in sys.stdlib_module_names
    module = ModuleType(main.stem if is_free and main.stem.isidentifier() else "submission")
    sys.modules[module.__name__] = module
    # Many bots open words.txt whatever path they are given, and some demos overwrite it.
    write_words(os.path.join(home, WORD_FILE), setup.usual_words)
    if siblings:
        _run_loose_files(runner, main, siblings, module)
    runner.run(main, module)
    write_words(os.path.join(home, WORD_FILE), setup.usual_words)

    classes = _own_classes(module)
    if runner.broken_bot and not any(hasattr(cls, "make_guess") for cls in classes):
        notes[:] = [note for note in notes if not note.endswith(runner.broken_bot)]
        raise LoadError(runner.broken_bot)
    if runner.broken_bot:
        notes.insert(
            0, "One bot in this submission has an error, shown below, so another was graded."
        )
    _settle_letter(module, [sys.modules.get(stem) for stem in importable], runner.broken_letter)
    return choose_class(module, classes, main, setup.game.kind, setup.class_name, notes)


def _read_sources(setup: Setup) -> list[Source]:
    sources = [
        read_source(path, content)
        for path, content in setup.files.items()
        if path == setup.entry or path.lower().endswith((".py", ".ipynb"))
    ]
    if not sources:
        found = ", ".join(list(setup.files)[:10]) or "no files"
        raise LoadError(
            f"The submission has no .py file or notebook. It holds: {found}. {NOT_AN_EXPORT}"
        )
    return sorted(sources, key=natural_order)


def _run_loose_files(
    runner: Runner, main: Source, siblings: list[Source], module: ModuleType
) -> None:
    """Files that the bot does not import may be a notebook's other cells: take what they define."""
    imported = imported_names([main])
    used = {node.id for node in main.nodes() if isinstance(node, ast.Name)}
    loose = [source for source in siblings if source.stem not in imported]
    for source in loose:
        for definition in source.statements:
            if (
                isinstance(definition, ast.FunctionDef)
                or getattr(definition, "name", "") == "Letter"
            ):
                used |= _names(definition)

    def is_wanted(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.ImportFrom) and statement.module == module.__name__:
            return False
        if isinstance(statement, ast.Import):
            return statement.names[0].name != module.__name__
        if isinstance(statement, ast.ClassDef):
            return statement.name in used or statement.name == "Letter"
        if isinstance(statement, ast.Assign):
            return any(_names(target) & used for target in statement.targets)
        if isinstance(statement, ast.AnnAssign):
            return bool(_names(statement.target) & used)
        return isinstance(statement, _DEFINITIONS)

    for source in loose:
        runner.run(source, module, is_wanted)


def _settle_letter(module: ModuleType, siblings: list[ModuleType | None], broken: str) -> None:
    """Find a Letter that the bot knows only as `letter.Letter`, or record why it is missing."""
    if hasattr(module, "Letter"):
        return
    own = [vars(each)["Letter"] for each in siblings if each and "Letter" in vars(each)]
    vars(module).update({"Letter": own[0]} if own else {BROKEN_LETTER: broken})


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _own_classes(module: ModuleType) -> list[type]:
    """The student's classes: those imported first, and then those defined here, in order."""
    # An instance counts too: a demo may have said `Bot = Bot("words.txt")`.
    classes = dict.fromkeys(
        value if isinstance(value, type) else type(value)
        for name, value in vars(module).items()
        if isinstance(value, type) or name == type(value).__name__
    )
    files = {cls: getattr(sys.modules.get(cls.__module__), "__file__", None) for cls in classes}
    own = [cls for cls, file in files.items() if file and is_students(file)]
    return sorted(own, key=lambda cls: cls.__module__ == module.__name__)


def _skipping(name: str) -> Callable[..., NoReturn]:
    def skip(*arguments: object, **keywords: object) -> NoReturn:
        raise SkippedCallError(name)

    return skip
