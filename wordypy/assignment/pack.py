"""The starter pack: everything that a student needs, and nothing that they should not see."""

import hashlib
import json
from pathlib import Path

from markdown_it import MarkdownIt

from wordypy import __version__
from wordypy.assignment.file import Assignment
from wordypy.assignment.found import VOUCHER, voucher
from wordypy.assignment.starters import TEMPLATES, Starter, template
from wordypy.assignment.wheel import build_wheel, in_wheel, wheel_name
from wordypy.assignment.writing import assignment_files, render_text
from wordypy.evaluation.ladder import LADDER_FILE, Watch, ladder_document
from wordypy.evaluation.scoring import NO_POINTS_AT
from wordypy.files import decode, read_bytes
from wordypy.grading.checks import REQUIREMENTS
from wordypy.interfaces.picture import USUAL_SPEC
from wordypy.report.html import environment
from wordypy.submissions.archives import Files, zip_bytes

PACK_NAME = "starter-pack.zip"
HANDOUT = "handout.md"

_COMMANDS = ("python grader.py check my_bot.py", "python grader.py")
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


def build_pack(assignment: Assignment, folder: Path, watch: Watch | None = None) -> bytes:
    """A handout.md in the assignment's folder is used in place of ours."""
    public = assignment.public()
    files = assignment_files(public)
    version, wheel = _wheel(public, files, watch)
    files[wheel_name(version)] = wheel
    files["requirements.txt"] = "\n".join(
        [f"./{wheel_name(version)}", *public.packages, ""]
    ).encode()
    files["grader.py"] = render_text("grader.txt", version=version)
    files["conftest.py"] = _CONFTEST.format(ignored=[file.name for file in public.tests]).encode()
    files["tests/test_requirements.py"] = _TESTS
    return zip_bytes(_handouts(assignment, folder) | _starters(public, version) | files)


def _wheel(public: Assignment, files: Files, watch: Watch | None) -> tuple[str, bytes]:
    """Its version and its content. It vouches for these files of the assignment."""
    added = {in_wheel(VOUCHER): voucher(files)}
    # Each assignment's wheel has a version of its own, or pip would keep that of an earlier pack.
    version = f"{__version__}+pack{hashlib.sha256(voucher(files)).hexdigest()[:8]}"
    if not public.limits.borrow:
        game, _ = public.options.load()
        figures = ladder_document(game, public.rubric.reference_bots, public.sample, watch)
        added[in_wheel(LADDER_FILE)] = json.dumps(figures).encode()
    return version, build_wheel(version, with_answers=public.limits.borrow, added=added)


def _handouts(assignment: Assignment, folder: Path) -> Files:
    page = environment(TEMPLATES).get_template("handout.html")
    html = page.render(title=assignment.title, body=handout_html(assignment, folder))
    return {
        "handout.html": html.encode(),
        HANDOUT: _own_handout(folder) or handout_text(assignment),
    }


def _own_handout(folder: Path | None) -> bytes:
    if folder and (folder / HANDOUT).exists():
        return read_bytes(folder / HANDOUT, max_megabytes=10)
    return b""


def handout_html(assignment: Assignment, folder: Path | None, *, in_page: bool = False) -> str:
    """An instructor may write HTML in their own handout. In ours, a title stays text."""
    own = _own_handout(folder)
    markdown = MarkdownIt("commonmark", {"html": bool(own)}).enable("table")
    html: str = markdown.render(decode(own or handout_text(assignment, in_page=in_page)))
    return html


def _starters(public: Assignment, version: str) -> Files:
    packages = " ".join(map(_quoted, public.packages))
    install = _INSTALL.format(wheel=wheel_name(version), packages=packages)
    starter = starter_for(public)
    return {
        "my_bot.py": starter.script(_COMMANDS).encode(),
        "my_bot.ipynb": starter.notebook(install).encode(),
    }


def starter_for(assignment: Assignment) -> Starter:
    """What this assignment's students start from: the instructor's own code, or else ours."""
    game, _ = assignment.public_options.load()
    if assignment.own.starter:
        return Starter(assignment.own.starter, game.rules, is_ours=False)
    code = template(assignment.interface.starter(game, assignment.require_letter))
    return Starter(code, game.rules, letters=game.letters)


def _quoted(package: str) -> str:
    """A shell would take the > of a version for a redirection."""
    return package if package.isalnum() else f'"{package}"'


def handout_text(assignment: Assignment, *, in_page: bool = False) -> bytes:
    """The one handout. docs/assignment.md is this, for the default assignment."""
    game, _ = assignment.public_options.load()
    titles = {requirement.code: requirement.title for requirement in REQUIREMENTS}
    return render_text(
        HANDOUT,
        assignment=assignment,
        game=game,
        in_page=in_page,
        name=starter_for(assignment).class_name,
        titles=titles,
        no_points_at=NO_POINTS_AT,
        spec=USUAL_SPEC,
    )
