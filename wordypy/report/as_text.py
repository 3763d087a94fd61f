"""Draws blocks as lines of text. `console.show` has Rich colour them; plain text has no styles."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.report.blocks import (
    Block,
    CheckRow,
    Drawing,
    Grid,
    GuessRow,
    Heading,
    Histogram,
    OwnLine,
    Paragraph,
    Verbatim,
)
from wordypy.text import printable

# Whatever has a colour has a background too, so that it can be read under any theme. None is among
# the first 16 colours, which each theme chooses for itself.
TILE_STYLES = {
    GREEN: "bold grey100 on dark_green",
    YELLOW: "bold grey0 on gold1",
    ABSENT: "bold grey100 on grey30",
}
VERDICT_STYLES = {
    "pass": TILE_STYLES[GREEN],
    "FAIL": "bold grey100 on red3",
    "skip": "",
    "note": TILE_STYLES[YELLOW],
}
BAR_WIDTH = 40
PICTURE_LINES = 8
_NARROWEST_TEXT = 20

Spans = list[tuple[str, str]]  # One line: each piece of its text, with a style of Rich's.


class Screen(NamedTuple):
    """What the text is drawn for. A pipe has no width, and so gets each line whole."""

    width: float = math.inf
    has_colour: bool = False
    bar: str = "#"


def plain_text(blocks: Sequence[Block]) -> str:
    """The report without colour, pictures or a limit to its lines' length."""
    lines = (line for line in text_lines(blocks, Screen()) if not isinstance(line, Drawing))
    return "\n".join("".join(text for text, _ in line) for line in lines)


def height(blocks: Sequence[Block], width: int = 80) -> int:
    """The lines that these blocks take on a colour terminal."""
    count = 0
    for line in text_lines(blocks, Screen(width, has_colour=True)):
        if isinstance(line, Drawing):
            count += PICTURE_LINES + bool(line.caption)
        else:
            count += math.ceil(sum(len(text) for text, _ in line) / width) or 1
    return count


def text_lines(blocks: Sequence[Block], screen: Screen) -> Iterator[Spans | Drawing]:
    """Each line of the report. A picture is left for the caller to draw."""
    for index, block in enumerate(blocks):
        if index and isinstance(block, Heading | OwnLine):
            yield []
        match block:
            case Heading():
                yield from _wrapped(block.text, "bold", 0, screen)
            case Paragraph():
                style = "dim" if block.look == "small" else ""
                yield from _wrapped(block.text, style, 4 if block.look == "boxed" else 2, screen)
            case Verbatim():
                yield from ([(f"    {line}", "")] for line in printable(block.text).split("\n"))
            case OwnLine():
                yield from _wrapped(block.title, "bold", 0, screen)
                if block.source:
                    yield [(f"  {block.place.line} | ", "dim"), (printable(block.source), "bold")]
            case GuessRow():
                yield from _guess_row(block, screen)
            case CheckRow():
                verdict = (block.verdict, VERDICT_STYLES[block.verdict])
                yield [verdict, (f"  {printable(block.title)}", "")]
            case Grid():
                yield from _grid(block, screen)
            case Histogram():
                yield from _histogram(block, screen)
            case Drawing():
                yield block


def guess_spans(row: GuessRow, has_colour: bool) -> Spans:
    """A guess and its feedback. The feedback is always spelled out, so colour is never needed."""
    spans = [(printable(row.guess), "bold")]
    if row.is_tiled and has_colour:
        marked = zip(row.guess, row.feedback, strict=True)
        spans = [(f" {letter} ", TILE_STYLES[mark]) for letter, mark in marked]
    if row.feedback:
        spans.append((f"  {printable(row.feedback)}", ""))
    return spans


def _guess_row(row: GuessRow, screen: Screen) -> Iterator[Spans]:
    """A long note wraps under its own start."""
    spans = [(f"{row.number:>2}. ", ""), *guess_spans(row, screen.has_colour)]
    width = sum(len(text) for text, _ in spans)
    for part in _wrap(printable(row.note), screen.width - width - 3):
        yield [*spans, (f"   {part}", "")] if part else spans
        spans = [(" " * width, "")]


def _wrapped(text: str, style: str, indent: int, screen: Screen) -> Iterator[Spans]:
    """Each line of the text wraps under its own start."""
    for line in printable(text).split("\n"):
        margin = " " * (indent + len(line) - len(line.lstrip(" ")))
        for part in _wrap(line.lstrip(" "), screen.width - len(margin)):
            yield [(f"{margin}{part}".rstrip(), style)]


def _wrap(text: str, room: float) -> list[str]:
    if len(text) <= room:
        return [text]
    return textwrap.wrap(text, max(int(room), _NARROWEST_TEXT), break_on_hyphens=False) or [""]


def _grid(grid: Grid, screen: Screen) -> Iterator[Spans]:
    rows = [[printable(cell) for cell in row] for row in (grid.headings, *grid.rows)]
    columns = range(len(grid.headings))
    widths = {column: max(len(row[column]) for row in rows) for column in columns}
    gap = "  "
    if sum(widths.values()) + len(gap) * (len(widths) - 1) > screen.width and grid.spare:
        widths = {at: widths[at] for at in columns if grid.headings[at] not in grid.spare}
        gap = " "
    for index, row in enumerate(rows):
        *cells, last = (f"{row[at]:{grid.aligned[at]}{width}}" for at, width in widths.items())
        start = "".join(cell + gap for cell in cells)
        for part in _wrap(last.rstrip(), screen.width - len(start)):  # Only the last column wraps.
            yield [(f"{start}{part}".rstrip(), "" if index else "bold")]
            start = " " * len(start)


def _histogram(histogram: Histogram, screen: Screen) -> Iterator[Spans]:
    label_width = max(len(bar.label) for bar in histogram.bars)
    room = max(min(BAR_WIDTH, screen.width - label_width - 14), 1)
    for bar in histogram.bars:
        length = max(round(room * bar.width / 100), 1) if bar.games else 0
        drawn = (screen.bar * length, "red" if bar.lost else "green")
        yield [(f"  {bar.label:>{label_width}} ", ""), drawn, (f" {bar.games:,}", "")]
