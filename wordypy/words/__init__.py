"""The one reader of word files."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from wordypy.errors import InputError
from wordypy.files import PACKAGE_FOLDER, FilePath, decode, read_bytes
from wordypy.words.layouts import find_entries

USUAL_LENGTH = 5
MAX_MEGABYTES = 20
MAX_LENGTH = 100

# An installed package holds the list; a checkout keeps it at the top level.
_INSTALLED_WORDS = os.path.join(PACKAGE_FOLDER, "words.txt")
SHIPPED_WORDS = (
    _INSTALLED_WORDS
    if os.path.exists(_INSTALLED_WORDS)
    else os.path.join(os.path.dirname(PACKAGE_FOLDER), "words.txt")
)


@dataclass(frozen=True)
class WordList:
    """Upper-case words of one length, without repeats, and a line on what was left out."""

    words: tuple[str, ...]
    note: str = ""


def read_words(path: FilePath | None = None, length: int | None = None) -> WordList:
    """Read a plain list, a table or a JSON array. Without a path, read the shipped list."""
    path = SHIPPED_WORDS if path is None else path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the name of a word file, but got a {type(path).__name__}.")
    text = decode(read_bytes(path, MAX_MEGABYTES))
    try:
        words, left_out = _clean(text, length)
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    causes = ", ".join(f"{count:,} {cause}" for cause, count in left_out.items() if count)
    kept = f"{len(words):,} word{'s' * (len(words) > 1)}"
    return WordList(words, causes and f"{path}: kept {kept}; left out {causes}.")


# Every new bot reads its list. The key is the text itself, so a changed file is never missed.
@lru_cache(maxsize=4)
def _clean(text: str, length: int | None) -> tuple[tuple[str, ...], dict[str, int]]:
    """The usable words, and how many entries were left out for each cause."""
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise InputError("is not plain text. Save it as .txt or .csv, one word a line.")
    entries, labels = find_entries(text)
    if not entries:
        raise InputError("has no words." if text.strip() else "is empty: it has no words.")

    spelled = [entry.upper() for entry in entries if entry.isascii() and entry.isalpha()]
    if not spelled:
        raise InputError(f"has no word of the letters A to Z; it starts {entries[0]!r:.40}.")
    lengths = Counter(map(len, spelled))
    length = length or _likely_length(lengths)
    if length not in lengths:
        found = ", ".join(map(str, sorted(lengths)[:20]))
        raise InputError(f"has no {length}-letter words, only words of length {found}.")
    if length > MAX_LENGTH:
        raise InputError(f"has words of {length:,} letters, over the limit of {MAX_LENGTH}.")
    fitting = [word for word in spelled if len(word) == length]
    words = tuple(dict.fromkeys(fitting))

    return words, {
        "title, heading or total": labels,
        "not plain A to Z": len(entries) - len(spelled),
        f"not {length} letters long": len(spelled) - len(fitting),
        "repeated": len(fitting) - len(words),
    }


def _likely_length(lengths: Counter[int]) -> int:
    """Five, unless the list is plainly made of words of another length."""
    commonest, count = lengths.most_common(1)[0]
    if USUAL_LENGTH in lengths and 3 * count <= 2 * lengths.total():
        return USUAL_LENGTH
    return commonest
