"""Loads a submission in one reading. This runs the student's code, in the bot's own process."""

import os
import re
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import NoReturn

import wordypy
from wordypy.execution.backend import Setup
from wordypy.execution.clock import Clock
from wordypy.execution.imports import Siblings
from wordypy.execution.messages import LoadReport
from wordypy.execution.notebook import start_shell, uses_ipython
from wordypy.execution.statements import SkippedCall, StatementRunner
from wordypy.files import read_bytes
from wordypy.interfaces.choosing import of_the_kind, prepare_for
from wordypy.interfaces.letter_contract import BROKEN_LETTER
from wordypy.submissions.bot_classes import (
    bots_to_try,
    is_own,
    own_classes,
    require_methods_inside,
)
from wordypy.submissions.candidates import bot_definitions, files_with_a_bot
from wordypy.submissions.explain import LoadError, own_line
from wordypy.submissions.loose_files import supplied_to
from wordypy.submissions.readings import AS_A_SCRIPT, AS_MAIN, GRADING_CALLS, Reading, as_read
from wordypy.submissions.scratch import WORD_FILE, Scratch, write_words
from wordypy.submissions.sources import (
    MAX_CODE_MEGABYTES,
    NOT_AN_EXPORT,
    Source,
    closed_format,
    read_source,
    read_sources,
)
from wordypy.words.for_bots import USUAL_FILE

# Shell commands that bring no file which a bot could miss.
_BRINGS_NOTHING = re.compile(r"%(?!%|pip|conda)|.?(?:pip|conda|ls|clear|wordypy|python3? -m pip)")


def load_class(setup: Setup, scratch: Scratch, clock: Clock, report: LoadReport) -> type:
    """The submission's bot class, or the last of several. `report` is told how loading went."""
    warnings.simplefilter("ignore")
    sources = [each.without_places(setup.reading.left_out) for each in _read_code(setup, report)]
    main = files_with_a_bot(sources, setup.entry, setup.class_name, report.notes)[-1]
    report.file = main.path
    if len(main.cells) == 1 and main.cells[0].error:
        if version := main.cells[0].needs_python:
            report.doubts.append(f"{main.path} needs Python {version} or newer.")
        raise LoadError(main.cells[0].error)
    prepare_for([main], setup.limits.feedback)
    siblings = [each for each in sources if each.folder == main.folder and each is not main]
    session = _Session(setup, scratch, clock, report, main, siblings)
    known = session.run()
    _require_unbroken(setup.class_name, known, main, session.runner, report)
    kind, sources = setup.game.kind, [main, *siblings]
    bots = bots_to_try(known, session.module, sources, kind, setup.class_name, report.notes)
    bots = of_the_kind(bots, setup.limits.feedback)
    report.bots = list(bots)
    cls = bots[report.bots[-1]]
    report.bases = [base.__name__ for base in cls.__mro__[1:] if is_own(base)]
    if len(bots) > 1:
        report.doubts.append(f"The file holds several bots, and {cls.__name__} is the last.")
    require_methods_inside(cls, main)
    return cls


class _Session:
    """Makes this process look as the student's did, and runs the bot's file in it."""

    def __init__(
        self,
        setup: Setup,
        scratch: Scratch,
        clock: Clock,
        report: LoadReport,
        main: Source,
        siblings: list[Source],
    ) -> None:
        self._setup, self._scratch, self._report = setup, scratch, report
        self._main, self._loose = main, supplied_to(main, siblings)
        self._siblings = Siblings(siblings, self._import_file)
        self._has_a_shell = False
        is_main = setup.reading.way in AS_MAIN
        self.runner = StatementRunner(
            clock, report, stops_demos=is_main, patience=setup.reading.patience
        )
        self.module = ModuleType("__main__" if is_main else _module_name(main))
        self.module.__file__ = os.path.join(scratch.work, main.path)

    def run(self) -> dict[str, type]:
        """Returns the student's classes, by name."""
        self._prepare_process()
        # Many bots open words.txt whatever path they are given, and some demos overwrite it.
        word_file = os.path.join(self._scratch.work, self._main.folder, WORD_FILE)
        USUAL_FILE.set(word_file)
        write_words(word_file, self._setup.usual_words)
        for source in self._loose:
            self._run(source, self.module)
        self._run(as_read(self._main, self._setup.reading), self.module)
        if not any(hasattr(cls, "make_guess") for cls in own_classes(self.module).values()):
            for written in filter(bot_definitions, self._main.written):
                self._run_file(written.path, Reading(self._setup.reading.way), self.module)
        write_words(word_file, self._setup.usual_words)
        self._settle_letter()
        # A class that has no global name, as inside `main()`, is known from the demo that used it.
        demonstrated = {cls.__name__: cls for cls in self.runner.demonstrated if is_own(cls)}
        return demonstrated | own_classes(self.module)

    def _prepare_process(self) -> None:
        main, work = self._main, self._scratch.work
        os.chdir(os.path.join(work, main.folder))
        _bring_data_files(self._setup.files, main)
        sys.path += [os.path.normpath(os.path.join(work, each)) for each in _folders_of(main)]
        sys.argv = [main.path]
        sys.meta_path.insert(0, self._siblings)
        for name in GRADING_CALLS:
            setattr(wordypy, name, _skipping(name))
        # A demo must draw the same target at each load. Under the bot's seed it would be its guess.
        wordypy.GameEngine.__init__.__kwdefaults__["seed"] = -99  # type: ignore[index, unused-ignore]
        if "wordypy" in self._siblings.sources:  # A natural name for the course's engine.
            sys.modules.pop("wordypy", None)
        # A pickle that the student saved looks for its classes in `__main__`.
        vars(sys.modules["__main__"])["__getattr__"] = partial(getattr, self.module)
        sys.modules[self.module.__name__] = self.module

    def _run(self, source: Source, module: ModuleType) -> None:
        if not self._has_a_shell and uses_ipython(source):
            self._has_a_shell = True
            run_file = partial(self._run_file, reading=Reading(AS_A_SCRIPT), module=self.module)
            start_shell(self.module, self._scratch.work, run_file, self._skip_command)
        self._siblings.redirect(source)
        self.runner.run(source, module)

    def _run_file(self, path: str, reading: Reading, module: ModuleType) -> None:
        """Run a file as it now is on the disk, where a notebook may have written it."""
        path = os.path.abspath(path if os.path.exists(path) else f"{path.removesuffix('.py')}.py")
        name = os.path.relpath(path, self._scratch.work).replace(os.sep, "/")
        vars(module).setdefault("__file__", path)
        source = read_source(name, read_bytes(path, MAX_CODE_MEGABYTES))
        self._run(as_read(source, reading._replace(left_out=self._setup.reading.left_out)), module)

    def _import_file(self, path: str, module: ModuleType) -> None:
        self._run_file(os.path.join(self._scratch.work, path), Reading(), module)

    def _skip_command(self, command: str) -> None:
        told = f"Skipped a notebook command:\n{own_line()}"
        if told not in self._report.notes:
            self._report.notes.append(told)
            if not _BRINGS_NOTHING.match(command):
                self._report.undone.append(told)

    def _settle_letter(self) -> None:
        """Find a Letter that the bot knows only as `letter.Letter`, or record why it is missing."""
        if hasattr(self.module, "Letter"):
            return
        for sibling in map(sys.modules.get, self._siblings.sources):
            if sibling and "Letter" in vars(sibling):
                vars(self.module)["Letter"] = vars(sibling)["Letter"]
                return
        vars(self.module)[BROKEN_LETTER] = self.runner.broken_classes.get("Letter", "")


def _read_code(setup: Setup, report: LoadReport) -> list[Source]:
    files = setup.files
    closed = {path: name for path in files if (name := closed_format(files[path]))}
    sources = read_sources({path: files[path] for path in files if path not in closed}, setup.entry)
    for path, name in closed.items():
        told = f"{path} is a {name} archive, which cannot be opened. Make it a zip."
        if not any(source.mentions("make_guess") for source in sources):
            raise LoadError(told)
        report.doubts.append(told)
    if not sources:
        found = ", ".join(list(files)[:10]) or "no files"
        raise LoadError(
            f"The submission has no .py file or notebook. It holds: {found}. {NOT_AN_EXPORT}"
        )
    return sources


def _module_name(main: Source) -> str:
    is_taken = main.stem in sys.modules or main.stem in sys.stdlib_module_names
    return (
        "submission" if is_taken or main.is_notebook or not main.stem.isidentifier() else main.stem
    )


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


def _require_unbroken(
    named: str | None,
    known: dict[str, type],
    main: Source,
    runner: StatementRunner,
    report: LoadReport,
) -> None:
    """A bot with an error is why nothing loads, or else it is a doubt."""
    names = [bot.name for bot in bot_definitions(main)]
    for cell in (cell for each in (main, *main.written) for cell in each.cells):
        if cell.is_broken_bot:
            above = cell.text.partition("def make_guess")[0]
            names += re.findall(r"^class (\w+)", above, re.MULTILINE)[-1:]
    broken = [name for name in names if name in runner.broken_classes]
    if not broken:
        return
    name = named if named in broken else broken[-1]
    reason = runner.broken_classes[name]
    has_a_bot = any(hasattr(cls, "make_guess") for cls in known.values())
    if not has_a_bot or (name == named and name not in known):
        report.notes[:] = [note for note in report.notes if not note.endswith(reason)]
        raise LoadError(reason)
    report.doubt(f"The bot {name} has an error, so another was graded:\n{reason}")


def _skipping(name: str) -> Callable[..., NoReturn]:
    def skip(*arguments: object, **keywords: object) -> NoReturn:
        raise SkippedCall(name)

    return skip
