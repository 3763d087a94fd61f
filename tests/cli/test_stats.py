import json
import sqlite3
from contextlib import closing

import pytest

from wordypy.play.store import record_game


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "home" / "statistics.sqlite3"
    for won, guesses in [(True, 3), (True, 4), (False, 6), (True, 3)]:
        record_game(path, "wordle", won, guesses, pytest.fail)
    return path


def test_the_record_is_shown_and_written_as_json(wordypy, path, tmp_path):
    shown = wordypy("stats", "--json", "stats.json", env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert "played 4, wins 3 (75.0%), current streak 1, best streak 2" in shown
    assert f"  3 |{'#' * 30} 2\n  4 |{'#' * 15} 1\n" in shown
    assert json.loads((tmp_path / "stats.json").read_text()) == {
        "format": 1,
        "played": 4,
        "wins": 3,
        "current_streak": 1,
        "best_streak": 2,
        "distribution": {"3": 2, "4": 1},
    }


def test_other_rules_have_no_games_yet(cli, path):
    assert cli("stats", "--rules", "hard").stdout.startswith("No games yet under the hard rules")


def test_json_never_overwrites_the_statistics(cli, path):
    before = path.read_bytes()
    assert cli("stats", "--json", path).returncode == 2
    assert path.read_bytes() == before


def test_a_damaged_file_is_named_and_the_json_stays_clean(cli, path):
    path.write_text("oops")
    ran = cli("stats", "--json", "-")
    [aside] = path.parent.glob("*.damaged-*")
    assert aside.name in ran.stderr
    assert json.loads(ran.stdout)["played"] == 0


def test_a_newer_schema_stops_stats_but_not_a_game(cli, path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    stats = cli("stats")
    game = cli("play", "--rules", "number", "--range", 7, 7, input="7\n")
    assert (stats.returncode, game.returncode) == (2, 0)
    assert "newer WordyPy" in stats.stderr
    assert "newer WordyPy" in game.stderr
    assert "You won in 1 guess!" in game.stdout
    assert path.read_bytes() == before
