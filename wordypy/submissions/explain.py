"""Errors as a beginner can act on them: the cause, their own lines, and a cure."""

import builtins
import linecache
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, TracebackType

from wordypy.bot import BaseBot
from wordypy.files import PACKAGE_FOLDER
from wordypy.submissions.scratch import without_scratch_paths

MAX_FRAMES = 4
MAX_LINE = 300

_NOT_THE_STUDENTS = (PACKAGE_FOLDER + os.sep, os.path.dirname(os.__file__) + os.sep, "<frozen ")

_UNCALLED = re.compile(r"^\s*(?:el)?if .*\.(is_in_word|is_in_correct_place)\b(?!\s*\()")
_CURES: dict[type[BaseException], str] = {
    MemoryError: "The bot used more memory than the limit. Look for a list that grows for ever.",
    RecursionError: "A function calls itself without end.",
    SystemExit: "A bot must return its guess, not end the program.",
    FileNotFoundError: "Read the word list from the path that your constructor is given. "
    "If the bot needs other files of yours, grade the folder or a zip that holds them all.",
    ModuleNotFoundError: "That package is not installed where the bot is graded, and was not "
    "among your files.",
    PermissionError: "A bot may use only its own files and the word list: "
    "no other files, programs or network.",
}
# Python tells these apart by their text alone. If that changes, only a hint is lost.
_CURES_BY_MESSAGE: dict[tuple[type[BaseException], str], str] = {
    (TypeError, r"(make_guess|_results)\(\) (takes|miss)"): "Write make_guess(self), and "
    "record_guess_results(self, guess, guess_results).",
    (TypeError, r"^object.__init__"): "Name the base class, as in `class MyBot(Bot):`.",
    (TypeError, r"'str' .* item assignment"): "A string cannot be changed. Use a list of letters.",
    (OSError, "File too large"): "The bot wrote more than the file size limit.",
}
_LETTER_HAS = "A Letter has `letter`, `is_in_correct_place()` and `is_in_word()`."
_SYNTAX_CURES = {
    "unicodeescape": 'A backslash starts an escape. Write the path as r"C:\\Users\\..." or with /.',
    "U+201": "Replace the curly quotes with straight ones.",
    "non-printable": "Retype the line: it holds an invisible character, perhaps from pasting.",
    "tabs": "Indent with spaces only, four to a level.",
    "indent": "Line up this line with its block, four spaces to a level.",
    "expected ':'": "Add the missing colon.",
    "never closed": "Add the closing bracket.",
    "unterminated": "Add the closing quote.",
}


class LoadError(Exception):
    """A submission holds no bot that can be played. The message says why, and what to do."""


def is_students(filename: str) -> bool:
    """Is this file neither Python's, nor an installed package's, nor ours?"""
    return not filename.startswith(_NOT_THE_STUDENTS) and "-packages" + os.sep not in filename


def explain(error: BaseException, cure: str | None = None) -> str:
    if isinstance(error, LoadError):
        return str(error)
    try:
        message = str(error)
    except Exception:
        message = ""
    message = without_scratch_paths(message[: 2 * MAX_LINE])[:MAX_LINE]
    headline = f"{type(error).__name__}: {message}".removesuffix(": ")
    lines = [headline, *own_lines(error.__traceback__), cure or _cure(error)]
    return "\n".join(filter(None, lines))


def explain_syntax(filename: str, error: SyntaxError) -> str:
    cures = (cure for clue, cure in _SYNTAX_CURES.items() if clue in error.msg)
    cure = next(cures, "Look at this line and the one before it for a missing or extra symbol.")
    if (error.text or "").startswith("```"):
        cure = "Delete each line that starts with ```: it is no part of the code."
    if (error.text or "").startswith(("<" * 7, "=" * 7)):
        cure = "This is one of Git's conflict markers. Keep one side, and delete the markers."
    return f"{type(error).__name__}: {error.msg}\n{place(filename, error.lineno or 1)}\n{cure}"


def own_lines(traceback: TracebackType | None) -> list[str]:
    """The student's frames of a traceback, the innermost last."""
    frames: dict[tuple[str, int], str] = {}  # A comprehension is a second frame on its line.
    while traceback:
        code = traceback.tb_frame.f_code
        if is_students(code.co_filename):
            line = code.co_filename, traceback.tb_lineno or 0
            frames[line] = frames.pop(line, code.co_name)
        traceback = traceback.tb_next
    return [place(*line, function) for line, function in list(frames.items())[-MAX_FRAMES:]]


def own_line() -> str:
    """The line of the student's code that is running."""
    frame = sys._getframe()
    while frame.f_back and not is_students(frame.f_code.co_filename):
        frame = frame.f_back
    return place(frame.f_code.co_filename, frame.f_lineno)


@contextmanager
def ending_at_own_line() -> Iterator[None]:
    """An error from inside a library, such as Pillow, ends at the student's call of it."""
    try:
        yield
    except Exception as error:
        entry, last_own = error.__traceback__, None
        while entry:
            if is_students(entry.tb_frame.f_code.co_filename):
                last_own = entry
            entry = entry.tb_next
        if last_own and last_own.tb_next and _is_a_librarys(last_own.tb_next):
            last_own.tb_next = None
            error.__suppress_context__ = True
        raise


def _is_a_librarys(entry: TracebackType) -> bool:
    return not entry.tb_frame.f_code.co_filename.startswith(PACKAGE_FOLDER + os.sep)


def innermost(error: BaseException) -> TracebackType | None:
    """The entry of its traceback at which it was raised."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return last


def place(filename: str, line: int, function: str = "<module>", source: str | None = None) -> str:
    """Such as "  my_bot.py, line 7, in make_guess: return self.words[0]"."""
    source = (linecache.getline(filename, line) if source is None else source).strip()[:MAX_LINE]
    inside = "" if function.startswith("<") else f", in {function}"
    return f"  {short_name(filename)}, line {line}{inside}: {source}".removesuffix(": ")


def short_name(filename: str) -> str:
    """A file, or a cell, by the name that the student sees."""
    if (cell := running_cell(filename)) is not None:
        return f"cell [{cell}]"
    return os.path.basename(filename) if os.path.isabs(filename) else filename


def running_cell(filename: str) -> int | None:
    """A running notebook gives each cell a made-up file, and knows the number shown beside it."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    numbers: dict[str, int] = getattr(getattr(shell, "compile", None), "_filename_map", {})
    return numbers.get(filename)


def uncalled_getters(filename: str, lines: list[str], first: int = 1) -> Iterator[str]:
    for number, line in enumerate(lines, start=first):
        if found := _UNCALLED.search(line.partition("#")[0]):
            yield (
                f"`{found[1]}` is named but not called, so it always counts as true. Add ().\n"
                + place(filename, number)
            )


def notes_on_class(bot: type) -> list[str]:
    """What loading would have said of its code, had it come in a file."""
    notes: list[str] = []
    for member in (member for each in bot.__mro__ for member in vars(each).values()):
        code = getattr(getattr(member, "__func__", member), "__code__", None)
        if isinstance(code, CodeType) and is_students(code.co_filename):
            last = max(line or 0 for _, _, line in code.co_lines())
            lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 : last]
            notes += uncalled_getters(code.co_filename, lines, code.co_firstlineno)
    stray = getattr(sys.modules.get(bot.__module__), "record_guess_results", None)
    is_inherited = getattr(bot, "record_guess_results", None) is BaseBot.record_guess_results
    if is_inherited and (code := getattr(stray, "__code__", None)):
        notes.append(
            f"This is outside the class, so {bot.__name__} never hears its feedback:\n"
            f"{place(code.co_filename, code.co_firstlineno)}\n"
            "Put it in the same cell as the class, indented as far as make_guess."
        )
    return notes


def nearest(name: str, choices: list[str]) -> str | None:
    """The choice that `name` is probably a misspelling of."""
    import difflib  # Only a failing bot pays for it.

    plain = {choice.lower().replace("_", ""): choice for choice in choices}
    matches = difflib.get_close_matches(name.lower().replace("_", ""), plain, n=1, cutoff=0.7)
    return plain[matches[0]] if matches else None


def _cure(error: BaseException) -> str:
    name = getattr(error, "name", None)
    if isinstance(error, NameError) and (own := _attribute_meant(error)):
        return f"Did you mean `self.{own}`? The bot's own values need `self.` each time."
    if isinstance(error, NameError) and name:
        if name in sys.stdlib_module_names:
            return f"Add `import {name}` at the top."
        if name in ("Bot", "Letter", "MatchBot", "NumberBot", "PictureBot", "DisplaySpecification"):
            return f"Add `from wordypy import {name}` at the top."
        last = innermost(error)
        in_scope = [*last.tb_frame.f_locals, *last.tb_frame.f_globals] if last else []
        return _did_you_mean(name, [*in_scope, *dir(builtins)])
    if isinstance(error, AttributeError) and name:
        if name == "word_list" and hasattr(error.obj, "start"):
            return "Call `super().__init__(word_list_file)` first in your `__init__`."
        if type(error.obj).__name__ == "Letter":
            return f"{_did_you_mean(name, dir(error.obj))} {_LETTER_HAS}".lstrip()
        return _did_you_mean(name, dir(error.obj))
    for (kind, pattern), cure in _CURES_BY_MESSAGE.items():
        if isinstance(error, kind) and re.search(pattern, str(error)):
            return cure
    return next((cure for kind, cure in _CURES.items() if isinstance(error, kind)), "")


def _attribute_meant(error: NameError) -> str:
    """The unknown name, if `self` has an attribute that is called so."""
    quoted = re.search(r"'(\w+)'", str(error))  # UnboundLocalError has the name nowhere else.
    last = innermost(error)
    own = dir(last.tb_frame.f_locals.get("self")) if last else []
    return quoted[1] if quoted and quoted[1] in own else ""


def _did_you_mean(name: str, choices: list[str]) -> str:
    match = nearest(name, [choice for choice in choices if not choice.startswith("__")])
    return f"Did you mean `{match}`?" if match and match != name else ""
