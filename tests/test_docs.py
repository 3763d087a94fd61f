"""The docs stay true: their examples run, their links lead somewhere, and they list every name."""

import importlib
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from wordypy.assignment.file import default_assignment
from wordypy.assignment.pack import handout_text

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


# The tutorial's steps build on each other in their own way, and test_tutorial.py runs them.
# The examples of api.md grade and review on the whole list.
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=[pytest.mark.slow] if page.stem == "api" else [])
        for page in PAGES
        if examples(page) and page.stem != "tutorial"
    ],
)
def test_the_examples_run(page, tmp_path):
    shutil.copy(ROOT / "words.txt", tmp_path)
    (tmp_path / "examples.py").write_text("\n".join(examples(page)), "utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run(
        [sys.executable, "examples.py"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert run.returncode == 0, run.stderr.decode()


@pytest.mark.slow
def test_the_readmes_bot_meets_the_requirements(wordypy, tmp_path):
    (tmp_path / "my_bot.py").write_text(examples(ROOT / "README.md")[0])
    assert wordypy("check", "my_bot.py").returncode == 0


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), link
        assert not anchor or anchor in anchors(linked), link


def test_there_is_one_handout_and_it_states_the_limits_of_a_class():
    assert (ROOT / "docs/assignment.md").read_bytes() == handout_text(default_assignment())
    handout = " ".join((ROOT / "docs/assignment.md").read_text("utf-8").split())
    limits = default_assignment().limits
    assert f"more than {limits.move_time} seconds on one guess" in handout
    assert f"may take {limits.load_time} seconds" in handout
    assert f"together {limits.time}." in handout


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text("utf-8") for page in PAGES[1:])


@pytest.mark.parametrize(
    "module", ["wordypy", "wordypy.match", "wordypy.solver", "wordypy.requirement_tests"]
)
def test_the_public_names_are_the_ones_listed(module):
    rows = (ROOT / "docs/api.md").read_text("utf-8").splitlines()
    row = next(row for row in rows if re.match(rf"\| \[?`{module}`", row))
    assert set(re.findall(r"`(\w+)`", row.split("|")[2])) == {
        *importlib.import_module(module).__all__
    }
