import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import MAX_RANGE, Hint, number_game

GAME = number_game(1, 100)


@pytest.mark.parametrize(
    ("guess", "direction", "warmth"),
    [
        (50, "correct", "hot"),
        (45, "too low", "hot"),
        (44, "too low", "warm"),
        (55, "too high", "hot"),
        (70, "too high", "warm"),
        (71, "too high", "cold"),
        (1, "too low", "cold"),
    ],
)
def test_hints_for_the_target_50(guess, direction, warmth):
    assert GAME.feedback(guess, 50) == Hint(direction, warmth)


def test_warmth_is_a_share_of_the_range():
    assert number_game(1001, 2000).feedback(1001, 1051).warmth == "hot"


def test_a_hint_cannot_be_changed():
    with pytest.raises(AttributeError):
        GAME.feedback(1, 2).direction = "correct"


@pytest.mark.parametrize(("high", "attempts"), [(1, 1), (100, 7), (127, 7), (128, 8), (10**9, 30)])
def test_attempts_are_what_halving_needs(high, attempts):
    assert number_game(1, high).attempts == attempts


@pytest.mark.parametrize("guess", [0, 101, 10**5000, 50.0, "50", True, None], ids=type)
def test_a_bot_must_guess_a_whole_number_in_the_range(guess):
    with pytest.raises(IllegalGuessError, match=r"whole number|not from 1 to 100"):
        GAME.judge(guess, [])


@pytest.mark.parametrize(("text", "number"), [(" 7 ", 7), ("+7", 7), ("-7", -7), ("1,000", 1000)])
def test_numbers_as_people_type_them(text, number):
    assert number_game(-10, 5000).parse(text) == number


@pytest.mark.parametrize("text", ["", "seven", "1.5", "1,5", "1_0", "1e1", "9" * 5000], ids=len)
def test_other_text_is_refused(text):
    with pytest.raises(IllegalGuessError, match="whole number"):
        GAME.parse(text)


@pytest.mark.parametrize(("low", "high", "why"), [(2, 1, "empty"), (0, MAX_RANGE + 1, "within")])
def test_a_bad_range_is_refused(low, high, why):
    with pytest.raises(InputError, match=why):
        number_game(low, high)


@given(st.integers(-50, 50), st.integers(0, 200), st.data())
def test_splitting_a_range_agrees_with_splitting_its_list(low, size, data):
    game = number_game(low, low + size)
    guess, part = data.draw(st.sampled_from(game.answers)), data.draw(st.slices(size + 1))
    groups = game.partition(guess, game.answers[part])
    plain = game.partition(guess, list(game.answers[part]))
    assert {hint: tuple(group) for hint, group in groups.items()} == plain


numbers = st.integers(-MAX_RANGE, MAX_RANGE)


@given(numbers, st.lists(numbers, max_size=4))
def test_the_target_survives_filtering_in_the_largest_range(target, guesses):
    game = number_game(-MAX_RANGE, MAX_RANGE)
    assert target in game.candidates([(guess, game.feedback(guess, target)) for guess in guesses])
