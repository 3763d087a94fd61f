"""A class in the caller's own Python gets the verdict that its file would."""

import os
import subprocess
import sys

import pytest

from tests.helpers import write_words
from tests.submissions import (
    FEW_WORDS,
    bot_source,
    games,
    grade_bot,
    settings_for,
    slow_but,
    submission,
)
from wordypy import grade
from wordypy.grading.set_order import LUCK

BORROWS = {
    "a name": bot_source(top="from wordypy.solver import choose", guess="choose"),
    "through a helper": bot_source(
        top="import wordypy.solver as s\ndef best(): return s.__name__", guess="best()"
    ),
    "an attribute": bot_source(top="import wordypy, wordypy.solver", guess="wordypy.solver"),
    "an import in a method": bot_source(guess="from wordypy.solver import choose"),
    "an import that is never used": bot_source(top="from wordypy.solver import choose"),
}


@pytest.mark.parametrize("source", slow_but(BORROWS, "a name", "an import in a method"))
def test_borrowing_costs_a_class_what_it_costs_its_file(source):
    exec(compile(source, "cell", "exec"), cell := {"__name__": "cell"})
    before, solver = dict(cell), sys.modules.get("wordypy.solver")
    strict = settings_for(FEW_WORDS[:3], borrow=False)
    result = grade_bot(cell["Bot"], strict)
    assert games(result) == games(grade_bot(submission(source), strict))
    assert (cell, sys.modules.get("wordypy.solver")) == (before, solver)
    assert grade_bot(cell["Bot"], settings_for(FEW_WORDS[:3])).wins == 3


def test_a_class_is_told_why_a_borrowed_name_is_missing():
    exec(BORROWS["a name"], cell := {"__name__": "cell"})
    [told] = grade_bot(cell["Bot"], settings_for(FEW_WORDS[:3], borrow=False)).messages
    assert "`choose` will be missing" in told
    assert "does not allow borrowing" in told


def test_a_class_may_not_extend_one_of_our_bots():
    from wordypy.submissions.reference import reference_class

    class Mine(reference_class("first", "letter")):
        pass

    result = grade_bot(Mine, settings_for(FEW_WORDS[:3], borrow=False))
    assert (result.status, "does not allow borrowing" in result.messages[0]) == ("not_loaded", True)


@pytest.mark.parametrize(
    "guess",
    [
        "return set(self.words).pop()",
        pytest.param("return next(iter({w for w in self.words}))", marks=pytest.mark.slow),
    ],
)
def test_a_pick_from_a_set_is_shown_as_luck(guess, tmp_path):
    write_words(tmp_path / "list.txt", FEW_WORDS)
    show = "r = grade(Bot, 'list.txt')\n"
    show += "print(r.uses_randomness, r.mean_guesses_margin > 0, r.messages)"
    source = bot_source(top="from wordypy import grade", guess=guess, bottom=show)
    done = subprocess.run(
        [sys.executable, "-c", source],
        cwd=tmp_path,
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == f"True True {[LUCK]}", done.stderr


def test_a_set_whose_order_does_not_matter_is_no_luck(tmp_path):
    source = bot_source(guess="return max(self.words, key=lambda word: len(set(word)))")
    exec(source, cell := {"__name__": "cell"})
    result = grade(cell["Bot"], write_words(tmp_path / "list.txt", FEW_WORDS[:8]))
    assert (result.uses_randomness, result.messages) == (False, [])
