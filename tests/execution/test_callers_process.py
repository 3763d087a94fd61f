"""`grade(MyBot)` stops a bot that loops, and leaves the caller's Python as it found it."""

import builtins
import importlib
import os
import queue
import random
import signal
import subprocess
import sys
import threading

import pytest

from tests.helpers import ROOT, write_words
from tests.submissions import FEW_WORDS
from wordypy import Bot, check, grade
from wordypy.execution import launch
from wordypy.execution.clock import WatchingClock, on_tick
from wordypy.execution.counting_clock import MonitoringClock, TracingClock
from wordypy.execution.thread_clock import ThreadClock

slow = pytest.mark.slow
SEEN = []
needs_monitoring = pytest.mark.skipif(sys.version_info < (3, 12), reason="needs sys.monitoring")


@pytest.fixture(
    params=[ThreadClock, TracingClock, pytest.param(MonitoringClock, marks=needs_monitoring)]
)
def clock(request, monkeypatch):
    monkeypatch.setattr(launch, "make_clock", request.param)


@pytest.fixture
def words(tmp_path):
    return write_words(tmp_path / "words.txt", FEW_WORDS[:5])


class InOrder(Bot):
    moves = 0

    def make_guess(self):
        InOrder.moves += 1
        if InOrder.moves == 5:  # In the last game alone.
            self.misbehave()
        return self.word_list[InOrder.moves - 1]


def loop():
    while True:
        pass


def loop_in_a_library():
    while True:
        random.sample(range(999), 500)


def swallow_everything():
    while True:
        try:  # noqa: SIM105
            loop()
        except BaseException:
            pass


@pytest.mark.usefixtures("clock")
@pytest.mark.parametrize(
    "misdeed",
    [
        loop,
        pytest.param(loop_in_a_library, marks=slow),
        pytest.param(swallow_everything, marks=slow),
    ],
)
def test_a_loop_is_stopped(misdeed, words):
    bot = type("Stuck", (InOrder,), {"misbehave": staticmethod(misdeed)})
    result = grade(bot, words, rules="wordle", move_time=0.05)
    assert [play.outcome for play in result.plays] == ["won"] * 4 + ["timeout"]
    assert misdeed.__name__ in result.plays[-1].reason


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
def test_a_host_can_stop_a_loop_with_a_timer_of_its_own(words, monkeypatch):
    monkeypatch.setattr(launch, "make_clock", WatchingClock)
    bot = type("Stuck", (InOrder,), {"misbehave": staticmethod(swallow_everything)})
    handler = signal.signal(signal.SIGVTALRM, on_tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
    try:
        result = grade(bot, words, rules="wordle", move_time=0.05)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    assert [play.outcome for play in result.plays] == ["won"] * 4 + ["timeout"]


@slow
@pytest.mark.usefixtures("clock")
def test_a_librarys_import_is_never_cut_short(words, tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    slowly = "import time\nend = time.process_time() + 0.7\nwhile time.process_time() < end: pass"
    (folder / "slow_library.py").write_text(f"{slowly}\nis_whole = True")
    monkeypatch.syspath_prepend(folder)

    class Importing(InOrder):
        def misbehave(self):
            import slow_library  # noqa: F401

    grade(Importing, words, rules="wordle", move_time=0.05)
    assert sys.modules.pop("slow_library").is_whole


def everything():
    streams = (sys.stdin, sys.stdout, sys.stderr, builtins.input, os.system, subprocess.Popen)
    hooks = (list(sys.meta_path), sys.gettrace(), threading.enumerate(), os.getcwd())
    return streams, hooks, random.getstate(), dict(vars(InOrder)), list(SEEN), dict(os.environ)


@pytest.mark.usefixtures("clock")
@pytest.mark.parametrize(
    ("action", "ending"),
    [
        (grade, None),
        (grade, KeyboardInterrupt),
        (check, KeyboardInterrupt),
        pytest.param(check, ValueError, marks=slow),
    ],
)
def test_nothing_is_left_changed(action, ending, words, tmp_path, monkeypatch):
    (tmp_path / "my_helper.py").write_text("NOTES = []")
    monkeypatch.syspath_prepend(tmp_path)

    class Meddling(InOrder):
        def misbehave(self):
            import my_helper  # noqa: F401

            SEEN.append(random.random())
            InOrder.extra, sys.stdout, os.environ["MEDDLED"] = 1, None, "yes"
            os.chdir(os.path.dirname(os.getcwd()))
            if ending:
                raise ending

    outer = sys.gettrace()
    sys.settrace(lambda *event: None)  # As a debugger does.
    try:
        before = everything()
        if ending is KeyboardInterrupt:
            with pytest.raises(KeyboardInterrupt):
                action(Meddling, words, rules="wordle")
        else:
            action(Meddling, words, rules="wordle")
        assert everything() == before
    finally:
        sys.settrace(outer)
    assert "my_helper" not in sys.modules


def test_an_unknown_librarys_objects_are_doubted_but_never_put_back(words):
    class Queueing(InOrder):
        jobs = queue.Queue()

        def misbehave(self):
            self.jobs.put("kept")

    assert "cannot be put back" in grade(Queueing, words, rules="wordle").doubts[0]
    assert Queueing.jobs.get_nowait() == "kept"


@pytest.mark.parametrize(("guess", "doubts"), [("random.randrange(5)", 1), ("0", 0)])
def test_a_seed_outside_the_class_is_a_doubt_if_it_draws(
    guess, doubts, words, tmp_path, monkeypatch
):
    (tmp_path / "seeded.py").write_text(
        "import random, wordypy\nrandom.seed(42)\nclass Seeded(wordypy.Bot):\n"
        f"    def make_guess(self): return self.word_list[{guess}]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    result = grade(importlib.import_module("seeded").Seeded, words, rules="wordle")
    del sys.modules["seeded"]
    assert ["`random.seed(42)`" in doubt for doubt in result.doubts] == [True] * doubts


def test_a_class_needs_no_process_signal_or_thread(words):
    code = f"""
import os, signal, sys, threading
sys.modules.update(dict.fromkeys(["ctypes", "resource", "subprocess", "fcntl"]))
del os.fork, signal.signal, signal.setitimer, threading.Thread.start
import wordypy
class First(wordypy.Bot):
    def make_guess(self): return self.word_list.pop()
assert wordypy.grade(First, {str(words)!r}, rules="wordle").wins == 5
assert wordypy.check(First, {str(words)!r}, rules="wordle").checks
assert not [name for name in sys.modules if name.startswith("wordypy.execution.process")]
"""
    assert subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT).returncode == 0
