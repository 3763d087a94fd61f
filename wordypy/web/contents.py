"""The Python that a page holds: WordyPy with the public assignment, and pytest if it has tests."""

import ast
import json
import pickle
import sys
from importlib import metadata
from pathlib import PurePosixPath

from wordypy.assignment.file import Assignment
from wordypy.assignment.wheel import build_wheel, in_wheel
from wordypy.errors import InputError
from wordypy.evaluation.ladder import LADDER_FILE, Watch, ladder_document
from wordypy.files import decode
from wordypy.submissions.archives import zip_bytes
from wordypy.submissions.reference import ANSWERS
from wordypy.web import ASSIGNMENT_FILE

# With all that it needs on a new Python. They are plain Python, so the installed ones will do.
_PYTEST = ("pytest", "pluggy", "iniconfig", "packaging", "Pygments")
_MOST_TARGETS = 2**31 - 1  # Its Python is built for 32 bits.


def require_what_a_page_has(public: Assignment) -> None:
    """Raise InputError if the assignment needs a package that the page lacks."""
    instead = "Give your students the starter pack instead."
    if public.packages:
        raise InputError(f"The page cannot draw pictures, since it lacks Pillow. {instead}")
    if len(public.options.load()[0].answers) > _MOST_TARGETS:
        raise InputError(f"The page can count only to {_MOST_TARGETS:,} targets. {instead}")
    beside = public.files_beside_the_bot
    code = {"The starter": public.own.starter} | {file.name: file.source for file in public.tests}
    code |= {name: decode(beside[name]) for name in beside if name.endswith(".py")}
    at_hand = {*sys.stdlib_module_names, "wordypy", "pytest"}
    at_hand |= {PurePosixPath(name).parts[0].removesuffix(".py") for name in beside}
    for name, source in code.items():
        for package, _, inner in (each.partition(".") for each in _imported_by(name, source)):
            is_an_answer = package == "wordypy" and inner.partition(".")[0] in ANSWERS
            if is_an_answer or package not in at_hand:
                lacking = "the solver" if is_an_answer else package
                raise InputError(f"{name} imports {lacking}, which the page lacks. {instead}")


def _imported_by(name: str, source: str) -> list[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError as error:
        raise InputError(f"{name} is not valid Python: {error}.") from None
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def own_wheel(public: Assignment, watch: Watch | None) -> bytes:
    """It never has the solver, which needs NumPy, so the reference bots' figures are stored."""
    settings = public.settings()
    figures = ladder_document(settings.game, public.rubric.reference_bots, public.sample, watch)
    added = {
        in_wheel(LADDER_FILE): json.dumps(figures).encode(),
        in_wheel(ASSIGNMENT_FILE): pickle.dumps((settings, public.rubric, sys.version_info[:2])),
    }
    return build_wheel(with_answers=False, added=added)


def other_packages(public: Assignment) -> list[metadata.Distribution]:
    return [metadata.distribution(name) for name in _PYTEST] if public.tests else []


def zipped(packages: list[metadata.Distribution]) -> bytes:
    files = (file for package in packages for file in package.files or [])
    needed = (file for file in files if file.suffix == ".py" or file.name == "METADATA")
    return zip_bytes({str(file): file.read_binary() for file in needed})
