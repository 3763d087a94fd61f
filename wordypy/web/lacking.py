"""Notices that a bot needs a package which the page lacks, and says what to do instead."""

import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from wordypy.errors import NoSolverError
from wordypy.report.blocks import Block, Details, Heading, Paragraph, Verbatim, unfolded
from wordypy.report.parts import message
from wordypy.submissions.explain import is_students, own_line
from wordypy.web import BOT_FILE


@contextmanager
def noting_lacks() -> Iterator[dict[str, str]]:
    """Gives each module that the student's code failed to import meanwhile, with their line."""
    lacking: dict[str, str] = {}
    real_import = builtins.__import__

    def noting_import(name: str, *arguments: Any, **options: Any) -> Any:
        try:
            return real_import(name, *arguments, **options)
        except (ModuleNotFoundError, NoSolverError) as error:
            if is_students(sys._getframe(1).f_code.co_filename):
                lacking.setdefault(error.name or "wordypy.solver", own_line())
            raise

    builtins.__import__ = noting_import
    try:
        yield lacking
    finally:
        builtins.__import__ = real_import


def lacking_report(lacking: dict[str, str], without_them: Sequence[Block]) -> list[Block]:
    names = ", ".join(f"`{name}`" for name in lacking)
    blocks: list[Block] = [
        Heading(f"This page cannot run your bot, since it lacks {names}.", is_verdict=True),
        *map(message, filter(None, lacking.values())),
        Paragraph(
            "The page has only Python's standard modules and `wordypy`. If you do not need that "
            "line, delete it, and if the name is mistyped, mend it. Otherwise download your bot "
            "into the starter pack's folder, on a computer with Python, and run:"
        ),
        Verbatim(f"python grader.py {BOT_FILE}"),
    ]
    if without_them:
        blocks.append(Details([Heading("What it did without that"), *unfolded(without_them)]))
    return blocks
