import csv
import io

import pytest

from tests.classroom.classes import CANVAS_ROSTER, GERMAN_WORKSHEET, MOODLE_WORKSHEET, write
from wordypy.classroom.intake.roster import read_roster
from wordypy.classroom.intake.students import class_of
from wordypy.classroom.record.records import Download, Student
from wordypy.errors import InputError

CANVAS_NAMES = {"101": "Núñez, José", "102": "=2+5, Eve", "103": "Lee, Bo", "104": "Absent, Al"}


def enrol(students, roster):
    return class_of([Download("class.zip", (0, 0), students)], roster, None, False)


@pytest.fixture
def roster(tmp_path):
    return lambda content: read_roster(write(tmp_path / "roster.csv", content))


def names(roster):
    return {person.id: person.name for person in roster.people}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_canvas_gradebook_however_it_was_saved(roster, encoding, separator):
    text = io.StringIO()
    rows = [["Spring term"], [], *csv.reader(CANVAS_ROSTER.splitlines()), ["", ""]]
    csv.writer(text, delimiter=separator).writerows(rows)
    assert names(roster(text.getvalue().encode(encoding))) == CANVAS_NAMES


@pytest.mark.parametrize(
    ("content", "platform", "expected"),
    [
        (MOODLE_WORKSHEET, "moodle", {"11": "José Núñez", "12": "=Eve Adams", "13": "Al Absent"}),
        (GERMAN_WORKSHEET, "moodle", {"11": "José Núñez", "13": "Al Absent"}),
        ("Identifier,Status,Grade\nParticipant 5,No submission,", "moodle", {"5": "Participant 5"}),
        ("LastName,FirstName,ID,Section\nLee,Bo,7,A", "canvas", {"7": "Lee, Bo"}),
        ("Last Name\tFirst Name\tUsername\tStudent ID\nLee\tBo\tbl\t7", "table", {"bl": "Lee, Bo"}),
        (
            "Last Name,First Name,Username,Last Access,Total\nLee,Bo,user1,2026-03-01 10:00,5",
            "table",
            {"user1": "Lee, Bo"},
        ),
        ("id,name\n7.0,Bo\xa0Lee\n---,---", "table", {"7": "Bo Lee"}),
        (
            'id,name,note\n1,Al,"two\nlines, even"\n2,Bo "B" Lee,',
            "table",
            {"1": "Al", "2": 'Bo "B" Lee'},
        ),
        ("Username,Last Name,Availability\nbl,Lee,Yes", "blackboard", {"bl": "Lee"}),
        ("OrgDefinedId,Last Name,End-of-Line Indicator\n#007,Lee,#", "brightspace", {"007": "Lee"}),
        ("identifier,github_username,name\nbl@x.org,,Bo", "github", {"bl@x.org": "Bo"}),
        ("name,id\nBo Lee,007", "table", {"007": "Bo Lee"}),
    ],
)
def test_other_rosters(roster, content, platform, expected):
    assert (roster(content).platform, names(roster(content))) == (platform, expected)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "is not a roster"),
        ("colour,size\nred,3", "is not a roster"),
        (b"PK\x03\x04...", "save it as CSV"),
        ("id,name\n", "lists no students"),
        ('id,name\n1,"Al\n2,Bo\n3,Cy\n', "line 2: a quotation mark"),
        ('id;name\r\n1;Al\r\n2;"Bo\r\n3;"Cy"\r\n4;Di', "line 3: a quotation mark"),
        ('id,name\n1,Al\n2,"Bo', "line 3: a quotation mark"),
        ('id,name\n1,"Al\n2,Bo"\n', "before Al takes in the next line"),
        ("id;name\n2,02401E+11;Al\n7;Bo", "a spreadsheet has damaged the ids"),
        ("id,name\n1,Al\n1,Bo", "both Al and Bo have the id 1"),
        (CANVAS_ROSTER.replace("103", "1.03E+2"), "'1.03E+2' is not a Canvas id"),
        (CANVAS_ROSTER.replace("103", ""), "Lee, Bo has nothing under ID"),
    ],
)
def test_a_bad_roster_is_refused(roster, content, complaint):
    with pytest.raises(InputError) as error:
        roster(content)
    assert complaint in str(error.value)


def test_a_code_page_is_never_assumed_in_silence(roster):
    assert "CSV UTF-8" in roster("id;name\n1;Иван".encode("cp1251")).warnings[0]
    assert "CSV UTF-8" in roster("id;name\n1;Łukasz".encode("cp1250")).warnings[0]
    assert roster("id;name\n1;Иван").warnings == []


def test_files_are_matched_by_login_or_by_name(roster):
    handed_in = [Student(name, name, "folder") for name in ("jose_nunez", "BLEE", "stranger")]
    students = enrol(handed_in, roster(CANVAS_ROSTER))
    assert [(student.id, student.roster_id, student.platform) for student in students] == [
        ("jose_nunez", "101", "folder"),
        ("BLEE", "103", "folder"),
        ("stranger", None, "folder"),
        ("102", "102", None),
        ("104", "104", None),
    ]
    assert students[2].notes == ["Not found on the roster."]


def test_a_name_is_never_enough_where_it_could_be_someone_else(roster):
    namesakes = roster("id,name\n1,Bo Lee\n2,Bo Lee")
    assert enrol([Student("bolee", "bolee", "folder")], namesakes)[0].roster_id is None
    assert enrol([Student("555", "leebo", "canvas")], roster(CANVAS_ROSTER))[0].roster_id is None


@pytest.mark.parametrize(("number", "expected"), [("", "al@x.org"), ("17", "roster-17")])
def test_moodles_gradebook_is_matched_by_name_not_by_its_other_ids(roster, number, expected):
    gradebook = roster(
        f"First name,Last name,ID number,Email address\nAl,Ng,{number},al@x.org\nBo,Lee,5,b@x.org"
    )
    students = enrol([Student("17", "Bo Lee", "moodle")], gradebook)
    assert [(each.id, each.name) for each in students] == [("17", "Lee, Bo"), (expected, "Ng, Al")]


def test_a_translated_worksheet_gives_its_times_and_says_what_it_cannot_give(roster):
    german = roster(GERMAN_WORKSHEET)
    assert [person.submitted for person in german.people] == ["2026-03-02T09:05:00", None]
    assert "only a draft. For that" in german.warnings[0]
    assert roster(MOODLE_WORKSHEET).warnings == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("März", "maaliskuuta"),
        ("(Abgabe),Zuletzt geändert (Bewertung)", "(Bewertung),Zuletzt geändert (Abgabe)"),
    ],
)
def test_a_time_in_a_translated_worksheet_is_not_guessed_at(roster, old, new):
    sheet = roster(GERMAN_WORKSHEET.replace(old, new))
    assert [person.submitted for person in sheet.people] == [None, None]
    assert "when work was handed in" in sheet.warnings[0]


def test_a_section_has_one_spelling(tmp_path):
    roster = write(tmp_path / "roster.csv", "id,name,section\n1,Al,Morning\n2,Bo,MORNING.\n")
    assert [person.section for person in read_roster(roster).people] == ["Morning"] * 2
