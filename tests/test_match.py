"""wordypy.match: score, next_guess and find_secret."""

import random
from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest

from tests.helpers import some_words
from wordypy import WordyPyError
from wordypy.match import find_secret, next_guess, score

SIXES = ["acckzz", "ccbazz", "eiowzz", "abcczz"]
NEAR = ["aaaa", "aaab", "aaba", "abaa", "baaa"]
WAYS = [
    {"strategy": strategy, "probe": probe}
    for strategy, probe in product(["minimax", "entropy", "first"], [False, True])
]


class Oracle:
    """Scores guesses truly, except on the turns in `lies`."""

    def __init__(self, secret, lies=None):
        self.secret, self.lies, self.asked = secret, lies or {}, []

    def guess(self, word):
        self.asked.append(word)
        assert len(self.asked) < 100
        return self.lies.get(len(self.asked) - 1, score(word, self.secret))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [("acckzz", "ccbazz", 3), ("ab", "ba", 0), ("a", "a", 1), ("Ab", "aB", 2), ("1é", "1é", 2)],
)
def test_score(a, b, expected):
    assert score(a, b) == expected


def test_the_worked_cases():
    assert next_guess(SIXES, [], []) == "acckzz"
    assert next_guess(SIXES, ["acckzz"], [3]) == "ccbazz"
    assert next_guess(NEAR, [], []) == "aaab"


def plain_next_guess(words, guesses, scores, strategy, probe):
    turns = list(zip(guesses, scores, strict=True))
    candidates = [word for word in words if all(score(g, word) == s for g, s in turns)]

    def key(guess):
        sizes = Counter(score(guess, word) for word in candidates).values()
        measures = {"minimax": max(sizes), "entropy": prod(n**n for n in sizes), "first": 0}
        return measures[strategy], guess not in candidates, guess

    return min(words if probe else candidates, key=key)


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_next_guess_is_the_plain_double_loop(way):
    rng = random.Random(0)
    for length in [1, 2, 3, 4, 6, 20] * 3:
        words = sorted({"".join(rng.choices("abc", k=length)) for _ in range(rng.randint(1, 50))})
        rng.shuffle(words)
        guesses, secret = rng.choices(words, k=rng.randint(0, 2)), rng.choice(words)
        scores = [score(guess, secret) for guess in guesses]
        expected = plain_next_guess(words, guesses, scores, **way)
        assert next_guess(words, guesses, scores, **way) == expected


def test_words_come_back_as_given_from_any_iterable():
    assert next_guess(iter(["Bee", "ant", "ANT", "bee"]), ("BEE",), np.array([3])) == "Bee"
    assert find_secret({"Bee", "ant"}, lambda word: score(word, "ANT")) == "ant"


def test_a_probe_can_split_what_no_candidate_can():
    # Any two of the three candidates score 1, but aabz scores 2, 1 and 0 against them.
    arguments = ["aaax", "bbbx", "cccx", "aabz"], ["zzzx"], [1]
    assert next_guess(*arguments) == "aaax"
    assert next_guess(*arguments, probe=True) == "aabz"


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_find_secret_ends_on_the_secret_and_repeats_nothing(way):
    words = some_words(30)
    for secret in words:
        oracle = Oracle(secret)
        assert find_secret(words, oracle, **way) == oracle.asked[-1] == secret
        assert len(set(oracle.asked)) == len(oracle.asked)


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("words", [["a"], ["a", "b"], ["aa", "ab", "ba", "bb", "cc"], SIXES, NEAR])
def test_one_lie_is_survived_for_every_secret_turn_and_wrong_score(words, way):
    for secret in words:
        honest = Oracle(secret)
        assert find_secret(words, honest, lies=1, **way) == secret
        for turn, wrong in product(range(len(honest.asked)), range(-1, len(secret) + 2)):
            assert find_secret(words, Oracle(secret, {turn: wrong}), lies=1, **way) == secret


def test_two_lies_are_survived_if_allowed_for():
    words = ["aa", "ab", "ba", "cc"]
    for secret, first, second, wrong in product(words, range(3), range(3, 5), range(3)):
        assert find_secret(words, Oracle(secret, {first: wrong, second: 2}), lies=2) == secret


@pytest.mark.parametrize("lies", [0, 1])
@pytest.mark.parametrize("reply", [-1, 0, 7])
def test_scores_that_no_word_explains_are_an_error(lies, reply):
    with pytest.raises(WordyPyError, match="No word in the list explains the scores"):
        find_secret(SIXES, lambda word: reply, lies=lies)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: next_guess([], [], []), "empty"),
        (lambda: find_secret([], len), "empty"),
        (lambda: next_guess(["ab", "abc"]), "one length"),
        (lambda: next_guess(["ab"], ["abc"], [0]), "one length"),
        (lambda: score("ab", "abc"), "one length"),
        (lambda: next_guess(SIXES, ["acckzz"], []), "Each guess needs one score"),
        (lambda: next_guess(SIXES, ["acckzz"], [5]), "'acckzz' scored 5 of 6"),
        (lambda: next_guess(SIXES, ["acckzz"], ["3"]), "whole number"),
        (lambda: next_guess("words.txt"), "must be a list"),
        (lambda: next_guess([""]), "string of letters"),
        (lambda: next_guess(["ab", None]), "string of letters"),
        (lambda: next_guess(SIXES, strategy="best"), "Choose from"),
        (lambda: find_secret(SIXES, "acckzz"), "must be a function"),
        (lambda: find_secret(SIXES, lambda word: None), "whole number"),
        (lambda: find_secret(SIXES, len, lies=-1), "from 0 up"),
    ],
)
def test_bad_input_gets_a_clear_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()
