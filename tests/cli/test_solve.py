"""wordypy solve."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from tests.helpers import ROOT, WORDLE_LISTS, needs_wordle_lists, some_words, write_words
from wordypy.report import solution

needs_proc = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads /proc")


def graded(cli, *game):
    """(losses, total) of tree.json, as the grader plays it."""
    result = json.loads(cli("grade", "tree.json", *game, "--json", "-").stdout)["results"][0]
    wins = [len(play["guesses"]) for play in result["plays"] if play["outcome"] == "won"]
    return result["games"] - len(wins), sum(wins)


@needs_wordle_lists
@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "search", "first", "total", "proven"),
    [
        ("wordle", "--first SALET --exact", "SALET", 7920, "opening"),
        ("hard", "--first SALET --exact", "SALET", 8122, "opening"),
        ("wordle", "--width 10", "SALET", 7920, None),
        ("wordle", "--first REAST --exact", "REAST", 7923, "opening"),
    ],
)
def test_the_published_optima(cli, rules, search, first, total, proven):
    game = ["--rules", rules, "--words", WORDLE_LISTS / "guesses.txt"]
    game += ["--answers", WORDLE_LISTS / "answers.txt"]
    done = cli("solve", *game, *search.split(), "--tree", "tree.json", "--json", "-")
    found = json.loads(done.stdout)
    assert (found["first"], found["total"], found["proven"]) == (first, total, proven)
    assert graded(cli, *game) == (0, total)


def test_the_report_the_json_and_the_tree_agree(cli, tmp_path):
    words = write_words(tmp_path / "few.txt", ["bills", "fills", "gills", "hills"])
    game = ["--words", words, "--attempts", 3]
    done = cli("solve", *game, "--exact", "--tree", "tree.json", "--json", "result.json")
    assert done.stdout.splitlines()[:4] == [
        "Opening  BILLS",
        "Won      3 of 4 games, 1 lost",
        "Guesses  6 in all, 2.0000 a win, 3 at most",
        "Proven   yes: no strategy does better",
    ]
    expected = {"format": 1, "first": "BILLS", "total": 6, "worst": 3, "losses": 1, "proven": "all"}
    assert json.loads((tmp_path / "result.json").read_text()) == expected
    assert graded(cli, *game) == (1, 6)
    made_by = json.loads((tmp_path / "tree.json").read_text())["made_by"]
    assert made_by == "wordypy solve --words few.txt --attempts 3 --exact"


def test_it_starts_from_clues_and_that_tree_is_no_bot(cli, tmp_path):
    game = ["--words", write_words(tmp_path / "few.txt", ["bills", "fills", "gills", "hills"])]
    outputs = ["--tree", "tree.json", "--json", "result.json"]
    done = cli("solve", "bills=Bgggg", *game, "--attempts", 3, "--exact", *outputs)
    assert done.stdout.splitlines()[:4] == [
        "After    BILLS=.GGGG (wordypy, 2 attempts left)",
        "Next     FILLS",
        "Won      2 of 3 games, 1 lost",
        "Guesses  3 more in all, 1.5000 a win, 2 at most",
    ]
    assert json.loads((tmp_path / "result.json").read_text())["clues"] == ["BILLS=.GGGG"]
    tree = json.loads((tmp_path / "tree.json").read_text())
    assert (tree["format"], tree["clues"]) == (2, ["BILLS=.GGGG"])
    refused = cli("grade", "tree.json", *game, "--attempts", 3)
    assert refused.returncode == 2 and "starts from clues" in refused.stderr


def test_in_a_pipe_the_progress_advances_to_the_end(cli, monkeypatch, tmp_path):
    seconds = count()  # A clock on which each report takes a second.
    monkeypatch.setattr(solution, "monotonic", lambda: next(seconds))
    words = write_words(tmp_path / "few.txt", some_words(200))
    done = cli("solve", "--words", words, "--width", 1, "--openings", 150, "--jobs", 1)
    counts = [int(number) for number in re.findall(r"(\d+) of 150 openings done", done.stderr)]
    assert counts == sorted(counts) and counts[-1] == 150
    assert 10 < len(set(counts)) < 75


@pytest.mark.slow
def test_out_of_time_it_keeps_a_whole_tree(cli, tmp_path):
    game = ["--rules", "match", "--words", write_words(tmp_path / "few.txt", some_words(300))]
    done = cli("solve", *game, "--exact", "--time", 0.1, "--tree", "tree.json", "--json", "j")
    found = json.loads((tmp_path / "j").read_text())
    assert "stopped early" in done.stdout and found["proven"] is None
    assert graded(cli, *game) == (found["losses"], found["total"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--exact --width 3", "not both"),
        ("--first crane --openings 3", "not both"),
        ("--first zzzzz", "not in the word list"),
        ("--rules number", "needs no solver"),
        ("crane=ggggy", "impossible"),
        ("crane=ggggg", "That game is over"),
        ("crane=..... --attempts 1", "No attempt is left"),
        ("crane=..y.g --first moist", "must keep the green E"),
        ("--tree my_bot.py", "names a program"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    done = cli("solve", *arguments.split())
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@pytest.fixture
def busy_search(tmp_path):
    """A long search, once it has two workers, and their process ids."""
    command = [sys.executable, "-m", "wordypy", "solve", "--rules", "wordle", "--jobs", "2"]
    command += ["--width", "2", "--openings", "4000", "--json", "-"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as search:
        try:
            while not any(map(has_begun, workers := children(search.pid))) or len(workers) < 3:
                assert search.poll() is None
                time.sleep(0.05)
            yield search, workers
        finally:
            with suppress(ProcessLookupError):
                os.killpg(search.pid, signal.SIGKILL)


def children(pid):
    """The workers, and the tracker that multiprocessing starts beside them."""
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def has_begun(pid):
    return "numpy" in Path(f"/proc/{pid}/maps").read_text()


def wait_until_gone(pids):
    for _ in range(400):
        if not any(map(is_running, pids)):
            return True
        time.sleep(0.05)
    return False


@needs_proc
@pytest.mark.slow
def test_ctrl_c_keeps_the_best_tree_and_leaves_no_worker(busy_search):
    search, workers = busy_search
    os.killpg(search.pid, signal.SIGINT)
    output, errors = search.communicate()
    assert search.returncode == 0 and "Traceback" not in errors
    assert json.loads(output)["total"] > 0
    assert wait_until_gone(workers)


@needs_proc
@pytest.mark.slow
def test_no_worker_outlives_a_killed_search(busy_search):
    search, workers = busy_search
    search.kill()
    assert wait_until_gone(workers)


@needs_proc
@pytest.mark.slow
def test_a_worker_that_dies_is_reported(busy_search):
    search, workers = busy_search
    os.kill(int(workers[-1]), signal.SIGKILL)
    _, errors = search.communicate()
    assert search.returncode == 3 and "A search process died" in errors
    assert wait_until_gone(workers)
