"""The audit must notice any game that a fresh bot would not have played, in any batch."""

from dataclasses import replace

import pytest

from tests.grading.classes import bot_class
from tests.helpers import some_words
from tests.submissions import bot_source, games, grade_bot, settings_for
from wordypy.execution.launch import open_player
from wordypy.grading.audit import audit
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import Lots
from wordypy.grading.results import Audit
from wordypy.grading.walk import Pace, Walked

SETTINGS = settings_for(some_words(200), move_time=0.2)
FIRST_LOT, *_, LAST_LOT = SETTINGS.lots.values()
PLAIN = bot_source()
RANDOM = bot_source("import random", guess="return random.choice(self.words)")


@pytest.fixture(scope="module")
def plays():
    return {play.target: play for play in grade_bot(bot_class(PLAIN), SETTINGS).plays}


def audit_of(plays, source=PLAIN, opening=0.0, is_first=True):
    with open_player(bot_class(source), SETTINGS.game, SETTINGS.limits) as player:
        return audit(player, SETTINGS, Walked(Pace(opening=opening), plays), is_first=is_first)


@pytest.mark.parametrize("source", [PLAIN, RANDOM], ids=["plain", "random"])
def test_a_sound_bot_has_24_games_audited(source):
    result = grade_bot(bot_class(source), SETTINGS)
    assert (result.audit, result.messages) == (Audit(24, 0), [])


@pytest.mark.parametrize("target", [FIRST_LOT[-1], LAST_LOT[-1]])
@pytest.mark.parametrize("change", [{"outcome": "crash"}, {"guesses": ["OTHER"]}])
def test_another_outcome_or_another_guess_is_a_difference(plays, target, change):
    assert audit_of(plays | {target: replace(plays[target], **change)}) == Audit(24, 1)


def test_a_game_that_hung_is_not_waited_for_again(plays):
    hung = replace(plays[LAST_LOT[-1]], outcome="timeout")
    assert audit_of(plays | {hung.target: hung}) == Audit(23, 0)


def test_a_fresh_bot_that_runs_out_of_time_differs_only_by_its_guesses(plays):
    assert audit_of(plays, bot_source(record="while True: pass")) == Audit(1, 0)


def test_fresh_bots_that_disagree_with_each_other_blame_no_copy(plays):
    unseeded = RANDOM.replace("random.choice", "random.SystemRandom().choice")
    assert audit_of(plays, unseeded) is None


def test_a_slow_opening_is_audited_in_the_first_batch_only(plays):
    assert audit_of(plays, opening=5).games == 24
    assert audit_of(plays, opening=5, is_first=False) == Audit(0, 0)


def test_a_difference_in_a_late_batch_has_every_game_played_again(plays):
    lots = Lots(bot_class(PLAIN), SETTINGS, began=0)
    lots.record([batch.play() for batch in lots.next_batches(1)])
    [late] = [batch.play() for batch in lots.next_batches(1)]
    late.walked.plays[LAST_LOT[0]] = replace(plays[LAST_LOT[0]], outcome="crash")
    lots.record([late._replace(audit=replace(late.audit, differed=1))])
    lots.play_to_the_end()
    result = sum_up(lots)
    assert {play.target: play for play in result.plays} == plays
    assert result.audit == Audit(48, 1)
    assert "played 1 game unlike a fresh bot" in result.doubts[0]


def test_a_bot_that_first_draws_in_a_later_lot_still_has_each_lots_own_seed(plays):
    seen = {guess for target in FIRST_LOT for guess in plays[target].guesses}
    draw = f"if self.words[0] not in {sorted(seen)}: return random.choice(self.words)"
    late = bot_source("import random", guess=draw)
    result = grade_bot(bot_class(late), SETTINGS)
    assert result.uses_randomness
    assert (len(games(result)), result.audit.differed, result.partial) == (200, 0, False)
    assert audit_of({play.target: play for play in result.plays}, late) == Audit(24, 0)
