"""The terminal, and guesses drawn on it with or without colour."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from wordypy.games import AnyGame, LetterGame, MatchGame
from wordypy.games.patterns import ABSENT, GREEN, YELLOW

if TYPE_CHECKING:
    from rich.progress import Progress

TILE_STYLES = {
    GREEN: "bold bright_white on dark_green",
    YELLOW: "bold black on gold1",
    ABSENT: "bold bright_white on grey30",
}
PATTERN_KEY = "G right place, Y elsewhere in the word, . absent"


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
