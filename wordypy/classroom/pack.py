"""The starter pack: everything that a student needs, and nothing that they should not see."""

from pathlib import Path

from wordypy.classroom.assignment import Assignment
from wordypy.classroom.assignment_files import assignment_files, render_text
from wordypy.classroom.wheel import WHEEL_NAME, build_wheel
from wordypy.classroom.zips import zip_bytes
from wordypy.files import read_bytes
from wordypy.starters import starter_text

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
