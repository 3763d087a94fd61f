"""The checks of a bot that reads pictures, and what a student is told of a misread tile."""

import base64
import io
import string
from typing import Any

from wordypy.execution.launch import Playable
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.grading.evidence import CHECK_SECONDS, Evidence, Verdict, call_beside
from wordypy.grading.results import Misread
from wordypy.grading.settings import Settings
from wordypy.interfaces.picture import USUAL_SPEC, DisplaySpecification, draw, tile_colours
from wordypy.interfaces.picture_contract import (
    OTHER_SPEC,
    colour_problem,
    first_difference,
    misreading,
    rows,
)

CAUSE_SECONDS = 1
RING_COLOUR = "#FF0000"
_RING_RADIUS = 7
_MEANINGS = {GREEN: "in the right place", YELLOW: "elsewhere in the word", ABSENT: "absent"}
_HINTS = {
    "list": "_process_image(self, guess, image) returns a list with a Letter for each tile. Is "
    "its `return` after the loop?",
    "letter": "A letter is drawn in the middle of each tile. Sample near a corner instead.",
    "place": "Each tile is followed by a gap of space_between_letters, so count the gaps too.",
    "colour": "Compare what _tuple_to_str gives with the colours of `display_spec`. Set "
    "`in_correct_place` for correct_location_color, and `in_word` for incorrect_location_color.",
    "other": "Take every size and colour from the `display_spec` that the constructor is given.",
}


def tuple_to_str(evidence: Evidence) -> Verdict:
    problem, failure = call_beside(evidence.bot, evidence.settings, colour_problem)
    if not (problem := failure or problem):
        return Verdict()
    return Verdict(
        "failed",
        str(problem),
        "_tuple_to_str(self, pixel) returns # and then two hex digits, in capitals, for each of "
        'the first three numbers. f"{10:02X}" gives "0A". A fourth number is ignored.',
    )


def process_image(evidence: Evidence) -> Verdict:
    return _reads(evidence.bot, evidence.settings, USUAL_SPEC)[0]


def other_display(evidence: Evidence) -> Verdict:
    verdict, _ = _reads(evidence.bot, evidence.settings, OTHER_SPEC)
    if verdict.status == "passed":
        return verdict
    spec = OTHER_SPEC
    setting = (
        f"These tiles are {spec.block_width} by {spec.block_height} pixels, "
        f"{spec.space_between_letters} apart, and in other colours."
    )
    return verdict._replace(reason=f"{setting}\n{verdict.reason}", hint=_HINTS["other"])


def misread_causes(bot: Playable, settings: Settings) -> list[Any]:
    """The file and line of `_process_image`, what was seen, a hint, and the misread picture."""
    verdict, where = _reads(bot, settings, USUAL_SPEC, CAUSE_SECONDS)
    if not (verdict.misread and isinstance(where, list)):
        return []
    seen = " ".join(verdict.reason.splitlines()[: 3 if verdict.misread.read else 2])
    return [[*where, seen, verdict.hint, verdict.misread]]


def _reads(
    bot: Playable, settings: Settings, spec: DisplaySpecification, seconds: float = CHECK_SECONDS
) -> tuple[Verdict, Any]:
    """With the file and the line at which `_process_image` begins, as the bot gives them."""
    game = settings.game
    letters = "".join(game.listed_words)
    letters = string.ascii_uppercase if letters.isascii() else "".join(sorted(set(letters)))
    found, failure = call_beside(
        bot, settings, misreading, letters, spec is USUAL_SPEC, seconds, more_time=seconds
    )
    if found == {} and not failure:
        return Verdict(), None
    found = found if isinstance(found, dict) else {}  # The bot could have written any of this.
    problem = failure or str(found.get("problem", ""))[:2000]
    shown = list(rows(letters, len(game.listed_words[0])))
    if found.get("row") not in range(len(shown)):
        return Verdict("failed", problem, _HINTS["list"]), None
    guess, pattern = shown[int(found["row"])]
    read = str(found.get("read"))
    if len(read) != len(pattern) or read == pattern or not set(read) <= set(_MEANINGS):
        read = ""

    lines, place, hint = [f'The picture of {guess} shows "{pattern}"'], None, "list"
    if read:
        place, hint = first_difference(pattern, read), "colour"
        lines[0] += f', and the bot read "{read}".'
        lines.append(
            f"Tile {place + 1} says that {guess[place]} is {_MEANINGS[pattern[place]]}, but the "
            f"bot took it to be {_MEANINGS[read[place]]}."
        )
    else:
        lines[0] += ", and _process_image could not read it."
        lines.append(problem)
    picture = draw(guess, pattern, spec)
    if pixel := _pixel_in(picture, found.get("pixel")):
        where, hint = _what_is_at(pixel, picture, guess, pattern, place, spec)
        lines.append(f"It sampled the pixel at x = {pixel[0]}, y = {pixel[1]}, {where}.")
    misread = Misread(guess, pattern, read, pixel, png_text(picture, ring=pixel))
    return Verdict("failed", "\n".join(lines), _HINTS[hint], misread=misread), found.get("where")


def _pixel_in(picture: Any, given: Any) -> list[int] | None:
    match given:
        case [int(x), int(y)] if 0 <= x < picture.width and 0 <= y < picture.height:
            return [x, y]
    return None


def _what_is_at(
    pixel: list[int],
    picture: Any,
    guess: str,
    pattern: str,
    meant: int | None,
    spec: DisplaySpecification,
) -> tuple[str, str]:
    """In words, and the hint that goes with it. `meant` is the tile that was misread."""
    place, across = divmod(pixel[0], spec.block_width + spec.space_between_letters)
    colour = f"#{bytes(picture.getpixel(tuple(pixel))).hex().upper()}"
    if across >= spec.block_width:
        return f"which is in the gap after tile {place + 1}", "place"
    if meant not in (None, place):
        return f"which is in tile {place + 1}", "place"
    if colour != tile_colours(spec)[pattern[place]]:
        return f"which is on the letter {guess[place]}, and so is {colour}", "letter"
    return f"which has the tile's own colour, {colour}", "colour"


def png_text(picture: Any, ring: list[int] | None = None) -> str:
    """A picture as a PNG file in base 64, with a ring drawn round one pixel."""
    if ring:
        from PIL import ImageDraw

        box = [each + side * _RING_RADIUS for side in (-1, 1) for each in ring]
        ImageDraw.Draw(picture).ellipse(box, outline=RING_COLOUR, width=3)
    picture.save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()
