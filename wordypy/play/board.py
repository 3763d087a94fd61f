"""A game in progress, drawn as lines of text. Colour helps, but is never needed."""

import unicodedata
from typing import Any

from rich.console import Console
from rich.text import Text

from wordypy.games import AnyGame, History
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.report.as_text import TILE_STYLES
from wordypy.report.console import draw_turn, has_colour
from wordypy.report.wording import PATTERN_KEY
from wordypy.text import counted, printable

KEY_ROWS = ("QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM")
KEYS_IN_A_ROW = 13
MAX_KEYS = 5 * KEYS_IN_A_ROW
KEY_SHAPES = {GREEN: "[{}]", YELLOW: "({})", ABSENT: " . ", None: " {} "}
KEY_STYLES = {GREEN: TILE_STYLES[GREEN], YELLOW: TILE_STYLES[YELLOW], ABSENT: "dim", None: "bold"}
WARMTH_STYLES = {"hot": "bold red", "warm": "yellow", "cold": "cyan"}


def introduction(game: AnyGame, adversary: bool) -> list[Text]:
    """What to guess, and how to read the answers."""
    task = f" ({game.rules}): guess {game.goal} in {counted(game.attempts, 'attempt')}."
    notes = [PATTERN_KEY] if game.has_usual_colours else []
    notes.append(printable(" ".join(game.description.split())))
    if adversary:
        notes.append("The adversary has chosen nothing, and will dodge for as long as it can.")
    title = Text.assemble(("WordyPy", "bold"), task)
    return [title, *(Text(note, style="dim") for note in notes if note)]


def turn_row(console: Console, game: AnyGame, guess: object, feedback: object) -> Text:
    if game.shows_tiles and has_colour(console):
        shape, gap = _tile(console, game)
        marked = zip(str(guess), str(feedback), strict=True)
        tiles = [Text(shape.format(letter), style=TILE_STYLES[mark]) for letter, mark in marked]
        return Text(gap).join(tiles).append(f"  {feedback}", style="dim")
    row = draw_turn(console, game, guess, feedback)
    for warmth, style in WARMTH_STYLES.items():
        row.highlight_words([warmth], style)
    return row


def empty_row(console: Console, game: AnyGame) -> Text:
    """The place of an attempt that is still to come."""
    shape, gap = _tile(console, game) if game.shows_tiles and has_colour(console) else ("{}", "")
    return Text(gap.join([shape.format("_")] * _width(game)), style="dim")


def _width(game: AnyGame) -> int:
    return len(str(game.answers[-1]))


def _tile(console: Console, game: AnyGame) -> tuple[str, str]:
    """The shape of a tile and the gap after it. They shrink where a row would not fit."""
    is_roomy = len("10/10  ") + len(" A  G") * _width(game) + 1 <= console.width
    return (" {} ", " ") if is_roomy else ("{}", "")


def what_is_known(game: AnyGame, history: History[Any, Any]) -> list[Text]:
    """A keyboard where colours say which letters are in the word, and otherwise the candidates."""
    if game.has_usual_colours:
        return keyboard(history, "".join(game.listed_words))
    return [Text(game.could_be(game.candidates(history)))]


def letter_marks(history: History[str, str]) -> dict[str, str]:
    """The best mark of each letter tried. A spare copy marked absent does not undo a green."""
    seen = [pair for guess, pattern in history for pair in zip(guess, pattern, strict=True)]
    return dict(sorted(seen, key=lambda pair: (ABSENT, YELLOW, GREEN).index(pair[1])))


def keyboard(history: History[str, str], alphabet: str = "") -> list[Text]:
    """A QWERTY keyboard if the alphabet is Latin, and its other letters in order."""
    marks = letter_marks(history)

    def key(letter: str) -> tuple[str, str]:
        mark = marks.get(letter)
        return KEY_SHAPES[mark].format(letter), KEY_STYLES[mark]

    is_latin = 2 * len(alphabet.encode("ascii", errors="ignore")) >= len(alphabet)
    rows = list(zip((0, 1, 4), KEY_ROWS, strict=True)) if is_latin else []
    others = set(alphabet).difference(*(letters for _, letters in rows))
    if len(others) > MAX_KEYS:  # As in Chinese or Korean: there is room only for those tried.
        others &= marks.keys()
    # Taken apart, a letter with an accent sorts just after the plain one.
    keys = "".join(sorted(others, key=lambda letter: unicodedata.normalize("NFD", letter)))
    rows += [(0, keys[at : at + KEYS_IN_A_ROW]) for at in range(0, len(keys), KEYS_IN_A_ROW)]
    return [Text.assemble(" " * indent, *map(key, letters)) for indent, letters in rows]
