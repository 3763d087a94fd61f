"""A grade belongs to the bot, not to the machine: what happens when the total time runs out."""

import math
from dataclasses import replace

import pytest

from tests.helpers import some_words
from tests.submissions import bot_source, games, settings_for, submission
from wordypy.games import word_game
from wordypy.grading.evaluate import Evaluation, check_bot, evaluate, run_step
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import fair_pieces

WORDS = some_words(400)
CHOICES = {"first": "self.words[0]", "random": "random.choice(self.words)"}


def bot(choice, pause=0, guess=""):
    dawdle = f"end = time.process_time() + {pause}\nwhile time.process_time() < end: pass\n"
    return submission(bot_source("import random, time", guess=f"{dawdle}{guess}\nreturn {choice}"))


def run(bot, **limits):
    settings = settings_for(WORDS, **limits)
    return evaluate(bot, replace(settings, game=replace(settings.game, attempts=3), checks=True))


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_a_slow_bot_is_estimated_from_a_fair_sample_with_a_margin(choice):
    whole = run(bot(choice)).result
    result, checks = run(bot(choice, pause=0.004), time=0.7)
    assert result.estimated
    assert 8 <= result.counted < result.games == 400
    assert {str(game) for game in games(result) if game[1] != "unplayed"} <= set(
        map(str, games(whole))
    )
    assert result.win_rate == result.wins / result.counted
    assert result.win_rate_margin > 0
    assert f"fair sample of {result.counted} of the 400" in result.doubts[0]
    assert checks.passed


@pytest.mark.slow
@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_the_margin_holds_the_true_rate_wherever_the_time_runs_out(choice):
    """The machine decides where a real run is cut, so every cut is tried. Each has a 95% margin."""
    usual, held = settings_for(WORDS), []
    for seed in range(10):
        settings = replace(usual, game=replace(usual.game, attempts=3), seed=seed)
        evaluation = Evaluation(bot(choice), settings, math.inf)
        while not evaluation.lots.done:
            step = evaluation.next_step()
            evaluation.record(step, run_step(step))
        true_rate = sum_up(evaluation.lots).win_rate
        for piece in reversed(list(fair_pieces(settings))[1:]):
            for target in piece:
                del evaluation.lots.walked.plays[target]
            cut = sum_up(evaluation.lots)
            assert cut.estimated
            held.append(abs(cut.win_rate - true_rate) <= cut.win_rate_margin)
    assert sum(held) >= 0.95 * len(held) > 100


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_games_that_count_as_lost_widen_no_margin_and_pass_no_check(choice):
    result, checks = run(bot(choice, pause=0.004), time=0.7, unplayed="lost")
    assert (result.partial, result.estimated) == (True, False)
    assert result.win_rate == result.wins / 400
    assert result.win_rate_margin < (0.06 if result.uses_randomness else 1e-9)
    assert "count as lost" in result.doubts[0]
    assert "unplayed" in checks.checks[3].reason
    assert checks.checks[3].status == "failed"


def test_legal_is_judged_on_every_graded_game():
    result, checks = run(
        bot(CHOICES["random"], guess="if self.turn == 1 and random.random() < 0.3: return 'ZZZZZ'")
    )
    assert checks.checks[3].failed_share == result.losses["illegal_guess"] / 400


def test_a_private_game_that_breaks_is_counted_but_never_quoted():
    source = bot_source(guess=f"assert self.words[0] != {WORDS[19]!r}, self.words")
    public = word_game("wordypy", ["DOGGY", "DRIVE"])
    result, checks = evaluate(
        submission(source), replace(settings_for(WORDS[:20]), public_game=public, checks=True)
    )
    assert (result.losses["crash"], checks.checks[3].failed_share) == (1, 1 / 20)
    assert not any(word in repr(checks) for word in WORDS[:20])


def test_check_stops_at_the_first_hang():
    source = bot_source(record="while True: pass")
    checks = check_bot(submission(source), settings_for(WORDS, move_time=0.2))
    assert [each.status for each in checks.checks] == [
        "passed",
        "skipped",
        "skipped",
        "failed",
        "skipped",
        "skipped",
    ]
    assert "while True" in checks.checks[3].reason
