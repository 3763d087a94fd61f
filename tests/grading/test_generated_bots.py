"""Bots that mix kinds of state play the games of a fresh process, however they are copied."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.grading.stateful_bots import (
    KINDS,
    MADE_FOR_EACH_GAME,
    NUMPY_KINDS,
    PLACES,
    mixtures,
    stateful_bot,
)
from tests.helpers import ROOT, needs_fork, some_words, write_words
from tests.submissions import games, grade_bot, settings_for, submission

pytestmark = needs_fork  # The oracle forks.
WORDS = (*some_words(6), "BILLS", "BULLS", "FILLS", "FALLS")
# Without fork, copies share a filled cache, and it takes the audit to see that these matter.
CACHES = ("cached list", "impure cache", "stale cache")
# No copy in memory can hold these.
UNSAVED = ("iterator", "count", "cycle", "text stream", "generator")
SETS = ("growing set", "shrinking set", "popped set")  # The last may put back what it popped.
PLAIN = [kind for kind in KINDS if kind not in CACHES + UNSAVED + SETS]
DIRECT = [place for place in PLACES if place not in ("late module", "globals()")]
BARE = ["ctypes", "threading", "signal", "resource"]


def assert_exact(states, folder, ways, words=WORDS):
    files, settings = stateful_bot(states), settings_for(words)
    for name, text in files.items():
        (folder / name).write_text(text)
    write_words(folder / "list.txt", words)
    has_numpy = "import numpy" in files["my_bot.py"]
    job = {
        "seeds": {word: settings.lot_seed(settings.lot(word)) for word in words},
        "libraries": ["numpy.random"] if has_numpy else [],
        "missing": [[]] if has_numpy else [[], BARE],
    }
    done = subprocess.run(
        [sys.executable, "-m", "tests.grading.fresh"],
        input=json.dumps(job).encode(),
        stdout=subprocess.PIPE,
        cwd=folder,
        env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": str(ROOT)},
        check=True,
    )
    fresh, in_process = json.loads(done.stdout)
    assert {outcome for _, outcome, _ in fresh} <= {"won", "out_of_attempts"}
    needs_audit = any(kind in (*CACHES, "popped set") for kind, _ in states)
    for way in ways:
        result = grade_bot(submission(files), replace(settings, copy=way, diagnose=False))
        assert [list(game) for game in games(result)] == fresh, way
        # The copies were right the first time, and the audit fixed nothing.
        assert not result.audit.differed or (needs_audit and way == "deepcopy")
    lasting = {kind for kind, place in states if place not in MADE_FOR_EACH_GAME}
    for graded in in_process:
        assert not graded["left"]
        if lasting & {*UNSAVED, *SETS} and graded["doubts"]:
            assert "cannot be put back" in graded["doubts"][0]
        else:
            assert graded["games"] == fresh
            assert needs_audit or not graded["doubts"]


def cases(mixed, quick):
    return [
        pytest.param(states, id=f"{number}", marks=[pytest.mark.slow] * (number >= quick))
        for number, states in enumerate(mixed)
    ]


@pytest.mark.parametrize("states", cases(mixtures(1, 14, PLAIN, DIRECT), quick=1))
def test_plain_state_is_copied_exactly(states, tmp_path):
    assert_exact(states, tmp_path, [None, "deepcopy"])


@pytest.mark.parametrize("states", cases(mixtures(2, 20, NUMPY_KINDS, DIRECT), quick=0))
def test_so_is_numpys(states, tmp_path):
    assert_exact(states, tmp_path, [None, "deepcopy"], WORDS[-5:])


def one_obstacle_each():
    """One obstacle to a bot, since any other would hide it by forcing a fork or a reload."""
    places = ["instance", "module", "class", "closure", "default", "game"]
    odd = [("list", "late module"), ("nonlocal", "globals()")]
    for number, kind in enumerate(CACHES + UNSAVED + SETS):
        odd += [(kind, places[number % 6]), (kind, places[(number + 1) % 6])]
    return [
        [each, *plain] for each, plain in zip(odd, mixtures(3, 3, PLAIN[:18], DIRECT), strict=False)
    ]


@pytest.mark.parametrize("states", cases(one_obstacle_each(), quick=0))
def test_any_other_state_is_forked_or_loaded_afresh(states, tmp_path):
    assert_exact(states, tmp_path, [None, "deepcopy"], WORDS[-6:])
