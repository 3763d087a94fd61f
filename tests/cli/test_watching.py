"""What is shown before a slow bot has played every game."""

import os
import signal
import subprocess
import sys

import pytest

from tests.grading.careless import careless
from tests.helpers import ROOT, some_words
from tests.submissions import line_of, settings_for, submission
from wordypy.evaluation import evaluate

# It drops its target after any yellow.
MISTAKEN = careless(yellow="letter not in w")


class Recorder(evaluate.Progress):
    wants_first_look = True

    def __init__(self):
        self.told = []

    def so_far(self, index, found):
        self.told.append(found)


@pytest.mark.slow
def test_a_first_look_gives_an_estimate_then_a_cause_then_verdicts_and_changes_nothing(monkeypatch):
    monkeypatch.setattr(evaluate, "SHORT_WAIT", 0)
    monkeypatch.setattr("wordypy.grading.lots.SHORTEST_BATCH", 1e-9)
    bot, settings, recorder = submission(MISTAKEN), settings_for(some_words(120)), Recorder()
    checks = evaluate.check_bot(bot, settings, recorder)

    estimate, with_cause, *verdicts, last = recorder.told
    assert estimate.result.counted < 120 and estimate.result.win_rate_margin > 0
    assert with_cause.result.causes[0].line == line_of(MISTAKEN, "elif") + 1
    assert [each.checks.checks[-1].code for each in verdicts[:4]] == [
        "loads",
        "letter",
        "word_list",
        "legal",
    ]
    assert last.result.plays == evaluate.evaluate(bot, settings).result.plays
    assert [each.status for each in checks.checks[:4]] == ["passed", "passed", "passed", "failed"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C there")
def test_check_prints_verdicts_while_it_plays_and_the_rest_at_ctrl_c(tmp_path):
    slow = MISTAKEN.replace(
        "self.tried.append(guess)", "self.tried.append(guess); sum(range(10**6))"
    )
    (tmp_path / "bot.py").write_text(slow.replace("return [w", "random.random(); return [w"))
    with subprocess.Popen(
        [sys.executable, "-m", "wordypy", "check", "bot.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        verdicts = [process.stdout.readline()[:4] for _ in range(4)]
        process.send_signal(signal.SIGINT)
        rest = process.stdout.read()
    assert (verdicts, process.returncode) == (["pass", "pass", "pass", "FAIL"], 130)
    assert rest.startswith("So far, bot wins about") and "±" in rest
    assert "Start here: bot.py, line" in rest
