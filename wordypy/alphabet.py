"""Which letters a word may have, and the one way to write it.

A word is kept in capitals, one character for each letter, in a form that `str.upper` leaves alone.
So a bot needs to know nothing of this: it can compare words place by place, as in English.
"""

# ruff: noqa: RUF001, RUF002, RUF003

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from wordypy.errors import IllegalGuessError, InputError

LETTERS = ("a-z", "any", "fold")

# A few borrowed words, such as Diyarbakır, do not make a list Turkish.
_MOST_I_FOR_A_TURKISH_LETTER = 20
_TURKISH_LETTERS = "ıİğĞ"
_ACCENTS = range(0x300, 0x370)
_MARKED_LETTER = r"((?:LATIN|GREEK) CAPITAL LETTER \w+) WITH (?!SMALL)"
# Russian is mostly printed without these dots. Five Hebrew letters have a form for a word's end.
_OTHER_FORMS = {"Ё": "Е"} | {
    unicodedata.lookup(f"HEBREW LETTER FINAL {name}"): unicodedata.lookup(f"HEBREW LETTER {name}")
    for name in ("KAF", "MEM", "NUN", "PE", "TSADI")
}
# Latin, Greek and Cyrillic letters, with every accent, come before this one.
_END_OF_ALPHABETS = 0x2000


class Alphabet(NamedTuple):
    """`letters` is the option of that name. If `dotted`, as in Turkish, i and ı become İ and I."""

    letters: str = "a-z"
    dotted: bool = False

    @classmethod
    def of(cls, words: Sequence[str], letters: str | None = None) -> "Alphabet":
        """The alphabet of a list. Without `letters`, the plainest one that keeps all its words."""
        text = "".join(words)
        if letters is None:
            letters = "a-z" if text.isascii() else "any"
        if letters not in LETTERS:
            raise InputError(f"letters cannot be {letters!r}. Choose from {', '.join(LETTERS)}.")
        if letters != "any":
            return cls(letters)
        text = composed(text)
        turkish = sum(map(text.count, _TURKISH_LETTERS))
        return cls(letters, turkish * _MOST_I_FOR_A_TURKISH_LETTER > sum(map(text.count, "iI")))

    def normalise(self, text: str) -> str:
        """The word that this text spells, or "" if it has anything but this alphabet's letters."""
        if text.isascii() and not self.dotted:
            return text.upper() if text.isalpha() else ""
        word = "" if self.letters == "a-z" else self.capitals(text)
        return word if word.isalpha() else ""

    def words_among(self, texts: Sequence[str]) -> list[str]:
        """Each text that spells a word, normalised."""
        if "".join(texts).isascii() and not self.dotted:  # The same, without a call for each word.
            return [text.upper() for text in texts if text.isalpha()]
        return list(filter(None, map(self.normalise, texts)))

    def capitals(self, text: str) -> str:
        """Any text with its letters as words have them."""
        if text.isascii() and not self.dotted:
            return text.upper()
        text = composed(text).replace("i\N{COMBINING DOT ABOVE}", "İ")  # What "İ".lower() gives.
        text = text.replace("i", "İ") if self.dotted else text
        return "".join(map(_folded if self.letters == "fold" else _capital, text))

    def lower_case(self, word: str) -> str:
        """The word in lower case, but for ẞ and İ, which `str.upper` could not bring back."""
        if word.isascii() and not self.dotted:
            return word.lower()
        letters = word.replace("I", "ı") if self.dotted else word
        return "".join(each.lower() if each.lower().upper() == each else each for each in letters)

    def unusual_capitals(self) -> dict[str, str]:
        """Where `capitals` differs from plain upper case, for a page that cannot call it."""
        characters = () if self.letters == "a-z" else map(chr, range(_END_OF_ALPHABETS))
        return {each: ours for each in characters if (ours := self.capitals(each)) != each.upper()}


A_TO_Z = Alphabet()


def check_script(typed: str, words: Sequence[str]) -> None:
    """Refuse a letter from the wrong keyboard layout: a Latin C looks just like a Cyrillic С."""
    scripts = set(map(_script, set("".join(words))))
    for letter in typed:
        if _script(letter) not in scripts:
            raise IllegalGuessError(
                f"The {letter} in {typed} is {_script(letter)}, and no word of the list is."
            )


def _script(letter: str) -> str:
    return unicodedata.name(letter, "unknown").split()[0].title()


def composed(text: str) -> str:
    """A letter and its accent as one character. macOS and some editors save them as two."""
    return unicodedata.normalize("NFC", text)


@cache
def _capital(letter: str) -> str:
    """`str.upper` makes SS of ß, and three characters of ΐ, whose capital has no room for both
    accents. A ligature such as ﬁ is two letters all along.
    """
    if letter == "ß":
        return "ẞ"
    parts = unicodedata.normalize("NFD", letter)
    if len(letter.upper()) > 1 and len(parts) > 1:
        return _capital(composed(parts[:-1]))
    return letter.upper()


@cache
def _folded(letter: str) -> str:
    """The capital without its accent. In other scripts a mark makes another letter, such as Й."""
    capital = _capital(letter)
    if len(capital) > 1:
        return capital
    if ord(letter) in _ACCENTS:
        return ""
    if capital in _OTHER_FORMS:
        return _OTHER_FORMS[capital]
    if marked := re.match(_MARKED_LETTER, unicodedata.name(capital, "")):
        return unicodedata.lookup(marked[1])
    return capital
