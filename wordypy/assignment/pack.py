"""The starter pack: everything that a student needs, and nothing that they should not see."""

import json
from functools import partial
from pathlib import Path

from wordypy.assignment.file import Assignment
from wordypy.assignment.found import VOUCHER, voucher
from wordypy.assignment.starters import starter_text
from wordypy.assignment.wheel import WHEEL_NAME, build_wheel, in_wheel
from wordypy.assignment.writing import assignment_files, render_text
from wordypy.evaluation.ladder import LADDER_FILE, ladder_document
from wordypy.evaluation.scoring import NO_POINTS_AT
from wordypy.files import read_bytes
from wordypy.games import WordGame
from wordypy.grading.checks import REQUIREMENTS
from wordypy.interfaces.picture import USUAL_SPEC
from wordypy.submissions.archives import zip_bytes

PACK_NAME = "starter-pack.zip"
HANDOUT = "handout.md"

_CONFTEST = """from wordypy.requirement_tests import pytest_addoption  # noqa: F401

collect_ignore = {ignored}  # The requirement checks run these, with their fixtures.
"""
_INSTALL = """\
# Run this first: it installs WordyPy. In Colab, upload starter-pack.zip when you are asked.
import os
import sys
import zipfile

if "google.colab" in sys.modules and not os.path.exists("{wheel}"):
    from google.colab import files

    for name in ["starter-pack.zip"] if os.path.exists("starter-pack.zip") else files.upload():
        zipfile.ZipFile(name).extractall()

%pip install --quiet ./{wheel} {packages}"""
_TESTS = b'''"""The requirement checks. Run them with `pytest`."""

from wordypy.requirement_tests import pytest_generate_tests, test_requirement  # noqa: F401
'''


def build_pack(assignment: Assignment, folder: Path) -> bytes:
    """A handout.md in the assignment's folder is used in place of ours."""
    public = assignment.public()
    game, _ = public.options.load()
    own = folder / HANDOUT
    handout = read_bytes(own, max_megabytes=10) if own.exists() else handout_text(assignment)
    files = assignment_files(public)
    added = {in_wheel(VOUCHER): voucher(files)}
    if not assignment.limits.borrow:
        figures = ladder_document(game, assignment.rubric.reference_bots, assignment.sample)
        added[in_wheel(LADDER_FILE)] = json.dumps(figures).encode()
    packages = public.packages
    starter = partial(
        starter_text,
        course=assignment.require_letter,
        picture=assignment.limits.feedback == "picture",
        kind=game.kind,
        rules=game.rules,
        letters=game.alphabet.letters if isinstance(game, WordGame) else None,
    )
    install = _INSTALL.format(wheel=WHEEL_NAME, packages=" ".join(map(_quoted, packages)))
    conftest = _CONFTEST.format(ignored=[file.name for file in public.tests])
    return zip_bytes(
        {
            HANDOUT: handout,
            "my_bot.py": starter("my_bot.py").encode(),
            "my_bot.ipynb": starter("my_bot.ipynb", first_cell=install).encode(),
            **files,
            "conftest.py": conftest.encode(),
            "tests/test_requirements.py": _TESTS,
            "requirements.txt": "\n".join([f"./{WHEEL_NAME}", *packages, ""]).encode(),
            WHEEL_NAME: build_wheel(with_answers=assignment.limits.borrow, added=added),
        }
    )


def _quoted(package: str) -> str:
    """A shell would take the > of a version for a redirection."""
    return package if package.isalnum() else f'"{package}"'


def handout_text(assignment: Assignment) -> bytes:
    """The one handout. docs/assignment.md is this, for the default assignment."""
    game, _ = assignment.public_options.load()
    titles = {requirement.code: requirement.title for requirement in REQUIREMENTS}
    return render_text(
        HANDOUT,
        assignment=assignment,
        game=game,
        titles=titles,
        no_points_at=NO_POINTS_AT,
        spec=USUAL_SPEC,
    )
