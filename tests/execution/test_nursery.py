"""A worker that a nursery forks must be as good as a new Python."""

import os
import signal
import sys

import pytest

from tests.submissions import FEW_WORDS, bot_source, games, grade_briefly, settings_for, submission
from wordypy.errors import GraderError
from wordypy.evaluation.evaluate import check_bot
from wordypy.execution.launch import open_player
from wordypy.execution.process import child, forked

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a nursery")
SETTINGS = settings_for(FEW_WORDS[:5])


@pytest.fixture
def nurseries(monkeypatch):
    """Those that are idle."""
    idle = []
    monkeypatch.setattr(forked, "_idle", idle)
    forked.keep_nurseries()
    yield idle
    forked.release_nurseries()


def player_of(source):
    return open_player(submission(source), SETTINGS.game, SETTINGS.limits, shows_output=True)


def test_one_nursery_gives_the_games_and_the_confinement_of_new_pythons(request, monkeypatch):
    source = bot_source("import random", guess="return random.choice(list(set(self.words)))")
    with monkeypatch.context() as patch:
        patch.setattr(child, "are_nurseries_kept", lambda: False)
        usual = grade_briefly(source)
    nurseries = request.getfixturevalue("nurseries")
    for _ in range(2):
        result = grade_briefly(source)
        assert (games(result), result.isolation) == (games(usual), usual.isolation)
    assert len(nurseries) == 1


def test_a_grade_starts_python_once_and_leaves_no_nursery_behind(monkeypatch):
    started = []

    class NotedNursery(forked.Nursery):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            started.append(self.process)

    monkeypatch.setattr(forked, "Nursery", NotedNursery)
    assert check_bot(submission(bot_source()), SETTINGS).passed
    [process] = started
    assert process.returncode is not None


def test_each_bot_has_a_home_of_its_own(nurseries):
    source = bot_source("import os; print(os.path.samefile(os.environ['HOME'], '.'))")
    for _ in range(2):
        with player_of(source) as player:
            assert player.move(0, (), 1).activity.printed == "True\n"


def test_the_death_of_a_nursery_is_no_grade_and_the_next_bot_has_another(nurseries):
    grade_briefly(bot_source())
    [nursery] = nurseries
    with player_of(bot_source(record="while True: pass")) as player:
        guess = player.move(0, (), 1).guess
        os.kill(nursery.process.pid, signal.SIGKILL)
        with pytest.raises(GraderError, match="was killed"):
            player.move(0, ((guess, "....."),), 10)
    nursery.process.wait()
    nursery.socket.close()
    assert grade_briefly(bot_source()).win_rate == 1
