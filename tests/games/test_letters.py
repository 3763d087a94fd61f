import copy
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import RULE_SETS, word_game
from wordypy.games.patterns import counted_pattern, membership_pattern

# Few letters, so that repeats, greens and yellows are all common.
words = st.text("ABCD", min_size=4, max_size=4)
lists = st.lists(words, min_size=1, max_size=25, unique=True)
rule_sets = st.sampled_from(list(RULE_SETS))


def history_of(game, target, guesses):
    return [(guess, game.feedback(guess, target)) for guess in guesses]


def refusal(game, guess, history=()):
    try:
        game.judge(guess, history)
    except IllegalGuessError as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("guess", "target", "membership", "counted"),
    [
        ("DRIVE", "DOGGY", "G....", "G...."),
        ("DADDY", "DOGGY", "G.YYG", "G...G"),
        ("GEESE", "THOSE", ".YYGG", "...GG"),
        ("ADDED", "DREAD", "YYYYG", "YY.YG"),
        ("SPEED", "ABIDE", "..YYY", "..Y.Y"),
        ("EERIE", "THERE", "YYY.G", "Y.Y.G"),
    ],
)
def test_the_worked_cases(guess, target, membership, counted):
    found = {rules: word_game(rules, [target]).feedback(guess, target) for rules in RULE_SETS}
    assert found == {
        "wordypy": membership,
        "course": membership,
        "wordle": counted,
        "hard": counted,
    }


@given(words, words)
def test_counted_feedback_marks_as_many_copies_as_both_words_have(guess, target):
    marked = list(zip(guess, counted_pattern(guess, target), strict=True))
    for letter in guess:
        shown = sum(seen == letter and mark != "." for seen, mark in marked)
        assert shown == min(guess.count(letter), target.count(letter))


@given(words, words)
def test_the_two_feedbacks_differ_only_on_repeated_letters(guess, target):
    both = zip(
        guess, membership_pattern(guess, target), counted_pattern(guess, target), strict=True
    )
    for letter, membership, counted in both:
        assert membership == counted or (membership + counted == "Y." and guess.count(letter) > 1)


@pytest.mark.parametrize(
    ("rules", "target", "earlier", "guess", "why"),
    [
        ("wordypy", "DOGGY", ["DRIVE"], "THOSE", "must keep the green D in place 1"),
        ("wordypy", "DOGGY", ["DRIVE"], "DRIVE", None),
        ("course", "DOGGY", ["DRIVE"], "THOSE", "must keep the green D in place 1"),
        ("course", "DOGGY", ["DRIVE"], "DREAD", "must not use R, which was shown absent"),
        ("course", "DOGGY", ["DRIVE"], "DRIVE", "was already guessed"),
        ("course", "ABIDE", ["SPEED"], "KNOLL", None),
        ("wordle", "DOGGY", ["DRIVE"], "THOSE", None),
        ("hard", "KNOLL", ["ALLEY"], "SLOWS", "must hold L 2 times"),
        ("hard", "KNOLL", ["ALLEY"], "ALLEY", None),
        ("hard", "KNOLL", ["LEAST", "SLATE"], "BLAST", None),
        ("hard", "KNOLL", ["LEAST"], "DOGGY", "must hold L"),
        ("hard", "DOGGY", ["DRIVE", "DADDY"], "DREAD", "must keep the green Y in place 5"),
    ],
)
def test_what_each_rule_set_forbids(rules, target, earlier, guess, why):
    game = word_game(rules, [target, guess])
    assert refusal(game, guess, history_of(game, target, earlier)) == (why and f"{guess} {why}.")


@pytest.mark.parametrize(
    ("guess", "why"),
    [
        (None, "must be a string, not None"),
        (list("DOGGY"), "must be a string"),
        ("  ", "is empty"),
        ("dog", "must have 5 letters"),
        ("d0ggy", "A to Z"),
        ("do gy", "A to Z"),
        ("cafés", "A to Z"),
        ("x" * 10_000, "must have 5 letters"),
        ("zzzzz", "ZZZZZ is not in the word list"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_malformed_guess_gets_a_short_reason(guess, why):
    reason = refusal(word_game("wordle", ["DOGGY"]), guess)
    assert why in reason
    assert len(reason) < 80


def test_case_and_spaces_do_not_matter_and_the_list_can_be_waived():
    game = word_game("wordle", ["DOGGY"])
    assert game.judge(" dOggy\n", []) == "DOGGY"
    assert game.judge("zzzzz", [], listed=False) == "ZZZZZ"


@given(rule_sets, lists, st.lists(words, max_size=3))
def test_candidates_are_the_words_that_fit_and_the_target_is_one(rules, listed, guesses):
    game, target = word_game(rules, listed), listed[0]
    history = history_of(game, target, guesses)
    fitting = [word for word in listed if history_of(game, word, guesses) == history]
    assert list(game.candidates(history)) == fitting
    assert target in fitting


@given(rule_sets, lists, st.lists(words, max_size=3))
def test_legal_guesses_agree_with_the_judge_and_include_every_candidate(rules, listed, guesses):
    game, target = word_game(rules, listed), listed[0]
    history = history_of(game, target, [guess for guess in guesses if guess != target])
    legal = list(game.legal_guesses(history))
    assert legal == [word for word in listed if not refusal(game, word, history)]
    assert set(game.candidates(history)) <= set(legal)


@given(rule_sets, words, words)
def test_letters_spell_the_pattern_they_came_from(rules, guess, target):
    game = word_game(rules, [target])
    pattern = game.feedback(guess, target)
    letters = game.results(guess, pattern)
    assert game.pattern(letters) == pattern
    assert "".join(letter.letter for letter in letters) == guess
    assert all(letter.in_word for letter in letters if letter.in_correct_place)


def test_answers_can_always_be_guessed():
    game = word_game("wordle", ["CAT", "DOG"], ["HEN", "DOG"])
    assert (game.words, game.candidates([])) == (("CAT", "DOG", "HEN"), ("HEN", "DOG"))


def test_copies_of_a_bot_share_its_game():
    game = word_game("wordle", ["CAT"])
    assert copy.deepcopy(game) is game


def test_unknown_rules_and_no_attempts_are_refused():
    with pytest.raises(InputError, match="no rules called 'easy'"):
        word_game("easy", ["CAT"])
    with pytest.raises(InputError, match="at least 1 attempt"):
        word_game("wordle", ["CAT"], attempts=0)


@pytest.mark.parametrize("helper", ["narrow", "candidates", "partition", "feedback"])
def test_each_helper_can_be_withheld_from_a_bot_alone(helper):
    game = replace(word_game("wordle", ["CAT"]), lends_helpers=False)
    with pytest.raises(AttributeError, match="withholds"):
        getattr(game.for_bot(), helper)()
    assert game.candidates([("CAT", "GGG")]) == ("CAT",)
