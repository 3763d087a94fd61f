"""One game with a person: read a line, answer it, and show where things stand."""

import io
import sys
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from wordypy.alphabet import check_script
from wordypy.engine import GameEngine
from wordypy.errors import IllegalGuessError
from wordypy.play.board import empty_row, introduction, turn_row, what_is_known
from wordypy.text import printable

# Around the board: two gaps, the prompt, and the line that Enter begins.
_SPARE_LINES = 4
_MAX_EMPTY_ROWS = 10


def play_game(console: Console, engine: GameEngine, adversary: bool) -> None:
    """Take guesses until the game is over, the input ends, or the person presses Ctrl-C."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # Stray bytes are only a bad guess.
    heading = introduction(engine.game, adversary)
    if _is_typed() and console.is_terminal and not console.is_dumb_terminal:
        _play_on_screen(console, engine, heading)
    else:
        _play_line_by_line(console, engine, heading)


def show(console: Console, lines: list[Text]) -> None:
    for line in _fit(console, lines):
        line.rstrip()
        console.print(line, soft_wrap=True)


def _fit(console: Console, lines: list[Text]) -> list[Text]:
    """The lines as the screen will hold them: a long one is broken between its words."""
    return [part for line in lines for part in line.wrap(console, console.width)]


def _play_on_screen(console: Console, engine: GameEngine, heading: list[Text]) -> None:
    """Redraw the board on the terminal's spare screen, then leave it on the usual one."""
    with console.screen(hide_cursor=False), suppress(EOFError, KeyboardInterrupt):
        complaint = ""
        while not engine.over:
            below = [*what_is_known(engine.game, engine.history), Text(complaint, "bold red")]
            room = console.height - len(_fit(console, [*heading, *below])) - _SPARE_LINES
            board = _board(console, engine, max(room, 1))
            console.clear()
            show(console, [*heading, Text(), *board, Text(), *below])
            complaint = _take_guess(console, engine)
    rows = [turn_row(console, engine.game, *turn) for turn in engine.history]
    show(console, [heading[0], Text(), *rows])


def _board(console: Console, engine: GameEngine, room: int) -> list[Text]:
    """The latest rows that fit, then the attempts to come, with gaps if there is room for them."""
    rows = [turn_row(console, engine.game, *turn) for turn in engine.history[-room:]]
    height = min(engine.game.attempts, room, _MAX_EMPTY_ROWS)
    rows += [empty_row(console, engine.game)] * (height - len(rows))
    if engine.game.shows_tiles and 2 * len(rows) - 1 <= room:
        return [line for row in rows for line in (Text(), row)][1:]
    return rows


def _play_line_by_line(console: Console, engine: GameEngine, heading: list[Text]) -> None:
    with suppress(EOFError, KeyboardInterrupt):
        show(console, heading)
        while not engine.over:
            if complaint := _take_guess(console, engine):
                show(console, [Text(complaint)])
                continue
            count = f"{len(engine.history)}/{engine.game.attempts}  "
            row = turn_row(console, engine.game, *engine.history[-1])
            show(console, [Text(), Text.assemble(count, row)])
            if not engine.over:
                show(console, what_is_known(engine.game, engine.history))


def _take_guess(console: Console, engine: GameEngine) -> str:
    """Play the next line of input. Returns why it was refused, or nothing."""
    if _is_typed():
        console.print(f"Guess {len(engine.history) + 1} of {engine.game.attempts}: ", end="")
    line = sys.stdin.readline() if sys.stdin else ""
    if not line:
        raise EOFError
    try:
        # Notepad and PowerShell begin their text with a byte order mark.
        guess = engine.game.parse(line.lstrip("\ufeff").strip())
        if words := engine.game.listed_words:
            check_script(guess, words)
        engine.guess(guess)
    except IllegalGuessError as error:
        return f"{printable(str(error))} Try again."
    return ""


def _is_typed() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
