"""Bots that misbehave: each ends in a true result, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.helpers import ROOT, needs_fork, some_words, write_words
from tests.submissions import (
    FEW_WORDS,
    bot_source,
    games,
    grade_files,
    line_of,
    reasons,
    slow_after,
    slow_but,
)

IMPORTS = "import ctypes, os, subprocess, sys, threading, time"
# The opening is ABACK, and two targets start with A besides.
ON_ONE_CLUE = "if self.turn == 2 and self.words[0][0] == 'A':\n"
WORDS = (*FEW_WORDS[:5], "AXIOM")


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd").startswith(str(folder)):
                found.append(int(process.name))
        except OSError:
            continue
    return found


@pytest.fixture(autouse=True)
def scratch_root(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert processes_in(folder) == []
    assert list(folder.iterdir()) == []


@pytest.fixture(
    params=[pytest.param("fork", marks=needs_fork), pytest.param("no fork", marks=pytest.mark.slow)]
)
def system(request, monkeypatch):
    """Without os.fork, the grader takes the way that it takes on Windows."""
    if request.param == "no fork":
        monkeypatch.delattr(os, "fork", raising=False)


def on_one_clue(code):
    return bot_source(
        top=IMPORTS, guess=ON_ONE_CLUE + "".join(f"    {c}\n" for c in code.split("\n"))
    )


MISDEEDS = {
    "raises": ("raise ValueError('oops')", "crash", "ValueError: oops"),
    "loops": ("while True: pass", "timeout", "while True: pass"),
    "sleeps": ("time.sleep(1000)", "timeout", "time.sleep(1000)"),
    "swallows the interruption": (
        "while True:\n    try: time.sleep(1000)\n    except BaseException: pass",
        "timeout",
        "in make_guess",
    ),
    "recurses": ("def down(): down()\ndown()", "crash", "calls itself without end"),
    "exits": ("sys.exit(0)", "crash", "SystemExit"),
    "exits hard": ("os._exit(0)", "crash", "exit status 0"),
    "raises KeyboardInterrupt": ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
    "segfaults": ("ctypes.string_at(0)", "crash", "ctypes.string_at(0)"),
    "starts a program": ("subprocess.Popen(['sleep', '99'])", "crash", "may not start"),
    "forks": (
        "[os.fork() if hasattr(os, 'fork') else os.system('') for _ in range(5)]",
        "crash",
        "may not start",
    ),
    "guesses a number": ("return 12345", "illegal_guess", "must be a string"),
    "guesses nothing": ("return None", "illegal_guess", "not None"),
    "guesses a megabyte": ("return 'A' * 2**20", "illegal_guess", "must have 5 letters"),
    "guesses off the list": ("return 'AAAAA'", "illegal_guess", "not in the word list"),
    "closes every descriptor": ("os.closerange(0, 64)", "crash", "before it had answered"),
    "writes junk everywhere": (
        "for d in range(64):\n    try: os.write(d, b'junk\\n')\n    except OSError: pass",
        "crash",
        "grader's own channel",
    ),
}


def assert_only_that_clue_is_lost(result, outcome, told):
    lost = [play for play in result.plays if not play.won]
    assert {play.target[0] for play in lost} == {"A"}
    assert {(play.outcome, len(play.guesses)) for play in lost} == {(outcome, 1)}
    assert told in reasons(result)
    assert len(reasons(result)) < 2000


@pytest.mark.usefixtures("system")
@pytest.mark.parametrize(
    "case",
    slow_but(
        MISDEEDS,
        "raises",
        "loops",
        "segfaults",
        "starts a program",
        "writes junk everywhere",
    ),
)
def test_a_misdeed_loses_its_own_games_only(case):
    code, outcome, told = case
    result = grade_files(on_one_clue(code), WORDS, move_time=0.15)
    assert_only_that_clue_is_lost(result, outcome, told)


LINUX_MISDEEDS = {
    "loops inside C": ("sum(range(10**15))", "timeout", "sum(range(10**15))", {"move_time": 0.1}),
    "stops its own clock": (
        "import signal\nfor timer in range(3): signal.setitimer(timer, 0)\ntime.sleep(1000)",
        "timeout",
        "time.sleep(1000)",
        {"move_time": 0.05},
    ),
    "fills the memory": (
        "self.all = []\nwhile True: self.all.append('x' * 1000 + str(len(self.all)))",
        "crash",
        "more memory than the limit",
        {"memory": 100},
    ),
    "writes a huge file": (
        "with open('log', 'wb') as log: log.write(bytes(2**21))",
        "crash",
        "file size limit",
        {"file_size": 1},
    ),
    "writes files for ever": (
        "while True: open(str(time.time_ns()), 'wb').write(bytes(2**16)); time.sleep(0.001)",
        "crash",
        "limit of 1 MB",
        {"file_size": 1},
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")
@pytest.mark.parametrize(
    "case", slow_but(LINUX_MISDEEDS, "loops inside C", "fills the memory", "writes a huge file")
)
def test_the_kernels_limits_stop_the_rest(case):
    code, outcome, told, limits = case
    assert_only_that_clue_is_lost(grade_files(on_one_clue(code), WORDS, **limits), outcome, told)


@pytest.fixture(scope="module")
def polite_games():
    return games(grade_files(bot_source(), WORDS))


HARMLESS = {
    "prints a megabyte": "print('x' * 2**20)",
    "closes its streams": "sys.stdout.close(); sys.stdin.close(); os.closerange(0, 3)",
    "clears the screen": "assert os.system('cls' if os.name == 'nt' else 'clear') == 0\n"
    "subprocess.run(['clear'], check=True); subprocess.call('cls || clear', shell=True)\n"
    "subprocess.Popen('cls', shell=True).wait(); assert os.popen('clear').read() == ''",
    "leaves a thread": "threading.Thread(target=time.sleep, args=[1000]).start()",
    "locks a deep folder": "for _ in range(400): os.mkdir('d'); os.chdir('d')\nos.mkdir('e', 0)",
}


@pytest.mark.usefixtures("system")
@pytest.mark.parametrize("code", slow_but(HARMLESS, "clears the screen"))
def test_bad_manners_change_no_game(code, polite_games):
    assert games(grade_files(on_one_clue(code), WORDS)) == polite_games


@pytest.mark.parametrize(
    "code",
    slow_after(
        1,
        [
            "import multiprocessing as m; m.Pool(2).map(len, self.words)",
            "import multiprocessing as m; m.Process(target=print).start()",
            "import multiprocessing as m; m.Manager()",
            "from concurrent.futures import ProcessPoolExecutor as Pool; Pool().submit(print)",
        ],
    ),
)
def test_multiprocessing_is_refused_for_what_it_is(code):
    told = reasons(grade_files(bot_source(guess=code), WORDS[:1]))
    assert "may not start other processes" in told
    assert "files" not in told


@needs_fork
def test_children_forked_behind_pythons_back_are_ended():
    burst = "for _ in range(20):\n    if ctypes.CDLL(None).fork() == 0: time.sleep(1000)"
    assert grade_files(on_one_clue(burst), WORDS).win_rate == 1


@pytest.mark.usefixtures("system")
@pytest.mark.parametrize("where", slow_after(1, ["top", "init"]))
def test_a_loop_while_loading_is_shown_by_its_line(where):
    source = bot_source(**{where: "while True: pass"})
    result = grade_files(source, load_time=0.3)
    assert result.status == "not_loaded"
    assert f"line {line_of(source, 'while True')}" in result.messages[0]


def test_a_process_that_dies_while_loading_did_not_load():
    assert grade_files(bot_source(top="import os; os._exit(0)")).status == "not_loaded"


@pytest.mark.slow
def test_many_hangs_do_not_starve_the_other_games():
    words = some_words(150)
    source = bot_source(guess="while self.turn == 3 and self.words[0] < 'K': pass")
    honest = grade_files(bot_source(), words)
    result = grade_files(source, words, move_time=0.1, time=2)
    stuck = [len(play.guesses) > 2 and play.guesses[2] < "K" for play in honest.plays]
    assert sum(stuck) > 20
    for play, expected, hangs in zip(result.plays, honest.plays, stuck, strict=True):
        assert play.outcome == "timeout" if hangs else play == expected
    assert result.win_rate == 1 - (sum(stuck) + honest.games - honest.wins) / 150
    assert "stopped before the limit for a move" in result.doubts[0]
    assert all("while self.turn == 3" in play.reason for play in result.plays if not play.won)


@pytest.mark.slow
def test_a_slow_move_that_was_put_off_is_played_in_the_end():
    hang_or_dawdle = """
        if self.turn == 2 and len(self.words) == 1:
            end = time.process_time() + (1000 if self.words[0] < 'N' else 0.06)
            while time.process_time() < end: pass
    """
    result = grade_files(bot_source(top=IMPORTS, guess=hang_or_dawdle), move_time=0.15)
    assert result.losses.keys() == {"timeout"}
    assert result.losses["timeout"] > 3
    assert all(play.target < "N" for play in result.plays if not play.won)


@pytest.mark.slow
def test_the_deadline_ends_a_grade_by_the_wall_clock():
    result = grade_files(bot_source(top=IMPORTS, record="time.sleep(9)"), deadline=2)
    assert result.losses.keys() == {"unplayed"}
    assert result.partial


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("name", "jobs"), slow_after(1, [("SIGKILL", 1), ("SIGINT", 2), ("SIGKILL", 2)])
)
def test_stopping_the_grader_leaves_no_child(name, jobs, tmp_path, scratch_root):
    stop = signal.Signals[name]
    (tmp_path / "bot.py").write_text(bot_source(record="open('stuck', 'w')\nwhile True: pass"))
    write_words(tmp_path / "words.txt", FEW_WORDS)
    bots = ["bot.py"] * jobs  # A bot's first games are played by one worker.
    grader = subprocess.Popen(
        [sys.executable, ROOT / "grader.py", *bots, "--words", "words.txt", "--jobs", str(jobs)],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch_root)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(scratch_root.glob("*/work/stuck"))) < jobs:
        assert grader.poll() is None
        time.sleep(0.01)
    grader.send_signal(stop)
    assert b"Traceback" not in grader.communicate()[1]
    assert grader.returncode == (130 if stop == signal.SIGINT else -stop)
    while processes_in(scratch_root):  # The suite's timeout fails this if one stays.
        time.sleep(0.05)
