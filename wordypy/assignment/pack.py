"""The starter pack: everything that a student needs, and nothing that they should not see."""

from pathlib import Path

from wordypy.assignment.file import Assignment
from wordypy.assignment.starters import starter_text
from wordypy.assignment.wheel import WHEEL_NAME, build_wheel
from wordypy.assignment.writing import assignment_files, render_text
from wordypy.files import read_bytes
from wordypy.submissions.archives import zip_bytes

PACK_NAME = "starter-pack.zip"
HANDOUT = "handout.md"
STARTER = "my_bot.py"

_CONFTEST = b"from wordypy.requirement_tests import pytest_addoption  # noqa: F401\n"
_TESTS = b'''"""The requirement checks. Run them with `pytest`."""

from wordypy.requirement_tests import pytest_generate_tests, test_requirement  # noqa: F401
'''


def build_pack(assignment: Assignment, folder: Path) -> bytes:
    """A handout.md in the assignment's folder is used in place of ours."""
    public = assignment.public()
    game, _ = public.options.load()
    if (folder / HANDOUT).exists():
        handout = read_bytes(folder / HANDOUT, max_megabytes=10)
    else:
        handout = render_text(HANDOUT, assignment=assignment, game=game, wheel=WHEEL_NAME)
    starter = starter_text(
        STARTER, course=assignment.require_letter, kind=game.kind, rules=game.rules
    )
    return zip_bytes(
        {
            HANDOUT: handout,
            STARTER: starter.encode(),
            **assignment_files(public),
            "conftest.py": _CONFTEST,
            "tests/test_requirements.py": _TESTS,
            "requirements.txt": f"./{WHEEL_NAME}\npytest\n".encode(),
            WHEEL_NAME: build_wheel(),
        }
    )
