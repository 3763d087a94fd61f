import pytest

from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import word_game

GAME = word_game("match", ["ACCKZZ", "CCBAZZ", "EIOWZZ", "ABCCZZ"])


def test_feedback_counts_the_places_that_agree():
    assert [GAME.feedback("ACCKZZ", target) for target in GAME.answers] == [6, 3, 2, 4]
    assert GAME.candidates([("ACCKZZ", 3)]) == ("CCBAZZ",)


def test_there_are_ten_attempts_and_any_listed_word_is_legal():
    assert GAME.attempts == 10
    assert GAME.legal_guesses([("ACCKZZ", 3)]) == GAME.words
    with pytest.raises(IllegalGuessError, match="not in the word list"):
        GAME.judge("AAAAAA", [])


def test_words_have_1_to_20_letters():
    assert [word_game("match", ["A" * length]).length for length in (1, 20)] == [1, 20]
    with pytest.raises(InputError, match="at most 20 letters"):
        word_game("match", ["A" * 21])
