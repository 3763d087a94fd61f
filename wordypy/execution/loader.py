"""Loads a submission. This runs the student's code, so it belongs in the bot's own process."""

import ast
import importlib.util
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import NoReturn

import wordypy
from wordypy.execution.backend import ANY_BOT, Setup
from wordypy.execution.clock import Clock
from wordypy.execution.messages import LoadReport
from wordypy.execution.notebook import Shell
from wordypy.execution.statements import Runner, SkippedCallError, lacking
from wordypy.execution.variants import Variants
from wordypy.files import read_bytes
from wordypy.interfaces.choosing import of_the_kind, sort_out_kinds
from wordypy.interfaces.letter_contract import BROKEN_LETTER
from wordypy.submissions.bot_classes import bots_to_try, has_a_bot, origin, require_methods_inside
from wordypy.submissions.candidates import (
    GRADING_CALLS,
    bot_definitions,
    files_with_a_bot,
    named_bots,
)
from wordypy.submissions.explain import LoadError
from wordypy.submissions.scratch import WORD_FILE, Scratch, write_words
from wordypy.submissions.set_up import wanted_from
from wordypy.submissions.sources import (
    MAX_CODE_MEGABYTES,
    NOT_AN_EXPORT,
    Source,
    closed_format,
    read_source,
    read_sources,
)
from wordypy.words.for_bots import USUAL_FILE

_MAY_BE_STALE = "The submission holds several bots, and its own call of grade or check chose one."


def load_class(setup: Setup, scratch: Scratch, clock: Clock, report: LoadReport) -> type:
    """The submission's bot class. What failed or was skipped on the way is added to `report`."""
    warnings.simplefilter("ignore")
    try:
        return _load_class(setup, scratch, clock, report)
    except Exception as error:
        # The runner catches the errors of the student's statements, so this one may be ours.
        if not isinstance(error, LoadError):
            report.doubts.append(f"The loader failed on these files, with {type(error).__name__}.")
        raise


def _load_class(setup: Setup, scratch: Scratch, clock: Clock, report: LoadReport) -> type:
    sources = _read_sources(setup, report)
    main = _main_source(setup, sources, report)
    report.file = main.path
    siblings = [each for each in sources if each.folder == main.folder and each is not main]
    sources = [main, *siblings]
    runner = Runner(setup, sources, scratch.work, clock, report)
    module = _prepare_module(main, runner, scratch, report)

    # Many bots open words.txt whatever path they are given, and some demos overwrite it.
    word_file = os.path.join(scratch.work, main.folder, WORD_FILE)
    USUAL_FILE.set(word_file)
    _bring_data_files(setup.files, main)
    write_words(word_file, setup.usual_words)
    for source, wanted in wanted_from(siblings, main):
        runner.run(source, module, wanted.__contains__)
    runner.run_main(module)
    write_words(word_file, setup.usual_words)

    _settle_letter(module, runner)
    report.doubts += _lacking_in_functions(main)
    _require_unbroken(setup.class_name, module, runner, report)

    # A notebook may only import the bot and grade it.
    importers = (s for s in siblings if s.mentions(main.stem) and not bot_definitions(s))
    named = named_bots(main) or [name for source in importers for name in named_bots(source)]
    choose = partial(bots_to_try, module, sources, setup.game.kind, setup.class_name)
    bots = choose([] if setup.variant == ANY_BOT else named, report.notes)
    if named and len(choose([], [])) > len(bots):
        Variants(setup.variant, report).offer(ANY_BOT, _MAY_BE_STALE)
    bots = of_the_kind(bots, setup.limits.feedback)
    report.classes = ["\n".join([name, *map(origin, cls.__mro__)]) for name, cls in bots.items()]
    _require_one(list(bots), report)
    [cls] = bots.values()
    require_methods_inside(cls, main)
    return cls


def _read_sources(setup: Setup, report: LoadReport) -> list[Source]:
    files = setup.files
    closed = {path: name for path in files if (name := closed_format(files[path]))}
    sources = read_sources({path: files[path] for path in files if path not in closed}, setup.entry)
    for path, name in closed.items():
        report.doubts.append(f"{path} is a {name} archive, which cannot be opened. Make it a zip.")
    if closed and not any(source.mentions("make_guess") for source in sources):
        raise LoadError(report.doubts[-1])
    if not sources:
        found = ", ".join(list(files)[:10]) or "no files"
        raise LoadError(
            f"The submission has no .py file or notebook. It holds: {found}. {NOT_AN_EXPORT}"
        )
    named = [source for source in sources if source.path == setup.entry]
    sort_out_kinds(
        named or sources, setup.limits.feedback, setup.class_name, report.notes, report.doubts
    )
    return sources


def _main_source(setup: Setup, sources: list[Source], report: LoadReport) -> Source:
    if setup.entry:
        if named := [source for source in sources if source.path == setup.entry]:
            return named[0]
        found = ", ".join(source.path for source in sources[:10])
        raise LoadError(f"The submission has no file {setup.entry}. It holds: {found}.")
    choose = partial(files_with_a_bot, sources, setup.class_name)
    holders = choose(report.passed_over, obeys_calls=setup.variant != ANY_BOT)
    if report.passed_over and len(choose([], obeys_calls=False)) > len(holders):
        Variants(setup.variant, report).offer(ANY_BOT, _MAY_BE_STALE)
    report.notes += report.passed_over
    report.files = [source.path for source in holders]
    _require_one(report.files, report)
    return holders[0]


def _require_one(names: list[str], report: LoadReport) -> None:
    """The doubt is what starts a trial."""
    if len(names) > 1:
        report.doubts.append(f"The submission holds several bots: {', '.join(names[:10])}.")
        raise LoadError(f"{report.doubts[-1]} Name one, as FILE:Class.")


def _prepare_module(
    main: Source, runner: Runner, scratch: Scratch, report: LoadReport
) -> ModuleType:
    """Make this process look as the student's did, and give an empty module to run the file in."""
    home = os.path.join(scratch.work, main.folder)
    os.chdir(home)
    sys.path += [os.path.normpath(os.path.join(scratch.work, each)) for each in _folders_of(main)]
    sys.argv = [main.path]
    sys.meta_path.insert(0, runner.siblings)
    Shell(partial(_run_file, runner), report.notes).install()
    for name in (*GRADING_CALLS, "compare", "replay", "review"):
        setattr(wordypy, name, _skipping(name))
    # A demo must draw the same target at each load. Under the bot's seed, it would be its guess.
    wordypy.GameEngine.__init__.__kwdefaults__["seed"] = -99  # type: ignore[index, unused-ignore]
    if "wordypy" in runner.siblings.sources:  # A natural name for the course's engine.
        sys.modules.pop("wordypy", None)
    is_free = main.stem not in sys.modules and main.stem not in sys.stdlib_module_names
    is_free &= main.stem.isidentifier() and not main.is_notebook
    module = ModuleType(main.stem if is_free else "submission")
    module.__file__ = os.path.join(scratch.work, main.path)
    sys.modules[module.__name__] = module
    # A pickle that the student saved looks for its classes in `__main__`.
    vars(sys.modules["__main__"])["__getattr__"] = partial(getattr, module)
    return module


def _bring_data_files(files: dict[str, bytes], main: Source) -> None:
    """`src/bot.py` may be run from the folder above, and so open `data/table.json`."""
    for folder in _folders_of(main)[1:]:
        for path, content in files.items():
            is_data = path.startswith(folder) and not path.endswith(".py")
            if is_data and main.mentions(os.path.basename(path)):
                copy = path.removeprefix(folder)
                with suppress(OSError):
                    os.makedirs(os.path.dirname(copy) or ".", exist_ok=True)
                    with open(copy, "xb") as file:
                        file.write(content)


def _folders_of(source: Source) -> list[str]:
    """Such as "a/b/", "a/" and "" for a/b/bot.py."""
    parts = source.path.split("/")
    return ["/".join([*parts[:depth], ""]) for depth in reversed(range(len(parts)))]


def _run_file(runner: Runner, path: str, module: ModuleType) -> None:
    """IPython's `%run`."""
    path = path if os.path.exists(path) else f"{path.removesuffix('.py')}.py"
    source = read_source(os.path.normpath(path), read_bytes(path, MAX_CODE_MEGABYTES))
    runner.run(source, module, as_main=True)


def _require_unbroken(
    named: str | None, module: ModuleType, runner: Runner, report: LoadReport
) -> None:
    """A bot with an error is why nothing loads, or else it is a doubt."""
    if not (broken := runner.broken_bots):
        return
    name = named if named in broken else list(broken)[-1]
    if not has_a_bot(module) or (name == named and name not in vars(module)):
        report.notes[:] = [note for note in report.notes if not note.endswith(broken[name])]
        raise LoadError(broken[name])
    told = f"The bot {name} has an error, shown in the notes, so another was graded."
    report.notes.insert(0, told)
    report.doubts.append(told)


def _settle_letter(module: ModuleType, runner: Runner) -> None:
    """Find a Letter that the bot knows only as `letter.Letter`, or record why it is missing."""
    if hasattr(module, "Letter"):
        return
    siblings = map(sys.modules.get, runner.siblings.sources)
    own = [vars(each)["Letter"] for each in siblings if each and "Letter" in vars(each)]
    vars(module).update({"Letter": own[0]} if own else {BROKEN_LETTER: runner.broken_letter})


def _lacking_in_functions(source: Source) -> list[str]:
    """An import inside a method fails only in the middle of a game."""
    found = []
    for cell, cls in source.placed(ast.ClassDef):
        for node in (node for member in cls.body for node in getattr(member, "body", ())):
            match node:
                case ast.Import([ast.alias(name), *_]) | ast.ImportFrom(str(name)):
                    with suppress(ImportError, ValueError):
                        if not importlib.util.find_spec(package := name.partition(".")[0]):
                            found.append(lacking(package, cell.name, node.lineno))
    return found


def _skipping(name: str) -> Callable[..., NoReturn]:
    def skip(*arguments: object, **keywords: object) -> NoReturn:
        raise SkippedCallError(name)

    return skip
