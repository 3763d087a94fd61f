"""What release 1.0 stored opens whole. Its files are in release_1_0/: never make them again."""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.helpers import ROOT
from tests.submissions import bot_source

RELEASE = Path(__file__).parent / "release_1_0"


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


def released_columns(folder):
    with open(folder / "results/grades.csv", encoding="utf-8-sig", newline="") as file:
        return [row[:8] for row in csv.reader(file)]


def test_statistics(wordypy, tmp_path):
    shown = wordypy("stats", "--json", "-", env={"WORDYPY_HOME": str(tmp_path)})
    record = json.loads(shown.stdout)
    assert (record["played"], record["wins"], record["distribution"]) == (4, 1, {"1": 1})


def test_a_strategy_tree(wordypy):
    graded = wordypy("grade", "tree.json", "--words", "assignment/words.txt", "--json", "-")
    [result] = json.loads(graded.stdout)["results"]
    assert (result["wins"], result["total"]) == (61, 149)


def test_an_assignment_file_keeps_its_points(wordypy, tmp_path):
    (tmp_path / "bot.py").write_text(bot_source())
    graded = wordypy("grade", "bot.py", "--assignment", "assignment/assignment.toml")
    assert "Score to expect: 99.52 of 100" in graded.stdout
    assert "25/25" in graded.stdout


def test_a_results_folder_keeps_its_repair_and_its_override(wordypy):
    assert "99.8 of 100, repaired" in wordypy("class", "show", "results", "103").stdout
    shown = wordypy("class", "show", "results", "104").stdout
    assert "55 of 100, overridden" in shown
    assert "Shown working in person." in shown


def test_a_results_folder_exports_its_scores(wordypy, tmp_path):
    assert wordypy("class", "export", "results", "--to", "canvas").returncode == 0
    with open(tmp_path / "results/canvas-grades.csv", encoding="utf-8-sig", newline="") as file:
        scores = [row[-1] for row in csv.reader(file)][2:]
    assert scores == ["99.8", "100", "99.8", "55", "65", "91.02"]


def test_grading_a_class_again_keeps_its_scores(wordypy, tmp_path):
    shutil.rmtree(tmp_path / "results/feedback")
    (tmp_path / "results/grades.csv").unlink()
    assert wordypy("class", "grade", "download.zip", "--out", "results").returncode == 0
    assert released_columns(tmp_path) == released_columns(RELEASE)


def test_a_starter_pack_runs_its_tests(tmp_path):
    """The fixture lacks only the pack's wheel, which is the release itself."""
    zipfile.ZipFile(tmp_path / "starter-pack.zip").extractall(tmp_path / "pack")
    (tmp_path / "pack/my_bot.py").write_text(bot_source())
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"],
        cwd=tmp_path / "pack",
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert "6 passed" in tested.stdout
