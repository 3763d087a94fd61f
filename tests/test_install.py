"""The package as users get it: from a wheel, from a git URL, and from a bare checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT
from tests.submissions import bot_source
from wordypy.submissions.reference import REFERENCE_BOTS

pytestmark = pytest.mark.slow
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture
def checkout(tmp_path):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=ignored)


@pytest.fixture
def scripts(tmp_path):
    """The folder of programs of a new, empty virtual environment."""
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    return tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")


def assert_grades_in_an_empty_folder(scripts, folder):
    folder.mkdir()
    grade = [scripts / "wordypy", "grade", "--sample", 20, "--json", "-"]
    results = json.loads(run(*grade, cwd=folder))["results"]
    assert [each["name"] for each in results if each["games"] == 20] == [*REFERENCE_BOTS["letter"]]
    (folder / "bot.py").write_text(bot_source())
    report = run(*grade[:4], "bot.py", "--details", "--html", "report.html", cwd=folder)
    assert "search" in report
    run(scripts / "wordypy", "new", "starter.ipynb", cwd=folder)
    run(scripts / "wordypy", "class", "init", "course", cwd=folder)


def test_from_a_wheel(checkout, scripts, tmp_path):
    run(scripts / "pip", "wheel", "--no-deps", checkout, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"wordypy"}
    files = (path for path in (checkout / "wordypy").rglob("*") if path.is_file())
    assert {
        path.relative_to(checkout).as_posix() for path in files if path.suffix != ".pyc"
    } <= names
    run(scripts / "pip", "install", wheel, cwd=tmp_path)
    assert_grades_in_an_empty_folder(scripts, tmp_path / "empty")


def test_from_a_git_url(checkout, scripts, tmp_path):
    run("git", "init", cwd=checkout)
    run("git", "add", ".", cwd=checkout)
    run(
        "git",
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@b.example",
        "commit",
        "-m",
        "a",
        cwd=checkout,
    )
    run(scripts / "pip", "install", f"git+{checkout.as_uri()}", cwd=tmp_path)
    assert_grades_in_an_empty_folder(scripts, tmp_path / "empty")


def test_the_grader_sets_itself_up_on_a_python_without_packages(checkout, scripts):
    assert "entropy" in run(scripts / "python", "grader.py", "--sample", 20, cwd=checkout)
    assert (checkout / ".venv").is_dir()
    assert "numpy" not in run(scripts / "pip", "list", cwd=checkout)


def test_a_file_dropped_into_bots_is_graded_and_tested_in_confinement(checkout, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("answers")
    (checkout / "bots/nosy.py").write_text(bot_source(init=f"open({str(secret)!r})"))
    grade = [sys.executable, "grader.py", "--sample", "5", "--json", "-"]
    results = json.loads(subprocess.run(grade, cwd=checkout, capture_output=True).stdout)["results"]
    assert (results[-1]["name"], results[-1]["isolation"][0]) == ("nosy", "process")
    tests = [sys.executable, "-m", "pytest", "tests/test_requirements.py", "-k", "nosy"]
    report = subprocess.run(tests, cwd=checkout, capture_output=True).stdout
    assert (b"PermissionError" in report) == ("files" in results[-1]["isolation"])
