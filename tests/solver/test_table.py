"""The vectorised rules agree with the plain ones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import some_words
from tests.solver.games import WORD_RULES, games, random_history
from wordypy.games import word_game
from wordypy.solver.groups import group_sizes
from wordypy.solver.legality import Legality
from wordypy.solver.table import Table

LENGTHS = (1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 20, 21, 39, 40, 41, 90)


def assert_agrees(game, targets, guesses):
    table = Table(game.book.fast_table, game.words, game.answers)
    codes = table.codes(np.array(targets), np.array(guesses))
    sizes = group_sizes(codes)
    for column, guess in enumerate(guesses):
        plain = [game.feedback(game.words[guess], game.answers[target]) for target in targets]
        coded = codes[:, column].tolist()
        assert len(set(zip(plain, coded, strict=True))) == len(set(plain)) == len(set(coded))
        assert sorted(filter(None, sizes[:, column])) == sorted(map(plain.count, set(plain)))


@settings(max_examples=120)
@given(games(LENGTHS, most_words=40), st.randoms(use_true_random=True))
def test_the_table_groups_targets_as_the_plain_rule_does(game, rng):
    targets, guesses = range(len(game.answers)), range(len(game.words))
    assert_agrees(game, targets, guesses)
    some_guesses = sorted(rng.sample(guesses, rng.randint(1, len(guesses))))
    assert_agrees(game, rng.sample(targets, rng.randint(1, len(targets))), some_guesses)


@pytest.mark.slow
@pytest.mark.parametrize("rules", WORD_RULES)
def test_the_table_is_right_on_real_words(rules):
    assert_agrees(word_game(rules, some_words(600)), range(600), range(0, 600, 5))


@pytest.mark.parametrize("rules", ["wordypy", "wordle"])
@pytest.mark.parametrize("length", [39, 40, 41, 90])
def test_long_words_that_differ_in_one_place_are_told_apart(rules, length):
    words = ["A" * length] + ["A" * at + "B" + "A" * (length - at - 1) for at in range(length)]
    assert_agrees(word_game(rules, words), range(len(words)), [0, 1, length])


@settings(max_examples=200)
@given(games((1, 2, 3, 5, 9), most_words=40), st.randoms(use_true_random=True))
def test_the_legal_guesses_are_those_of_the_plain_rules(game, rng):
    history, target = random_history(game, rng, 2)
    legality, demands = Legality(game), 0
    for guess, _ in history:
        demands |= legality.demands(guess, target)
    repeats = {guess for guess, _ in history} if game.rules == "course" else set()
    legal = [game.words[number] for number in legality.legal(demands)]
    assert [word for word in legal if word not in repeats] == list(game.legal_guesses(history))
