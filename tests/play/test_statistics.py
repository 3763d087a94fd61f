import pytest

from wordypy.play.store import Statistics, summarise


def test_no_games_make_an_empty_record():
    assert summarise([]) == Statistics(0, 0, 0, 0, {})


@pytest.mark.parametrize(
    ("games", "current", "best"),
    [("W", 1, 1), ("L", 0, 0), ("WWL", 0, 2), ("WWWWWWLW", 1, 6), ("WLWW", 2, 2)],
)
def test_a_loss_ends_a_streak(games, current, best):
    record = summarise([(game == "W", 6) for game in games])
    assert (record.played, record.wins) == (len(games), games.count("W"))
    assert (record.current_streak, record.best_streak) == (current, best)


def test_the_distribution_counts_wins_only():
    record = summarise([(True, 4), (False, 6), (True, 2), (True, 4)])
    assert list(record.distribution.items()) == [(2, 1), (4, 2)]
