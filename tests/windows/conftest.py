"""Windows's own Python, run under Wine, and a starter pack that has installed WordyPy in it."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT, some_words, write_words

# pip judges a requirement's markers by this machine, so those that Windows alone needs are named.
# NumPy 2 calls parts of the C library that Wine 8 lacks.
WINDOWS_PACKAGES = ("colorama", "psutil", "tzdata", "numpy==1.26.4")
# With borrowing allowed, the pack's wheel holds the reference bots, which a class needs.
ASSIGNMENT = """format = 2
game.words = "list.txt"
submission.allow_borrowing = true
tests.public = "public_tests.py"
rubric.tests.test_plays = 5
"""


def run(*command, env=None):
    done = subprocess.run(list(map(str, command)), env=env, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr


def fetch_python(folder):
    where = ["--prefix", folder, "--platform", "win-64", "--override-channels", "-c", "conda-forge"]
    run("micromamba", "create", "--quiet", "--yes", *where, "python=3.12")
    shutil.rmtree(folder / "lib", ignore_errors=True)  # Wine could take it for Lib.
    # Wine 8 has neither WMI nor CopyFile2.
    (folder / "DLLs/_wmi.pyd").unlink()
    source = (folder / "Lib/shutil.py").read_text()
    (folder / "Lib/shutil.py").unlink()  # It is a hard link into micromamba's cache.
    (folder / "Lib/shutil.py").write_text(source.replace('hasattr(_winapi, "CopyFile2")', "False"))


def make_pack(course, folder):
    course.mkdir()
    write_words(course / "list.txt", some_words(20))
    (course / "public_tests.py").write_text("def test_plays(games):\n    assert games\n")
    (course / "assignment.toml").write_text(ASSIGNMENT)
    ours = os.environ | {"PYTHONPATH": str(ROOT)}
    run(sys.executable, "-m", "wordypy", "class", "init", course, env=ours)
    with zipfile.ZipFile(course / "starter-pack.zip") as pack:
        pack.extractall(folder)


def fetch_wheels(pack, folder):
    [wheel] = pack.glob("wordypy-*.whl")
    windows = ["--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:"]
    download = [sys.executable, "-m", "pip", "download", "--dest", folder]
    run(*download, *windows, wheel, *WINDOWS_PACKAGES)


class Windows:
    """Runs Windows's programs, with all that they need in one folder."""

    def __init__(self, folder):
        self.python = folder / "python/python.exe"
        self.pack = folder / "my pack"
        self.assignment = folder / "course/assignment.toml"
        self.env = {name: os.environ[name] for name in os.environ if not name.startswith("PYTHON")}
        self.env |= {"WINEPREFIX": str(folder / "prefix"), "WINEDEBUG": "-all"}
        self.env["WINEDLLOVERRIDES"] = "mscoree=;mshtml=;winedbg.exe=d"  # Or a crash would hang.
        self.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder / "wheels")}
        self.env["PIP_COMPILE"] = "0"  # Most of those files are never imported.

    def boot(self):
        """Wine's services outlive this, and would hold any pipe of ours open."""
        os.mkdir(self.env["WINEPREFIX"])
        for command in ("wineserver --persistent", "wine wineboot --init", "wine winecfg -v win10"):
            nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            subprocess.run(command.split(), env=self.env, check=True, **nowhere)

    def shut_down(self):
        subprocess.run(["wineserver", "--kill"], env=self.env)  # Only that of our own prefix.

    def run(self, *command, cwd):
        return subprocess.run(
            ["wine", *map(str, command)],
            cwd=cwd,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="cp1252",
            errors="replace",
        )

    def wordypy(self, *arguments, cwd):
        return self.run(self.pack / ".venv/Scripts/wordypy.exe", *arguments, cwd=cwd)


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    for program in ("wine", "micromamba"):
        if not shutil.which(program):
            pytest.skip(f"Windows's Python cannot be run, since {program} is not installed.")
    folder = tmp_path_factory.mktemp("windows")
    windows = Windows(folder)
    fetch_python(windows.python.parent)
    make_pack(windows.assignment.parent, windows.pack)
    fetch_wheels(windows.pack, folder / "wheels")
    try:
        windows.boot()
        installed = windows.run(windows.python, "grader.py", "check", "--help", cwd=windows.pack)
        assert installed.returncode == 0, installed.stdout + installed.stderr
        # A bot's process saves no bytecode, and so would compile NumPy each time.
        python = windows.pack / ".venv/Scripts/python.exe"
        run("wine", python, "-c", "import numpy.random", env=windows.env)
        yield windows
    finally:
        windows.shut_down()
