"""Sheets that we write hold no formula, and those that we read may be saved in many ways."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.classroom.classes import CANVAS_ROSTER, write, zipped
from wordypy.classroom.intake.roster import read_roster
from wordypy.classroom.spreadsheet import (
    as_comment,
    as_text,
    from_text,
    read_number,
    read_rows,
    text_csv,
)
from wordypy.errors import InputError

AWKWARD = st.text('=+-@;,"\n\r\t 1a', max_size=8)


def formulas(content):
    """The cells that a spreadsheet would run, whether it splits on commas or on semicolons."""
    found = []
    for separator in ",;":
        lines = io.StringIO(content.decode("utf-8-sig"), newline="")
        for row in csv.reader(lines, delimiter=separator):
            for cell in map(str.strip, row):
                if cell.startswith(tuple("=+-@")) and cell != "-" and read_number(cell) is None:
                    found.append(cell)
    return found


@given(st.lists(st.lists(AWKWARD, min_size=1, max_size=3), max_size=3))
@example([["7", "Al;=1+1;"], ["8", 'two\n=2+2;"@SUM(A1)'], ["-5", "1+1"]])
def test_no_text_becomes_a_formula(rows):
    assert formulas(text_csv(rows)) == []


@given(AWKWARD)
def test_text_is_read_back_as_it_was(text):
    assert from_text(as_text(text)) == text


def test_numbers_and_plain_text_are_written_as_they_are():
    assert text_csv([["Lee; Bo", "-2.5", "-", "a-b"]]).endswith(b'"Lee; Bo","-2.5","-","a-b"\r\n')


def test_a_comment_is_made_safe_with_nothing_that_shows():
    assert as_comment("=1; a &lt;= b") == "<wbr>=1; a &lt;<wbr>= b"
    assert as_comment("- on paper") == "- on paper"
    assert as_comment("- cmd|x") == "<wbr>- cmd|x"


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("students", [1, 3, 40])
@pytest.mark.parametrize("title", ["", "CS 1, spring\n", "Marks; draft\n\n"])
def test_the_separator_is_found_whatever_the_cells_hold(tmp_path, separator, students, title):
    rows = [["id", "name", "style", "comment"]]
    rows += [[str(n), "O'Lee, Bo", "2,5", "ok, 'fine', but;\nslow"] for n in range(students)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    read = read_rows(write(tmp_path / "marks.csv", title + text.getvalue()))
    assert list(read.values())[-len(rows) :] == rows


@pytest.mark.parametrize("separator", ",;")
def test_rows_may_lack_their_last_cells(tmp_path, separator):
    rows = [["id", "style", "comment"], *([["1", "2"], ["3", "4", "fine"]] * 40)]
    path = write(tmp_path / "marks.csv", "\n".join(map(separator.join, rows)))
    assert list(read_rows(path).values()) == rows


def workbook(path, rows, formats=(), **other_sheets):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, number_format in dict(formats).items():
        book.active[place].number_format = number_format
    for title, state in other_sheets.items():
        book.create_sheet(title).append(["more"])
        book[title].sheet_state = state
    book.create_sheet("Empty")
    book.save(path)
    return path


def test_a_workbook_gives_the_text_that_it_shows(tmp_path):
    rows = [["id", "mark"], [], [7, 0.1 + 0.2, None, 0.8], [20240112345, datetime(2026, 3, 2, 9)]]
    path = workbook(tmp_path / "marks.xlsx", rows, {"A3": "000", "D3": "0%"}, Lists="hidden")
    assert read_rows(path) == {
        1: ["id", "mark"],
        3: ["007", "0.3", "", "80%"],
        4: ["20240112345", "2026-03-02 09:00:00"],
    }


def test_a_roster_may_be_a_workbook_under_any_name(tmp_path):
    rows = list(csv.reader(CANVAS_ROSTER.replace("=2+5", "Adams").splitlines()))
    roster = read_roster(workbook(tmp_path / "roster.csv", rows))
    assert (roster.platform, roster.warnings) == ("canvas", [])
    assert (roster.people[0].id, roster.people[0].name) == ("101", "Núñez, José")


def test_a_workbook_that_could_be_misread_is_refused(tmp_path):
    with pytest.raises(InputError, match="cell B1: the formula has no saved result"):
        read_rows(workbook(tmp_path / "a.xlsx", [[1, "=2+3"]]))
    with pytest.raises(InputError, match="several sheets: Sheet, Evening"):
        read_rows(workbook(tmp_path / "b.xlsx", [[1]], Evening="visible"))
    with pytest.raises(InputError, match=r"cannot be read as an \.xlsx workbook"):
        read_rows(write(tmp_path / "c.ods", zipped({"content.xml": "<a/>"})))
