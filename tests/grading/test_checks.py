from dataclasses import replace
from itertools import permutations

import pytest

from tests.grading.careless import careless
from tests.grading.classes import bot_class
from tests.helpers import some_words
from tests.submissions import LETTER, bot_source, notebook, settings_for, submission
from wordypy import MatchBot
from wordypy.evaluation.evaluate import check_bot
from wordypy.games import word_game
from wordypy.games.small_games import fair_game
from wordypy.grading.checks import CHECK_CODES
from wordypy.grading.settings import Settings
from wordypy.submissions.reference import reference_class

FAULTY = [
    ("loads", "class Bot:\n  def makeguess(self): pass", "make_guess"),
    ("loads", bot_source(guess="1 / 0"), "ZeroDivisionError"),
    ("letter", LETTER.replace("def is_in_word", "def in_the_word") + bot_source(), "is_in_word"),
    (
        "letter",
        LETTER.replace("return self.in_word", "return self.is_in_word") + bot_source(),
        "False",
    ),
    (
        "letter",
        LETTER.replace("self.in_word = False", "self.in_word = True") + bot_source(),
        "start",
    ),
    ("letter", LETTER.replace(", character", "") + bot_source(), "TypeError"),
    ("word_list", bot_source(guess="if self.turn == 1: return 'ABACK'"), "not in the word list"),
    ("word_list", bot_source().replace("open(path)", "open('words.txt')"), "not in the word list"),
    ("letter", {"a.ipynb": notebook(LETTER.replace("Letter:", "Letter"), bot_source())}, "Syntax"),
    ("legal", bot_source(guess="return"), "always `return`"),
    ("word_list", bot_source().replace(".upper()", ""), "lower case"),
    ("legal", bot_source(guess="return self.words[0][:4]"), "5 letters"),
    ("legal", careless(green="True", yellow="True", absent="True"), "must keep the green"),
    (
        "legal",
        bot_source(guess="assert self.words[0] != 'WHIRL' and self.words[0][0] != 'W'"),
        "Assert",
    ),
    ("legal", bot_source(guess="while self.words[0][0] == 'W': pass"), "time limit"),
    (
        "adapts",
        careless(green="True", yellow="True", absent="True", fresh="True"),
        "it won 1, and needs 8",
    ),
    (
        "last_feedback",
        bot_source(record="assert not all(r.is_in_correct_place() for r in results)"),
        "was right",
    ),
]


def check(source, rules="wordypy", load=bot_class, **keywords):
    settings = settings_for(rules=rules, move_time=0.5)
    return check_bot(load(source), replace(settings, **{"finds_causes": False} | keywords))


def faulty_cases():
    """Each as a file, and also as a class if it needs no file's loading."""
    for code, source, told in FAULTY:
        is_class = isinstance(source, str) and told != "make_guess" and "words.txt" not in source
        marks = [pytest.mark.slow] if is_class else []
        yield pytest.param(code, source, told, submission, id=f"{code}-file", marks=marks)
        if is_class:
            yield pytest.param(code, source, told, bot_class, id=f"{code}-class")


def test_every_check_has_a_faulty_bot():
    assert {code for code, _, _ in FAULTY} == set(CHECK_CODES)


@pytest.mark.parametrize(("code", "source", "told", "load"), list(faulty_cases()))
def test_the_first_failure_is_that_of_the_cause(code, source, told, load):
    checks = check(source, load=load)
    at = CHECK_CODES.index(code)
    statuses = [each.status for each in checks.checks]
    assert statuses.index("failed") == at
    # Only a Letter that makes the games themselves crash fails a second check.
    failed = {each.code for each in checks.checks if each.status == "failed"}
    assert failed - {code} <= ({"legal"} if code == "letter" else set())
    assert told in checks.checks[at].reason
    assert checks.checks[at].hint
    assert not checks.passed


@pytest.mark.parametrize("choice", ["[0]", "[-1]", "[random.randrange(1)]"])
def test_keeping_greens_and_never_repeating_is_enough(choice):
    checks = check(careless(yellow="True", absent="True").replace("][0]", "]" + choice))
    assert checks.passed
    assert any("ignored a yellow" in advice for advice in checks.advice)


@pytest.mark.parametrize("length", [5, 6, 11])
def test_on_the_fair_list_one_guess_leaves_three_words_with_its_greens(length):
    game = fair_game(word_game("wordypy", ["A" * length]))
    assert (len(game.words), game.length) == (16, length)
    for guess, target in permutations(game.words, 2):
        greens = [place for place in range(length) if guess[place] == target[place]]
        left = [w for w in game.words if w != guess and all(w[p] == guess[p] for p in greens)]
        assert len(left) == 3


@pytest.mark.parametrize(
    "guess", ["return random.choice(self.words)", "return self.words[self.turn - 1]"]
)
def test_a_bot_that_ignores_its_feedback_does_not_adapt(guess):
    checks = check(bot_source(top="import random", guess=guess, record="return"), "wordle")
    assert [each.code for each in checks.checks if each.status == "failed"] == ["adapts"]


def test_a_bot_that_keeps_its_greens_may_repeat_itself_by_chance():
    record = """
        for place, result in enumerate(results):
            if result.is_in_correct_place():
                self.words = [w for w in self.words if w[place] == result.letter]
        return
    """
    guess = "return random.choice(self.words)"
    assert check(bot_source(top="import random", guess=guess, record=record)).passed


def test_a_bot_that_adapts_and_often_crashes_pays_only_for_the_crashes():
    source = bot_source("import random", guess="return random.choice(self.words)")
    source = source.replace("letter in w and w[place] != letter", "letter not in w")
    checks = check_bot(bot_class(source), settings_for(some_words(80))).checks
    assert (checks[3].failed_share > 1 / 2, checks[4].status) == (True, "passed")


def test_the_rule_set_decides_what_is_legal():
    source = careless(absent="True")
    assert check(source).passed
    assert "shown absent" in check(source, "course").checks[3].reason


def test_an_own_letter_can_be_required():
    assert check(LETTER + bot_source(), require_letter=True).passed
    assert check(bot_source(), require_letter=True).checks[1].status == "failed"


@pytest.mark.slow
def test_the_verdict_does_not_depend_on_the_jobs():
    source = submission(careless(green="random.random() < 0.9"))
    first, second = (check_bot(source, settings_for(jobs=n)) for n in (1, 2))
    assert first == second
    assert not first.passed


def test_a_harmless_fault_does_not_take_the_later_checks_with_it():
    checks = check(LETTER.replace("self.in_word = False", "self.in_word = 0") + bot_source())
    assert [each.code for each in checks.checks if each.status != "passed"] == ["letter"]


def test_a_check_that_cannot_be_judged_is_skipped():
    checks = check(LETTER.replace("def is_in_word", "def in_the_word") + bot_source())
    assert [each.status for each in checks.checks[1:]] == [
        "failed",
        "passed",
        "failed",
        "skipped",
        "skipped",
    ]


def test_a_bot_that_lower_cases_its_list_is_told_about_capitals():
    source = bot_source().replace(".upper()", ".lower()")
    assert "capitals" in check(source, load=submission, finds_causes=True).checks[3].hint


@pytest.mark.slow
def test_a_bot_that_searches_a_made_up_list_in_vain_is_judged_on_a_real_one():
    search = "while self.turn == 1 and not any(w[1] not in 'AEIOU' for w in self.words): pass"
    assert check(bot_source(guess=search), load=submission).passed


def test_a_letter_that_cannot_be_made_fails_its_own_check_alone():
    checks = check(LETTER.replace("character):", "character, green, yellow):") + bot_source())
    assert [each.code for each in checks.checks if each.status != "passed"] == ["letter"]


def test_a_bot_that_keeps_the_path_from_its_base_class_fails_word_list_alone():
    source = bot_source(top="import wordypy", init="self.words = wordypy.Bot().word_list")
    checks = check(source, load=submission)
    assert [each.code for each in checks.checks if each.status != "passed"] == ["word_list"]
    assert "super().__init__(word_list_file)" in checks.checks[2].hint


def test_an_opening_from_no_list_is_told_as_that():
    _, _, word_list, legal, *_ = check(bot_source(guess="return 'SOARE'")).checks
    assert word_list.reason == "Given the usual list:\nSOARE is not in the word list."
    assert 'if "CRANE" in self.word_list' in word_list.hint
    assert "its first guess went wrong:\nSOARE is not in the word list" in legal.reason
    assert legal.hint == "Guess only words of the list that your bot was given."


@pytest.mark.parametrize(
    ("slip", "hint"),
    [
        ("assert not results[0].is_in_correct_place()", "The same error ends other games"),
        ("assert not all(r.is_in_correct_place() for r in results)", "after the winning guess"),
    ],
)
def test_an_error_after_a_win_is_blamed_on_the_win_only_if_it_is_new(slip, hint):
    assert hint in check(bot_source(record=slip)).checks[5].hint


class BlindMatcher(MatchBot):
    def make_guess(self):
        return self.word_list.pop()


def test_blind_guessing_does_not_adapt_in_the_match_game():
    def verdict(bot):
        settings = Settings(word_game("match", some_words(200), attempts=2), diagnose=False)
        checks = check_bot(bot, settings).checks
        return next(check.status for check in checks if check.code == "adapts")

    assert verdict(BlindMatcher) == "failed"
    assert verdict(reference_class("first", "match")) == "passed"
