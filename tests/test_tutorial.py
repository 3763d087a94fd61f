"""Follows docs/tutorial.md as a student would, and checks the win rate that each step states."""

import ast
import re
import textwrap

import pytest

from tests.helpers import ROOT, some_words, write_words
from tests.submissions import grade_bot
from wordypy import check
from wordypy.assignment.starters import starter_text
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions

TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
STEPS = re.findall(r"^## \d\..*?(?=^## )", TUTORIAL, re.DOTALL | re.MULTILINE)
NUMBERS = range(1, len(STEPS) + 1)


def program_after(steps):
    """The starter with the code of these steps. A later definition replaces an earlier one."""
    program = ast.parse(starter_text("my_bot.py"))
    [bot] = [node for node in program.body if isinstance(node, ast.ClassDef)]
    for block in re.findall(r"```python\n(.*?)```", "".join(steps), re.DOTALL):
        statements = ast.parse(textwrap.dedent(block)).body
        if block.startswith(" "):
            bot.body += statements
        else:
            above_the_class = program.body.index(bot)
            program.body[above_the_class:above_the_class] = statements
    return ast.unparse(program)


# Playing every word takes long, so the quick run plays only a sample of two steps.
@pytest.mark.parametrize(
    ("number", "sample"),
    [
        (1, 150),
        (4, 150),
        *(pytest.param(number, None, marks=pytest.mark.slow) for number in NUMBERS),
    ],
)
def test_each_step_wins_what_it_says(number, sample):
    namespace = {"__name__": "my_bot"}
    exec(program_after(STEPS[:number]), namespace)
    settings = Settings(GameOptions().load()[0], sample=sample)
    result = grade_bot(namespace["MyBot"], settings)
    stated = int(re.search(r"wins about \*\*(\d+)%", STEPS[number - 1])[1])
    assert 100 * result.win_rate == pytest.approx(stated, abs=0.5 + 100 * result.win_rate_margin)
    if number > 1:
        assert set(result.losses) <= {"out_of_attempts"}


def test_the_tutorial_ends_at_97_percent():
    assert "wins about **97%**" in STEPS[-1]


@pytest.mark.slow
def test_the_second_step_passes_the_checks(tmp_path):
    (tmp_path / "my_bot.py").write_text(program_after(STEPS[:2]))
    words = write_words(tmp_path / "few.txt", some_words(200))
    checks = check(tmp_path / "my_bot.py", words)
    assert checks.passed, checks
