"""IPython, for the files that use it. It runs their magics, but never a shell command."""

import builtins
import importlib
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

from wordypy.submissions.magics import may_have_commands
from wordypy.submissions.names import global_names
from wordypy.submissions.sources import Source

# The magics that can change what a bot finds. The others measure, draw, or start programs.
_RUN = {"time", "capture", "prun", "writefile", "file", "env", "set_env", "cd"}
_PRELOADED = ("magics.execution", "application", "completer", "completerlib", "oinspect")
_SEEMS_TO_USE_IT = re.compile(
    rb'(?:from|import) IPython|get_ipython|\bdisplay\(|(?:^|")[ \t]*[!%]%?[a-z]', re.M
)


def preload_ipython(files: Mapping[str, bytes]) -> None:
    """Save each fresh process of this submission the import, if it seems to need it."""
    code = (files[path] for path in files if path.endswith((".py", ".ipynb")))
    if any(map(_SEEMS_TO_USE_IT.search, code)):
        with suppress(ImportError):  # The load will say so.
            for name in _PRELOADED:
                importlib.import_module(f"IPython.core.{name}")


def uses_ipython(source: Source) -> bool:
    has_commands = any(may_have_commands(cell.text) for cell in source.cells)
    if not (has_commands or source.mentions("get_ipython", "display")):
        return False
    names = global_names(source.statements)
    return bool({"get_ipython", "display"} & (names.reads - names.sets))


def start_shell(
    module: ModuleType, folder: str, run_file: Callable[[str], None], skip: Callable[[str], None]
) -> None:
    """Give the student's code `get_ipython` and `display`.

    `run_file` stands in for `%run`, and `skip` is given each command that is not run.
    """
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.core.profiledir import ProfileDir
    from IPython.utils.text import SList
    from traitlets.config import Config

    class Profile(ProfileDir):
        def check_startup_dir(self, change: object = None) -> None:
            """Filling that folder changes the mode of a file, which the sandbox refuses."""

    class Shell(InteractiveShell):
        def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
            if magic_name in _RUN:
                return super().run_line_magic(magic_name, line, _stack_depth + 1)
            if magic_name != "run":
                return skip(f"%{magic_name}")
            return run_file(next(word for word in shlex.split(line) if not word.startswith("-")))

        def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
            if magic_name not in _RUN:
                return skip(f"%%{magic_name}")
            if magic_name in ("writefile", "file"):  # Its folder may be due to a skipped `!mkdir`.
                os.makedirs(os.path.dirname(shlex.split(line)[-1]) or ".", exist_ok=True)
            result = super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]
            importlib.invalidate_caches()
            return result

        def system(self, cmd: str) -> None:
            skip(f"!{cmd}")

        def getoutput(self, cmd: str, *more: object, **options: object) -> Any:
            skip(f"!{cmd}")
            return SList()

        def showtraceback(self, *arguments: object, **options: object) -> None:
            """Some magics print an error and go on. The student must be told of it."""
            if error := sys.exc_info()[1]:
                raise error

    # It is not made IPython's one instance, so libraries behave as they do in a script.
    shell = Shell(  # type: ignore[no-untyped-call]
        ipython_dir=folder,
        profile_dir=Profile(location=os.path.join(folder, ".ipython")),
        user_module=ModuleType("ipython_shell"),
        config=Config({"HistoryManager": {"enabled": False}}),
    )
    shell.user_module, shell.user_ns = module, vars(module)
    vars(module)["_dh"] = []  # Where %cd keeps its history.
    vars(builtins)["get_ipython"] = lambda: shell
