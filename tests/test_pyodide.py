"""`grade(MyBot)` and `check(MyBot)` from the wheel in Pyodide, the Python of JupyterLite."""

import json
import subprocess

import pytest

from tests.helpers import ROOT
from wordypy import grade
from wordypy.assignment.wheel import build_wheel

FOLDER = ROOT / "tests/pyodide"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (FOLDER / "node_modules/pyodide").exists(),
        reason="needs `npm install --no-package-lock` in tests/pyodide",
    ),
]

BOTS = """
import random
from wordypy import Bot

class MyBot(Bot):
    def start(self, game):
        self.game, self.tried = game, set()

    def make_guess(self):
        return random.choice(self.word_list)

    def record_guess_results(self, guess, results):
        self.tried.update(guess)
        self.word_list = self.game.narrow(self.word_list, guess, self.game.pattern(results))

class Stuck(MyBot):
    def record_guess_results(self, guess, results):
        while True:
            try:
                while True: pass
            except:
                pass
"""
CELL = """
import json, sys
from wordypy import check, grade

result, stuck = grade(MyBot, sample=60), grade(Stuck, sample=2, move_time=0.1)
print(json.dumps({
    "platform": sys.platform,
    "games": [[play.target, play.guesses] for play in result.plays],
    "messages": result.messages,
    "shown": repr(result),
    "passed": check(MyBot, "few.txt").passed,
    "stuck": [play.outcome for play in stuck.plays],
}))
"""
WORDS = "from wordypy.words import read_words\n"
WORDS += "open('few.txt', 'w').write('\\n'.join(read_words().words[::50]))"


MISTAKEN = """
import json, linecache
from wordypy import grade

source = {source!r}
linecache.cache["<cell>"] = (len(source), None, source.splitlines(True), "<cell>")
exec(compile(source, "<cell>", "exec"))
result = grade(MyBot, sample=60)
print(json.dumps([result.search_error, [cause.source for cause in result.causes]]))
"""


def run_cell(cell, folder):
    """What the cell printed in Pyodide, read as JSON."""
    (folder / "wordypy.whl").write_bytes(build_wheel())
    (folder / "cell.py").write_text(cell)
    command = ["node", FOLDER / "run.mjs", "wordypy.whl", "cell.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_line_of_a_mistake_is_named(tmp_path):
    source = BOTS.replace("self.word_list = ", "word_list = ")
    [line] = [line.strip() for line in source.splitlines() if "word_list = " in line]
    assert run_cell(MISTAKEN.format(source=source), tmp_path) == ["", [line]]


def test_a_class_is_graded_and_checked_as_it_is_here(tmp_path):
    found = run_cell(BOTS + WORDS + CELL, tmp_path)
    exec(BOTS, here := {"__name__": "cell"})
    expected = grade(here["MyBot"], sample=60)
    assert found["games"] == [[play.target, play.guesses] for play in expected.plays]
    assert (found["platform"], found["messages"], found["passed"]) == ("emscripten", [], True)
    assert found["stuck"] == ["timeout"] * 2
    assert found["shown"].startswith("MyBot won")
