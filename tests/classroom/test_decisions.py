"""Decisions by hand outlast stale sheets, and say when they change less than was meant."""

import csv
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, read_table, write
from wordypy.assignment.file import Late
from wordypy.classroom.record.gradebook import Gradebook, days_late, sections_in
from wordypy.classroom.record.records import Student

ROSTER = "id,name,group\nal,Al,Red\nbo,Bo,Red\ncy,Cy,\ndi,Di,"
RULES = "[rubric.manual]\nstyle = 100\n[late]\ndue = 2027-03-01T23:59:00Z\nper_day = 10"


@pytest.fixture
def hand_in(tmp_path, monkeypatch, run):
    """Grade work that is a day late and needs no playing: damaged zips, which can be marked."""
    monkeypatch.chdir(tmp_path)
    options = ("--assignment", classes.write_assignment(tmp_path, RULES))
    options += ("--roster", write(Path("roster.csv"), ROSTER))

    def hand_in(*students, file="bot.zip", hour=10):
        files = {f"HW_{who}_attempt_2027-03-02-{hour}-00-00_{file}": "" for who in students}
        run("grade", write(Path("class.zip"), classes.zipped(files)), "--out", "out", *options)

    hand_in("al", "cy", "di")
    return hand_in


@pytest.fixture
def template(hand_in, run):
    def template(name):
        run("marks", "out", "--template", name)
        return name

    return template


def fill(name, column="style", **cells):
    rows = read_table(name)
    with open(name, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {column: cells.get(row["id"], row[column])} for row in rows)
    return name


def column(name):
    return [row[name] for row in read_grades(Path("out")).values()]


@pytest.mark.parametrize("together", [True, False])
def test_a_stale_sheet_does_not_undo_a_correction(template, run, together):
    run("marks", "out", fill(template("first.csv"), cy=50, di=50))
    ann, ben = fill(template("ann.csv"), cy=70), fill(template("ben.csv"), di=60)
    if together:
        run("marks", "out", ann, ben)
    else:
        run("marks", "out", ann)
        assert "The later '70' stands" in run("marks", "out", ben)
    assert "of 0 students" in run("marks", "out", "first.csv")
    assert column("style") == ["", "", "70", "60"]


def test_a_stale_sheet_that_is_saved_over_another_undoes_nothing(template, run):
    run("marks", "out", fill(template("first.csv"), cy=50))
    stale = Path(template("marks.csv")).read_bytes()
    run("marks", "out", fill("marks.csv", cy=70))
    run("marks", "out", fill(write(Path("marks.csv"), stale), di=60))
    assert column("style") == ["", "", "70", "60"]


def test_a_true_conflict_is_refused_by_its_row(template, run):
    ann, ben = fill(template("ann.csv"), cy=70), fill(template("ben.csv"), cy=75, di=60)
    run("marks", "out", ann)
    assert "ben.csv, row 3: style of cy is '75', but it was set to '70'" in run(
        "marks", "out", ben, status=2
    )
    assert column("style") == ["", "", "70", ""]
    run("marks", "out", fill(ben, cy=""))
    assert column("style") == ["", "", "70", "60"]


def test_a_marker_can_correct_their_own_sheet(template, run):
    sheet = template("ann.csv")
    for mark in ("70", "80", "70"):
        run("marks", "out", fill(sheet, cy=mark))
        assert column("style")[2] == mark


def test_a_sheet_made_by_hand_cannot_bring_back_a_mark_that_was_replaced(hand_in, run):
    for name, mark in (("a.csv", 50), ("b.csv", 70), ("a.csv", 50)):
        run("marks", "out", write(Path(name), f"id,style\ncy,{mark}"))
    assert "row 2" in run("marks", "out", write(Path("c.csv"), "id,style\ncy,50"), status=2)
    assert column("style")[2] == "70"


def test_an_override_that_swallows_marks_says_so(template, run):
    run("marks", "out", fill(template("a.csv"), di=30))
    for who in ("cy", "di"):
        run("override", "out", who, 55, "--reason", "Seen in person")
    printed = run("marks", "out", fill(template("b.csv"), cy=90))
    assert "Cy has an override of 55, so these marks change no score" in printed
    assert [grade.swallowed for grade in Gradebook(Path("out")).grades()] == [[], [], ["style"], []]
    run("override", "out", "cy", "--undo")
    assert (column("score")[2], Gradebook(Path("out")).find("cy").swallowed) == ("70", [])


@pytest.mark.parametrize(("who", "scores"), [("al", ["90", "70"]), ("bo", ["70", "90"])])
def test_one_member_of_a_group_can_have_an_extension(template, run, who, scores):
    printed = run("marks", "out", write(Path("own.csv"), f"id,style,extra_days\n{who},90,1"))
    assert f"Only {who.title()}'s deadline moves" in printed
    assert column("score")[:2] == scores
    run("marks", "out", template("again.csv"))
    assert column("score")[:2] == scores
    run("marks", "out", fill("again.csv", "extra_days", al=2))  # The group's own row.
    assert column("score")[:2] == ["90", "90"]


def test_a_check_lasts_until_something_new_is_handed_in(hand_in, run):
    def checked():
        return [grade.student.id for grade in Gradebook(Path("out")).grades() if grade.checked]

    assert "No student" in run("checked", "out", "cy", "nobody", status=2)
    assert checked() == []
    assert "checked" in run("checked", "out", "al", "cy", "di", "--reason", "Truly empty")
    assert "Checked: Truly empty" in run("show", "out", "cy")
    run("checked", "out", "di", "--undo")
    assert "not marked as checked" in run("checked", "out", "di", "--undo", status=2)
    hand_in("al", "cy", "di")
    assert checked() == ["al", "bo", "cy"]
    hand_in("al", file="other.zip", hour=11)
    assert checked() == ["cy"]
    assert column("checked") == ["", "", "yes", ""]


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2027-03-12T23:59", "2027-03-15T04:30:00+00:00", 3),  # 00:30, after the clocks go forward.
        ("2027-03-12T23:59", "2027-03-14T23:30:00", 2),
        ("2027-11-05T23:59", "2027-11-08T04:30:00+00:00", 2),  # 23:30, after they go back.
        ("2027-11-05T23:59", "2027-11-08T00:30:00", 3),
    ],
)
def test_late_days_are_counted_on_the_clock_of_the_zone(due, submitted, days):
    zone = ZoneInfo("America/New_York")
    late = Late(datetime.fromisoformat(due).replace(tzinfo=zone), 10, 100, zone)
    assert days_late(Student("1", "Al", "moodle", submitted=submitted), late, 0) == days


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        ("A and B", ["A", "B"]),
        ("New, A, and B", ["New", "A", "B"]),
        ("Law and Order and A", ["Law and Order", "A"]),
        ("Law and Order", ["Law and Order"]),
        ("Monday, 9:00", ["Monday, 9:00"]),
    ],
)
def test_a_student_may_be_in_several_sections(text, sections):
    assert sections_in(text, {text, "A", "B", "Law and Order"}) == sections
