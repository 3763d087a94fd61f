"""What release 1.1 stored opens whole. Its files are in release_1_1/: never make them again."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.submissions import bot_source

RELEASE = Path(__file__).parent / "release_1_1"


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


def grades(folder):
    with open(folder / "results/grades.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_statistics(wordypy, tmp_path):
    shown = wordypy("stats", "--json", "-", env={"WORDYPY_HOME": str(tmp_path)})
    record = json.loads(shown.stdout)
    assert (record["played"], record["wins"], record["distribution"]) == (4, 2, {"1": 1, "4": 1})


def test_a_strategy_tree(wordypy):
    graded = wordypy("grade", "tree.json", "--words", "assignment/words.txt", "--json", "-")
    [result] = json.loads(graded.stdout)["results"]
    assert (result["wins"], result["total"]) == (41, 94)


def test_a_tree_that_starts_from_clues_is_known_for_what_it_is(wordypy):
    graded = wordypy("grade", "tree-from-clues.json", "--words", "assignment/words.txt")
    assert graded.returncode == 2
    assert "clues" in graded.stderr


@pytest.mark.parametrize("folder", ["assignment", "results/records"])
def test_an_assignment_file_keeps_its_lists_its_tests_and_its_points(wordypy, tmp_path, folder):
    """The one in the records has every setting written out."""
    (tmp_path / "bot.py").write_text(bot_source())
    graded = wordypy("grade", "bot.py", "--assignment", f"{folder}/assignment.toml")
    for line in ("of 120", "40/40", "21/21", "6/6", "0/4"):
        assert line in graded.stdout


def test_a_results_folder_keeps_its_decisions(wordypy):
    assert "110.4 of 120, repaired" in wordypy("class", "show", "results", "cy").stdout
    assert "Shown working in person." in wordypy("class", "show", "results", "di").stdout
    assert "First marking" in wordypy("class", "show", "results", "ada").stdout


def test_grading_a_class_again_keeps_every_cell(wordypy, tmp_path):
    (tmp_path / "results/grades.csv").unlink()
    assert wordypy("class", "grade", "download.zip", "--out", "results").returncode == 0
    for now, released in zip(grades(tmp_path), grades(RELEASE), strict=True):
        assert {column: now[column] for column in released} == released
