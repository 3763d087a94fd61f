"""The errors that WordyPy raises. Each message is written for the person who will read it."""

import os
from itertools import takewhile

_OUR_FOLDER = os.path.dirname(__file__) + os.sep


class WordyPyError(Exception):
    """The base of every WordyPy error."""


class InputError(WordyPyError, ValueError):
    """A file, an option or an argument cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the user's own line and the message, without WordyPy's lines."""
        import traceback

        frames = traceback.extract_tb(self.__traceback__)
        theirs = [*takewhile(lambda frame: not frame.filename.startswith(_OUR_FOLDER), frames)]
        lines = [f"----> {frame.lineno} {frame.line}" for frame in theirs[-1:]]
        return [*lines, f"{type(self).__name__}: {self}"]


class IllegalGuessError(InputError):
    """The rules do not allow this guess."""


class RulesError(InputError):
    """A rules file is faulty. That is its author's mistake, so it is never a bot's grade."""


class NoSolverError(InputError, ImportError):
    """Importing the solver raises this in a copy of WordyPy that was made without it."""

    def __str__(self) -> str:
        return (
            "This needs WordyPy's solver. This copy came in a starter pack, without it, since "
            "the assignment does not allow borrowing."
        )


class GraderError(WordyPyError):
    """The grader itself failed. This is never a bot's fault, so it is never a grade."""


class MissingPackageError(GraderError):
    """A bot needs one of WordyPy's extras. Its one argument is the package, as pip names it."""

    def __str__(self) -> str:
        return (
            "This kind of bot needs a package that is not installed. Install it with: "
            f'python -m pip install "{self.args[0]}"'
        )
