"""The reference bots that use the solver."""

import json
import shlex

import pytest

from tests.helpers import WORDS, some_words
from tests.solver.games import few_then_many, games, graded, replay
from tests.submissions import grade_bot
from wordypy import GameEngine
from wordypy.games import word_game
from wordypy.grading.settings import Settings
from wordypy.match import find_secret, score
from wordypy.solver import good_tree
from wordypy.solver.advice import SHIPPED_TREE
from wordypy.solver.strategy import read_tree
from wordypy.submissions.reference import reference_class

NAMES = {"letter": ("minimax", "entropy", "search"), "match": ("first", "minimax", "entropy")}


@few_then_many(10, 50, games(lengths=(1, 2, 3, 5, 12), most_words=20, attempts=(1, 2, 3, 20)))
def test_they_play_any_game_legally_and_win_given_time(game):
    allowed = {"won"} if game.attempts == 20 else {"won", "out_of_attempts"}
    for name in NAMES[game.kind]:
        result = grade_bot(reference_class(name, game.kind), Settings(game))
        assert {play.outcome for play in result.plays} <= allowed


def test_the_shipped_tree_wins_every_word():
    game = word_game("wordypy", WORDS)
    tree = read_tree(SHIPPED_TREE, game)
    losses, total, _ = replay(tree, game)
    assert losses == 0 and total <= 3.85 * len(WORDS)
    assert good_tree(game) == tree
    assert GameEngine().play(reference_class("search", "letter")(), target_word="jolly").won


@pytest.mark.slow
def test_the_shipped_tree_is_what_its_command_makes(wordypy, tmp_path):
    shipped = SHIPPED_TREE.read_text()
    _, *arguments = shlex.split(json.loads(shipped)["made_by"])
    assert wordypy(*arguments, "--tree", "again.json").returncode == 0
    assert (tmp_path / "again.json").read_text() == shipped


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["wordypy", "hard"])
def test_on_another_list_the_search_bot_still_beats_the_rungs_below(rules):
    game = word_game(rules, some_words(500), attempts=4)
    minimax, entropy, search = (
        graded(reference_class(name, "letter"), game) for name in NAMES["letter"]
    )
    assert search < min(minimax, entropy)


@pytest.mark.parametrize("name", NAMES["match"])
def test_a_match_bot_plays_as_find_secret_does(name):
    game = word_game("match", some_words(40), attempts=40)
    for play in grade_bot(reference_class(name, "match"), Settings(game)).plays:
        asked = []

        def oracle(word, asked=asked, secret=play.target):
            asked.append(word)
            return score(word, secret)

        find_secret(game.words, oracle, strategy=name)
        assert list(play.guesses) == asked
