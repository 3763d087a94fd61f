"""What a platform would skip, change or misread is said before anything is uploaded."""

import pytest

from tests.classroom.classes import GERMAN_WORKSHEET, MOODLE_WORKSHEET, read_table, write
from tests.classroom.test_spreadsheet import formulas
from wordypy.classroom.intake.roster import read_roster
from wordypy.classroom.platforms import PLATFORMS
from wordypy.classroom.platforms.export import Export, Outgoing
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.times import read_time
from wordypy.errors import InputError


@pytest.fixture
def send(tmp_path):
    """Export a score for everyone on a roster. Gives the table, how many it sends, what is said."""

    def send(text, points=80, late_penalty=0, lines=("Good",)):
        roster, said = read_roster(write(tmp_path / "roster.csv", text)), []
        export = Export("WordyPy", 100, roster, None, said.append)
        for one in roster.people:
            export.grades[one.id] = Outgoing(
                one.name, points, list(lines), str, "", True, "", [], late_penalty
            )
        table = PLATFORMS[roster.platform].export(export)[0]
        return write(tmp_path / "sent.csv", table.content), table.grades, "\n".join(said)

    return send


def test_an_assignment_worth_nothing_stops_the_export(send):
    with pytest.raises(InputError, match=r"WordyPy \(7\) is worth 0 points.*Set its points"):
        send("Student,ID,Section,WordyPy (7)\nPoints Possible,,,0.00\nAl,1,A,")


@pytest.mark.parametrize(
    ("sheet", "old", "new"),
    [(MOODLE_WORKSHEET, "Yes,-", "No,-"), (GERMAN_WORKSHEET, "Ja,-", "Nein,-")],
)
def test_a_locked_row_is_named_and_not_counted(send, sheet, old, new):
    _, everyone, said = send(sheet)
    assert "Left out" not in said
    table, sent, said = send(sheet.replace(old, new))
    assert sent == everyone - 1
    assert "Left out: Al Absent has a grade that Moodle will not let" in said
    assert "8" not in list(read_table(table)[-1].values())[4]


def test_a_row_with_a_translated_date_needs_the_box_ticked(send):
    graded = GERMAN_WORKSHEET.replace("Ja,-,-", 'Ja,-,"Dienstag, 3. März 2026, 09:00"')
    assert "will skip Al Absent, since" in send(graded)[2]
    assert "will skip" not in send(GERMAN_WORKSHEET)[2] + send(MOODLE_WORKSHEET)[2]


def test_moodles_own_penalty_and_its_way_with_zeros_are_named_where_they_matter(send):
    assert '"Grade penalties" to No' in send(MOODLE_WORKSHEET, late_penalty=10)[2]
    assert "skip a grade of 0" in send(MOODLE_WORKSHEET, points=0)[2]
    said = send(MOODLE_WORKSHEET)[2]
    assert "Grade penalties" not in said and "grade of 0" not in said


@pytest.mark.parametrize(
    "roster",
    [
        "Student,ID,Section,WordyPy;=1 (7)\nPoints Possible,,,50\nAl;=2+2,1,A;@B,",
        MOODLE_WORKSHEET.replace("Al Absent", "Al;=2+2").replace("Email address", "=1"),
        "Last Name,Username,=WordyPy [Total Pts: 50 Score] |1,Grading Notes,Notes Format,"
        "Feedback to Learner,Feedback Format\nAl;=2+2,al,,=1+1,,,",
        "Username,=WordyPy Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator\n#al;=2,,#",
    ],
)
def test_no_export_holds_a_formula(send, roster):
    table, _, _ = send(roster, lines=["=1+1", "a <= b;+cmd"])
    assert formulas(table.read_bytes()) == []


def test_classroom_50_lists_its_students_by_user_name(tmp_path):
    text = (
        "username,first_name,last_name,email,section,github_id,role\n"
        "bo-lee,Bo,Lee,b@x.org,A,1,student\nboss,Di,Ng,d@x.org,,2,teacher\n"
        "helper,Ed,Wu,e@x.org,,3,ta\n,Al,New,a@x.org,A,,student\n"
    )
    roster = read_roster(write(tmp_path / "roster.csv", text))
    assert roster.platform == "github"
    assert [person.id for person in roster.people] == ["bo-lee", "a@x.org"]


def test_a_student_with_a_row_for_each_section_is_in_both(tmp_path):
    text = "id,name,section\n1,Al,Lab 1\n2,Bo,Lab 1\n1,Al,Lab 2\n1,Al,Lab 2"
    people = read_roster(write(tmp_path / "roster.csv", text)).people
    assert [person.section for person in people] == ["Lab 1 and Lab 2", "Lab 1"]


@pytest.mark.parametrize(
    ("zone", "offset"),
    [
        *(("EST", "-05:00"), ("PDT", "-07:00"), ("AEDT", "+11:00"), ("ACST", "+09:30")),
        *(("-03", "-03:00"), ("+0545", "+05:45"), ("IST", ""), ("CST", "")),
    ],
)
def test_a_zone_may_be_a_short_name(zone, offset):
    assert read_time(f"2026-03-01 10:00:00.123456 {zone}") == f"2026-03-01T10:00:00{offset}"


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("01:50:00.1 EDT", "01:10:00.1 EST", "01:10:00-05:00"),  # The clocks went back.
        ("09:00:00.1 +03", "10:00:00.1 +03", "10:00:00+03:00"),
        ("09:00:00.1 UTC", "10:00:00.1 CST", "10:00:00"),
    ],
)
def test_nbgraders_later_attempt_is_graded_with_its_time(earlier, later, expected):
    entries = [Entry(f"al+hw+2026-11-01 {time}+x_y/bot.py") for time in (later, earlier)]
    [handin] = PLATFORMS["nbgrader"].read_download(entries, None)
    assert handin.submitted == f"2026-11-01T{expected}"
    assert handin.doubts == []


def test_an_attempt_with_no_time_is_a_doubt():
    entries = [Entry(f"al+hw+2026-11-01 {time}+x/bot.py") for time in ("09:00:00 UTC", "99:00")]
    [handin] = PLATFORMS["nbgrader"].read_download(entries, None)
    assert "may be the last" in handin.doubts[0]
