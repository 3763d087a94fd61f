"""An assignment: the game, the limits and the rubric, as assignment.toml gives them."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from wordypy.alphabet import LETTERS
from wordypy.assignment.choosing import FILE_NAME as FILE_NAME
from wordypy.assignment.rubric import CHECK_POINTS, RUBRIC_LAYOUT, read_rubric
from wordypy.assignment.toml_section import EXAMPLE_TIME, Layout, Section, read_toml
from wordypy.errors import InputError
from wordypy.evaluation.scoring import Rubric
from wordypy.execution.backend import Limits
from wordypy.files import FilePath, decode, read_bytes
from wordypy.games import RULES
from wordypy.grading.settings import Settings, TestFile
from wordypy.interfaces import INTERFACES
from wordypy.options import GameOptions

FORMAT = 2

# Tighter than for one bot, since every slow bot keeps the class waiting for all of `time`.
CLASS_LIMITS = Limits(load_time=90, time=180, borrow=False)

_TIMES = ("time", "load_time", "move_time")
_AMOUNTS = ("memory", "file_size", "processes")
_TAKEN = ("conftest.py", "my_bot.py")  # The starter pack has files of these names.
_WORD_KEYS = ("words", "answers", "length", "letters")
_TABLES = ("game", "private", "submission", "limits", "rubric", "feedback", "late", "tests")
_LAYOUT: Layout = {
    "": ("format", "title", *_TABLES),
    "tests": ("public", "hidden"),
    "game": ("rules", *_WORD_KEYS, "range", "attempts", "sample", "feedback"),
    "private": ("words", "answers"),
    "submission": ("require_letter", "allow_borrowing", "allow_helpers"),
    "limits": (*_TIMES, *_AMOUNTS, "unplayed"),
    "feedback": ("causes",),
    "late": ("due", "per_day", "most"),
    **RUBRIC_LAYOUT,
}


@dataclass(frozen=True)
class Late:
    """Each day begun after `due` costs `per_day` percent of the total, up to `most` percent."""

    due: datetime
    per_day: float
    most: float


@dataclass(frozen=True)
class Assignment:
    """Bots are graded on `options`. Students see, and the checks use, `public_options`."""

    title: str
    options: GameOptions
    public_options: GameOptions
    rubric: Rubric
    limits: Limits = CLASS_LIMITS
    sample: int | None = None
    require_letter: bool = False
    shows_causes: bool = True
    late: Late | None = None
    tests: tuple[TestFile, ...] = ()
    format: int = FORMAT

    @property
    def is_private(self) -> bool:
        return self.options != self.public_options

    @property
    def packages(self) -> list[str]:
        """What grading it needs installed, besides WordyPy."""
        interface = INTERFACES.get(self.limits.feedback or "")
        return ["pytest"] * bool(self.tests) + list(interface.packages if interface else ())

    def public(self) -> "Assignment":
        """The part that students may have."""
        tests = tuple(file for file in self.tests if not file.hidden)
        return replace(self, options=self.public_options, tests=tests)

    def settings(self, seed: int = 0, jobs: int = 1) -> Settings:
        """How every bot is evaluated under this assignment."""
        return Settings(
            self.options.load()[0],
            seed,
            self.sample,
            self.limits,
            jobs,
            checks=True,
            require_letter=self.require_letter,
            tests=self.tests,
            finds_causes=self.shows_causes,
            public_game=self.public_options.load()[0] if self.is_private else None,
        )


def default_assignment(
    options: GameOptions | None = None, feedback: str | None = None
) -> Assignment:
    """What an empty assignment.toml would give, for this game."""
    options = options or GameOptions()
    rubric = read_rubric(Section(Path(FILE_NAME), _LAYOUT, "rubric", {}), options, FORMAT, feedback)
    return Assignment("WordyPy", options, options, rubric, replace(CLASS_LIMITS, feedback=feedback))


def read_assignment(path: FilePath) -> Assignment:
    """Read an assignment.toml, or the one in a folder. Any mistake raises InputError."""
    file = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    values = read_toml(file)
    # Asked first, since a later format may well have settings that are unknown here.
    found = values.get("format", 1)  # Release 1.0 let a file leave it out.
    version = next((each for each in CHECK_POINTS if found in (each, str(each))), None)
    if version is None:
        raise InputError(f"{file} has format {found!r}, but this WordyPy reads up to {FORMAT}.")
    top = Section(file, _LAYOUT, "", values)
    game, submission = top.table("game"), top.table("submission")
    public = _public_options(game)
    require_letter = bool(submission.flag("require_letter"))
    feedback, has_letters = game.choice("feedback", INTERFACES), public.load()[0].kind == "letter"
    if require_letter and not has_letters:
        submission.refuse("require_letter", f"cannot be met: {public.rules} has no Letter.")
    if feedback and not has_letters:
        game.refuse("feedback", f"cannot be chosen: {public.rules} has no Letters or pictures.")
    return Assignment(
        title=top.text("title") or "WordyPy",
        options=_private_options(top.table("private"), public),
        public_options=public,
        rubric=read_rubric(top.table("rubric"), public, version, feedback),
        limits=replace(_limits(top.table("limits"), submission, version), feedback=feedback),
        sample=game.count("sample"),
        require_letter=require_letter,
        shows_causes=top.table("feedback").flag("causes") is not False,
        late=_late(top.table("late")),
        tests=_tests(top.table("tests")),
        format=version,
    )


def _public_options(game: Section) -> GameOptions:
    ends = game.values.get("range")
    if ends is not None and not (isinstance(ends, list) and list(map(type, ends)) == [int, int]):
        game.refuse("range", "must be two whole numbers, such as [1, 100].")
    return GameOptions(
        game.choice("rules", RULES) or GameOptions.rules,
        game.path("words"),
        game.path("answers"),
        game.count("length"),
        (ends[0], ends[1]) if ends else None,
        game.count("attempts"),
        game.choice("letters", LETTERS) or GameOptions.letters,
    )


def _private_options(private: Section, public: GameOptions) -> GameOptions:
    if not private.values:
        return public
    words = private.path("words") or public.words
    options = replace(public, words=words, answers=private.path("answers"))
    hidden, seen = (len(each.load()[0].answers[0]) for each in (options, public))
    if seen != hidden:
        private.refuse("words", f"has words of {hidden} letters, but the public list has {seen}.")
    return options


def _limits(table: Section, submission: Section, version: int) -> Limits:
    given = {key: table.number(key) for key in _TIMES} | {key: table.count(key) for key in _AMOUNTS}
    for key in (key for key, value in given.items() if value == 0):
        table.refuse(key, "must be more than 0.")
    usual = "lost" if version == 1 else Limits.unplayed
    return replace(
        replace(CLASS_LIMITS, **table.values),
        borrow=bool(submission.flag("allow_borrowing")),
        helpers=submission.flag("allow_helpers") is not False,
        unplayed=table.choice("unplayed", ("estimated", "lost")) or usual,
    )


def _tests(table: Section) -> tuple[TestFile, ...]:
    files: dict[str, TestFile] = {}
    for key in table.values:
        path = table.path(key)
        assert path
        if path.suffix != ".py" or not path.stem.isidentifier() or path.name in (*_TAKEN, *files):
            table.refuse(key, f"cannot be called {path.name}. Try {key}_tests.py.")
        source = decode(read_bytes(path, max_megabytes=5))
        files[path.name] = TestFile(path.name, source, hidden=key == "hidden")
    return tuple(sorted(files.values(), key=lambda file: file.hidden))


def _late(table: Section) -> Late | None:
    if not table.values:
        return None
    due, per_day, most = table.values.get("due"), table.number("per_day"), table.number("most")
    if not (isinstance(due, datetime) and due.tzinfo):
        table.refuse("due", f"must be a time with its zone and no quotes, such as {EXAMPLE_TIME}.")
    if per_day is None:
        table.refuse("per_day", "is missing: give the percent of the total that each day costs.")
    return Late(due, per_day, 100 if most is None else most)
