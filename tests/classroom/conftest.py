import os
import shutil
import site
import subprocess
import sys
import venv

import pytest

from tests.classroom import classes


@pytest.fixture
def run(capsys):
    """Run `wordypy class` in this process, check its status, and return what it printed."""

    def run(*arguments, status=0):
        code = classes.run_class(*arguments)
        printed = "".join(capsys.readouterr())
        assert code == status, printed
        assert "Traceback" not in printed
        return printed

    return run


@pytest.fixture(scope="session")
def _canvas_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    download = {
        "núñezjosé_101_9001_my_bot-1.py": "import helper\n" + classes.RANDOM,
        "núñezjosé_101_9002_helper-2.py": "ANSWER = 42\n",
        "25eve_LATE_102_9003_bot.zip": classes.zipped({"work/bot.py": classes.CONSTANT}),
        "leebo_103_9004_bot.py": classes.BROKEN,
        "notes.txt": "Remember to grade these.",
    }
    arguments = [
        *("grade", classes.write(folder / "submissions.zip", classes.zipped(download))),
        *("--out", folder / "out", "--seed", 7, "--jobs", 2),
        *("--assignment", classes.write_assignment(folder)),
        *("--roster", classes.write(folder / "roster.csv", classes.CANVAS_ROSTER)),
    ]
    assert classes.run_class(*arguments) == 0
    return folder


@pytest.fixture
def graded(_canvas_class, tmp_path, monkeypatch):
    """Work in a copy of a graded Canvas class, and get its results folder."""
    monkeypatch.chdir(shutil.copytree(_canvas_class, tmp_path / "my class"))
    return tmp_path / "my class" / "out"


@pytest.fixture
def resubmit(graded):
    """Put a new file from Bo Lee, whose first does not load, in that class's download."""

    def resubmit(code):
        download = graded.parent / "submissions.zip"
        files = classes.unzipped(download)
        del files["leebo_103_9004_bot.py"]
        classes.write(download, classes.zipped(files | {"leebo_103_9010_bot-1.py": code}))

    return resubmit


@pytest.fixture(scope="session")
def install():
    """Have pip install a wheel in a new environment. Its dependencies are ours: no network."""

    def install(wheel, folder):
        venv.create(folder, symlinks=os.name != "nt")
        python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
        options = ["--no-index", "--no-deps", "--no-compile", "--ignore-installed", "--quiet"]
        subprocess.run([*pip, "install", *options, wheel], check=True)
        packages = next(folder.glob("**/site-packages"))
        (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
        return python

    return install
