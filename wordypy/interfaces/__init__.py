"""How a bot is built, and how it is told its feedback."""

from functools import lru_cache
from typing import Any

from wordypy.bot import BaseBot
from wordypy.games import AnyGame
from wordypy.interfaces.base import Interface as Interface
from wordypy.interfaces.base import Outline
from wordypy.interfaces.base import letter_class as letter_class
from wordypy.interfaces.picture import Pictures

# To add an interface, write its class and name it here. A bot gets the first that it asks for.
INTERFACES = {each.name: each for each in (Pictures(), Interface())}


def interface_named(feedback: str | None) -> Interface:
    """The one that an assignment's `feedback` names, or else the usual one."""
    return INTERFACES[feedback or Interface.name]


def is_drawn(feedback: str) -> bool:
    """Was a bot given pictures, if its process reported the interface of this name?"""
    return feedback in INTERFACES and INTERFACES[feedback].is_drawn


def asked_for(bot: Outline) -> Interface:
    return next(each for each in INTERFACES.values() if each.is_asked_for(bot))


@lru_cache(maxsize=16)
def interface_of(bot_class: type) -> Interface:
    return asked_for(Outline.of_class(bot_class))


def introduce(bot: object, game: AnyGame) -> None:
    """Call `start`, unless the bot inherits nothing from us: its `start` could mean anything."""
    if isinstance(bot, BaseBot):
        bot.start(game.for_bot())


def tell(
    bot: Any, game: AnyGame, guess: object, feedback: object, *, as_built: bool = False
) -> None:
    """Give a bot the feedback for a guess. With `as_built`, the caller made the bot."""
    bot_class: type = type(bot)
    results = interface_of(bot_class).results(bot, game, guess, feedback, as_built)
    bot.record_guess_results(guess, results)
