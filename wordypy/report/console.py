"""The terminal, and what any command may draw on it: a report, a guess and progress."""

import base64
import io
import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from rich.console import Console, RenderableType
from rich.text import Text

from wordypy.games import AnyGame
from wordypy.report.as_text import Screen, guess_spans, text_lines
from wordypy.report.blocks import Block, Drawing, GuessRow

if TYPE_CHECKING:
    from rich.progress import Progress

_PIXELS_A_COLUMN = 5
_PICTURE_INDENT = 4
_RED = (255, 0, 0)


def open_console(*, stderr: bool = False) -> Console:
    """A console that reads no markup, so that users' text stays text."""
    # A notebook tells `!wordypy` that it has 16 colours. It has 256, and its 16 are hard to read.
    is_in_notebook = os.environ.get("TERM") == "xterm-color" and "FORCE_COLOR" in os.environ
    colours: Literal["256", "auto"] = "256" if is_in_notebook else "auto"
    return Console(stderr=stderr, color_system=colours, markup=False, emoji=False, highlight=False)


def has_colour(console: Console) -> bool:
    return console.color_system is not None and not console.no_color


def can_show(console: Console, characters: str) -> bool:
    """Can the console's encoding carry these characters? A cp1252 one has no blocks or emoji."""
    try:
        characters.encode(console.encoding)
    except UnicodeEncodeError:
        return False
    return True


def show(console: Console, blocks: Sequence[Block]) -> None:
    if drawn := as_rich(console, blocks):
        console.print(drawn, soft_wrap=True)


def as_rich(console: Console, blocks: Sequence[Block]) -> Text:
    """A report, laid out for this console. A pipe gets each line whole."""
    width = console.width if console.is_terminal else math.inf
    screen = Screen(width, has_colour(console), "█" if can_show(console, "█") else "#")
    lines: list[Text] = []
    for line in text_lines(blocks, screen):
        if not isinstance(line, Drawing):
            lines.append(Text.assemble(*line))
        elif screen.has_colour and can_show(console, "▀"):
            lines += _picture(line, console.width - _PICTURE_INDENT)
    return Text("\n").join(lines)


def draw_turn(console: Console, game: AnyGame, guess: object, feedback: object) -> Text:
    """One guess and its feedback."""
    row = GuessRow(0, str(guess), game.show(feedback), game.shows_tiles)
    return Text.assemble(*guess_spans(row, has_colour(console)))


def _picture(drawing: Drawing, width: int) -> Iterator[Text]:
    """Each character is a half block, which shows two square dots."""
    from PIL import Image

    picture = Image.open(io.BytesIO(base64.b64decode(drawing.png))).convert("RGB")
    scale = max(_PIXELS_A_COLUMN, math.ceil(picture.width / max(width, 1)))
    small = picture.reduce(scale)
    if drawing.pixel:
        small.putpixel((drawing.pixel[0] // scale, drawing.pixel[1] // scale), _RED)
    dots = small.tobytes()

    def colour(x: int, y: int) -> str:
        start = 3 * (min(y, small.height - 1) * small.width + x)
        return f"#{dots[start : start + 3].hex()}"

    for y in range(0, small.height, 2):
        blocks = (("▀", f"{colour(x, y)} on {colour(x, y + 1)}") for x in range(small.width))
        yield Text.assemble(" " * _PICTURE_INDENT, *blocks)
    if drawing.caption:
        yield Text(" " * _PICTURE_INDENT + drawing.caption, "dim")


@contextmanager
def progress_bar(above: Callable[[], Sequence[Block]] = tuple) -> Iterator["Progress"]:
    """A bar with the time left, on standard error, and only if that is a terminal.

    `above` gives a report to keep in sight above the bar. Both go when the bar ends.
    """
    from rich import progress  # Slow to import, and most commands never need it.

    console = open_console(stderr=True)

    class BarBelowReport(progress.Progress):
        def get_renderables(self) -> Iterator[RenderableType]:
            if blocks := above():
                yield as_rich(console, blocks).append("\n")
            yield from super().get_renderables()

    with BarBelowReport(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        refresh_per_second=4,
        disable=not console.is_terminal,
    ) as bar:
        yield bar
