"""What the assignment asks of a student's own Letter class."""

import sys
from typing import Any

from wordypy.interfaces import letter_class
from wordypy.letter import Letter

NO_LETTER = "No Letter class of your own was found, with is_in_word() and is_in_correct_place()."
NOT_RUN = "The file did not run, so its Letter could not be tried."
# Where the loader leaves the error, in the bot's module, if the student's Letter did not load.
BROKEN_LETTER = "__broken_letter__"

_GETTERS = {"in_word": "is_in_word", "in_correct_place": "is_in_correct_place"}


def letter_problem(host: Any) -> str:
    """The first thing that is wrong with the submission's Letter, or the empty string."""
    # A file with no bot in it has run all the same, and its names are those of `__main__`.
    bot_class = (
        type("NoBot", (), {"__module__": "__main__"}) if host.bot is None else type(host.bot)
    )
    own = letter_class(bot_class)
    if own is Letter:
        module = sys.modules.get(bot_class.__module__)
        has_run = hasattr(module, "Letter") or hasattr(module, BROKEN_LETTER)
        if host.bot is None and not has_run:
            return NOT_RUN
        return getattr(module, BROKEN_LETTER, "") or NO_LETTER
    letter = own("S")
    if getattr(letter, "letter", None) != "S":
        return 'Letter("S").letter must be "S".'
    for flag, getter in _GETTERS.items():
        if not hasattr(letter, flag):
            return f"A new Letter has no attribute `{flag}`."
        if getattr(letter, flag) is not False:
            return f"`{flag}` must start as False."
        if not callable(getattr(letter, getter, None)):
            return f"Letter has no method `{getter}()`."
        if getattr(letter, getter)() is not False:
            return f"`{getter}()` must return False for a new Letter."

    letter.in_word = True
    if letter.is_in_word() is not True:
        return "`is_in_word()` must return True once `in_word` is set to True."
    if letter.is_in_correct_place() is not False:
        return "`is_in_correct_place()` must stay False when only `in_word` is set."
    letter.in_correct_place = True
    if letter.is_in_correct_place() is not True:
        return "`is_in_correct_place()` must return True once `in_correct_place` is set to True."
    if own("T").letter != "T" or letter.letter != "S" or not letter.is_in_word():
        return "Making a second Letter changed the first. Keep the values on `self`."
    return ""
