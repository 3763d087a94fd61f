"""Feedback as a picture: a row of coloured tiles, each with its letter. It needs Pillow."""

import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from wordypy.bot import WordBot
from wordypy.errors import InputError, MissingPackageError
from wordypy.files import FilePath
from wordypy.games import AnyGame, LetterGame
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.interfaces.base import Interface, Outline, own_class

if TYPE_CHECKING:
    from PIL.Image import Image

PILLOW = "Pillow>=10.1"  # The first whose built-in font comes in any size.
_LETTER_SHARE = 50 / 80  # Of a tile.
_SPEC = re.compile(r"(^|_|display)spec(s|ifications?)?($|_)", re.IGNORECASE)


@dataclass
class DisplaySpecification:
    """The sizes of a picture, in pixels, and its colours.

    Tile i starts at x = i * (block_width + space_between_letters).
    """

    block_width: int = 80
    block_height: int = 80
    space_between_letters: int = 5
    correct_location_color: str = "#00274C"  # What other pages call green.
    incorrect_location_color: str = "#FFCB05"  # Yellow.
    incorrect_color: str = "#D3D3D3"  # Absent.
    word_color: str = "#FFFFFF"  # The letters, and the gaps between the tiles.


class PictureBot(WordBot[LetterGame, "Image"]):
    """Guesses a word, and is told a Pillow image of its tiles, drawn as `display_spec` says."""

    def __init__(
        self,
        word_list_file: FilePath | None = None,
        display_spec: DisplaySpecification | None = None,
    ) -> None:
        super().__init__(word_list_file)
        self.display_spec = display_spec or DisplaySpecification()


USUAL_SPEC = DisplaySpecification()
_FIELDS = [each.name for each in fields(DisplaySpecification)]


class Pictures(Interface):
    name = "picture"
    tells = "a picture"
    constructor = "Bot(word_list_file, display_spec)"
    is_drawn = True
    packages = (PILLOW,)
    reference_bot = "picture"
    points: ClassVar = {"legal": 30, "adapts": 16, "tuple_to_str": 5, "process_image": 10}

    def starter(self, game: AnyGame, writes_letter: bool) -> str:
        return "course_picture" if writes_letter else "picture"

    def is_asked_for(self, bot: Outline) -> bool:
        return (
            not bot.names.isdisjoint(("PictureBot", "_process_image"))
            or any(map(_SPEC.search, [*bot.required, *bot.optional]))
            or any("display" in name.lower() for name in bot.required[1:])
        )

    def prepare(self) -> None:
        _font(round(USUAL_SPEC.block_height * _LETTER_SHARE))

    def preload(self, files: Mapping[str, bytes]) -> None:
        if any(b"_process_image" in content for content in files.values()):
            with suppress(MissingPackageError):
                self.prepare()
                lend_font(sys.modules["PIL.ImageFont"])

    def arguments(self, bot_class: type, game: AnyGame, word_file: str) -> dict[str, object]:
        _require_letters(bot_class, game)
        return {"word_list_file": word_file, "display_spec": spec_for(bot_class, USUAL_SPEC)}

    def results(self, bot: Any, game: AnyGame, guess: Any, feedback: Any, as_built: bool) -> Any:
        _require_letters(type(bot), game)
        kept = getattr(bot, "__dict__", {}).values() if as_built else ()
        specs = (each for each in kept if all(hasattr(each, name) for name in _FIELDS))
        return draw(guess, feedback, next(specs, USUAL_SPEC))


def spec_for(bot_class: type, spec: DisplaySpecification) -> Any:
    """A copy of `spec`, in the student's own class if there is one: it may have more in it."""
    with suppress(Exception):
        own = own_class(bot_class, DisplaySpecification)()
        vars(own).update(asdict(spec))
        return own
    return DisplaySpecification(**asdict(spec))


def tile_colours(spec: DisplaySpecification) -> dict[str, str]:
    return {
        GREEN: spec.correct_location_color,
        YELLOW: spec.incorrect_location_color,
        ABSENT: spec.incorrect_color,
    }


def draw(guess: str, pattern: str, spec: DisplaySpecification = USUAL_SPEC) -> "Image":
    """A new picture, which the bot may keep or change."""
    size, step = (spec.block_width, spec.block_height), spec.block_width
    step += spec.space_between_letters
    colours = tile_colours(spec)
    tiles = [
        _tile(letter, size, colours[mark], spec.word_color)
        for letter, mark in zip(guess, pattern, strict=True)
    ]
    from PIL import Image

    width = step * len(tiles) - spec.space_between_letters
    picture = Image.new("RGB", (width, spec.block_height), spec.word_color)
    for place, tile in enumerate(tiles):
        picture.paste(tile, (place * step, 0))
    return picture


def lend_font(image_font: Any) -> None:
    """Make PIL.ImageFont give its own font for the course's, which few students hand in."""
    real = image_font.truetype

    def truetype(font: Any, size: float = 10, *more: Any, **options: Any) -> Any:
        if "roboto" not in str(font).lower():
            return real(font, size, *more, **options)
        try:
            return image_font.FreeTypeFont(font, size, *more, **options)
        except OSError:
            return image_font.load_default(size)

    image_font.truetype = truetype


@lru_cache(maxsize=512)
def _tile(letter: str, size: tuple[int, int], colour: str, letter_colour: str) -> "Image":
    font = _font(max(round(min(size) * _LETTER_SHARE), 1))
    from PIL import Image, ImageDraw

    tile = Image.new("RGB", size, colour)
    centre = (size[0] // 2, size[1] // 2)
    ImageDraw.Draw(tile).text(centre, letter, letter_colour, font, anchor="mm")
    return tile


@lru_cache(maxsize=8)
def _font(size: int) -> Any:
    """Every use of Pillow starts here."""
    try:
        from PIL import ImageDraw, ImageFont  # noqa: F401

        return ImageFont.load_default(size)
    except (ImportError, TypeError):  # An older Pillow takes no size.
        raise MissingPackageError(PILLOW) from None


def _require_letters(bot_class: type, game: AnyGame) -> None:
    if not isinstance(game, LetterGame):
        raise InputError(
            f"{bot_class.__name__} reads pictures, and the {game.rules} game has none. "
            "Use --rules wordypy."
        )
