import pytest

from tests.submissions import bot_source, games, grade_briefly


@pytest.fixture(scope="session")
def honest_games():
    result = grade_briefly(bot_source())
    assert result.win_rate == 1
    return games(result)
