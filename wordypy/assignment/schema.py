"""What an assignment.toml may hold, as a type for each table, and the reading of one."""

import difflib
import re
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, field

from wordypy.errors import InputError
from wordypy.files import decode, read_bytes

FORMAT = 2
EXAMPLE_TIME = "2027-03-01T23:59:00-05:00"

# The words beside each type finish the sentence "This setting must be ...".
Flag = Annotated[bool, "true or false, without quotes"]
Text = Annotated[str, Meta(pattern=r"\S"), "some text in quotes"]
Count = Annotated[int, Meta(ge=1), "a whole number from 1 up"]
Number = Annotated[
    Annotated[int, Meta(ge=0)] | Annotated[float, Meta(ge=0, le=1e300)], "a number from 0 up"
]
Seconds = Annotated[
    Annotated[int, Meta(gt=0)] | Annotated[float, Meta(gt=0, le=1e300)], "a number above 0"
]
Standard = Annotated[Number | Text, "a number from 0 up, or a reference bot in quotes"]
Names = Annotated[list[Text], 'a list of names in quotes, such as ["data.txt"]']
Range = Annotated[tuple[int, int], "two whole numbers, such as [1, 100]"]
Time = Annotated[datetime, f"a date and a time, such as {EXAMPLE_TIME}"]


class TomlTable(Struct, forbid_unknown_fields=True):
    """None stands for a setting that is left out."""


class GameTable(TomlTable):
    rules: Text = "wordypy"
    words: Text | None = None
    answers: Text | None = None
    length: Count | None = None
    letters: Text = "a-z"
    range: Range | None = None
    attempts: Count | None = None
    sample: Count | None = None
    feedback: Text | None = None


class PrivateTable(TomlTable):
    words: Text | None = None
    answers: Text | None = None


class SubmissionTable(TomlTable):
    require_letter: Flag = False
    allow_borrowing: Flag = False
    allow_helpers: Flag = True


class LimitsTable(TomlTable):
    # Tighter than for one bot, since every slow bot keeps the class waiting for all of `time`.
    time: Seconds = 180
    load_time: Seconds = 90
    move_time: Seconds = 10
    memory: Count = 1024
    file_size: Count = 50
    processes: Count = 32
    unplayed: Text | None = None


class ScaleTable(TomlTable):
    points: Number | None = None
    full: Standard | None = None
    zero: Standard | None = None


class RubricTable(TomlTable):
    total: Number | None = None
    part_marks: Flag = True
    limit_luck: Flag = True
    checks: dict[str, Number] = field(default_factory=dict)
    win_rate: ScaleTable = field(default_factory=ScaleTable)
    mean_guesses: ScaleTable = field(default_factory=ScaleTable)
    tests: dict[str, Number] = field(default_factory=dict)
    manual: dict[str, Number] = field(default_factory=dict)

    @property
    def gives_points(self) -> bool:
        """Does it give points of its own to a check, the win rate or the mean?"""
        scales = (self.win_rate, self.mean_guesses)
        return bool(self.checks) or any(scale.points is not None for scale in scales)


class FeedbackTable(TomlTable):
    causes: Flag = True


class LateTable(TomlTable):
    due: Time | None = None
    zone: Text | None = None
    per_day: Number | None = None
    most: Number = 100


class OwnTestsTable(TomlTable):
    public: Text | None = None
    hidden: Text | None = None


class PackTable(TomlTable):
    starter: Text | None = None
    files: Names = field(default_factory=list)
    solution: Text | None = None


class GradescopeTable(TomlTable):
    hidden: Text = "after_due_date"


class AssignmentFile(TomlTable):
    format: int | str | None = None
    title: Text = "WordyPy"
    game: GameTable = field(default_factory=GameTable)
    private: PrivateTable = field(default_factory=PrivateTable)
    submission: SubmissionTable = field(default_factory=SubmissionTable)
    limits: LimitsTable = field(default_factory=LimitsTable)
    rubric: RubricTable = field(default_factory=RubricTable)
    feedback: FeedbackTable = field(default_factory=FeedbackTable)
    late: LateTable = field(default_factory=LateTable)
    tests: OwnTestsTable = field(default_factory=OwnTestsTable)
    pack: PackTable = field(default_factory=PackTable)
    gradescope: GradescopeTable = field(default_factory=GradescopeTable)


class SettingError(InputError):
    """A setting cannot be used. Whoever knows the file puts its name in front."""


def read_tables(file: Path) -> AssignmentFile:
    """The settings as they are written. No other file is opened."""
    values = _parse(file)
    if not values:
        raise InputError(f"{file} holds no settings. For the defaults, write format = {FORMAT}.")
    # Asked first, since a later format may well have settings that are unknown here.
    if str(found := values.get("format", FORMAT)) not in ("1", str(FORMAT)):
        raise InputError(f"{file} has format {found!r}, but this WordyPy reads up to {FORMAT}.")
    try:
        return msgspec.convert(values, AssignmentFile)
    except msgspec.ValidationError:
        raise InputError(f"{file}: {next(_mistakes('', values, AssignmentFile))}") from None


def suggest(word: str, choices: Collection[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    near = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(choices)}."


def _parse(file: Path) -> dict[str, Any]:
    text = decode(read_bytes(file, max_megabytes=1)).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return msgspec.toml.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        advice = f" That line is: {line:.100}" if line else ""
        if "\\" in (line or text):
            advice += " (Write paths with /, not \\.)"
        elif line.startswith("due"):
            advice += f" (Write a time in full, such as {EXAMPLE_TIME}.)"
        raise InputError(f"{file} is not valid TOML: {error}.{advice}") from None


def _mistakes(name: str, value: Any, kind: Any) -> Iterator[str]:
    """A sentence for each setting that does not fit its type, since msgspec's own name no cure."""
    is_open = get_origin(kind) is dict  # The instructor chooses its keys.
    if not (is_open or _keys(kind)):
        try:
            msgspec.convert(value, kind)
        except msgspec.ValidationError:
            described = kind if get_origin(kind) is Annotated else get_args(kind)[0]
            yield f"{name} must be {described.__metadata__[-1]}, not {value!r:.40}."
    elif not isinstance(value, dict):
        yield f"{name} must be a table, written [{name}]."
    else:
        keys = dict.fromkeys(value, Number) if is_open else _keys(kind)
        for key, inner in value.items():
            dotted = f"{name}.{key}".removeprefix(".")
            if key not in keys and (homes := [*_homes(key, "", AssignmentFile)]):
                yield f"{dotted} is in the wrong place. Move it to {' or '.join(homes)}."
            elif key not in keys:
                yield f"{dotted} is not a setting. {suggest(key, keys)}"
            else:
                yield from _mistakes(dotted, inner, keys[key])


def _keys(kind: Any) -> dict[str, Any]:
    """The type of each key of a table. Any other type has none."""
    if kind not in TomlTable.__subclasses__():
        return {}
    return {each.name: each.type for each in msgspec.structs.fields(kind)}


def _homes(key: str, name: str, kind: Any) -> Iterator[str]:
    """The tables that have this key."""
    for inner, inner_kind in _keys(kind).items():
        if inner == key:
            yield f"[{name}]" if name else "the top"
        yield from _homes(key, f"{name}.{inner}".removeprefix("."), inner_kind)
