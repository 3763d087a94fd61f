"""Whatever lies beside a bot, or in the current folder, never runs with the marker's rights."""

import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT, some_words, write_words
from tests.submissions import bot_source

AS_INSTALLED = "from wordypy.cli import main\nif __name__ == '__main__':\n    main()\n"


@pytest.fixture
def hand_in(tmp_path):
    folder = tmp_path / "hand-in"
    folder.mkdir()
    (folder / "bot.py").write_text(bot_source())
    write_words(folder / "words.txt", some_words(20))
    return folder


def plant(folder, *names):
    """Each of these files leaves a mark if it is ever run. Return the mark's path."""
    mark = folder.parent / "mark"
    for name in names:
        (folder / name).write_text(f"open({str(mark)!r}, 'a').write({name!r})\n")
    return mark


def run(*arguments, cwd):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def test_python_m_imports_nothing_from_the_current_folder(hand_in):
    mark = plant(hand_in, "click.py", "random.py", "dataclasses.py", "typing.py")
    done = run("-m", "wordypy", "--version", cwd=hand_in)
    assert (done.returncode, mark.exists()) == (0, False), done.stderr


def test_a_worker_process_imports_nothing_from_the_current_folder(hand_in, tmp_path):
    mark = plant(hand_in, "multiprocessing.py", "pickle.py", "signal.py")
    (script := tmp_path / "command.py").write_text(AS_INSTALLED)
    done = run(script, "grade", "first", "random", "--words", "words.txt", "--jobs", 2, cwd=hand_in)
    assert not mark.exists()
    assert done.returncode == 0 or (sys.version_info < (3, 11) and "another folder" in done.stderr)


@pytest.mark.parametrize(
    "command", [["run_tests.py"], ["-m", "pytest", "tests/test_requirements.py"]]
)
def test_pytest_reads_nothing_beside_the_bot(hand_in, command):
    mark = plant(hand_in, "conftest.py", "plugged.py")
    (hand_in / "pytest.ini").write_text("[pytest]\npythonpath = .\naddopts = -p plugged\n")
    done = run(*command, "--bot", hand_in / "bot.py", "--collect-only", "-q", cwd=ROOT)
    assert ("bot.py-loads" in done.stdout, mark.exists()) == (True, False), done.stdout
