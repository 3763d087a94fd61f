"""The bots in `bots/`: ours, by name, and any that a student has dropped there."""

import importlib.util
import sys
from functools import cache
from pathlib import Path

from wordypy.bot import BASE_CLASSES, BaseBot
from wordypy.errors import InputError
from wordypy.files import PACKAGE_FOLDER, decode
from wordypy.games import FAMILIES
from wordypy.words import SHIPPED_WORDS

BOTS_FOLDER = Path(SHIPPED_WORDS).parent / "bots"

# Only these are trusted to run in the grader's own process. Weakest first.
REFERENCE_BOTS = {kind: game.reference_bots for kind, game in FAMILIES.items()}
# These can be named too, but are left out of the ladder. Each plays as `consistent` does, but one
# needs an optional package, and the other knows only Wordle's rules.
TWINS = {"letter": ("picture", "ordinary")}

# The parts of the package that do the assignment. Each is a folder or a module.
ANSWERS = ("bots", "solver", "match")


def answer_paths() -> list[Path]:
    """Where the answers lie, as source or compiled. A bot that may not borrow cannot read these."""
    package = Path(PACKAGE_FOLDER)
    paths = [BOTS_FOLDER]
    for name in ANSWERS:
        paths += [package / name, package / f"{name}.py", *package.glob(f"__pycache__/{name}.*")]
    return paths


def reference_names(kind: str) -> tuple[str, ...]:
    return (*REFERENCE_BOTS[kind], *TWINS.get(kind, ()))


def reference_paths() -> list[Path]:
    return [reference_path(name, kind) for kind in REFERENCE_BOTS for name in reference_names(kind)]


def reference_path(name: str, kind: str) -> Path:
    return BOTS_FOLDER / f"{FAMILIES[kind].bot_prefix}{name}_bot.py"


def has_reference_bots() -> bool:
    """The copy in a starter pack has none, unless the assignment allows borrowing."""
    return reference_path("consistent", "letter").exists()


@cache
def reference_class(name: str, kind: str) -> type:
    """The class of a reference bot, loaded by path."""
    path = reference_path(name, kind)
    if not path.exists():
        raise InputError(
            f"This copy of WordyPy came in a starter pack, without the reference bot {name}. "
            "Grade your own bot, as in `wordypy grade my_bot.py`, to see how it compares."
        )
    spec = importlib.util.spec_from_file_location(f"wordypy.bots.{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    classes = (value for value in vars(module).values() if isinstance(value, type))
    return next(cls for cls in classes if issubclass(cls, BaseBot) and cls.__module__ == spec.name)


def reference_name(bot: object) -> str | None:
    """The name of the reference bot whose class this is, if it is one."""
    for kind in REFERENCE_BOTS:
        for name in reference_names(kind):
            if bot.__module__ == f"wordypy.bots.{reference_path(name, kind).stem}":
                return name
    return None


def dropped_bots(kind: str) -> list[Path]:
    """The other files in `bots/` that play this kind of game."""
    ours = reference_paths()
    return [
        path
        for path in sorted(BOTS_FOLDER.glob("[!_.]*"))
        if path.suffix in (".py", ".ipynb") and path not in ours and _kind(path) == kind
    ]


def _kind(path: Path) -> str:
    # Read, never run: a stranger's code runs only in confinement.
    text = decode(path.read_bytes())
    named = (kind for kind, base in reversed(BASE_CLASSES.items()) if f"{base.__name__})" in text)
    return next(named, "letter")
