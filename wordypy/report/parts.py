"""The parts that several reports share: a game, a cause, an error and a failed check."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wordypy.engine import Play
from wordypy.games import AnyGame
from wordypy.grading.picture_checks import png_text
from wordypy.grading.results import Cause, Check, Checks, GradedBot, Misread, Result
from wordypy.interfaces.picture import draw
from wordypy.report.as_text import height
from wordypy.report.blocks import (
    Block,
    CheckRow,
    CodePlace,
    Details,
    Drawing,
    GuessRow,
    Heading,
    OwnLine,
    Paragraph,
)
from wordypy.report.wording import OUTCOMES, PATTERN_KEY
from wordypy.text import counted

# With the pointer to the details and a note on standard error, a short report fills 30 lines.
SHORT_LINES = 28
MOST_ROWS = 8
_LONGEST_GUESS = 40
# A line of the student's own, as `explain.place` writes it into an error.
_FRAME = re.compile(r"^  (?P<file>.+?)(?:, cell (?P<cell>\d+))?, line (?P<line>\d{1,9})\b", re.M)


def fitted(
    top: Sequence[Block],
    extras: Sequence[Sequence[Block]],
    bottom: Sequence[Block],
    rest: Sequence[Block],
) -> list[Block]:
    """A short report: `top`, each of `extras` that has room, and `bottom`. Details has the rest."""
    kept = list(top)
    spare = sorted(filter(_turn_to_go, top), key=_turn_to_go)
    while spare and height([*kept, *bottom]) > SHORT_LINES:
        kept.remove(spare.pop(0))
    left_out = [] if len(kept) == len(top) else list(top)
    for extra in extras:
        if height([*kept, *extra, *bottom]) <= SHORT_LINES:
            kept += extra
        else:
            left_out += extra
    details = [*left_out, *rest]
    return [*kept, *bottom, Details(details)] if details else [*kept, *bottom]


def _turn_to_go(block: Block) -> int:
    """The order in which blocks leave a report that is too long. One with 0 always stays."""
    match block:
        case Paragraph(look="small"):
            return 1
        case CheckRow(verdict):
            return 4 if verdict == "FAIL" else 2
        case GuessRow():
            return 3
    return 0


def guess_row(game: AnyGame, number: int, guess: Any, feedback: Any, note: str = "") -> GuessRow:
    return GuessRow(number, str(guess), game.show(feedback), game.shows_tiles, note)


def board(game: AnyGame, guesses: Sequence[Any], target: Any) -> list[GuessRow]:
    """A row for each guess, with the feedback that this target gives."""
    numbered = enumerate(guesses, start=1)
    return [guess_row(game, at, guess, game.feedback(guess, target)) for at, guess in numbered]


def colour_key(game: AnyGame) -> list[Block]:
    return [Paragraph(PATTERN_KEY, "small")] if game.has_usual_colours else []


def game_rows(game: AnyGame, play: Play, marked: int = 0) -> list[Block]:
    """A game to its end, or a long one's last guesses. `marked` is a guess to point at, from 1."""
    rows = board(game, play.guesses, play.target)
    if play.rejected is not None:
        rows.append(GuessRow(len(rows) + 1, str(play.rejected)[:_LONGEST_GUESS], "illegal"))
    elif play.reason:
        rows.append(GuessRow(len(rows) + 1, OUTCOMES[play.outcome], ""))
    if 0 < marked <= len(rows):
        rows[marked - 1] = replace(rows[marked - 1], note="<-- here")
    end = max(marked, MOST_ROWS) if marked else len(rows)
    return [*rows[:end][-MOST_ROWS:]]


def pictures(game: AnyGame, play: Play) -> list[Drawing]:
    """What a bot that reads pictures was given after each guess."""
    return [
        Drawing(png_text(draw(guess, game.feedback(guess, play.target))), f"The picture of {guess}")
        for guess in play.guesses
    ]


def place_of(cause: Cause) -> CodePlace:
    return CodePlace(cause.file, cause.cell, cause.line)


def cause_blocks(cause: Cause, game: AnyGame, label: str = "Start here") -> list[Block]:
    """The student's line, what it was seen to do, and the trial game in which that was seen."""
    place = place_of(cause)
    where = f"{cause.file}, in `{cause.function}`" if cause.function else place
    blocks: list[Block] = [OwnLine(f"{label}: {where}", place, cause.source.strip())]
    blocks.append(Paragraph(cause.text))
    if cause.target is None or not cause.guesses:
        return blocks
    rows = board(game, cause.guesses, cause.target)
    if cause.wrong_guess is not None:
        rows.append(GuessRow(len(rows) + 1, str(cause.wrong_guess), "", note="<-- ruled out"))
    title = Heading(f"An extra game on a short list shows it, with the target {cause.target}")
    return [*blocks, title, *rows, *colour_key(game)]


def other_causes(causes: Sequence[Cause], game: AnyGame) -> list[Block]:
    return [block for cause in causes for block in cause_blocks(cause, game, "Also")]


def message(text: str) -> Paragraph:
    """An error or a note, with the innermost of the student's lines that it names."""
    place = None
    for frame in _FRAME.finditer(text):
        cell = int(frame["cell"][:9]) if frame["cell"] else None
        place = CodePlace(frame["file"], cell, int(frame["line"]))
    return Paragraph(text, "boxed", place)


def shortened(text: str, most_lines: int = 9) -> Paragraph:
    """Like `message`. A long one keeps its start and its end, which names the innermost line."""
    lines = text.split("\n")
    while len(lines) > 3 and height([message("\n".join(lines))]) > most_lines:
        lines[1:3] = ["..."]
    if height([message("\n".join(lines))]) > most_lines:
        lines = [line if len(line) < 190 else f"{line[:190]}..." for line in lines]
    return replace(message(text), text="\n".join(lines))


def misread_picture(misread: Misread | None) -> list[Block]:
    if not misread:
        return []
    caption = "The pixel that your bot sampled is marked in red." if misread.pixel else ""
    return [Drawing(misread.png, f"The picture of {misread.guess}", misread.pixel, caption)]


def check_blocks(check: Check) -> list[Block]:
    """All that is known of a check that failed."""
    label = "Failed" if check.required else "Not yet, and no requirement"
    blocks: list[Block] = [Heading(f"{label}: {check.title}"), message(check.reason)]
    blocks += misread_picture(check.misread)
    return [*blocks, Paragraph(f"Hint: {check.hint}")] if check.hint else blocks


def notes(*found: Result | Checks | None, said: Sequence[str] = ()) -> list[str]:
    """The messages and the doubts, each once, apart from those that repeat what is `said`."""
    told = [text for each in found if each for text in (*each.messages, *each.doubts)]
    return [
        text
        for text in dict.fromkeys(told)
        if not any(text in other or text.endswith(other) for other in said if other)
    ]


def note_blocks(texts: Sequence[str]) -> list[Block]:
    if not texts:
        return []
    return [Heading("Notes" if len(texts) > 1 else "Note"), *map(message, texts)]


def search_failure(error: str) -> list[Block]:
    if not error:
        return []
    title = Heading("The search for causes broke off")
    return [title, Paragraph("This is WordyPy's fault, and changes no grade."), message(error)]


def graded_line(bot: GradedBot | None) -> list[Block]:
    """Which class was taken for the bot. There is no doubt about one that was given as such."""
    if not (bot and bot["file"]):
        return []
    return [Paragraph(f"Graded: class {bot['class']} in {bot['file']}.", "small")]


def games(count: int) -> str:
    return counted(count, "game")
