import csv
import itertools
import shutil
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_table, unzipped, write
from wordypy.classroom.spreadsheet import as_text, csv_bytes

pytestmark = classes.SHARES_THE_CLASS


def read_rows(path):
    return list(csv.reader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_canvas_gets_one_column_on_its_own_scale(graded, run):
    run("override", "out", "102", "33", "--reason", "Checked")
    printed = run("export", "out", "--to", "canvas")
    assert read_rows("out/canvas-grades.csv") == [
        ["Student", "ID", "Section", "WordyPy (71)"],
        ["Points Possible", "", "", "50"],
        ["'=2+5, Eve", "102", "Morning", "16.5"],
        ["Lee, Bo", "103", "Evening", "0"],
        ["Núñez, José", "101", "Morning", "50"],
    ]
    assert "Absent, Al handed in nothing" in printed
    assert '"Needs a look" still lists 1 student' in printed
    assert Path("out/canvas-grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_canvas_feedback_keeps_the_downloads_prefixes(graded, run):
    run("export", "out", "--to", "canvas")
    files = unzipped("out/canvas-feedback.zip")
    assert sorted(files) == [
        "25eve_LATE_102_9003_feedback.html",
        "leebo_103_9004_feedback.html",
        "núñezjosé_101_9002_feedback.html",
    ]
    assert files["leebo_103_9004_feedback.html"].endswith(
        Path("out/feedback/103.html").read_bytes()
    )


def test_the_column_can_be_chosen_and_the_missing_given_zero(graded, run):
    run("export", "out", "--to", "canvas", "--column", "Essay", "--zero-missing")
    points = {row["ID"]: row["Essay (70)"] for row in read_table("out/canvas-grades.csv")}
    assert (points["101"], points["104"]) == ("10", "0")
    assert "no column 'Esay'" in run(
        "export", "out", "--to", "canvas", "--column", "Esay", status=2
    )


@pytest.mark.parametrize("choice", [(), ("--column", "WordyPy")])
@pytest.mark.parametrize(
    "heading", ["WordyPy\uff0871\uff09", "WordyPy\u3000\uff08\uff17\uff11\uff09 ", "WordyPy(71)"]
)
def test_a_retyped_heading_is_sent_as_canvas_writes_it(graded, run, heading, choice):
    write(Path("retyped.csv"), classes.CANVAS_ROSTER.replace("WordyPy (71)", heading))
    run("export", "out", "--to", "canvas", "--roster", "retyped.csv", *choice)
    assert [row[3] for row in read_rows("out/canvas-grades.csv")[:2]] == ["WordyPy (71)", "50"]


def test_two_fitting_columns_are_not_guessed_between(graded, run):
    write(Path("two.csv"), classes.CANVAS_ROSTER.replace("Essay", "WordyPy"))
    assert "--column" in run("export", "out", "--to", "canvas", "--roster", "two.csv", status=2)


def test_an_ungraded_student_is_not_sent_as_zero(graded, run):
    classes.forget_results(graded, "103")
    printed = run("export", "out", "--to", "canvas", "--zero-missing", status=3)
    assert "Lee, Bo is not graded yet" in printed
    assert "103" not in [row["ID"] for row in read_table("out/canvas-grades.csv")]


def test_canvas_ids_are_never_sent_to_moodle(graded, run):
    assert "nothing to send" in run("export", "out", "--to", "moodle", status=2)


@pytest.fixture(scope="module")
def _moodle_class(tmp_path_factory):
    """A class in which nothing needs playing: one score is set by hand, and one zip is damaged."""
    folder = tmp_path_factory.mktemp("moodle")
    names = ("José Núñez_11_assignsubmission_file/a.zip", "Eve_12_assignsubmission_file/b.zip")
    source = write(folder / "class.zip", classes.zipped(dict.fromkeys(names, "")))
    out, assignment = folder / "out", classes.write_assignment(folder)
    assert classes.run_class("grade", source, "--out", out, "--assignment", assignment) == 0
    assert classes.run_class("override", out, "11", "87.5", "--reason", "if a<b") == 0
    return folder


@pytest.fixture
def moodle(_moodle_class, tmp_path, run, monkeypatch):
    """Work in a copy of that class, and get a function that exports it."""
    monkeypatch.chdir(shutil.copytree(_moodle_class, tmp_path / "my class"))

    def export(worksheet=None):
        roster = ("--roster", write(Path("sheet.csv"), worksheet)) if worksheet else ()
        run("export", "out", "--to", "moodle", *roster)
        return read_rows("out/moodle-grades.csv")

    return export


def test_the_moodle_worksheet_is_filled_in_and_otherwise_left(moodle):
    rows = moodle(classes.MOODLE_WORKSHEET)
    expected = read_rows("sheet.csv")
    expected[1][4] = "8.75"
    expected[1][9] = "Score: 87.5 of 100.<br>Your instructor set this score: if a&lt;b"
    expected[2][1], expected[2][4] = "'=Eve Adams", "0.00"
    expected[2][9] = "Score: 0 of 100.<br>b.zip is damaged, or is not a zip or tar file."
    assert rows == expected
    assert sorted(unzipped("out/moodle-feedback.zip")) == [
        "Eve_12_assignsubmission_file_feedback.html",
        "José Núñez_11_assignsubmission_file_feedback.html",
    ]


def test_a_translated_worksheet_is_filled_in_its_own_style(moodle):
    header, jose, absent = moodle(classes.GERMAN_WORKSHEET)
    assert [header, absent] == read_rows("sheet.csv")[::2]
    assert (jose[0], jose[4], jose[9][:11]) == ("Teilnehmer/in11", "8,75", "Score: 87.5")


# The pairs of columns that can change places without moving the id, the name or the grade.
HARMLESS_SWAPS = "23 26 27 28 29 36 37 38 39 67 68 78 89"


@pytest.mark.parametrize(("first", "second"), list(itertools.combinations(range(10), 2)))
def test_a_reordered_translated_worksheet_is_read_only_if_that_is_safe(moodle, first, second):
    rows = list(csv.reader(classes.GERMAN_WORKSHEET.splitlines()))
    for row in rows:
        row[first], row[second] = row[second], row[first]
    sheet = write(Path("sheet.csv"), csv_bytes(rows))
    status = classes.run_class("export", "out", "--to", "moodle", "--roster", sheet)
    assert status == (0 if f"{first}{second}" in HARMLESS_SWAPS else 2)
    if status == 0:
        jose = read_table("out/moodle-grades.csv")[0]
        assert (jose["ID"], jose["Bewertung"]) == ("Teilnehmer/in11", "8,75")


@pytest.mark.parametrize(
    ("order", "choice"),
    [
        ("1023456789", ()),
        ("0123956784", ()),
        ("0123546789", ()),
        ("0123546789", ("--column", "Bewertung")),
    ],
)
def test_the_refusal_of_a_reordered_worksheet_gives_the_cure(moodle, run, order, choice):
    rows = csv.reader(classes.GERMAN_WORKSHEET.splitlines())
    sheet = write(Path("sheet.csv"), csv_bytes([row[int(at)] for at in order] for row in rows))
    printed = run("export", "out", "--to", "moodle", "--roster", sheet, *choice, status=2)
    assert "move or delete none" in printed
    assert not Path("out/moodle-grades.csv").exists()


def test_a_grade_that_moodle_would_refuse_is_named(moodle, run):
    assert "above the maximum" not in run("export", "out", "--to", "moodle")
    run("override", "out", "11", "105", "--reason", "Bonus")
    assert "above the maximum: José Núñez" in run("export", "out", "--to", "moodle")


def test_an_unreadable_maximum_is_not_guessed_at(moodle, run):
    worksheet = write(Path("sheet.csv"), classes.MOODLE_WORKSHEET.replace("10.00", "#REF!", 1))
    assert "Maximum Grade" in run(
        "export", "out", "--to", "moodle", "--roster", worksheet, status=2
    )


def test_without_a_worksheet_an_english_one_is_made(moodle):
    moodle()
    row = read_table("out/moodle-grades.csv")[1]
    assert (row["Identifier"], row["Grade"]) == ("Participant 11", "87.50")
    assert row["Last modified (grade)"] == "-"


def test_the_worksheet_says_who_was_late(moodle, run):
    worksheet = write(Path("sheet.csv"), classes.MOODLE_WORKSHEET)
    run("grade", "class.zip", "--out", "out", "--roster", worksheet)
    late = {who: row["late"] for who, row in classes.read_grades(Path("out")).items()}
    assert late == {"11": "no", "12": "yes", "13": ""}


@pytest.mark.parametrize("cell", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_stays_text(cell):
    assert as_text(cell) == "'" + cell
