"""The instructor's own files for the pack: the rules, a starter, data files and a solution."""

import ast
import filecmp
import sys
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from wordypy.assignment.folder import AssignmentFolder
from wordypy.assignment.schema import PackTable, SettingError
from wordypy.files import MEGABYTE, decode, read_bytes
from wordypy.games import AnyGame
from wordypy.submissions.archives import Files

MAX_MEGABYTES = 20
# Students write in my_bot.py, so a pack keeps the starter as it was under this name too.
STARTER_COPY = "starter.txt"
# What a starter pack, a class's record or an autograder holds already.
TAKEN_NAMES = (
    *("assignment.toml", "words.txt", "answers.txt", "private-words.txt", "private-answers.txt"),
    *("my_bot.py", "my_bot.ipynb", STARTER_COPY, "handout.md", "handout.html", "grader.py"),
    *("conftest.py", "requirements.txt", "tests", "tests/test_requirements.py", "wordypy.py"),
    *("setup.sh", "run_autograder", "autograder.json"),
)
_SECRETS = ("pack.solution", "tests.hidden", "private.words", "private.answers")
_HANDED_OUT = ("pack.starter", "pack.files")


@dataclass(frozen=True)
class OwnFiles:
    """The solution is only ever named. It is not copied with the rest of the assignment."""

    starter: str = ""
    data: Files = field(default_factory=dict, repr=False)
    solution: Path | None = field(default=None, compare=False)


def read_own_files(table: PackTable, folder: AssignmentFolder, taken: list[str]) -> OwnFiles:
    """`taken` has the names of the rules and the tests. Call this once those have been found."""
    data: Files = {}
    for given in table.files:
        path = folder.path("pack.files", given)
        name = PurePosixPath(given.strip().replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or ":" in str(name):
            raise SettingError(f"pack.files has {given}. Put it in the assignment's folder.")
        require_a_free_name("pack.files", str(name), [*taken, *data])
        data[str(name)] = read_bytes(path, MAX_MEGABYTES)
        if sum(map(len, data.values())) > MAX_MEGABYTES * MEGABYTE:
            raise SettingError(f"pack.files come to more than the limit of {MAX_MEGABYTES} MB.")
    starter = folder.find("pack.starter", table.starter)
    solution = folder.find("pack.solution", table.solution)
    _keep_secrets(folder)
    return OwnFiles(read_starter(starter) if starter else "", data, solution)


def rules_copy(game: AnyGame) -> Files:
    """The game's rules file, if it has one."""
    return {game.file.name: game.file.source.encode()} if game.file else {}


def require_a_free_name(key: str, name: str, others: list[str]) -> None:
    """Some systems take no notice of the case of a name."""
    if name.lower() in (*TAKEN_NAMES, *map(str.lower, others)):
        raise SettingError(f"{key} cannot be called {name}: the pack has such a file already.")
    if name.endswith(".py") and name.removesuffix(".py") in sys.stdlib_module_names:
        raise SettingError(f"{key} cannot be called {name}, which would hide Python's own module.")


def read_starter(path: Path) -> str:
    """The text of a starter, which is valid Python."""
    if path.suffix.lower() == ".ipynb":
        raise SettingError("pack.starter must be a .py file. The pack's notebook is made from it.")
    text = decode(read_bytes(path, max_megabytes=1)).replace("\r\n", "\n")
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise SettingError(f"pack.starter, {path.name}, is not valid Python: {error}.") from None
    return text


def _keep_secrets(folder: AssignmentFolder) -> None:
    secrets = [(key, path) for key, path in folder.found if key in _SECRETS and path.is_file()]
    for key, path in folder.found:
        for secret, hidden in secrets:
            if key in _HANDED_OUT and path.is_file() and filecmp.cmp(path, hidden, shallow=False):
                raise SettingError(f"{key} would give students {path.name}, which is {secret}.")
