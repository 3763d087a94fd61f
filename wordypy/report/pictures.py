"""The pictures that a bot was told: for a page, and in coloured blocks for a terminal."""

import base64
import io
from typing import TYPE_CHECKING

from wordypy.games import AnyGame
from wordypy.grading.picture_checks import RING_COLOUR, png_text
from wordypy.grading.replay import Replay
from wordypy.interfaces.picture import draw

if TYPE_CHECKING:
    from rich.text import Text

_PIXELS_A_COLUMN = 5


def replay_pictures(replay: Replay, game: AnyGame) -> list[str]:
    """A PNG in base 64 for each guess, if the bot was told pictures."""
    guesses = replay.play.guesses if replay.feedback == "picture" else []
    return [png_text(draw(guess, game.feedback(guess, replay.play.target))) for guess in guesses]


def in_blocks(png: str, columns: int, pixel: list[int] | None = None) -> "list[Text]":
    """The lines of a picture. A half block gives each character two square dots."""
    from PIL import Image, ImageColor
    from rich.text import Text

    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    scale = max(_PIXELS_A_COLUMN, -(-picture.width // max(columns, 1)))
    small = picture.reduce(scale)
    if pixel:
        small.putpixel((pixel[0] // scale, pixel[1] // scale), ImageColor.getrgb(RING_COLOUR))
    dots, width = small.tobytes(), small.width

    def colour(x: int, y: int) -> str:
        start = 3 * (min(y, small.height - 1) * width + x)
        return f"#{dots[start : start + 3].hex()}"

    return [
        Text.assemble(*(("▀", f"{colour(x, y)} on {colour(x, y + 1)}") for x in range(width)))
        for y in range(0, small.height, 2)
    ]
