"""The one reader of word files."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from wordypy.alphabet import A_TO_Z, Alphabet, composed
from wordypy.errors import InputError
from wordypy.files import PACKAGE_FOLDER, FilePath, decode, read_bytes, unicode_encoding
from wordypy.text import counted
from wordypy.words.layouts import find_entries

USUAL_LENGTH = 5
MAX_MEGABYTES = 20
MAX_LENGTH = 100

_OTHER_LETTERS = " --letters any keeps every letter, and --letters fold drops accents."

# An installed package holds the list; a checkout keeps it at the top level.
_INSTALLED_WORDS = os.path.join(PACKAGE_FOLDER, "words.txt")
SHIPPED_WORDS = (
    _INSTALLED_WORDS
    if os.path.exists(_INSTALLED_WORDS)
    else os.path.join(os.path.dirname(PACKAGE_FOLDER), "words.txt")
)


@dataclass(frozen=True)
class WordList:
    """Normalised words of one length, without repeats, and a line on what was left out."""

    words: tuple[str, ...]
    note: str = ""
    alphabet: Alphabet = A_TO_Z


def read_words(
    path: FilePath | None = None, length: int | None = None, letters: str | Alphabet = "a-z"
) -> WordList:
    """Read a plain list, a table or a JSON array. Without a path, read the shipped list."""
    path = SHIPPED_WORDS if path is None else path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the name of a word file, but got a {type(path).__name__}.")
    if not isinstance(letters, Alphabet):
        Alphabet.of((), letters)  # A wrong option is no fault of the file's.
    content = read_bytes(path, MAX_MEGABYTES)
    try:
        found = _clean(content, length, letters)
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    return WordList(found.words, f"{path}: {found.note}" if found.note else "", found.alphabet)


# Every new bot reads its list. The key is the content itself, so a changed file is never missed.
@lru_cache(maxsize=4)
def _clean(content: bytes, length: int | None, letters: str | Alphabet) -> WordList:
    text = decode(content)
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise InputError("is not plain text. Save it as .txt or .csv, one word a line.")
    entries, labels = find_entries(composed(text))
    if not entries:
        raise InputError("has no words." if text.strip() else "is empty: it has no words.")

    alphabet = letters if isinstance(letters, Alphabet) else Alphabet.of(entries, letters)
    spelled = alphabet.words_among(entries)
    if alphabet.letters == "a-z":
        wanted, unwanted = "the letters A to Z", "not plain A to Z"
        has_others = len(spelled) < len(entries) and len(spelled) < sum(map(str.isalpha, entries))
        advice = _OTHER_LETTERS if has_others else ""
    else:
        wanted, unwanted = "letters alone", "not letters alone"
        advice = "" if unicode_encoding(content) else _code_page_warning(text)
    if not spelled:
        raise InputError(f"has no word of {wanted}; it starts {entries[0]!r:.40}.{advice}")
    fitting = _of_one_length(spelled, length)
    words = tuple(dict.fromkeys(fitting))

    left_out = {
        "title, heading or total": labels,
        unwanted: len(entries) - len(spelled),
        f"not {len(words[0])} letters long": len(spelled) - len(fitting),
        "repeated": len(fitting) - len(words),
    }
    causes = ", ".join(f"{count:,} {cause}" for cause, count in left_out.items() if count)
    kept = f"kept {counted(len(words), 'word')}"
    if causes:
        return WordList(words, f"{kept}; left out {causes}.{advice}", alphabet)
    return WordList(words, f"{kept}.{advice}" if advice else "", alphabet)


def _code_page_warning(text: str) -> str:
    """Nothing in a file says which code page it has, and a wrong one still gives letters."""
    letters = "".join(filter(str.isalpha, text))
    if 2 * sum(map(str.isascii, letters)) < len(letters):
        raise InputError("is in an older encoding whose letters cannot be told. Save it as UTF-8.")
    others = " ".join(sorted(letter for letter in set(letters) if not letter.isascii()))
    if not others:
        return ""
    return f" It is not UTF-8. If its letters are not {others}, save it as UTF-8."


def _of_one_length(spelled: list[str], length: int | None) -> list[str]:
    lengths = Counter(map(len, spelled))
    length = length or _likely_length(lengths)
    if length not in lengths:
        found = ", ".join(map(str, sorted(lengths)[:20]))
        raise InputError(f"has no {length}-letter words, only words of length {found}.")
    if length > MAX_LENGTH:
        raise InputError(f"has words of {length:,} letters, over the limit of {MAX_LENGTH}.")
    return [word for word in spelled if len(word) == length]


def _likely_length(lengths: Counter[int]) -> int:
    """Five, unless the list is plainly made of words of another length."""
    commonest, count = lengths.most_common(1)[0]
    if USUAL_LENGTH in lengths and 3 * count <= 2 * lengths.total():
        return USUAL_LENGTH
    return commonest
