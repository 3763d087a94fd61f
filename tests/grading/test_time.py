"""A grade belongs to the bot, not to the machine: what happens when the total time runs out."""

from dataclasses import replace

import pytest

from tests.grading.classes import bot_class
from tests.helpers import some_words
from tests.submissions import bot_source, games, settings_for, submission
from wordypy.evaluation.evaluate import check_bot, evaluate
from wordypy.execution.launch import open_player
from wordypy.games import word_game
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import Lots, fair_pieces

WORDS = some_words(400)
CHOICES = {"first": "self.words[0]", "random": "random.choice(self.words)"}


SLOW_BOTS = [
    pytest.param(choice, load, id=f"{name}-{load.__name__}", marks=marks)
    for name, choice in CHOICES.items()
    for load, marks in ((bot_class, ()), (submission, pytest.mark.slow))
]


def bot(choice, pause=0, guess="", load=bot_class):
    dawdle = f"end = time.process_time() + {pause}\nwhile time.process_time() < end: pass\n"
    return load(bot_source("import random, time", guess=f"{dawdle}{guess}\nreturn {choice}"))


def three_attempts(**options):
    settings = settings_for(WORDS, **options)
    return replace(settings, game=replace(settings.game, attempts=3), finds_causes=False)


def run(bot, **limits):
    return evaluate(bot, replace(three_attempts(**limits), checks=True))


def all_lots(bot, settings):
    lots = Lots(bot, settings, began=0)
    lots.play_to_the_end()
    return lots


def test_a_move_that_is_shorter_than_the_kernels_tick_is_timed_in_full():
    work = "end = time.thread_time() + 0.001\nwhile time.thread_time() < end: pass"
    settings = settings_for()
    source = submission(bot_source("import time", guess=work))
    with open_player(source, settings.game, settings.limits) as player:
        opening = player.move(0, (), 1).guess
        feedbacks = settings.game.unsolved(opening, settings.targets)
        moves = [player.move(0, ((opening, each),), 1, keep=True) for each in feedbacks]
    assert len(moves) > 5
    assert min(moved.activity.seconds for moved in moves) > 0.0009


@pytest.mark.slow
@pytest.mark.parametrize(("choice", "load"), SLOW_BOTS)
def test_a_slow_bot_is_estimated_from_a_fair_sample_with_a_margin(choice, load):
    whole = run(bot(choice)).result
    result, checks = run(bot(choice, pause=0.004, load=load), time=0.7)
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
    held = []
    for seed in range(10):
        lots = all_lots(bot(choice), three_attempts(seed=seed))
        true_rate = sum_up(lots).win_rate
        for piece in reversed(list(fair_pieces(lots.settings))[1:]):
            for target in piece:
                del lots.walked.plays[target]
            cut = sum_up(lots)
            assert cut.estimated
            held.append(abs(cut.win_rate - true_rate) <= cut.win_rate_margin)
    assert sum(held) >= 0.95 * len(held) > 100


@pytest.mark.slow
@pytest.mark.parametrize(("choice", "load"), SLOW_BOTS)
def test_games_that_count_as_lost_pass_no_check(choice, load):
    result, checks = run(bot(choice, pause=0.004, load=load), time=0.7, unplayed="lost")
    assert (result.partial, result.estimated) == (True, False)
    assert result.win_rate == result.wins / 400
    assert result.uses_randomness or result.win_rate_margin == 0
    assert "count as lost" in result.doubts[0]
    assert "unplayed" in checks.checks[3].reason
    assert checks.checks[3].status == "failed"


def test_games_that_count_as_lost_widen_no_margin():
    """The cut is made here, after eight lots, since in a real run the machine's speed makes it."""

    def cut(unplayed):
        lots = all_lots(bot(CHOICES["random"]), three_attempts(unplayed=unplayed))
        for lot in list(lots.settings.lots.values())[8:]:
            for target in lot:
                del lots.walked.plays[target]
        return sum_up(lots)

    lost, estimated = cut("lost"), cut("estimated")
    assert lost.win_rate == pytest.approx(estimated.win_rate * estimated.counted / 400)
    assert 0 < lost.win_rate_margin <= estimated.win_rate_margin * estimated.counted / 400 + 1e-9


def test_legal_is_judged_on_every_graded_game():
    result, checks = run(
        bot(CHOICES["random"], guess="if self.turn == 1 and random.random() < 0.3: return 'ZZZZZ'")
    )
    assert checks.checks[3].failed_share == result.losses["illegal_guess"] / 400


def test_a_private_game_that_breaks_is_counted_but_never_quoted():
    source = bot_source(guess=f"assert self.words[0] != {WORDS[19]!r}, self.words")
    public = word_game("wordypy", ["DOGGY", "DRIVE"])
    result, checks = evaluate(
        bot_class(source), replace(settings_for(WORDS[:20]), public_game=public, checks=True)
    )
    assert (result.losses["crash"], checks.checks[3].failed_share) == (1, 1 / 20)
    assert not any(word in repr(checks) for word in WORDS[:20])


def test_a_broken_public_game_is_not_called_a_graded_one():
    source = bot_source(guess="assert self.words[0] != 'DRIVE'")
    public = word_game("wordypy", ["DOGGY", "DRIVE"])
    result, checks = evaluate(
        bot_class(source), replace(settings_for(WORDS[:20]), public_game=public, checks=True)
    )
    assert (result.losses, checks.checks[3].failed_share) == ({}, 1 / 20)
    assert "No graded game went wrong" in checks.checks[3].reason


@pytest.mark.slow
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
