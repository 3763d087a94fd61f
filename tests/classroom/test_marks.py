"""Marks by hand, late work, groups, sections and the leaderboard."""

import json
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, read_table, write
from wordypy.assignment.file import Late
from wordypy.classroom.intake.taking_in import take_in
from wordypy.classroom.pages.leaderboard import with_aliases
from wordypy.classroom.pages.reports import publish
from wordypy.classroom.record.gradebook import Gradebook, days_late
from wordypy.classroom.record.records import Student
from wordypy.classroom.record.store import Store

pytestmark = classes.SHARES_THE_CLASS
AGAIN = ("grade", "submissions.zip", "--out", "out")
MANUAL = "[rubric.manual]\nstyle = 10\nreport = 5\n"
DUE = "2027-03-01T23:59:00-05:00"
LATE = f"[late]\ndue = {DUE}\nper_day = 10\nmost = 50\n"


@pytest.fixture
def marked(graded, run):
    """The graded class, under a rubric with two manual lines and a late policy."""
    run(*AGAIN, "--assignment", classes.write_assignment(Path(), MANUAL + LATE))
    return graded


def sheet(text, name="sheet.csv"):
    return write(Path(name), text)


def scores(out):
    return {who: row["score"] for who, row in read_grades(out).items()}


def change_students(out, **changes):
    """Give students, by id, what another platform's download would have said of them."""
    gradebook = Gradebook(out)
    register = gradebook.register
    students = [replace(each, **changes.get(f"s{each.id}", {})) for each in register.students]
    gradebook.store.save_register(replace(register, students=students))
    publish(Gradebook(out))


def test_markers_each_fill_in_their_part_and_the_marks_add_up(marked, run):
    run("marks", "out", "--template", "blank.csv")
    header = ["id", "name", "section", "style", "report", "adjustment", "extra_days", "comment"]
    assert list(read_table("blank.csv")[0]) == [*header, "sheet_version"]
    assert Gradebook(marked).find("101").unmarked == ["style", "report"]

    first = sheet("ID;Style;Report;Comment\n101;7,5;;=Tidy <code>\n103;0;1;\n", "a.csv")
    second = sheet("id,style,report,adjustment\n0101,7.5,5,-2\n102,,,\n", "b.csv")
    assert "lacking for 1 student" in run("marks", "out", first, second)
    assert [scores(marked)[who] for who in ("101", "103", "104")] == ["110.5", "1", ""]
    assert Gradebook(marked).find("101").unmarked == []
    page = (marked / "feedback/101.html").read_text(encoding="utf-8")
    for expected in ("110.5 of 115", "7.5 / 10", "by -2", "=Tidy &lt;code&gt;"):
        assert expected in page

    assert "Will not overwrite" in run("marks", "out", "--template", first, status=2)
    run("marks", "out", "--template", "filled.csv")
    assert "of 0 students" in run("marks", "out", "filled.csv")
    run("marks", "out", sheet("id,style,adjustment\n101,-,0"), "--reason", "Look again")
    assert (scores(marked)["101"], Gradebook(marked).find("101").unmarked) == ("105", ["style"])
    assert "style from 7.5 to nothing: Look again (sheet.csv, row 2)" in run("show", "out", "101")


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ("102,11", "row 3: style of 102 is '11', not a number from 0 to 10"),
        ("102,-1", "row 3: style of 102"),
        ("102,nan", "row 3: style of 102"),
        ("102,7/10", "row 3: style of 102"),
        ("102,7,5", "row 3: it has more cells"),
        ("555,1", "row 3: no student has the id '555'"),
        (",1", "row 3: it has no id"),
        ('\n,\n102,"1\n"\n555,1', "row 6: no student has the id '555'"),
        ("103,4", "row 3: style of 103 is '4', but '3' in other.csv, row 2"),
    ],
)
def test_one_bad_row_changes_no_mark(marked, run, rows, complaint):
    before = read_grades(marked)
    sheets = sheet("id,style\n103,3", "other.csv"), sheet(f"id,style\n101,5\n{rows}")
    assert complaint in run("marks", "out", *sheets, status=2)
    run(*AGAIN)
    assert read_grades(marked) == before


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("id,adjustment\n101,116", "not a number from -115 to 115"),
        ("id,extra_days\n101,-1", "not a number from 0 to 366"),
        ("id,style,Style\n101,1,2", "two columns called style"),
        ("id,stlye\n101,1", "none of the columns style, report"),
        ("name,style\nLee,1", "no column called id"),
    ],
)
def test_a_bad_sheet_is_refused(marked, run, text, complaint):
    assert complaint in run("marks", "out", sheet(text), status=2)


def test_sheets_are_read_as_people_paste_and_type_them(marked, run):
    header = "id,name,style,adjustment,reprot\n"
    text = f"{header}101,José,4,\N{MINUS SIGN}2,5\n{header}103,Bo,1,-30,5"
    assert re.findall("the column '(.*?)' is not read", run("marks", "out", sheet(text))) == [
        "reprot"
    ]
    assert [scores(marked)[who] for who in ("101", "103")] == ["102", "0"]
    assert read_grades(marked)["103"]["late_penalty"] == ""


def test_a_row_finds_its_student_by_the_rosters_id_but_is_never_guessed(marked, run):
    change_students(marked, s101={"id": "jose"}, s102={"id": "07"}, s103={"id": "007"})
    run("marks", "out", sheet("id,style\n101,4"))
    assert scores(marked)["jose"] == "104"
    assert "no student has the id '7'" in run("marks", "out", sheet("id,style\n7,4"), status=2)


def test_marks_survive_a_resubmission_which_is_a_doubt(marked, run, resubmit):
    run("marks", "out", sheet("id,style\n103,4"))
    resubmit(classes.BROKEN + "# again")
    run(*AGAIN)
    row = read_grades(marked)["103"]
    assert (row["score"], row["style"]) == ("4", "4")
    assert "other files than were marked" in row["doubts"]
    assert "# again" in (marked / "marking/103.html").read_text(encoding="utf-8")
    run("marks", "out", sheet("id,comment\n103,See me"))
    assert "other files than were marked" in read_grades(marked)["103"]["doubts"]
    run("marks", "out", sheet("id,style\n103,5"))
    assert "other files than were marked" not in read_grades(marked)["103"]["doubts"]


def test_the_markers_page_shows_code_notebooks_and_other_files(graded, run):
    cells = [
        {"cell_type": "markdown", "source": ["My <script>plan</script>"]},
        {"cell_type": "code", "source": "import os", "outputs": [{"text": ["It printed this"]}]},
    ]
    files = {"a.ipynb": json.dumps({"cells": cells}), "r.pdf": "%PDF-1.4", "n.txt": "A <b>note"}
    gradebook = Gradebook(graded)
    bot = gradebook.store.submission(gradebook.find("103").work)
    kept = gradebook.store.keep(replace(bot, files={k: v.encode() for k, v in files.items()}))
    change_students(graded, s103={"upload": kept})
    run("marks", "out", "--template", "blank.csv")
    page = (graded / "marking/103.html").read_text(encoding="utf-8")
    for expected in ("&lt;script&gt;plan", '"kn">import<', "It printed this", "A &lt;b&gt;note"):
        assert expected in page
    assert 'download="r.pdf"' in page


@pytest.mark.parametrize(
    ("submitted", "extra", "days"),
    [
        ("2027-03-01T23:59:00", 0, 0),
        ("2027-03-01T23:59:01", 0, 1),
        ("2027-03-02T04:59:00+00:00", 0, 0),
        ("2027-03-02T23:59:00", 0, 1),
        ("2027-03-03T00:00:00", 0, 2),
        ("2027-03-03T00:00:00", 1.5, 0),
        ("2027-02-01T00:00:00", 3, 0),
        (None, 0, None),
    ],
)
def test_each_day_begun_counts(submitted, extra, days):
    student = Student("1", "Al", "moodle", submitted=submitted)
    late = Late(datetime.fromisoformat(DUE), 10, 50)
    assert days_late(student, late, extra) == days
    assert days_late(replace(student, platform="canvas"), late, extra) is None


def test_late_work_costs_a_share_of_the_total(marked, run):
    assert "Canvas applies its own late policy" in run(*AGAIN)
    assert read_grades(marked)["102"]["late_penalty"] == ""
    late = {"platform": "moodle", "submitted": "2027-03-09T12:00:00"}
    change_students(marked, s101=late, s103=late)
    assert [scores(marked)[who] for who in ("101", "103")] == ["42.5", "0"]
    assert read_grades(marked)["103"]["late_penalty"] == ""  # There was nothing to take off.
    run("marks", "out", sheet("id,extra_days\n101,6"))
    row = read_grades(marked)["101"]
    assert (row["score"], row["late"], row["late_penalty"]) == ("77", "yes", "23")
    assert "2 days late" in (marked / "feedback/101.html").read_text(encoding="utf-8")
    run("override", "out", "101", "90", "--reason", "Ill")
    assert [read_grades(marked)["101"][key] for key in ("score", "late_penalty")] == ["90", ""]
    assert "days late" not in (marked / "feedback/101.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("facts", "doubt"),
    [
        ({"submitted": None, "late": False}, "no time of hand-in that can be read"),
        ({"submitted": None, "late": True}, "Marked as late, but with no time"),
        ({"submitted": "2027-03-09T12:00:00", "late": False}, "Was there an extension?"),
    ],
)
def test_lateness_that_may_be_misjudged_is_a_doubt(marked, facts, doubt):
    timed = {"platform": "moodle", "submitted": "2027-03-09T12:00:00"}
    change_students(marked, s101={"platform": "moodle"} | facts, s102=timed)
    doubts = {who: row["doubts"] for who, row in read_grades(marked).items()}
    assert doubt in doubts.pop("101")
    assert re.fullmatch(r"Did not load\..*class MyBot\(:", doubts.pop("103"))
    assert set(doubts.values()) == {""}


def test_a_member_who_joins_a_marked_group_is_a_doubt_until_the_sheet_is_read_again(marked, run):
    run("marks", "out", sheet("id,style\n101,8"))
    red = {"group": "Red", "upload": Gradebook(marked).find("101").upload}
    change_students(marked, s101=red, s104=red)
    assert "members of Red have different scores" in read_grades(marked)["104"]["doubts"]
    run("marks", "out", "--template", "again.csv")
    run("marks", "out", "again.csv")
    assert [read_grades(marked)["104"][key] for key in ("score", "doubts")] == ["108", ""]


def test_the_time_of_a_download_is_the_one_that_counts(tmp_path, run):
    attempts = {"al": "2027-03-01-23-58-00", "bo": "2027-03-03-00-01-00"}
    files = {f"Bots_{who}_attempt_{time}_bot.zip": "" for who, time in attempts.items()}
    out, assignment = tmp_path / "out", classes.write_assignment(tmp_path, LATE)
    source = write(tmp_path / "download.zip", classes.zipped(files))
    run("grade", source, "--out", out, "--assignment", assignment)
    run("marks", out, write(tmp_path / "sheet.csv", "id,adjustment\nal,+50\nbo,5.0E+01"))
    assert scores(out) == {"al": "50", "bo": "30"}
    assert [row["late"] for row in read_grades(out).values()] == ["no", "yes"]


def test_a_group_shares_its_grade_its_marks_and_its_alias(marked, run):
    red = {"group": "Red", "upload": Gradebook(marked).find("101").upload}
    change_students(marked, s101=red, s104=red)
    assert "the group Red" in run("marks", "out", sheet("id,style\n101,8\n104,9"), status=2)
    run("marks", "out", sheet("id,style,comment\n104,9,Well done"))
    rows = read_grades(marked)
    assert {(rows[who]["score"], rows[who]["group"]) for who in ("101", "104")} == {("109", "Red")}
    assert "Well done" in (marked / "feedback/101.html").read_text(encoding="utf-8")
    assert "same files" not in (marked / "class.html").read_text(encoding="utf-8")
    assert Gradebook(marked).find("101").alias == Gradebook(marked).find("104").alias
    run("marks", "out", "--template", "blank.csv")
    assert len(read_table("blank.csv")) == 3

    change_students(marked, s104={"group": "Blue"})
    assert "same files" in (marked / "class.html").read_text(encoding="utf-8")


def test_a_repair_goes_to_the_whole_group_and_an_override_to_one_member(marked, run):
    red = {"group": "Red", "upload": Gradebook(marked).find("103").upload}
    change_students(marked, s103=red, s104=red)
    graded_already = Store(marked).written_out(Gradebook(marked).find("101").upload.key)
    run("repair", "out", "103", graded_already)
    run("override", "out", "103", "61", "--reason", "Did less")
    assert [scores(marked)[who] for who in ("103", "104")] == ["61", "100"]


def test_two_groups_of_one_name_with_different_work_are_marked_apart(marked, run):
    change_students(marked, s101={"group": "Group 1"}, s103={"group": "Group 1"})
    run("marks", "out", sheet("id,style\n101,8"))
    assert [scores(marked)[who] for who in ("101", "103")] == ["108", "0"]


def test_several_downloads_are_one_class_that_sections_filter(tmp_path, run):
    sources = [classes.write_folder(tmp_path / who, {f"{who}.zip": ""}) for who in ("al", "bo")]
    out = tmp_path / "out"
    run("grade", *sources, "--out", out, "--assignment", classes.write_assignment(tmp_path))
    change_students(out, sal={"section": "Morning"}, sbo={"section": "Evening"})
    assert [row["section"] for row in read_grades(out).values()] == ["Morning", "Evening"]
    page = (out / "class.html").read_text(encoding="utf-8")
    views = [set(re.findall(r"feedback/(\w+)", view)) for view in page.split('class="view"')[1:]]
    assert re.findall("<option>(.*?)<", page) == ["All sections", "Evening", "Morning"]
    assert views == [{"al", "bo"}, {"bo"}, {"al"}]


def test_the_leaderboard_ranks_play_under_lasting_aliases(graded, run):
    def alias(who):
        page = (graded / f"feedback/{who}.html").read_text(encoding="utf-8")
        return re.search(r"leaderboard you are ([\w ]+)\.", page)[1]

    aliases = [alias("101"), alias("102")]
    before = (graded / "leaderboard.html").read_text(encoding="utf-8")
    assert re.findall("<td>(.*?)</td>", before) == aliases
    assert not re.search(r"Núñez|Eve|\b10[1-4]\b|points|\.py", before.partition("<body>")[2])
    run("override", "out", "102", "100", "--reason", "Seen in person")
    run(*AGAIN)
    assert (graded / "leaderboard.html").read_text(encoding="utf-8") == before


def test_no_two_students_share_an_alias():
    assert len(set(with_aliases({}, list(map(str, range(3000)))).values())) == 3000


@pytest.fixture
def hand_in(tmp_path):
    """Take in one student's file from Moodle, without grading it. Get the notes on José."""
    store, assignment = Store(tmp_path / "out"), classes.write_assignment(tmp_path, LATE)

    def hand_in(code, time="9:05", who="José_11"):
        download = classes.zipped({f"{who}_assignsubmission_file/a.py": code})
        roster = write(tmp_path / "sheet.csv", classes.MOODLE_WORKSHEET.replace("9:05", time))
        with store.locked():
            take_in(store, [write(tmp_path / "a.zip", download)], assignment, roster, None, print)
        return " ".join(Gradebook(store.folder).find("11").student.notes)

    return hand_in


def test_new_work_with_an_old_worksheet_is_a_doubt_until_a_fresh_one_comes(hand_in):
    assert hand_in("first") == ""
    assert "give a fresh worksheet" in hand_in("second")
    assert "give a fresh worksheet" in hand_in("second")
    assert hand_in("second", "9:30") == ""


def test_marks_are_set_aside_while_their_line_has_other_points(marked, run):
    marks = sheet("id,style,report\n101,9,2\n103,4,1")
    run("marks", "out", marks)
    changed = classes.write_assignment(Path("changed"), "[rubric.manual]\nstyle = 5")
    printed = run(*AGAIN, "--assignment", changed)
    assert all(f"line {name} has been changed" in printed for name in ("style", "report"))
    assert "Lee, Bo (103): from 5 to 0" in printed
    run("marks", "out", sheet("id,style\n103,4", "again.csv"))
    assert [scores(marked)[who] for who in ("101", "103")] == ["100", "4"]
    run(*AGAIN, "--assignment", "assignment.toml")
    assert [scores(marked)[who] for who in ("101", "103")] == ["111", "1"]
