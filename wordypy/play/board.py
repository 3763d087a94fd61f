"""A game in progress, drawn as lines of text. Colour helps, but is never needed."""

import unicodedata
from typing import Any

from rich.console import Console
from rich.text import Text

from wordypy.games import AnyGame, History, LetterGame, NumberGame, WordGame
from wordypy.games.number import HOT_PERCENT, WARM_PERCENT
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.report.as_text import TILE_STYLES
from wordypy.report.console import draw_turn, has_colour
from wordypy.report.wording import PATTERN_KEY
from wordypy.text import counted

KEY_ROWS = ("QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM")
KEYS_IN_A_ROW = 13
MAX_KEYS = 5 * KEYS_IN_A_ROW
KEY_SHAPES = {GREEN: "[{}]", YELLOW: "({})", ABSENT: " . ", None: " {} "}
KEY_STYLES = {GREEN: TILE_STYLES[GREEN], YELLOW: TILE_STYLES[YELLOW], ABSENT: "dim", None: "bold"}
WARMTH_STYLES = {"hot": "bold red", "warm": "yellow", "cold": "cyan"}
MAX_LISTED = 10

_RULE_REMINDERS = {
    "wordypy": "Greens must stay in place.",
    "course": "Keep greens, use no absent letter, and repeat no guess.",
    "hard": "Keep greens, and use every letter shown.",
}


def introduction(game: AnyGame, adversary: bool) -> list[Text]:
    """What to guess, and how to read the answers."""
    if isinstance(game, WordGame):
        goal = f"the {game.length}-letter word"
        key = PATTERN_KEY if game.kind == "letter" else "You learn how many letters are in place."
    elif isinstance(game, NumberGame):
        goal = f"the number from {game.low:,} to {game.high:,}"
        key = f"Hot is within {HOT_PERCENT}% of the range, and warm within {WARM_PERCENT}%."
    task = f" ({game.rules}): guess {goal} in {counted(game.attempts, 'attempt')}."
    notes = [key, _RULE_REMINDERS.get(game.rules)]
    if adversary:
        notes.append("The adversary has chosen nothing, and will dodge for as long as it can.")
    title = Text.assemble(("WordyPy", "bold"), task)
    return [title, *(Text(note, style="dim") for note in notes if note)]


def turn_row(console: Console, game: AnyGame, guess: object, feedback: object) -> Text:
    if isinstance(game, LetterGame) and has_colour(console):
        shape, gap = _tile(console, game)
        marked = zip(str(guess), str(feedback), strict=True)
        tiles = [Text(shape.format(letter), style=TILE_STYLES[mark]) for letter, mark in marked]
        return Text(gap).join(tiles).append(f"  {feedback}", style="dim")
    row = draw_turn(console, game, guess, feedback)
    if isinstance(game, NumberGame):
        for warmth, style in WARMTH_STYLES.items():
            row.highlight_words([warmth], style)
    return row


def empty_row(console: Console, game: AnyGame) -> Text:
    """The place of an attempt that is still to come."""
    if isinstance(game, LetterGame) and has_colour(console):
        shape, gap = _tile(console, game)
        return Text(gap.join([shape.format("_")] * game.length), style="dim")
    return Text("_" * (game.length if isinstance(game, WordGame) else 3), style="dim")


def _tile(console: Console, game: LetterGame) -> tuple[str, str]:
    """The shape of a tile and the gap after it. They shrink where a row would not fit."""
    is_roomy = len("10/10  ") + len(" A  G") * game.length + 1 <= console.width
    return (" {} ", " ") if is_roomy else ("{}", "")


def what_is_known(game: AnyGame, history: History[Any, Any]) -> list[Text]:
    """A keyboard for letters; for the other games, what could still be the target."""
    if isinstance(game, LetterGame):
        return keyboard(history, "".join(game.words))
    left = game.candidates(history)
    if isinstance(game, NumberGame):
        span = f"from {left[0]:,} to {left[-1]:,}" if len(left) > 1 else f"{left[0]:,}"
        return [Text(f"It must be {span}.")]
    some = ", ".join(left[:MAX_LISTED]) + (", ..." if len(left) > MAX_LISTED else "")
    return [Text(f"{counted(len(left), 'word')} could be it: {some}")]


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
