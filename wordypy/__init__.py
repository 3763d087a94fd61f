"""WordyPy: write a bot that guesses words, and grade it on every one of them."""

import sys

# `python -m wordypy` looks for modules in the current folder first, and that may be a hand-in.
if sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] in ("wordypy", "-mwordypy"):
    import os

    if sys.path[0] == os.getcwd() != os.path.dirname(__path__[0]):
        del sys.path[0]

import importlib
from typing import TYPE_CHECKING, Any

from wordypy.bot import Bot, MatchBot, NumberBot
from wordypy.engine import GameEngine
from wordypy.errors import IllegalGuessError, WordyPyError
from wordypy.games import Hint, LetterGame, MatchGame, NumberGame
from wordypy.interfaces.picture import DisplaySpecification, PictureBot
from wordypy.letter import Letter

if TYPE_CHECKING:
    from wordypy.api import check, compare, grade, replay, review

__version__ = "1.2.0"

__all__ = [
    "Bot",
    "DisplaySpecification",
    "GameEngine",
    "Hint",
    "IllegalGuessError",
    "Letter",
    "LetterGame",
    "MatchBot",
    "MatchGame",
    "NumberBot",
    "NumberGame",
    "PictureBot",
    "WordyPyError",
    "check",
    "compare",
    "grade",
    "replay",
    "review",
]


def __getattr__(name: str) -> Any:
    # The grader is imported on first use, so that a bot's process stays small and forks quickly.
    if name in ("check", "compare", "grade", "replay", "review"):
        return getattr(importlib.import_module("wordypy.api"), name)
    raise AttributeError(f"module 'wordypy' has no attribute {name!r}")
