"""Word lists and paths that many tests share."""

import os
from pathlib import Path

import pytest

from wordypy.words import read_words

ROOT = Path(__file__).parent.parent
WORDS = read_words().words

# The original Wordle lists carry no licence, so they are not in this repository.
WORDLE_LISTS = Path(os.environ.get("WORDLE_LISTS", ROOT.parent / "shared/data/wordle"))
needs_wordle_lists = pytest.mark.skipif(
    not (WORDLE_LISTS / "answers.txt").exists(),
    reason="the original Wordle lists have no licence and are absent; set WORDLE_LISTS",
)
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def some_words(count):
    """An even spread of the shipped list."""
    return WORDS[:: len(WORDS) // count][:count]


def write_words(path, words):
    path.write_text("\n".join(words) + "\n")
    return path
