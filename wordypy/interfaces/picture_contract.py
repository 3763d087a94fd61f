"""What the assignment asks of `_tuple_to_str` and `_process_image`. This runs beside the bot."""

import os
import reprlib
import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.interfaces.construct import construct
from wordypy.interfaces.picture import (
    USUAL_SPEC,
    DisplaySpecification,
    draw,
    spec_for,
    tile_colours,
)
from wordypy.submissions.explain import explain
from wordypy.words import SHIPPED_WORDS

OTHER_SPEC = DisplaySpecification(110, 70, 14, "#1B7F3B", "#C9A227", "#5A5F66", "#F4F4F0")
_MARKS = (GREEN, YELLOW, ABSENT)


class _UnreadError(Exception):
    """`_process_image` gave no Letter for each tile. The message says what it did."""


def colour_problem(host: Any) -> str:
    """The first thing that is wrong with the bot's `_tuple_to_str`, or the empty string."""
    if not callable(convert := getattr(host.bot, "_tuple_to_str", None)):
        return "The bot has no method `_tuple_to_str`."
    # The tiles' own colours, and then every value in every channel.
    colours = [tuple(bytes.fromhex(each[1:])) for each in tile_colours(USUAL_SPEC).values()]
    colours += [(value, (value + 85) % 256, (value + 170) % 256) for value in range(256)]
    for alpha, colour in product([(), (255,), (0,)], colours):
        pixel, right = colour + alpha, f"#{bytes(colour).hex().upper()}"
        try:
            given = convert(pixel)
        except Exception as error:
            return f"_tuple_to_str({pixel}) failed:\n{explain(error)}"
        if given != right:
            return f"_tuple_to_str({pixel}) returned {reprlib.repr(given)}, and not {right!r}."
    return ""


def misreading(host: Any, letters: str, is_usual: bool, seconds: float) -> dict[str, Any]:
    """The first picture that the bot misreads, if there is one, and how."""
    bot, spec, ends = host.bot, USUAL_SPEC, time.process_time() + seconds
    if not callable(getattr(bot, "_process_image", None)):
        return {"problem": "The bot has no method `_process_image`."}
    if not is_usual:
        spec, cls = OTHER_SPEC, type(bot)
        # The word file of a reference bot is gone once it has loaded.
        words = host.word_file if os.path.exists(host.word_file) else SHIPPED_WORDS
        bot = construct(cls, host.game, words, display_spec=spec_for(cls, spec))
    for row, (guess, pattern) in enumerate(rows(letters, host.game.length)):
        read, problem = "", ""
        try:
            read = _read(bot, guess, draw(guess, pattern, spec))
        except _UnreadError as error:
            problem = str(error)
        if read != pattern:
            pixel = _sampled(bot, guess, pattern, read, spec, ends)
            code = getattr(bot._process_image, "__code__", None)
            where = code and [code.co_filename, code.co_firstlineno]
            return {"row": row, "read": read, "problem": problem, "pixel": pixel, "where": where}
        if time.process_time() > ends:
            break
    return {}


def rows(letters: str, length: int) -> Iterator[tuple[str, str]]:
    """Guesses and their patterns: every letter in every colour and place, and then repeats."""
    for start, shift in product(range(len(letters)), range(len(_MARKS))):
        yield (
            "".join(letters[(start + place) % len(letters)] for place in range(length)),
            "".join(_MARKS[(shift + place) % len(_MARKS)] for place in range(length)),
        )
    for marks in (*_MARKS, GREEN + YELLOW, YELLOW + GREEN):
        yield letters[0] * length, (marks * length)[:length]


def _read(bot: Any, guess: str, picture: Any) -> str:
    """The pattern that the bot's Letters spell. A green need not also be `in_word`."""
    try:
        given = bot._process_image(guess, picture)
        letters = list(given) if isinstance(given, list | tuple | Iterator) else None
        if letters is None or not all(hasattr(each, "letter") for each in letters):
            raise _UnreadError(f"It returned {reprlib.repr(given)}, and not a list of Letters.")
        if len(letters) != len(guess):
            raise _UnreadError(f"Its list has {len(letters)} of the {len(guess)} Letters.")
        spelt = "".join(str(each.letter) for each in letters)
        if spelt != guess and spelt.upper() != guess:
            raise _UnreadError(f"Its Letters spell {reprlib.repr(spelt)}.")
        return "".join(
            GREEN if each.is_in_correct_place() else YELLOW if each.is_in_word() else ABSENT
            for each in letters
        )
    except _UnreadError:
        raise
    except Exception as error:
        raise _UnreadError(explain(error)) from None


def first_difference(pattern: str, read: str) -> int:
    return next(place for place, mark in enumerate(read) if mark != pattern[place])


def _sampled(
    bot: Any, guess: str, pattern: str, read: str, spec: DisplaySpecification, ends: float
) -> tuple[int, int] | None:
    """The one pixel that makes the bot go wrong, if one does.

    It is found by experiment, so it makes no difference how the bot gets at its pixels: ever
    smaller parts of the picture are put on a plain one, for as long as the mistake stays.
    """
    picture = draw(guess, pattern, spec)
    place = first_difference(pattern, read) if read else None

    def goes_wrong(colour: str, box: tuple[int, int, int, int]) -> bool:
        plain = picture.copy()
        plain.paste(colour, (0, 0, *plain.size))
        plain.paste(picture.crop(box), box[:2])
        try:
            again = _read(bot, guess, plain)
        except _UnreadError:
            return place is None
        return place is not None and again[place] == read[place]

    for colour in tile_colours(spec).values():
        if not goes_wrong(colour, (0, 0, 0, 0)):
            return _narrow_down(picture.size, lambda box: goes_wrong(colour, box), ends)  # noqa: B023
    return None


def _narrow_down(
    size: tuple[int, int], holds_it: Callable[[tuple[int, int, int, int]], bool], ends: float
) -> tuple[int, int] | None:
    left, top, (right, bottom) = 0, 0, size
    while right - left > 1 or bottom - top > 1:
        x, y = (left + right) // 2, (top + bottom) // 2
        if right - left > bottom - top:
            halves = [(left, top, x, bottom), (x, top, right, bottom)]
        else:
            halves = [(left, top, right, y), (left, y, right, bottom)]
        if time.process_time() > ends or not (half := next(filter(holds_it, halves), None)):
            return None
        left, top, right, bottom = half
    return left, top
