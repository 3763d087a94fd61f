"""Notices that a bot needs a package which the page lacks, and says what to do instead."""

import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wordypy.errors import NoSolverError
from wordypy.report.blocks import Block, Heading, Paragraph, Verbatim
from wordypy.report.parts import message
from wordypy.submissions.explain import is_students, own_line
from wordypy.web import BOT_FILE

_CANNOT_WORK = ("threading", "multiprocessing", "concurrent", "subprocess")


@contextmanager
def noting_lacks() -> Iterator[dict[str, str]]:
    """Gives each module that the student's code failed to import meanwhile, with their line."""
    lacking: dict[str, str] = {}
    real_import = builtins.__import__

    def noting_import(name: str, *arguments: Any, **options: Any) -> Any:
        is_own = is_students(sys._getframe(1).f_code.co_filename)
        if is_own and name.partition(".")[0] in _CANNOT_WORK:
            lacking.setdefault(name, own_line())
        try:
            return real_import(name, *arguments, **options)
        except (ModuleNotFoundError, NoSolverError) as error:
            if is_own:
                lacking.setdefault(error.name or "wordypy.solver", own_line())
            elif error.name == "IPython":  # The loader imports it for a call of `display`.
                lacking.setdefault(error.name, "")
            raise

    builtins.__import__ = noting_import
    try:
        yield lacking
    finally:
        builtins.__import__ = real_import


def lacking_report(lacking: dict[str, str]) -> list[Block]:
    """What goes above the report of such a bot."""
    names = ", ".join(f"`{name}`" for name in lacking)
    return [
        Heading(f"This page lacks {names}, so what follows may not be your real result.", True),
        *map(message, filter(None, lacking.values())),
        Paragraph(
            "The page has only `wordypy` and Python's standard modules, and no threads or "
            "processes. If you do not need that line, delete it, and if the name is mistyped, mend "
            "it. Otherwise ask your instructor for the starter pack, download your bot into its "
            "folder on a computer with Python, and run:"
        ),
        Verbatim(f"python grader.py {BOT_FILE}"),
    ]
