"""What an interface is, and how a class shows which one it asks for."""

import ast
import inspect
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

from wordypy.games import AnyGame, LetterGame
from wordypy.letter import Letter


class Outline(NamedTuple):
    """All that tells one kind of bot from another. It can be had without running the class."""

    names: frozenset[str]  # Of its members and of its base classes.
    required: list[str]  # The parameters of its constructor.
    optional: list[str]  # Without switches, such as `display=False`.

    @classmethod
    def of_class(cls, bot: type) -> "Outline":
        names = frozenset([*dir(bot), *(base.__name__ for base in bot.__mro__[1:])])
        try:
            given = inspect.signature(bot).parameters.values()
        except (TypeError, ValueError):
            return cls(names, [], [])
        named = [each for each in given if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        defaults = {each.name: each.default for each in named if each.default is not each.empty}
        required = [each.name for each in named if each.name not in defaults]
        return cls(names, required, [name for name in defaults if type(defaults[name]) is not bool])

    @classmethod
    def of_definition(cls, bot: ast.ClassDef, known: Mapping[str, "Outline"]) -> "Outline":
        """`known` holds the classes that it may build on."""
        methods = {each.name: each for each in bot.body if isinstance(each, ast.FunctionDef)}
        bases = [ast.unparse(base).rpartition(".")[2] for base in bot.bases]
        inherited = [known[base] for base in bases if base in known]
        members = (name for each in bot.body for name in _defined_by(each))
        names = frozenset([*members, *bases]).union(*(base.names for base in inherited))
        if "__init__" not in methods:
            return inherited[0]._replace(names=names) if inherited else cls(names, [], [])
        given = methods["__init__"].args
        placed = [*given.posonlyargs, *given.args]
        padded = [None] * (len(placed) - len(given.defaults)) + given.defaults
        pairs = zip([*placed, *given.kwonlyargs], [*padded, *given.kw_defaults], strict=True)
        defaults = {each.arg: value and ast.unparse(value) for each, value in list(pairs)[1:]}
        return cls(
            names,
            [name for name, value in defaults.items() if not value],
            [name for name, value in defaults.items() if value not in (None, "True", "False")],
        )


class Interface:
    """The usual interface, by which a bot is told Letters, a count or a Hint.

    To add another, subclass this in a new file, override what differs, and add it to `INTERFACES`.
    """

    name = "letters"  # As `feedback` in an assignment names it.
    tells = "a list of Letters"
    constructor = "Bot(word_list_file)"
    is_drawn = False  # Do reports show what the bot was given, as a picture?
    packages: tuple[str, ...] = ()
    reference_bot: str | None = None  # One that has this interface, if the usual ones lack it.
    points: ClassVar[dict[str, float]] = {}  # For its own checks, and for those that give them up.

    def starter(self, game: AnyGame, writes_letter: bool) -> str:
        """The name of the template that a student's bot starts from."""
        return "course" if writes_letter else game.starter

    def is_asked_for(self, bot: Outline) -> bool:
        return True

    def prepare(self) -> None:
        """Import what it needs, or raise MissingPackageError."""

    def preload(self, files: Mapping[str, bytes]) -> None:
        """Save each fresh process of this submission some work, if it seems to be of this kind."""

    def arguments(self, bot_class: type, game: AnyGame, word_file: str) -> dict[str, object]:
        """What the constructor is given, in order, by the names that the handout uses."""
        return {"word_list_file": word_file} if game.listed_words else {}

    def results(self, bot: Any, game: AnyGame, guess: Any, feedback: Any, as_built: bool) -> Any:
        """What `record_guess_results` is given. With `as_built`, the caller made the bot."""
        if isinstance(game, LetterGame):
            # A Letter that cannot even be made fails its own check, and need not lose every game.
            with suppress(TypeError, AttributeError):
                return game.results(guess, feedback, letter_class(type(bot)))
        return game.results(guess, feedback)


def _defined_by(member: ast.stmt) -> list[str]:
    match member:
        case ast.FunctionDef(name) | ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
            return [name]
    return []


def letter_class(bot_class: type) -> type:
    """The class of which a bot's feedback is made."""
    own = own_class(bot_class, Letter)
    return own if own is Letter or _is_for_feedback(own) else Letter


@lru_cache(maxsize=16)
def _is_for_feedback(own: type) -> bool:
    """Does it name a flag or a getter of ours? If not, it only happens to be called Letter."""
    constructor = getattr(getattr(own, "__init__", None), "__code__", None)
    names = [*dir(own), *getattr(constructor, "co_names", ())]
    return any(re.search("in_?word|correct_?place", name, re.IGNORECASE) for name in names)


def own_class(bot_class: type, ours: type) -> type:
    """The student's own class of this name, if there is one beside the bot, and otherwise ours."""
    for ancestor in bot_class.__mro__:
        found = getattr(sys.modules.get(ancestor.__module__), ours.__name__, None)
        if isinstance(found, ModuleType):  # After `import Letter`, from Letter.py.
            found = getattr(found, ours.__name__, None)
        if isinstance(found, type):
            return found
    return ours
