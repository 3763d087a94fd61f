"""The code that WordyPy publishes: the starters, the tutorial, the reference bots, the solver."""

import ast
import re
import textwrap
from pathlib import Path

from wordypy import letter
from wordypy.assignment.starters import TEMPLATES, our_starters, starter_text
from wordypy.files import PACKAGE_FOLDER
from wordypy.submissions.reference import BOTS_FOLDER, REFERENCE_BOTS, reference_path

# Like the bots, it lies in an installed package, or else at the top of a checkout.
TUTORIAL = BOTS_FOLDER.parent / "docs" / "tutorial.md"
# The course's starter dictates this, line by line.
_FINISHED_LETTER = """
class Letter:
    def __init__(self, letter):
        self.letter = letter
        self.in_correct_place = False
        self.in_word = False
"""


def starters() -> list[str]:
    texts = our_starters()
    our_letter = Path(letter.__file__).read_text(encoding="utf-8")
    texts.append((TEMPLATES / "grader.txt").read_text(encoding="utf-8"))  # Some hand in the pack.
    return [*texts, _FINISHED_LETTER, our_letter]


def reference_bots() -> dict[str, str]:
    """By file name. A starter pack's copy of WordyPy may lack them."""
    paths = (reference_path(name, kind) for kind, names in REFERENCE_BOTS.items() for name in names)
    return {path.name: path.read_text(encoding="utf-8") for path in paths if path.is_file()}


def solver() -> dict[str, str]:
    """Each of its files, and all of them together, for a copy that was pasted whole."""
    package = Path(PACKAGE_FOLDER)
    texts = {
        path.relative_to(package).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted([*package.glob("solver/*.py"), *package.glob("match.py")])
    }
    return texts | {"the solver": "\n".join(texts.values())}


def tutorial_steps() -> dict[str, str]:
    """The whole program after each step. A later definition replaces an earlier one."""
    text = TUTORIAL.read_text(encoding="utf-8") if TUTORIAL.is_file() else ""
    program = ast.parse(starter_text("my_bot.py"))
    [bot] = [node for node in program.body if isinstance(node, ast.ClassDef)]
    steps = {}
    for number, step in re.findall(r"^## (\d+)\.(.*?)(?=^## |\Z)", text, re.DOTALL | re.MULTILINE):
        for block in re.findall(r"```python\n(.*?)```", step, re.DOTALL):
            body = bot.body if block.startswith(" ") else program.body
            for new in ast.parse(textwrap.dedent(block)).body:
                name = getattr(new, "name", None)
                body[:] = [old for old in body if not name or getattr(old, "name", None) != name]
                body.insert(body.index(bot) if bot in body else len(body), new)
            steps[f"tutorial step {number}"] = ast.unparse(program)
    return steps
