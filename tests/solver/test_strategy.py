"""Tree files: what is written is read back, and nothing unsound is played."""

import json

import pytest
from hypothesis import given, settings

from tests.helpers import some_words
from tests.solver.games import games, graded
from wordypy.errors import InputError
from wordypy.games import number_game, word_game
from wordypy.solver import solve
from wordypy.solver.strategy import looks_like_tree, read_tree, tree_bot, tree_text

WORDS = ["BILLS", "FILLS", "GILLS", "CRANE"]
GAME = word_game("wordypy", WORDS)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "tree.json"
    path.write_text(tree_text(solve(GAME, first="BILLS").tree, GAME))
    return path


@settings(max_examples=40)
@given(game=games())
def test_a_saved_tree_is_read_back_and_plays_as_it_was_scored(tmp_path_factory, game):
    solution, path = solve(game), tmp_path_factory.mktemp("trees") / "tree.json"
    path.write_text(tree_text(solution.tree, game))
    assert read_tree(path, game) == solution.tree
    assert graded(tree_bot(path, game), game) == (solution.losses, solution.total)


def test_a_tree_survives_an_editor_and_a_reordered_list(saved):
    tree = read_tree(saved, GAME)
    saved.write_text(json.dumps(json.loads(saved.read_text()), indent=4), encoding="utf-16")
    assert looks_like_tree(saved.read_bytes())
    assert read_tree(saved, word_game("wordypy", WORDS[::-1])) == tree


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b'{"cells": []}', b"class Bot: pass"])
def test_other_files_do_not_look_like_trees(content):
    assert not looks_like_tree(content)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (word_game("hard", WORDS), "--rules wordypy, not hard"),
        (word_game("wordypy", WORDS, attempts=5), "--attempts 6, not 5"),
        (word_game("wordypy", some_words(9)), "another word list"),
        (word_game("wordypy", WORDS, WORDS[:2]), "other answers"),
        (number_game(1, 9), "number game needs no solver"),
    ],
)
def test_a_tree_for_another_game_is_refused(saved, game, message):
    with pytest.raises(InputError, match=message):
        tree_bot(saved, game)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer WordyPy"),
        ({"format": "one"}, "damaged"),
        ({"kind": "report"}, "not a strategy tree"),
        ({"rules_version": 0}, "another version of the rules"),
        ({"tree": 7}, "no guess at the start"),
        ({"tree": "BILLS"}, r"no guess after BILLS=\.GGGG"),
        ({"tree": ["BILLS", {".....": "ZZZZZ", ".GGGG": ["FILLS", {".GGGG": "GILLS"}]}]}, "ZZZZZ"),
        ({"tree": "ZZZZZ"}, "not in the word list"),
        ({"tree": ["BILLS", {".GGGG": "CRANE"}]}, "CRANE must keep the green I"),
    ],
)
def test_a_changed_tree_is_refused(saved, change, message):
    saved.write_text(json.dumps(json.loads(saved.read_text()) | change))
    with pytest.raises(InputError, match=message):
        read_tree(saved, GAME)


def test_a_tree_cut_short_or_missing_a_key_is_refused(saved):
    text = saved.read_text()
    for damaged in (text[:-9], "[" * 100_000, text.replace('"attempts"', '"tries"')):
        saved.write_text(damaged)
        with pytest.raises(InputError, match="damaged"):
            read_tree(saved, GAME)
