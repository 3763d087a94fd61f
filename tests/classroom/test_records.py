"""A damaged or missing record costs that record alone, and is named."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, saved_results, write
from tests.promises.test_stored import RELEASE
from wordypy.classroom.pages.reports import publish
from wordypy.classroom.record.gradebook import Gradebook

pytestmark = classes.SHARES_THE_CLASS
AGAIN = ("grade", "submissions.zip", "--out", "out")
OLD_AGAIN = ("grade", "download.zip", "--out", "results")


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Work in a copy of the class that release 1.0 graded, and get its results folder."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "old"))
    return Path("results")


def spoil(path, how):
    if how == "lose":
        path.unlink()
    else:
        write(path, path.read_bytes()[: path.stat().st_size // 2])


def with_one_wrong_value(data, wrong):
    """Every copy of this JSON in which one value, at any depth, is replaced."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            for value in (wrong, *with_one_wrong_value(data[key], wrong)):
                if value != data[key]:
                    copy = data.copy()
                    copy[key] = value
                    yield copy


@pytest.mark.parametrize("how", ["cut", "lose"])
def test_a_result_is_played_again_and_a_submission_restored(graded, run, how):
    before, gradebook = read_grades(graded), Gradebook(graded)
    work = gradebook.find("103").work
    paths = gradebook.results.file(work), gradebook.store.upload_file(work.upload)
    for path in paths:
        spoil(path, how)
    printed = run(*AGAIN)
    assert all(path.name in printed for path in paths)
    assert "Grading 1 submission." in printed
    assert read_grades(graded) == before


@pytest.mark.slow
def test_a_repair_that_cannot_be_restored_costs_that_student_alone(graded, run):
    fixed = write(Path("fixed.py"), classes.GOOD)
    run("repair", "out", "103", fixed)
    before, gradebook = read_grades(graded), Gradebook(graded)
    work = gradebook.find("103").work
    spoil(gradebook.store.upload_file(work.upload), "cut")
    gradebook.results.file(work).unlink()
    assert "cannot be restored" in run(*AGAIN, status=3)
    assert [who for who, row in read_grades(graded).items() if row != before[who]] == ["103"]
    run("repair", "out", "103", fixed)
    assert read_grades(graded) == before


def test_a_wrong_value_anywhere_in_a_result_is_noticed(graded):
    gradebook = Gradebook(graded)
    work = gradebook.find("103").work
    path = gradebook.results.file(work)
    for data in with_one_wrong_value(json.loads(path.read_bytes()), None):
        write(path, json.dumps(data))
        assert gradebook.results.final(work) is None
    assert list(gradebook.results.damage) == [f"{path} is damaged."]


@pytest.mark.slow
@pytest.mark.parametrize("wrong", [None, ["?"]])
def test_a_wrong_value_in_a_released_result_never_moves_a_score(released, wrong):
    gradebook = Gradebook(released)
    scores = [grade.points for grade in gradebook.grades()]
    for path in [*released.glob("*/*/games-8f*"), *released.glob("*/*/checks-a7*")]:
        sound = path.read_bytes()
        for data in with_one_wrong_value(json.loads(sound), wrong):
            write(path, json.dumps(data))
            gradebook.results.damage.clear()
            gradebook.grades()
            if not gradebook.results.damage:
                assert [grade.points for grade in publish(gradebook)] == scores
        write(path, sound)


@pytest.mark.parametrize("how", ["cut", "lose"])
@pytest.mark.parametrize("name", ["register.json", "adjustments.json"])
def test_the_seed_and_the_changes_by_hand_have_a_second_copy(graded, run, name, how):
    run("override", "out", "103", "61", "--reason", "A slip")
    before = read_grades(graded), saved_results(graded)
    spoil(graded / "records" / name, how)
    assert name in run("show", "out", "103")
    assert name in run(*AGAIN)
    assert (read_grades(graded), saved_results(graded)) == before
    assert name not in run(*AGAIN)


@pytest.mark.parametrize("how", ["cut", "lose"])
def test_no_new_seed_is_drawn_for_a_register_that_is_gone(released, run, how):
    before = saved_results(released)
    spoil(released / "records/register.json", how)
    assert "register.json" in run(*OLD_AGAIN, status=2)
    assert "nothing is played again" in run(*OLD_AGAIN, "--seed", 7)
    assert saved_results(released) == before


def test_an_override_is_not_dropped_in_silence(released, run):
    path = released / "records/adjustments.json"
    write(path, path.read_text().replace("55.0", "null"))
    assert "adjustments.json is damaged" in run(*OLD_AGAIN, status=2)


@pytest.mark.parametrize("how", ["cut", "lose"])
@pytest.mark.parametrize("name", ["assignment.toml", "words.txt", "roster.csv"])
def test_lost_settings_are_asked_for_again(graded, run, name, how):
    before = read_grades(graded)
    spoil(graded / "records" / name, how)
    assert name in run(*AGAIN, status=2)
    assert name in run("export", "out", "--to", "canvas", status=2)
    run(*AGAIN, "--assignment", "assignment.toml", "--roster", "roster.csv")
    assert read_grades(graded) == before


@pytest.mark.parametrize("how", ["cut", "lose"])
def test_export_names_a_lost_record_of_the_reference_bots(graded, run, how):
    (path,) = graded.glob("records/results/consistent-*")
    spoil(path, how)
    printed = run("export", "out", "--to", "canvas", status=2)
    assert path.name in printed
    assert printed.endswith("Run `class grade` again.\n")


def test_a_read_only_folder_is_bad_input(graded, run, monkeypatch):
    # No file mode stops root, as which these tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "results")
    assert "read-only" in run(*AGAIN, status=2)
    assert "read-only" in run("override", "out", "103", "61", "--reason", "A slip", status=2)
    assert "0 of 100" in run("show", "out", "103")


@pytest.mark.slow
def test_released_results_stand_until_they_are_regraded(released, run):
    for path in released.glob("records/results/checks-*"):  # As if that release had misjudged.
        write(path, path.read_text().replace('"status": "passed"', '"status": "failed"', 1))
    assert "nothing is played again" in run(*OLD_AGAIN)
    assert "WordyPy 1.0.0" in run("show", "results", "101")
    before = read_grades(released)

    printed = run(*OLD_AGAIN, "--regrade")
    after = read_grades(released)
    assert after["101"]["score"] != before["101"]["score"]
    for who, row in after.items():
        line = f"({who}): from {before[who]['score']} to {row['score']}\n"
        assert (line in printed) == (row["score"] != before[who]["score"])
    assert "WordyPy 1.0.0" not in run("show", "results", "101")
    assert (after["103"]["status"], after["104"]["score"]) == ("repaired", "55")


def test_released_results_do_not_stand_under_another_rule_for_unplayed_games(released):
    path = released / "records/assignment.toml"
    write(path, path.read_text().replace("[limits]", "[limits]\nunplayed = 'estimated'"))
    assert not any(grade.result for grade in Gradebook(released).grades())
