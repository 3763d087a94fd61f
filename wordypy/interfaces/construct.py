"""Makes a bot from its class."""

import inspect
from typing import Any

from wordypy.games import AnyGame, WordGame
from wordypy.interfaces import introduce
from wordypy.submissions.bot_classes import require_playable
from wordypy.submissions.explain import LoadError, nearest
from wordypy.submissions.image_bots import LATER_ASSIGNMENT, names_a_display
from wordypy.words.for_bots import reading_with


def construct(cls: type, game: AnyGame, word_file: str) -> Any:
    require_playable(cls, game.kind)
    given = [word_file] if isinstance(game, WordGame) else []
    with reading_with(getattr(game, "alphabet", None)):
        bot = cls(*_arguments(cls, given))
    introduce(bot, game)
    return bot


def _arguments(cls: type, given: list[str]) -> list[str]:
    """Everything goes by position, since students name their parameters as they like."""
    if not any("__init__" in vars(base) for base in cls.__mro__[:-1]):
        if wrong := nearest("init", [name for name in vars(cls) if name.startswith("_")]):
            raise LoadError(f"{cls.__name__} has a method `{wrong}`: did you mean `__init__`?")
        return []
    try:
        signature = inspect.signature(cls)
    except ValueError:
        return given
    for arguments in (given, []):
        try:
            signature.bind(*arguments)
        except TypeError:
            continue
        return arguments
    call = f"{cls.__name__}({', '.join(signature.parameters)})"
    if names_a_display(signature.parameters):
        raise LoadError(f"{call} {LATER_ASSIGNMENT}")
    wanted = "one argument, the path of the word file" if given else "no arguments"
    raise LoadError(f"{call} has an interface of its own. Its constructor must take {wanted}.")
