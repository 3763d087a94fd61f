import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import platformdirs
import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from platformdirs.windows import Windows

from tests.helpers import ROOT
from wordypy.errors import InputError
from wordypy.play.store import read_statistics, record_game, statistics_file

SYSTEMS = {"linux": Unix, "darwin": MacOS, "win32": Windows}

# Waits for a line, then records games, and prints a line for each one that is safely stored.
WRITER = """
import sys
from pathlib import Path
from wordypy.play.store import record_game
print("ready", flush=True)
input()
for _ in range(int(sys.argv[2])):
    record_game(Path(sys.argv[1]), "wordle", True, 3, lambda warning: None)
    print("saved", flush=True)
"""

# Stops for good with half a transaction spilled into the file.
STUCK_WRITER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.executemany("INSERT INTO games VALUES (NULL, 'wordle', 0, 6)", [()] * 5000)
print("ready", flush=True)
input()
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "statistics.sqlite3"


def start(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1, cwd=ROOT)
    assert process.stdout.readline() == "ready\n"
    return process


def win(path, warn=pytest.fail):
    return record_game(path, "wordle", True, 3, warn)


def played(path):
    return read_statistics(path, "wordle", pytest.fail).played


def set_aside(path):
    return [file.read_bytes() for file in path.parent.glob("*.damaged-*")]


def test_each_rule_set_has_its_own_record(path):
    win(path)
    assert record_game(path, "hard", False, 6, pytest.fail).played == 1
    assert win(path).current_streak == 2


def test_reading_makes_no_file(path):
    assert played(path) == 0
    assert not path.exists()


@pytest.mark.parametrize(
    "damage",
    [b"", pytest.param(b"not a database" * 99, marks=pytest.mark.slow)],
    ids=["new", "damaged"],
)
def test_games_that_end_at_once_are_all_kept(path, damage):
    if damage:
        path.write_bytes(damage)
    writers = [start(WRITER, path, 10) for _ in range(5)]
    for writer in writers:
        writer.stdin.write("\n")
    assert [writer.communicate()[0] for writer in writers] == ["saved\n" * 10] * 5
    assert played(path) == 50
    assert set_aside(path) == ([damage] if damage else [])


def test_a_kill_loses_no_game_that_was_saved(path):
    for _ in range(4):
        before = played(path)
        writer = start(WRITER, path, 10**6)
        writer.stdin.write("\n")
        assert writer.stdout.readline() == "saved\n"
        writer.kill()
        with writer:
            saved = 1 + writer.stdout.read().count("saved")
        assert played(path) - before in (saved, saved + 1)


def test_a_kill_halfway_through_a_write_is_undone(path):
    win(path)
    size = path.stat().st_size
    with start(STUCK_WRITER, path) as writer:
        writer.kill()
    assert path.stat().st_size > size
    assert win(path).played == 2


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b"x"),
        lambda path: path.write_text("my notes\n" * 200),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 4096),
        lambda path: run_sql(path, "DROP TABLE games"),
        lambda path: run_sql(path, "PRAGMA user_version = 0"),
        lambda path: run_sql(path, "PRAGMA ignore_check_constraints=1; UPDATE games SET won='?'"),
    ],
    ids=["one byte", "text", "cut short", "bad page", "no table", "not ours", "bad row"],
)
def test_a_damaged_file_is_set_aside_and_named(path, spoil):
    win(path)
    spoil(path)
    damaged, warnings = path.read_bytes(), []
    assert win(path, warnings.append).played == 1
    [aside] = path.parent.glob("*.damaged-*")
    assert aside.read_bytes() == damaged
    assert [str(aside) in warning for warning in warnings] == [True]


def test_a_second_damaged_file_does_not_replace_the_first(path):
    for content in (b"first", b"second"):
        path.write_bytes(content)
        win(path, lambda warning: None)
    assert sorted(set_aside(path)) == [b"first", b"second"]


def test_random_damage_is_survived_or_refused_clearly(path):
    win(path)
    sound, chance = path.read_bytes(), random.Random(0)
    for place in [*range(0, 110, 2), *range(3900, 4110, 7), *range(len(sound) - 14, len(sound))]:
        path.write_bytes(sound[:place] + chance.randbytes(1) + sound[place + 1 :])
        try:
            assert win(path, lambda warning: None).played in (1, 2)
        except InputError as error:
            assert str(path) in str(error)


def test_a_newer_schema_is_refused_and_left_alone(path):
    run_sql(path, "CREATE TABLE future (anything); PRAGMA user_version = 2")
    before = path.read_bytes()
    for use in (win, played):
        with pytest.raises(InputError, match="newer WordyPy"):
            use(path)
    assert (path.read_bytes(), set_aside(path)) == (before, [])


def test_a_busy_file_is_not_taken_for_a_damaged_one(path, monkeypatch):
    monkeypatch.setattr("wordypy.play.store.WAIT_SECONDS", 0)
    win(path)
    with start(STUCK_WRITER, path) as writer:
        with pytest.raises(InputError, match="locked"):
            win(path)
        writer.kill()
    assert (played(path), set_aside(path)) == (1, [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows itself says where its folder is")
@pytest.mark.parametrize(
    ("platform", "variables", "folder"),
    [
        ("linux", {}, ".local/share/wordypy"),
        ("linux", {"XDG_DATA_HOME": "data"}, "data/wordypy"),
        ("darwin", {}, "Library/Application Support/wordypy"),
        ("darwin", {"XDG_DATA_HOME": "data"}, "Library/Application Support/wordypy"),
        ("win32", {"LOCALAPPDATA": "local"}, "local/wordypy"),
        ("win32", {"LOCALAPPDATA": "local", "WORDYPY_HOME": "mine"}, "mine"),
    ],
)
def test_the_file_is_found_where_it_has_always_been(
    monkeypatch, tmp_path, platform, variables, folder
):
    win(stored := tmp_path / folder / "statistics.sqlite3")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(platformdirs, "PlatformDirs", SYSTEMS[platform])
        patch.setattr(platformdirs.windows, "get_win_folder", lambda _: os.environ["LOCALAPPDATA"])
        patch.setenv("HOME", str(tmp_path))
        for name in ("WORDYPY_HOME", "XDG_DATA_HOME", "LOCALAPPDATA"):
            patch.setenv(name, str(tmp_path / variables[name]) if name in variables else "")
        found = statistics_file()
    assert found == stored
