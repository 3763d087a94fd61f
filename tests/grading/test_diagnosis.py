from dataclasses import replace

import pytest

from benchmarks.causes import as_class
from tests.grading.careless import careless
from tests.helpers import some_words
from tests.submissions import bot_source, grade_bot, settings_for
from wordypy.engine import Play
from wordypy.evaluation.evaluate import evaluate
from wordypy.games import word_game
from wordypy.grading.faults import diagnose, faults_by_target
from wordypy.grading.results import Cause, Fault
from wordypy.submissions.reference import reference_class

WORDS = some_words(200)
FAMILY = ["BILLS", "DILLS", "FILLS", "GILLS", "HILLS", "KILLS", "MILLS", "PILLS"]

HABITS = {
    "dropped_green": careless(green="True"),
    "reused_absent": careless(absent="True"),
    "ignored_yellow": careless(yellow="w[place] != letter"),
    "retried_yellow": careless(yellow="letter in w"),
    "repeated_guess": careless(yellow="letter in w", fresh="True"),
    "ran_out_of_candidates": careless(
        green="w[place] == letter and w[place - 1] != letter and w < 'P'"
    ),
}


@pytest.mark.parametrize("code", HABITS)
def test_each_habit_is_named_first(code):
    # Only a cause can show that the bot ran out of words.
    chosen = replace(settings_for(WORDS), finds_causes=code == "ran_out_of_candidates")
    faults = evaluate(as_class(HABITS[code]), chosen).result.faults
    assert faults[0].code == code
    assert faults[0].count > 5


def test_a_family_is_named_with_its_game():
    [fault] = grade_bot(as_class(bot_source()), settings_for(FAMILY)).faults
    assert (fault.code, fault.count, fault.lost, fault.target) == ("walked_family", 2, 2, "MILLS")
    assert "BILLS, DILLS, FILLS" in fault.detail


def test_games_are_counted_once_and_the_shortest_is_shown():
    game = word_game("wordle", ["CRANE", "MOIST", "MOSSY", "CLOUD"])
    plays = [
        Play("MOIST", "won", ["CRANE", "CRANE", "CRANE", "MOIST"]),
        Play("MOSSY", "won", ["CRANE", "CRANE", "MOSSY"]),
        Play("CLOUD", "won", ["CRANE", "CLOUD"]),
    ]
    assert diagnose(game, plays) == [
        Fault("repeated_guess", 2, 0, "MOSSY", 2, "CRANE was already guessed.")
    ]


def test_a_lost_game_is_shown_before_a_shorter_win_and_every_game_can_be_found():
    game = word_game("wordle", ["CRANE", "MOIST", "MOSSY", "CLOUD"], attempts=4)
    plays = [
        Play("MOIST", "out_of_attempts", ["CRANE", "MOSSY", "MOSSY", "MOSSY"]),
        Play("MOSSY", "won", ["CRANE", "CRANE", "MOSSY"]),
        Play("CLOUD", "won", ["CRANE", "CLOUD"]),
    ]
    [fault] = diagnose(game, plays)
    assert (fault.target, fault.turn, fault.count, fault.lost) == ("MOIST", 3, 2, 1)
    assert faults_by_target(game, plays) == {
        "MOIST": {"repeated_guess": 3},
        "MOSSY": {"repeated_guess": 2},
    }


@pytest.mark.parametrize("rules", ["wordypy", "wordle"])
@pytest.mark.parametrize(
    "name", ["entropy", *(pytest.param(n, marks=pytest.mark.slow) for n in ("minimax", "search"))]
)
def test_a_deliberate_probe_is_no_fault(name, rules):
    chosen = settings_for(sorted({*WORDS, *FAMILY}), rules)
    result = grade_bot(reference_class(name, "letter"), chosen)
    game = chosen.game
    assert any(
        game.feedback(play.guesses[0], play.guesses[1])
        != game.feedback(play.guesses[0], play.target)
        for play in result.plays
        if len(play.guesses) > 1
    ), "the bot never probed"
    assert {fault.code for fault in result.faults} <= {"walked_family"}


def test_a_typo_is_not_mistaken_for_running_out():
    game = word_game("wordle", FAMILY)
    plays = [Play("MILLS", "crash", ["BILLS"], error=name) for name in ("IndexError", "NameError")]
    dropped = [Cause("bot.py", None, 1, "", "target_dropped")]
    assert faults_by_target(game, plays[:1], dropped) == {"MILLS": {"ran_out_of_candidates": 2}}
    assert faults_by_target(game, plays[:1], []) == {}
    assert faults_by_target(game, plays[1:], dropped) == {}
    refused = Play("MILLS", "illegal_guess", ["BILLS"], rejected="ZZ")
    assert faults_by_target(game, [refused], dropped) == {}
    typo = as_class(bot_source(guess="if self.turn > 1: self.wrods"))
    assert evaluate(typo, settings_for()).result.faults == []


@pytest.mark.parametrize(
    ("play", "attempts", "faults"),
    [
        (Play("DILLS", "won", ["BILLS", "FUDGB", "DILLS"]), 6, set()),
        (
            Play("DILLS", "out_of_attempts", ["BILLS", "FUDGB"]),
            2,
            {"dropped_green", "reused_absent"},
        ),
        (
            Play("DILLS", "illegal_guess", ["BILLS"], rejected="FUDGB"),
            6,
            {"dropped_green", "reused_absent"},
        ),
    ],
    ids=["useful", "on the last attempt", "against the rules"],
)
def test_a_probe_is_excused_only_if_what_it_shows_can_be_used(play, attempts, faults):
    game = word_game("wordle", [*FAMILY, "FUDGB"], attempts=attempts)
    assert {fault.code for fault in diagnose(game, [play])} == faults


def test_guesses_that_miss_in_two_places_are_no_family():
    game = word_game("wordle", ["BALLS", "CULLS", "DILLS"], attempts=2)
    assert diagnose(game, [Play("DILLS", "out_of_attempts", ["BALLS", "CULLS"])]) == []


@pytest.mark.parametrize(
    ("guesses", "is_a_walk"),
    [
        (["CRANE", "BILLS", "DILLS"], True),
        (["BUDGE", "BILLS", "DILLS"], False),  # BUDGE left only FILLS.
        (["CRANE", "BILLS", "BILLS"], False),
    ],
)
def test_a_walk_is_through_words_that_could_still_be_the_target(guesses, is_a_walk):
    game = word_game("wordle", ["BILLS", "DILLS", "FILLS", "BUDGE", "CRANE"], attempts=3)
    faults = diagnose(game, [Play("FILLS", "out_of_attempts", guesses)])
    assert ("walked_family" in [fault.code for fault in faults]) == is_a_walk
