"""Makes a bot from its class."""

import inspect
from typing import Any

from wordypy.games import AnyGame
from wordypy.interfaces import interface_of, introduce
from wordypy.submissions.bot_classes import require_playable
from wordypy.submissions.explain import LoadError, nearest
from wordypy.words.for_bots import reading_with

_WANTED = (
    "no arguments",
    "one argument, the path of the word file",
    "two arguments, the path of the word file and a DisplaySpecification",
)


def construct(cls: type, game: AnyGame, word_file: str, **instead: object) -> Any:
    """`instead` holds any arguments that are to differ from the usual ones."""
    require_playable(cls, game.kind)
    interface = interface_of(cls)
    interface.prepare()
    placed, named = _arguments(cls, interface.arguments(cls, game, word_file) | instead)
    with reading_with(game.alphabet):
        bot = cls(*placed, **named)
    introduce(bot, game)
    return bot


def _arguments(cls: type, given: dict[str, object]) -> tuple[list[object], dict[str, object]]:
    """They go by position, since students name their parameters as they like."""
    if not any("__init__" in vars(base) for base in cls.__mro__[:-1]):
        if wrong := nearest("init", [name for name in vars(cls) if name.startswith("_")]):
            raise LoadError(f"{cls.__name__} has a method `{wrong}`: did you mean `__init__`?")
        return [], {}
    try:
        signature = inspect.signature(cls)
    except ValueError:
        return list(given.values()), {}
    # But a later one that has our own name for it gets it, wherever it stands.
    named = {name: given[name] for name in list(given)[1:] if name in signature.parameters}
    others = [value for name, value in given.items() if name not in named]
    tries: list[tuple[list[object], dict[str, object]]] = [(others, named), ([], given)]
    tries += [(list(given.values())[:count], {}) for count in range(len(given), -1, -1)]
    for placed, keywords in tries:
        try:
            signature.bind(*placed, **keywords)
        except TypeError:
            continue
        return placed, keywords
    call = f"{cls.__name__}({', '.join(signature.parameters)})"
    raise LoadError(
        f"{call} has an interface of its own. Its constructor must take {_WANTED[len(given)]}."
    )
