"""An assignment: the game, the limits and the rubric, as assignment.toml gives them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from wordypy.alphabet import LETTERS
from wordypy.assignment import FILE_NAME as FILE_NAME
from wordypy.assignment.folder import AssignmentFolder
from wordypy.assignment.format_1 import spell_out_format_1
from wordypy.assignment.own_files import (
    TAKEN_NAMES,
    OwnFiles,
    read_own_files,
    require_a_free_name,
    rules_copy,
)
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
from wordypy.interfaces import INTERFACES, Interface, interface_named
from wordypy.options import GameOptions
from wordypy.submissions.archives import Files

# When Gradescope shows a test to its student, in Gradescope's own words.
VISIBILITIES = ("after_due_date", "after_published", "hidden", "visible")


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
    own: OwnFiles = field(default_factory=OwnFiles)
    paths: tuple[Path, ...] = field(default=(), compare=False)  # Of every file that it names.

    @property
    def is_private(self) -> bool:
        return self.options != self.public_options

    @property
    def packages(self) -> list[str]:
        """What grading it needs installed, besides WordyPy."""
        return list(self.interface.packages)

    @property
    def interface(self) -> Interface:
        """The one that it asks for, or else the usual one."""
        return interface_named(self.limits.feedback)

    @property
    def files_beside_the_bot(self) -> Files:
        """The rules file and the data files, at home and while a bot is graded."""
        return rules_copy(self.public_options.load()[0]) | self.own.data

    @property
    def code_handed_out(self) -> tuple[str, ...]:
        """The instructor's own code that any student may hand back."""
        files = self.files_beside_the_bot
        texts = [decode(files[name]) for name in files if name.endswith(".py")]
        return (self.own.starter, *texts) if self.own.starter else tuple(texts)

    def public(self) -> "Assignment":
        """The part that students may have."""
        tests = tuple(file for file in self.tests if not file.hidden)
        own = replace(self.own, solution=None)
        return replace(self, options=self.public_options, tests=tests, own=own)

    def settings(self, seed: int = 0, jobs: int = 1) -> Settings:
        """How every bot is evaluated under this assignment."""
        game, public_game = self.options.load()[0], None
        if self.is_private:
            public_game = self.public_options.load()[0]
            game = game.as_private(public_game)
        return Settings(
            game,
            seed,
            self.sample,
            replace(self.limits, files=tuple(sorted(self.files_beside_the_bot.items()))),
            jobs,
            checks=True,
            require_letter=self.require_letter,
            starter=self.own.starter,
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
        return _assignment(tables, AssignmentFolder(file, stay_inside))
    except SettingError as error:
        raise InputError(f"{file}: {error}") from None


def _assignment(tables: AssignmentFile, folder: AssignmentFolder) -> Assignment:
    public = _public_options(tables, folder)
    game, _ = public.load()
    feedback = tables.game.feedback and _choice("game.feedback", tables.game.feedback, INTERFACES)
    if tables.submission.require_letter and not game.shows_tiles:
        raise SettingError(f"submission.require_letter cannot be met: {game.rules} has no Letter.")
    if feedback and not game.shows_tiles:
        raise SettingError(
            f"game.feedback cannot be chosen: {game.rules} has no Letters or pictures."
        )
    options, tests = _private_options(tables, public, folder), _tests(tables, folder)
    names = [file.name for file in tests]
    for name in rules_copy(game):
        require_a_free_name("game.rules", name, names)
    own = read_own_files(tables.pack, folder, [*names, *rules_copy(game)])
    return Assignment(
        title=tables.title.strip(),
        options=options,
        public_options=public,
        rubric=make_rubric(tables.rubric, game, feedback),
        limits=_limits(tables, feedback),
        sample=tables.game.sample,
        require_letter=tables.submission.require_letter,
        shows_causes=tables.feedback.causes,
        late=_late(tables.late),
        tests=tests,
        gradescope_hidden=_choice("gradescope.hidden", tables.gradescope.hidden, VISIBILITIES),
        own=own,
        paths=tuple(path for _, path in folder.found),
    )


def _choice(key: str, given: str, choices: Collection[str]) -> str:
    value = given.strip().lower()
    if value not in choices:
        raise SettingError(f"{key} cannot be {value!r}. {suggest(value, choices)}")
    return value


def _public_options(tables: AssignmentFile, folder: AssignmentFolder) -> GameOptions:
    game = tables.game
    is_a_file = GameOptions(game.rules.strip()).rules_path
    return GameOptions(
        folder.path("game.rules", game.rules) if is_a_file else _built_in_rules(game.rules),
        folder.find("game.words", game.words),
        folder.find("game.answers", game.answers),
        game.length,
        game.range,
        game.attempts,
        _choice("game.letters", game.letters, LETTERS),
    )


def _built_in_rules(given: str) -> str:
    try:
        return _choice("game.rules", given, RULES)
    except SettingError as error:
        raise SettingError(f"{error} The name of a rules file ends in .py.") from None


def _private_options(
    tables: AssignmentFile, public: GameOptions, folder: AssignmentFolder
) -> GameOptions:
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


def _tests(tables: AssignmentFile, folder: AssignmentFolder) -> tuple[TestFile, ...]:
    files: dict[str, TestFile] = {}
    for key, name in (("public", tables.tests.public), ("hidden", tables.tests.hidden)):
        if not (path := folder.find(f"tests.{key}", name)):
            continue
        is_taken = path.name in (*TAKEN_NAMES, *files)
        if path.suffix != ".py" or not path.stem.isidentifier() or is_taken:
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
