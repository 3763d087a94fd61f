"""An assignment: the game, the limits and the rubric, as assignment.toml gives them."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from wordypy.alphabet import LETTERS
from wordypy.assignment import FILE_NAME as FILE_NAME
from wordypy.assignment.format_1 import spell_out_format_1
from wordypy.assignment.rubric import make_rubric
from wordypy.assignment.schema import (
    EXAMPLE_TIME,
    AssignmentFile,
    LateTable,
    RubricTable,
    SettingError,
    read_tables,
    suggest,
)
from wordypy.errors import InputError
from wordypy.evaluation.scoring import Rubric
from wordypy.execution.backend import Limits
from wordypy.files import FilePath, decode, read_bytes
from wordypy.games import RULES
from wordypy.grading.settings import Settings, TestFile
from wordypy.interfaces import INTERFACES
from wordypy.options import GameOptions

# When Gradescope shows a test to its student, in Gradescope's own words.
VISIBILITIES = ("after_due_date", "after_published", "hidden", "visible")
_TAKEN = ("conftest.py", "grader.py", "my_bot.py")  # The starter pack has files of these names.


@dataclass(frozen=True)
class Late:
    """Each day begun after `due` costs `per_day` percent of the total, up to `most` percent."""

    due: datetime
    per_day: float
    most: float
    zone: ZoneInfo | None = None  # Days are counted on its clock, and `due` is given on it.


@dataclass(frozen=True)
class Assignment:
    """Bots are graded on `options`. Students see, and the checks use, `public_options`."""

    title: str
    options: GameOptions
    public_options: GameOptions
    rubric: Rubric
    limits: Limits
    sample: int | None = None
    require_letter: bool = False
    shows_causes: bool = True
    late: Late | None = None
    tests: tuple[TestFile, ...] = ()
    gradescope_hidden: str = "after_due_date"  # When students see what is private or hidden.

    @property
    def is_private(self) -> bool:
        return self.options != self.public_options

    @property
    def packages(self) -> list[str]:
        """What grading it needs installed, besides WordyPy."""
        interface = INTERFACES.get(self.limits.feedback or "")
        return list(interface.packages if interface else ())

    def public(self) -> "Assignment":
        """The part that students may have."""
        tests = tuple(file for file in self.tests if not file.hidden)
        return replace(self, options=self.public_options, tests=tests)

    def settings(self, seed: int = 0, jobs: int = 1) -> Settings:
        """How every bot is evaluated under this assignment."""
        game, public_game = self.options.load()[0], None
        if self.is_private:
            public_game = self.public_options.load()[0]
            game = game.accepting(public_game)  # A word that is legal at home costs nothing here.
        return Settings(
            game,
            seed,
            self.sample,
            self.limits,
            jobs,
            checks=True,
            require_letter=self.require_letter,
            tests=self.tests,
            finds_causes=self.shows_causes,
            public_game=public_game,
        )


def default_assignment(
    options: GameOptions | None = None, feedback: str | None = None
) -> Assignment:
    """The assignment that has every setting's default, for this game."""
    options, tables = options or GameOptions(), AssignmentFile()
    rubric = make_rubric(RubricTable(), options.load()[0], feedback)
    return Assignment(tables.title, options, options, rubric, _limits(tables, feedback))


def read_assignment(path: FilePath, replacing: Assignment | None = None) -> Assignment:
    """Read an assignment.toml that the user named, or the one in a folder.

    Any mistake raises InputError. `replacing` is the one by which a class was graded so far.
    """
    file = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    tables = read_tables(file)
    assignment = make_assignment(tables, file)
    had_part_marks = replacing is None or replacing.rubric.part_marks
    if tables.format is None and assignment.rubric.part_marks and not had_part_marks:
        raise InputError(
            f"{file} has no format line, so it would change the points of this class. At its top, "
            "write format = 1 to keep the rubric of release 1.0, or format = 2 for today's."
        )
    return assignment


def make_assignment(tables: AssignmentFile, file: Path, *, stay_inside: bool = False) -> Assignment:
    """Read the files that these tables name. With `stay_inside`, only those in their folder."""
    if str(tables.format) == "1":
        spell_out_format_1(tables)
    try:
        return _assignment(tables, _Folder(file, stay_inside))
    except SettingError as error:
        raise InputError(f"{file}: {error}") from None


def is_inside(path: Path, folder: Path) -> bool:
    """Does it lie in this folder, once every link is followed?"""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


@dataclass(frozen=True)
class _Folder:
    """Where the files that an assignment names are found. Every such name passes through here."""

    file: Path
    stay_inside: bool

    def find(self, key: str, name: str | None) -> Path | None:
        if name is None:
            return None
        if "\0" in name:
            raise SettingError(f"{key} is not the name of a file.")
        path = self.file.parent / name.strip().replace("\\", "/")
        if self.stay_inside and not is_inside(path, self.file.parent):
            raise SettingError(
                f"{key} leads outside the assignment's folder. If you trust that assignment, "
                f"add --assignment {self.file}."
            )
        if self.stay_inside and path.exists() and not path.is_file():  # A pipe would never end.
            raise SettingError(f"{key} is {name}, which is not a plain file.")
        return path


def _assignment(tables: AssignmentFile, folder: _Folder) -> Assignment:
    public = _public_options(tables, folder)
    game, _ = public.load()
    feedback = tables.game.feedback and _choice("game.feedback", tables.game.feedback, INTERFACES)
    if tables.submission.require_letter and game.kind != "letter":
        raise SettingError(f"submission.require_letter cannot be met: {game.rules} has no Letter.")
    if feedback and game.kind != "letter":
        raise SettingError(
            f"game.feedback cannot be chosen: {game.rules} has no Letters or pictures."
        )
    return Assignment(
        title=tables.title.strip(),
        options=_private_options(tables, public, folder),
        public_options=public,
        rubric=make_rubric(tables.rubric, game, feedback),
        limits=_limits(tables, feedback),
        sample=tables.game.sample,
        require_letter=tables.submission.require_letter,
        shows_causes=tables.feedback.causes,
        late=_late(tables.late),
        tests=_tests(tables, folder),
        gradescope_hidden=_choice("gradescope.hidden", tables.gradescope.hidden, VISIBILITIES),
    )


def _choice(key: str, given: str, choices: Collection[str]) -> str:
    value = given.strip().lower()
    if value not in choices:
        raise SettingError(f"{key} cannot be {value!r}. {suggest(value, choices)}")
    return value


def _public_options(tables: AssignmentFile, folder: _Folder) -> GameOptions:
    game = tables.game
    return GameOptions(
        _choice("game.rules", game.rules, RULES),
        folder.find("game.words", game.words),
        folder.find("game.answers", game.answers),
        game.length,
        game.range,
        game.attempts,
        _choice("game.letters", game.letters, LETTERS),
    )


def _private_options(tables: AssignmentFile, public: GameOptions, folder: _Folder) -> GameOptions:
    words = folder.find("private.words", tables.private.words)
    answers = folder.find("private.answers", tables.private.answers)
    if not (words or answers):
        return public
    options = replace(public, words=words or public.words, answers=answers)
    hidden, seen = (len(each.load()[0].answers[0]) for each in (options, public))
    if seen != hidden:
        raise SettingError(
            f"private.words has words of {hidden} letters, but the public list has {seen}."
        )
    return options


def _limits(tables: AssignmentFile, feedback: str | None) -> Limits:
    table = tables.limits
    return Limits(
        time=table.time,
        load_time=table.load_time,
        move_time=table.move_time,
        memory=table.memory,
        file_size=table.file_size,
        processes=table.processes,
        borrow=tables.submission.allow_borrowing,
        helpers=tables.submission.allow_helpers,
        feedback=feedback,
        unplayed=_choice("limits.unplayed", table.unplayed or "estimated", ("estimated", "lost")),
    )


def _tests(tables: AssignmentFile, folder: _Folder) -> tuple[TestFile, ...]:
    files: dict[str, TestFile] = {}
    for key, name in (("public", tables.tests.public), ("hidden", tables.tests.hidden)):
        if not (path := folder.find(f"tests.{key}", name)):
            continue
        if path.suffix != ".py" or not path.stem.isidentifier() or path.name in (*_TAKEN, *files):
            raise SettingError(f"tests.{key} cannot be called {path.name}. Try {key}_tests.py.")
        source = decode(read_bytes(path, max_megabytes=5))
        files[path.name] = TestFile(path.name, source, hidden=key == "hidden")
    return tuple(files.values())


def _late(table: LateTable) -> Late | None:
    if table == LateTable():
        return None
    due, zone = table.due, _zone(table.zone.strip()) if table.zone else None
    if due is None or not (due.tzinfo or zone):
        raise SettingError(f"late.due must be a time with its zone, such as {EXAMPLE_TIME}.")
    if table.per_day is None:
        raise SettingError(
            "late.per_day is missing: give the percent of the total that each day costs."
        )
    if zone:
        due = due.astimezone(zone) if due.tzinfo else due.replace(tzinfo=zone)
    return Late(due, table.per_day, table.most, zone)


def _zone(name: str) -> ZoneInfo:
    if name not in available_timezones():
        raise SettingError(
            f"late.zone cannot be {name!r}. Give a name from the tz database, with its capitals, "
            'such as "America/New_York" or "Europe/Berlin".'
        )
    return ZoneInfo(name)
