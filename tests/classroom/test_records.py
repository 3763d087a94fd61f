"""The record is the truth: the reports follow from it, and damage to it is named."""

import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, saved_results, write
from wordypy.classroom import runs
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.grading.results import Findings

pytestmark = classes.SHARES_THE_CLASS
AGAIN = ("grade", "submissions.zip", "--out", "out")
OVERRIDE = ("override", "out", "103", "61", "--reason", "A slip")


def sql(statement):
    with closing(sqlite3.connect("out/records/class.sqlite3")) as connection, connection:
        return connection.execute(statement).fetchall()


def reports(out):
    paths = [*out.glob("*.*"), *out.glob("feedback/*")]
    return {path.relative_to(out): path.read_bytes() for path in paths}


def test_the_record_alone_gives_every_report_again(graded, run):
    run(*OVERRIDE)
    before, record = reports(graded), graded / "records/class.sqlite3"
    for path in graded.parent.rglob("*"):
        if path.is_file() and path != record:
            path.unlink()
    assert "submissions.zip, with 3 students" in run("show", "out")
    assert reports(graded) == before


def test_the_record_has_a_rollback_journal_and_a_newer_format_is_refused(graded, run):
    assert (sql("PRAGMA journal_mode"), sql("PRAGMA user_version")) == ([("delete",)], [(3,)])
    sql("PRAGMA user_version = 4")
    assert "has format 4" in run(*AGAIN, status=2)


@pytest.mark.parametrize("command", [AGAIN, OVERRIDE, ("export", "out", "--to", "canvas")])
@pytest.mark.parametrize("how", ["cut", "overwritten", "wrong value"])
def test_a_damaged_record_is_named_and_changes_no_grade(graded, run, command, how):
    path, before = graded / "records/class.sqlite3", read_grades(graded)
    if how == "wrong value":
        sql("UPDATE results SET value = replace(value, '\"graded\"', 'null')")
    else:
        write(path, path.read_bytes()[:9000] if how == "cut" else b"Not a database. " * 99)
    assert "class.sqlite3 is damaged" in run(*command, status=2)
    assert read_grades(graded) == before


def test_no_new_seed_is_drawn_for_a_record_that_is_gone(graded, run):
    (graded / "records/class.sqlite3").unlink()
    assert "Restore that file" in run(*AGAIN, status=2)


def test_an_edit_of_a_copy_of_the_settings_changes_nothing(graded, run):
    before = read_grades(graded), saved_results(graded)
    for path in graded.glob("records/files/*/*"):
        write(path, path.read_bytes()[:50])
    run(*AGAIN)
    assert (read_grades(graded), saved_results(graded)) == before


def test_any_text_from_a_bot_can_be_saved(graded):
    gradebook = Gradebook(graded)
    grade = gradebook.find("103")
    result = replace(grade.result, messages=["\ud800 \0 '); --"])
    gradebook.results.save(grade.work, Findings(result, grade.checks))
    assert gradebook.find("103").result == result


def test_a_read_only_folder_is_bad_input(graded, run, monkeypatch):
    # No file mode stops root, as which these tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "records")
    assert "read-only" in run(*AGAIN, status=2)
    assert "read-only" in run(*OVERRIDE, status=2)
    assert "0 of 100" in run("show", "out", "103")


@pytest.mark.parametrize("command", [("show", "out"), ("show", "out", "101")])
def test_a_change_is_kept_while_a_spreadsheet_holds_the_grades(graded, run, monkeypatch, command):
    def as_on_windows(draft, path, replace=os.replace):
        if Path(path).name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        printed = run(*OVERRIDE, status=2)
    assert "change was kept" in printed and "`wordypy class show out`" in printed
    assert read_grades(graded)["103"]["score"] == "0"
    run(*command)
    assert read_grades(graded)["103"]["score"] == "61"


def test_the_next_command_writes_what_a_stopped_one_did_not(graded, run, monkeypatch):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runs, "publish", stop)
        run(*OVERRIDE, status=130)
    run("export", "out", "--to", "canvas")
    assert read_grades(graded)["103"]["score"] == "61"
    assert "A slip" in (graded / "feedback/103.html").read_text(encoding="utf-8")


def test_a_second_run_draws_only_the_pages_that_change(graded, run):
    page = graded / "feedback/101.html"
    write(page, page.read_bytes() + b"UNTOUCHED")
    run(*AGAIN)
    assert b"UNTOUCHED" in page.read_bytes()
    file = Path("assignment.toml")
    write(file, "title = 'Renamed'\n" + file.read_text())
    run(*AGAIN, "--assignment", file)
    assert b"Renamed" in page.read_bytes()


def test_work_that_a_stopped_run_did_not_reach_is_waiting(graded, run, resubmit, monkeypatch):
    def stop(*arguments, **options):
        assert read_grades(graded)["103"]["status"] == "waiting"  # What a kill would leave.
        assert not (graded / "feedback/103.html").exists()
        raise KeyboardInterrupt

    resubmit(classes.BROKEN + "# again")
    with monkeypatch.context() as patch:
        patch.setattr("wordypy.classroom.running.schedule", stop)
        run(*AGAIN, status=130)
    assert "was stopped" in run("show", "out")
    assert "not finished" in run("export", "out", "--to", "canvas", status=2)
    assert "not graded yet" in run("checked", "out", "103", status=2)
    run("grade", "--out", "out")
    assert (read_grades(graded)["103"]["status"], Gradebook(graded).run) == (
        "not_loaded",
        "finished",
    )
