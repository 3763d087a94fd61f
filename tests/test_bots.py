"""The reference bots: one contract for all of them, and their order on the ladder."""

import ast
import json

import pytest
from hypothesis import strategies as st

from tests.solver.games import few_then_many
from tests.submissions import grade_bot
from wordypy.evaluation.ladder import LADDER_FILE, ladder_document, ladder_for
from wordypy.games import RULE_SETS, word_game
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions
from wordypy.submissions.reference import REFERENCE_BOTS, reference_class, reference_path
from wordypy.submissions.submission import read_submission

EVERY_BOT = [(name, kind) for kind, names in REFERENCE_BOTS.items() for name in names]


def word_lists(length):
    words = st.text("ABCDE", min_size=length, max_size=length)
    return st.lists(words, min_size=1, max_size=14, unique=True)


@few_then_many(
    8,
    40,
    st.integers(1, 7).flatmap(word_lists),
    st.sampled_from([*RULE_SETS, "match"]),
    st.integers(1, 8),
)
def test_no_reference_bot_ever_guesses_illegally(words, rules, attempts):
    game = word_game(rules, words, words[::2], attempts)
    for name in REFERENCE_BOTS[game.kind]:
        result = grade_bot(reference_class(name, game.kind), Settings(game))
        assert result.losses.keys() <= {"out_of_attempts"}, name


@pytest.mark.parametrize(("name", "kind"), EVERY_BOT)
def test_each_stands_alone(name, kind):
    nodes = ast.walk(ast.parse(reference_path(name, kind).read_text()))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert not {module for module in modules if module.startswith(("bots", "wordypy.bots"))}


@pytest.mark.parametrize(
    ("name", "kind"),
    [pytest.param(*bot, marks=() if bot[0] == "random" else pytest.mark.slow) for bot in EVERY_BOT],
)
def test_each_plays_the_same_as_a_submission(name, kind):
    path = reference_path(name, kind)
    if kind == "number":
        game = GameOptions("number", range=(1, 5)).load()[0]
    else:
        game = word_game("match" if kind == "match" else "wordypy", ["BILLS", "FILLS", "CRANE"])
    ours, theirs = reference_class(name, kind), read_submission(str(path))
    assert grade_bot(theirs, Settings(game)).plays == grade_bot(ours, Settings(game)).plays


@pytest.mark.slow
def test_the_stored_ladder_is_what_the_bots_do_today():
    game = GameOptions().load()[0]
    today = json.loads(json.dumps(ladder_document(game)))
    assert today == json.loads(LADDER_FILE.read_text()), "run scripts/make_ladder.py"


def test_each_rung_of_the_ladder_is_above_the_last():
    game = GameOptions().load()[0]
    names = [rung.name for rung in ladder_for(Settings(game)).rungs]
    assert names == list(reversed(REFERENCE_BOTS["letter"]))


def test_another_game_gets_a_ladder_of_its_own():
    ladder = ladder_for(Settings(word_game("wordypy", ["BILLS", "FILLS"], attempts=1)))
    assert {rung.name: rung.win_rate for rung in ladder.rungs}["first"] == 0.5
