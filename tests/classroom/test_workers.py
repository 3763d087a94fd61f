"""Real processes are killed here, each by its id, and the grades must not change."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, saved_results
from tests.classroom.test_own_game import SOLUTION, homework
from tests.helpers import ROOT
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.workers import open_workers
from wordypy.errors import GraderError
from wordypy.evaluation.workers import run_parcel

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads processes from /proc"),
    pytest.mark.slow,
    pytest.mark.xdist_group("class workers"),
]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def descendants(pid):
    children = []
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            children += map(int, (task / "children").read_text().split())
    return children + [grandchild for child in children for grandchild in descendants(child)]


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.fixture
def start():
    """Start `python -m ...`. Whatever is still running at the end of the test is killed."""
    processes = []

    def start(*arguments, cwd):
        command = [sys.executable, "-m", *map(str, arguments)]
        # Tests that a shell runs in the background would pass on its deafness to Ctrl-C.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        processes.append(subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, preexec_fn=hear))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    bots = {"a.py": classes.BROKEN, "b.py": classes.BROKEN + "#", "z.py": classes.RANDOM}
    classes.write_folder(folder / "class", bots)
    classes.write_assignment(folder)
    command = [sys.executable, "-m", *grade_command("expected", "--jobs", "1")]
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)
    return folder


@pytest.fixture
def folder(undisturbed, tmp_path):
    return shutil.copytree(undisturbed, tmp_path / "instructor")


def grade_command(out, *more):
    settings = ("--assignment", "assignment.toml", "--seed", "3")
    return "wordypy", "class", "grade", "class", "--out", out, *settings, *more


def under_way(folder):
    return len(saved_results(folder / "out")) >= 1


def test_a_worker_of_another_release_refuses_the_job():
    with pytest.raises(GraderError, match="but the job needs 0"):
        run_parcel("0", b"")


def assert_same_grades(folder):
    assert read_grades(folder / "out") == read_grades(folder / "expected")


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_leaves_no_process_and_goes_on(folder, start, stop):
    grader = start(*grade_command("out", "--jobs", 2), cwd=folder)
    wait_for(lambda: under_way(folder))
    family = descendants(grader.pid)
    grader.send_signal(getattr(signal, stop))
    assert grader.wait() != 0
    assert len(family) >= 2
    wait_for(lambda: not any(map(is_running, family)))

    saved = saved_results(folder / "out")
    assert start(*grade_command("out"), cwd=folder).wait() == 0
    assert saved.items() < saved_results(folder / "out").items()
    assert_same_grades(folder)


def test_kills_at_any_moment_change_no_grade(folder, start):
    moments = random.Random(0)
    for _ in range(12):
        grader = start(*grade_command("out"), cwd=folder)
        time.sleep(moments.uniform(0.1, 1.5))
        grader.kill()
        grader.wait()
    assert start(*grade_command("out"), cwd=folder).wait() == 0
    assert_same_grades(folder)
    assert list(folder.rglob("*.part")) == []


def test_the_death_of_a_local_worker_changes_no_grade(folder, start):
    grader = start(*grade_command("out", "--jobs", 2), cwd=folder)
    wait_for(lambda: under_way(folder))
    children = descendants(grader.pid)
    worker = next(
        pid for pid in children if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()
    )
    os.kill(worker, signal.SIGKILL)
    assert grader.wait() == 0
    assert_same_grades(folder)


@pytest.fixture
def cluster(start, tmp_path):
    """A scheduler and two workers on loopback, in a folder that the instructor never sees."""
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    elsewhere, address_file = tmp_path / "elsewhere", tmp_path / "scheduler.json"
    elsewhere.mkdir()
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    any_port = ("--port", 0, "--scheduler-file", address_file)
    scheduler = start("dask", "scheduler", *local, *any_port, cwd=elsewhere)
    wait_for(lambda: address_file.exists() and address_file.read_text().rstrip().endswith("}"))
    address = json.loads(address_file.read_text())["address"]
    worker = ("dask", "worker", address, *local, "--no-nanny", "--nthreads", 1)
    workers = [start(*worker, cwd=elsewhere) for _ in range(2)]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=90)
    return address, scheduler, workers


@pytest.mark.parametrize("kill", [True, False])
def test_a_cluster_gives_the_same_grades(folder, start, cluster, kill):
    address, _, workers = cluster
    grader = start(*grade_command("out", "--scheduler", address), cwd=folder)
    if kill:
        wait_for(lambda: descendants(workers[0].pid))  # It is in the middle of a bot.
        workers[0].kill()
    assert grader.wait() == 0
    assert_same_grades(folder)

    def isolation(out):
        return [grade.result.isolation for grade in Gradebook(folder / out).grades()]

    assert isolation("out") == isolation("expected")


def test_a_cluster_is_sent_the_rules_and_the_data(tmp_path, start, cluster):
    file = homework(tmp_path / "hw")
    work = classes.write_folder(tmp_path / "own", {"al/bot.py": SOLUTION})
    grade = ["class", "grade", work, "--assignment", file, "--out", tmp_path / "own-results"]
    assert start("wordypy", *map(str, grade), "--scheduler", cluster[0], cwd=tmp_path).wait() == 0
    assert float(read_grades(tmp_path / "own-results")["al"]["score"]) == 100


def test_a_lost_scheduler_gives_nobody_a_zero(folder, start, cluster):
    address, scheduler, _ = cluster
    grader = start(*grade_command("out", "--scheduler", address), cwd=folder)
    wait_for(lambda: under_way(folder))
    scheduler.kill()
    assert grader.wait() == 3
    assert start(*grade_command("out"), cwd=folder).wait() == 0
    assert_same_grades(folder)


def test_a_cluster_that_has_no_workers_says_so(cluster):
    address, _, workers = cluster
    said = []
    with open_workers(1, address, said.append) as dask:
        assert (dask.count(), said) == (2, [])
        for worker in workers:
            worker.kill()
        wait_for(lambda: not dask.count())
        dask.count()
    assert len(said) == 1
    assert "has no workers" in said[0]
    assert f"dask worker {address}" in said[0]
