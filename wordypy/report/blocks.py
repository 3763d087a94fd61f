"""The blocks that a report is made of. They hold plain text, which each renderer escapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class CodePlace:
    """A line of the student's code. A notebook's lines are counted within their cell."""

    file: str
    cell: int | None
    line: int

    def __str__(self) -> str:
        parts = [self.file] if self.file else []
        if self.cell is not None:
            parts.append(f"cell {self.cell}")
        return ", ".join([*parts, f"line {self.line}"])


@dataclass(frozen=True)
class Heading:
    """A title. One that `is_verdict` sums up the whole report."""

    text: str
    is_verdict: bool = False


@dataclass(frozen=True)
class Paragraph:
    """Sentences, in which `backticks` mark code. A boxed one quotes an error or a note."""

    text: str
    look: Literal["plain", "small", "boxed"] = "plain"
    place: CodePlace | None = None  # The line that it names.


@dataclass(frozen=True)
class Verbatim:
    """Text that is shown exactly as it is: a command to copy, or what a bot printed."""

    text: str


@dataclass(frozen=True)
class OwnLine:
    """A line of the student's code under a title. Without `source`, only the title is shown."""

    title: str
    place: CodePlace
    source: str


@dataclass(frozen=True)
class GuessRow:
    """One guess of a game. If it `is_tiled`, its feedback has a mark for each letter."""

    number: int
    guess: str
    feedback: str
    is_tiled: bool = False
    note: str = ""


@dataclass(frozen=True)
class CheckRow:
    """The verdict on one check. "note" is the failure of one that is no requirement."""

    verdict: Literal["pass", "FAIL", "skip", "note"]
    title: str


@dataclass(frozen=True)
class Grid:
    """A table. `aligned` has "<" or ">" for each column. A narrow terminal omits `spare` ones."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    aligned: str
    spare: Sequence[str] = ()


@dataclass(frozen=True)
class Bar:
    """One row of a histogram. `width` is a percentage of the longest row."""

    label: str
    games: int
    width: float
    lost: bool


@dataclass(frozen=True)
class Histogram:
    """Games by the number of guesses that they took."""

    bars: Sequence[Bar]


@dataclass(frozen=True)
class Drawing:
    """A PNG in base 64. `pixel` is one to point at, where the picture is drawn coarsely.

    Plain text has no pictures, and so omits the `caption` too.
    """

    png: str
    description: str
    pixel: list[int] | None = None
    caption: str = ""


@dataclass(frozen=True)
class Details:
    """All that a short report leaves out. A page folds it away, and text omits it."""

    blocks: Sequence["Block"]


Block = (
    Heading
    | Paragraph
    | Verbatim
    | OwnLine
    | GuessRow
    | CheckRow
    | Grid
    | Histogram
    | Drawing
    | Details
)


def unfolded(blocks: Sequence[Block]) -> list[Block]:
    """The whole report, with its details in plain sight."""
    whole: list[Block] = []
    for block in blocks:
        whole += block.blocks if isinstance(block, Details) else [block]
    return whole


def folded(blocks: Sequence[Block], pointer: str) -> list[Block]:
    """The short report. `pointer` stands for its details, and says how to see them."""
    return [Paragraph(pointer, "small") if isinstance(each, Details) else each for each in blocks]
