"""How a bot is built, and how it is told its feedback."""

import sys
from types import ModuleType
from typing import Any

from wordypy.bot import BaseBot
from wordypy.games import AnyGame, LetterGame
from wordypy.letter import Letter


def introduce(bot: object, game: AnyGame) -> None:
    """Call `start`, unless the bot inherits nothing from us: its `start` could mean anything."""
    if isinstance(bot, BaseBot):
        bot.start(game.for_bot())


def tell(bot: Any, game: AnyGame, guess: object, feedback: object) -> None:
    """Give a bot the feedback for a guess."""
    if isinstance(game, LetterGame):
        results = game.results(str(guess), str(feedback), letter_class(type(bot)))
    else:
        results = game.results(guess, feedback)
    bot.record_guess_results(guess, results)


def letter_class(bot_class: type) -> type:
    """The student's own Letter, if there is one beside the bot, and otherwise ours."""
    for ancestor in bot_class.__mro__:
        found = getattr(sys.modules.get(ancestor.__module__), "Letter", None)
        if isinstance(found, ModuleType):  # After `import Letter`, from Letter.py.
            found = getattr(found, "Letter", None)
        if isinstance(found, type):
            return found
    return Letter
