"""The errors that WordyPy raises. Each message is written for the person who will read it."""


class WordyPyError(Exception):
    """The base of every WordyPy error."""


class InputError(WordyPyError, ValueError):
    """A file, an option or an argument cannot be used."""


class IllegalGuessError(InputError):
    """The rules do not allow this guess."""


class GraderError(WordyPyError):
    """The grader itself failed. This is never a bot's fault, so it is never a grade."""
