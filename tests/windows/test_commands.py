"""The main commands give on Windows what they give here."""

import json

import pytest

from tests.classroom.classes import read_grades, write, zipped
from tests.submissions import bot_source, line_of, notebook

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("windows"), pytest.mark.timeout(900)]

RANDOM_BOT = bot_source(top="import random", guess="return random.choice(self.words)")
CRASHING_BOT = bot_source(record="1 / 0")


@pytest.fixture
def class_grade(windows, tmp_path):
    """The arguments that grade a Canvas download, all but the results folder."""
    download = {
        "bomuñoz_101_9001_bot.ipynb": notebook("%time 1 + 1", RANDOM_BOT),
        "cycole_102_9002_bot.py": bot_source(init="1 / 0"),
    }
    write(tmp_path / "download.zip", zipped(download))
    return ("class", "grade", "download.zip", "--assignment", windows.assignment, "--seed", 7)


def test_a_starter_pack_checks_a_bot_with_its_tests_and_names_the_line_of_a_crash(windows):
    write(windows.pack / "my_bot.py", CRASHING_BOT)
    checked = windows.run(windows.python, "grader.py", "check", "my_bot.py", cwd=windows.pack)
    assert checked.returncode == 1, checked.stdout + checked.stderr
    assert f"my_bot.py, line {line_of(CRASHING_BOT, '1 / 0')}" in checked.stdout
    assert "test_plays" in checked.stdout
    assert checked.stderr.count("not confined") == 1


def test_grade_with_two_jobs_plays_the_same_games_as_here(windows, wordypy, tmp_path):
    write(tmp_path / "a.py", RANDOM_BOT)
    write(tmp_path / "b.py", bot_source())
    words = windows.pack / "words.txt"
    command = ("grade", "a.py", "b.py", "--words", words, "--jobs", 2, "--json", "-")
    there = json.loads(windows.wordypy(*command, cwd=tmp_path).stdout)["results"]
    here = json.loads(wordypy(*command).stdout)["results"]
    assert [len(result["plays"]) for result in there] == [20, 20]
    assert [result["plays"] for result in there] == [result["plays"] for result in here]
    assert [result["isolation"] for result in there] == [["process"], ["process"]]


def test_a_class_is_refused_without_a_sandbox(windows, class_grade, tmp_path):
    refused = windows.wordypy(*class_grade, "--out", "results", cwd=tmp_path)
    assert refused.returncode == 3
    assert "WSL 2" in refused.stderr and "--unconfined" in refused.stderr
    assert not (tmp_path / "results").exists()


def test_a_class_graded_unconfined_gets_the_same_grades_as_here(
    windows, class_grade, wordypy, tmp_path
):
    command = (*class_grade, "--unconfined", "--jobs", 2, "--out")
    graded = windows.wordypy(*command, "there", cwd=tmp_path)
    assert graded.returncode == 0, graded.stdout + graded.stderr
    assert graded.stderr.count("not confined") == 1
    assert wordypy(*command, "here").returncode == 0
    there = read_grades(tmp_path / "there")
    assert [row["status"] for row in there.values()] == ["graded", "not_loaded"]
    assert there == read_grades(tmp_path / "here")
