"""The terminal, and what any command may draw on it: text, guesses, pictures and progress."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from wordypy.games import AnyGame, LetterGame, MatchGame
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

TILE_STYLES = {
    GREEN: "bold bright_white on dark_green",
    YELLOW: "bold black on gold1",
    ABSENT: "bold bright_white on grey30",
}
PATTERN_KEY = "G right place, Y elsewhere in the word, . absent"
_PIXELS_A_COLUMN = 5


def open_console(*, stderr: bool = False) -> Console:
    """A console that reads no markup, so that users' text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def has_colour(console: Console) -> bool:
    return console.color_system is not None and not console.no_color


def can_show(console: Console, characters: str) -> bool:
    """Can the console's encoding carry these characters? A cp1252 one has no blocks or emoji."""
    try:
        characters.encode(console.encoding)
    except UnicodeEncodeError:
        return False
    return True


def heading(console: Console, text: str) -> None:
    console.print(f"\n{printable(text)}", style="bold")


def paragraph(console: Console, text: str, indent: int = 2) -> None:
    """Text that may be a student's. Each line wraps under its own start; a pipe gets it whole."""
    for line in printable(text).split("\n"):
        margin = " " * (indent + len(line) - len(line.lstrip(" ")))
        words = Text(line.lstrip(" "))
        room = max(console.width - len(margin), 20)
        for part in words.wrap(console, room) if console.is_terminal else [words]:
            console.print(f"{margin}{part.plain}".rstrip(), soft_wrap=True)


def draw_turn(console: Console, game: AnyGame, guess: object, feedback: object) -> Text:
    """One guess and its feedback. The pattern is always spelled out, so colour is never needed."""
    if isinstance(game, LetterGame):
        word = Text(str(guess))
        if has_colour(console):
            tiles = zip(str(guess), str(feedback), strict=True)
            word = Text.assemble(*((f" {letter} ", TILE_STYLES[mark]) for letter, mark in tiles))
        return Text.assemble(word, "  ", (str(feedback), "dim"))
    if isinstance(game, MatchGame):
        return Text.assemble((str(guess), "bold"), f"  {feedback} of {game.length} in place")
    return Text.assemble((str(guess), "bold"), f"  {feedback}")


def draw_picture(
    console: Console, png: str, indent: int, pixel: list[int] | None = None, mark: str = ""
) -> None:
    """A PNG in base 64, with `pixel` in the colour `mark`. A half block shows two square dots."""
    if not (has_colour(console) and can_show(console, "▀")):
        return
    from PIL import Image, ImageColor

    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    scale = max(_PIXELS_A_COLUMN, -(-picture.width // max(console.width - indent, 1)))
    small = picture.reduce(scale)
    if pixel:
        small.putpixel((pixel[0] // scale, pixel[1] // scale), ImageColor.getrgb(mark))
    dots = small.tobytes()

    def colour(x: int, y: int) -> str:
        start = 3 * (min(y, small.height - 1) * small.width + x)
        return f"#{dots[start : start + 3].hex()}"

    for y in range(0, small.height, 2):
        blocks = (("▀", f"{colour(x, y)} on {colour(x, y + 1)}") for x in range(small.width))
        console.print(Text.assemble(" " * indent, *blocks), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar with the time left, on standard error, and only if that is a terminal."""
    from rich import progress  # Slow to import, and most commands never need it.

    console = open_console(stderr=True)
    with progress.Progress(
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
