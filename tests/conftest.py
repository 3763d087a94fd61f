import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.helpers import ROOT
from wordypy.diagnosis import causes

# The tests start hundreds of Pythons, and each would otherwise compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def search_errors(monkeypatch):
    """A grade goes on after an error in the search for causes, but a test must fail."""
    errors, find_causes = [], causes.find_causes

    def watched(*arguments):
        try:
            return find_causes(*arguments)
        except Exception as error:
            errors.append(error)
            raise

    monkeypatch.setattr(causes, "find_causes", watched)
    yield errors
    if errors:
        raise errors[0]


@pytest.fixture
def wordypy(tmp_path):
    """Run the real command in the test's own folder."""

    def run(*arguments, input="", env=None, cwd=tmp_path):
        own = {"PYTHONPATH": str(ROOT), "WORDYPY_HOME": str(tmp_path / "home"), "COLUMNS": "100"}
        return subprocess.run(
            [sys.executable, "-m", "wordypy", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=cwd,
            env=os.environ | {"PYTHONUTF8": "1"} | own | (env or {}),
        )

    return run


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
