"""A bot is given only the name of a file. This makes it read the game's words from that file."""

import builtins
import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

from wordypy.alphabet import Alphabet
from wordypy.errors import InputError
from wordypy.files import FilePath
from wordypy.words import read_words

_GAME_ALPHABET: ContextVar[Alphabet | None] = ContextVar("alphabet", default=None)
# What a Bot reads if it is given no path. The loader sets it to the assignment's list.
USUAL_FILE: ContextVar[str | None] = ContextVar("usual_file", default=None)


@contextmanager
def reading_with(alphabet: Alphabet) -> Iterator[None]:
    """A `Bot` that is made meanwhile reads its list with this alphabet."""
    token = _GAME_ALPHABET.set(alphabet)
    try:
        yield
    finally:
        _GAME_ALPHABET.reset(token)


def words_for_a_bot(path: FilePath | None, letters: str | None = None) -> tuple[str, ...]:
    """With the given letters, or else the game's, or else A to Z if the list has such words."""
    path = USUAL_FILE.get() if path is None else path
    if known := letters or _GAME_ALPHABET.get():
        return read_words(path, letters=known).words
    try:
        return read_words(path).words
    except InputError:
        with suppress(InputError):
            return read_words(path, letters="any").words
        raise


def reread_words(bot: object, path: FilePath | None, letters: str) -> None:
    """A bot that was made before its game did not know the game's letters.

    Wherever it keeps just the words that it read, this puts the game's words instead.
    """
    read, words = words_for_a_bot(path), words_for_a_bot(path, letters)
    for name, value in list(vars(bot).items()):
        if type(value) in (list, tuple, set, frozenset) and len(value) == len(read):
            with suppress(TypeError):  # It holds something that no set can.
                if set(value) == set(read):
                    setattr(bot, name, type(value)(words))


@contextmanager
def utf8_by_default() -> Iterator[None]:
    """Make a plain `open(path)` read UTF-8, as it does in a bot's own process.

    Python cannot be put into its UTF-8 mode once it runs, and Windows has another default.
    """
    import locale  # Most games never get here, and a bot's process should stay small.
    from pathlib import Path

    if codecs.lookup(locale.getpreferredencoding(do_setlocale=False)).name == "utf-8":
        yield
        return
    # A notebook has an `open` of its own, and the Path of Python 3.10 keeps the one it imported.
    notebook = [sys.modules["__main__"]] if "IPython" in sys.modules else []
    owners: list[Any] = [builtins, io, Path, *notebook]
    usual = {owner: owner.open for owner in owners if hasattr(owner, "open")}
    try:
        for owner, function in usual.items():
            owner.open = _with_utf8(function)
        yield
    finally:
        for owner, function in usual.items():
            owner.open = function


@cache
def _with_utf8(function: Any) -> Any:
    def open_utf8(
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: Any = None,
        *rest: Any,
        **named: Any,
    ) -> Any:
        if "b" not in mode and encoding in (None, "locale"):
            encoding = "utf-8"
        return function(file, mode, buffering, encoding, *rest, **named)

    return open_utf8
