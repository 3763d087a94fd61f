"""What a notebook expects of IPython. The real one is never used, so every machine grades alike."""

import builtins
import os
import shlex
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from wordypy.submissions.explain import is_students, place

_MODULES = ("display", "core", "core.display", "core.interactiveshell", "core.getipython")


class Shown:
    """Stands for HTML, Markdown and the like: it takes anything, and does nothing."""

    def __init__(self, *arguments: object, **keywords: object) -> None:
        self.data = self.stdout = self.stderr = ""

    def __call__(self, *arguments: object, **keywords: object) -> None:
        return None

    def __getattr__(self, name: str) -> "Shown":
        if name.startswith("_"):
            raise AttributeError(name)
        return self


class Shell:
    """What `get_ipython()` returns. `run_file` is given a path and the caller's module."""

    captured = Shown()

    def __init__(self, run_file: Callable[[str, ModuleType], None], notes: list[str]) -> None:
        self._run_file = run_file
        self._notes = notes

    def install(self) -> None:
        def get_ipython() -> Shell | None:
            # A library that found a shell would go on to use all of it.
            return self if is_students(sys._getframe(1).f_code.co_filename) else None

        offered = {"display": display, "get_ipython": get_ipython}
        vars(builtins).update(offered)
        for name in ("IPython", *(f"IPython.{part}" for part in _MODULES)):
            module = sys.modules[name] = ModuleType(name)
            vars(module).update(offered, __getattr__=_any_class, __path__=[], version_info=(9, 0))
            vars(module).update(dict.fromkeys(("clear_output", "HTML", "Markdown", "Image"), Shown))
            parent, _, child = name.rpartition(".")
            if parent:
                setattr(sys.modules[parent], child, module)

    def run_line_magic(self, name: str, line: str = "") -> None:
        if name == "run":
            words = [word for word in shlex.split(line) if not word.startswith("-")]
            self._run_file(words[0], sys.modules[_caller().f_globals["__name__"]])
        elif name == "cd" and os.path.isdir(line) and not os.path.isabs(line) and ".." not in line:
            os.chdir(line)
        elif name in ("env", "set_env") and len(pair := line.replace("=", " ", 1).split()) == 2:
            os.environ[pair[0]] = pair[1]
        else:
            self.system()

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name not in ("writefile", "file"):
            return self.system()
        *options, path = shlex.split(line)
        # The file may be meant for a folder that a skipped `!mkdir` would have made.
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "a" if {"-a", "--append"} & {*options} else "w", encoding="utf-8") as file:
            file.write(cell if cell.endswith("\n") else cell + "\n")
        sys.path_importer_cache.clear()
        return None

    def magic(self, command: str) -> None:
        name, _, line = command.lstrip("%").partition(" ")
        self.run_line_magic(name, line)

    def system(self, command: str = "") -> None:
        caller = _caller()
        note = f"Skipped a notebook command:\n{place(caller.f_code.co_filename, caller.f_lineno)}"
        if note not in self._notes:
            self._notes.append(note)

    getoutput = system


def display(*values: object, **options: object) -> Shown:
    for value in values:
        if not isinstance(value, Shown):
            print(repr(value))
    return Shown()


def _caller() -> FrameType:
    """The innermost frame of the student's code."""
    frame = sys._getframe()
    while frame.f_back and not is_students(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def _any_class(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return Shown
