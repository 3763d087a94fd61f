"""The real commands, with the sandbox proved, and with Landlock switched off in the kernel."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.test_gradescope import lay_out
from tests.helpers import ROOT
from tests.without_landlock import NO_USER_NAMESPACES, without_landlock
from wordypy.assignment.wheel import WHEEL_NAME
from wordypy.execution.process.sandbox import landlock

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not landlock.version(), reason="this system has no Landlock"
)
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
GRADE = ("class", "grade", "submissions.zip", "--out", "out", "--assignment", "assignment.toml")
EITHER_USER = ["user", pytest.param("root", marks=pytest.mark.slow)]


@pytest.fixture
def folder():
    """A Canvas download whose one bot tries to overwrite a file that anyone may change."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        victim = classes.write(folder / "victim.txt", "untouched")
        victim.chmod(0o666)
        bot = f"try:\n    open({str(victim)!r}, 'w')\nexcept OSError:\n    pass\n{classes.GOOD}"
        classes.write(folder / "bot.py", bot)
        classes.write(folder / "submissions.zip", classes.zipped({"leebo_103_9004_bot.py": bot}))
        classes.write_assignment(folder)
        yield folder


def wordypy(folder, *arguments, off_for=None):
    """Run the command, with Landlock switched off for "root" or for a "user" if asked."""
    if off_for == "root" and os.geteuid() != 0:
        pytest.skip("needs root")
    before = without_landlock(off_for) if off_for else []
    command = [*before, sys.executable, "-m", "wordypy", *arguments]
    run = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if run.returncode == NO_USER_NAMESPACES:
        pytest.skip("root cannot become an ordinary user here")
    return run


def was_confined(folder):
    return (folder / "victim.txt").read_text() == "untouched"


def shown(folder):
    return wordypy(folder, "class", "show", "out", "103").stdout


@pytest.mark.slow
def test_a_canvas_download_is_graded_under_the_proof_and_not_repaired_without(folder):
    run = wordypy(folder, *GRADE)
    assert (run.returncode, "confined" in run.stderr) == (0, False)
    assert classes.read_grades(folder / "out")["103"]["status"] == "graded"
    assert "process, limits, files, network" in shown(folder)

    classes.write(folder / "bot.py", (folder / "bot.py").read_text().replace("[0]", "[-1]"))
    repair = ("class", "repair", "out", "103", "bot.py")
    run = wordypy(folder, *repair, off_for="user")
    assert (run.returncode, "--unconfined" in run.stderr) == (3, True)
    assert was_confined(folder)
    assert wordypy(folder, *repair, "--unconfined", off_for="user").returncode == 0
    assert not was_confined(folder)


@pytest.mark.parametrize("who", EITHER_USER)
def test_without_landlock_a_class_is_refused_before_anything_runs(folder, who):
    run = wordypy(folder, *GRADE, off_for=who)
    assert run.returncode == 3
    for told in ("change your files", "Landlock is missing", "WSL 2", "Linux machine"):
        assert told in run.stderr
    assert "--unconfined" in run.stderr
    assert "WordyPy itself failed" not in run.stderr
    assert was_confined(folder)
    assert not (folder / "out").exists()


@pytest.mark.slow
@pytest.mark.parametrize("who", EITHER_USER)
def test_unconfined_grades_and_the_result_says_what_was_proved(folder, who):
    run = wordypy(folder, *GRADE, "--unconfined", off_for=who)
    assert (run.returncode, run.stderr.count("not confined")) == (0, 1)
    assert not was_confined(folder)
    assert "process, limits, network" in shown(folder)


@pytest.mark.slow
def test_unconfined_still_confines_where_it_can(folder):
    assert wordypy(folder, *GRADE, "--unconfined").returncode == 0
    assert was_confined(folder)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["grade", pytest.param("check", marks=pytest.mark.slow)])
def test_one_bot_runs_anywhere_and_is_told_of_first(folder, command):
    run = wordypy(folder, command, "bot.py", "--jobs", "1", "--json", "-", off_for="user")
    assert run.returncode == 0
    [told] = [line for line in run.stderr.splitlines() if "confined" in line]
    assert "Landlock" in told
    document = json.loads(run.stdout)
    assert "files" not in document.get("results", [document])[0]["isolation"]


@pytest.mark.slow
def test_a_dask_worker_without_landlock_runs_nothing(folder):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 0, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster:
        address = cluster.scheduler_address
        command = [*without_landlock(), sys.executable, "-m", "distributed.cli.dask_worker"]
        command += [address, "--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as worker:
            try:
                cluster.wait_for_workers(1, timeout=90)
                run = wordypy(folder, *GRADE, "--scheduler", address)
            finally:
                worker.kill()
    assert (run.returncode, "Landlock is missing" in run.stderr) == (3, True)
    assert classes.read_grades(folder / "out")["103"]["status"] == "not_graded"
    assert was_confined(folder)


@pytest.mark.slow
def test_gradescope_grades_without_landlock_and_holds_no_answer(folder, install):
    assert wordypy(folder, "class", "gradescope", *GRADE[-2:], "--out", "built.zip").returncode == 0
    lay_out(folder / "built.zip", folder, {"bot.py": classes.GOOD})
    metadata = classes.write(folder / "submission_metadata.json", "{}")
    install(folder / "source" / WHEEL_NAME, folder / "venv")
    subprocess.run([*without_landlock(), "./run_autograder"], cwd=folder, check=True)
    results = json.loads((folder / "results/results.json").read_bytes())
    assert results["extra_data"]["status"] == "graded"
    assert results["extra_data"]["isolation"] == ["process", "limits", "network"]
    assert metadata.stat().st_mode & 0o077 == 0

    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    there = {path.read_bytes() for path in files}
    there.update(classes.unzipped(folder / "source" / WHEEL_NAME).values())
    answers = [ROOT / "wordypy/match.py", ROOT / "bots/search_tree.json"]
    answers += [*ROOT.glob("wordypy/solver/*.py"), *ROOT.glob("bots/*_bot.py")]
    assert (ROOT / "wordypy/engine.py").read_bytes() in there
    assert [path for path in answers if path.read_bytes() in there] == []
