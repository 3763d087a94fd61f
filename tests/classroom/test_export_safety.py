"""An export changes no grade that it was not asked to, on any platform."""

from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import MOODLE_WORKSHEET, read_table, unzipped, write
from tests.classroom.test_export import read_rows
from tests.classroom.test_groups import GROUP_DOWNLOAD, GROUP_WORKSHEET
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.grading.results import Findings

CANVAS = """\
Student,ID,Section,WordyPy (70),Group
Points Possible,,,50,
"Lee, Ann",1,A,,Red
"Roy, Bo",2,A,{bo},Red
"Tan, Cy",3,A,{cy},Blue
"""
NO_GROUPS = CANVAS.replace("Group", "Other")


@pytest.fixture
def grade(tmp_path, monkeypatch, run):
    """Grade damaged zips, which need no playing, and then set some scores by hand."""
    monkeypatch.chdir(tmp_path)

    def grade(names, roster=None, scores=(), top=""):
        download = {name.replace(".py", ".zip"): name for name in names}
        options = ["--roster", write(Path("roster.csv"), roster)] if roster else []
        file = classes.write_assignment(tmp_path)
        options += ["--assignment", write(file, f"{top}\n{file.read_text()}")]
        run("grade", write(Path("class.zip"), classes.zipped(download)), "--out", "out", *options)
        for who, score in dict(scores).items():
            run("override", "out", who, score, "--reason", "Checked")

    return grade


def canvas_grades():
    return {row[1]: row[3] for row in read_rows("out/canvas-grades.csv")[2:]}


@pytest.mark.parametrize("excusal", ["ex", "Excused", "Exempt"])
def test_an_excusal_and_a_grade_given_elsewhere_stay(grade, run, excusal):
    grade(["leeann_1_51_a.py", "roybo_2_52_a.py"], NO_GROUPS.format(bo=excusal, cy="40"), {1: 80})
    printed = run("export", "out", "--to", "canvas", "--zero-missing")
    assert canvas_grades() == {"1": "40"}
    assert "Roy, Bo is excused" in printed and "already has 40" in printed
    assert list(unzipped("out/canvas-feedback.zip")) == ["leeann_1_51_feedback.html"]


def test_no_zero_goes_to_someone_who_may_be_in_a_canvas_group(grade, run):
    grade(["red_1_51_a.py"], NO_GROUPS.format(bo="", cy=""), {1: 80})
    assert "group column" in run("export", "out", "--to", "canvas", "--zero-missing")
    assert canvas_grades() == {"1": "40"}


def test_a_known_canvas_group_shares_its_score_and_one_page(grade, run):
    grade(["red_1_51_a.py"], CANVAS.format(bo="", cy=""), {1: 80, 2: 80})
    run("export", "out", "--to", "canvas", "--zero-missing")
    assert canvas_grades() == {"1": "40", "2": "40", "3": "0"}
    [page] = unzipped("out/canvas-feedback.zip").values()
    assert b"Red" in page and b"Lee, Ann" not in page
    run("override", "out", "2", 70, "--reason", "Did less")
    printed = run("export", "out", "--to", "canvas")
    assert "individually" in printed and "No feedback is zipped for the group Red" in printed
    assert not Path("out/canvas-feedback.zip").exists()


@pytest.mark.parametrize("roster", [None, NO_GROUPS.format(bo="", cy="")])
def test_anonymous_work_gets_its_feedback_and_no_grade(grade, run, roster):
    grade(["anon_aB3_51_a.py", "LATE_anon_x9_52_a.py"], roster)
    run("export", "out", "--to", "canvas", "--zero-missing")
    assert sorted(unzipped("out/canvas-feedback.zip")) == [
        "LATE_anon_x9_52_feedback.html",
        "anon_aB3_51_feedback.html",
    ]
    assert not Path("out/canvas-grades.csv").exists()


def test_a_likely_column_that_holds_grades_must_be_named(grade, run):
    grade(["leeann_1_51_a.py"], NO_GROUPS.format(bo="9", cy="").replace("WordyPy", "WordyPy quiz"))
    assert "--column" in run("export", "out", "--to", "canvas", status=2)


@pytest.mark.parametrize(
    ("heading", "used"), [("HW10", "HW1"), ("HW 1: Bots", "HW 1: Bots (70)"), ("HW11.2", "HW1")]
)
def test_a_column_with_another_number_is_another_assignments(grade, run, heading, used):
    roster = NO_GROUPS.format(bo="", cy="").replace("WordyPy", heading)
    grade(["leeann_1_51_a.py"], roster, top='title = "HW1"')
    run("export", "out", "--to", "canvas")
    assert read_rows("out/canvas-grades.csv")[0][3] == used


def test_no_zero_replaces_the_grade_that_a_teammate_has(grade, run):
    grade(["tancy_3_51_a.py"], CANVAS.format(bo="12", cy=""), {3: 80})
    assert "Red, which already has" in run("export", "out", "--to", "canvas", "--zero-missing")
    assert canvas_grades() == {"3": "40"}


@pytest.mark.slow
def test_no_zero_goes_to_a_member_of_a_group_that_handed_in_twice(grade, run):
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n"
    sheet += "Participant 1,Al,X,,100\nParticipant 2,Bo,X,,100\nParticipant 3,Cy,X,,100"
    grade(["al.py"], sheet)
    classes.write_folder(Path("work"), {"al.py": classes.BROKEN, "bo.zip": "damaged"})
    run("grade", "work", "--out", "out")
    assert "Cy is in X" in run("export", "out", "--to", "moodle", "--zero-missing")
    assert [row["Grade"] for row in read_table("out/moodle-grades.csv")] == ["0.00", "0.00", ""]


@pytest.mark.parametrize(
    ("stray", "sent"),
    [("royboo.py", {"1": "40"}), ("gone_9_52_a.py", {"1": "40", "2": "0", "3": "0"})],
)
def test_no_zero_is_sent_while_some_work_may_be_anyones(grade, run, stray, sent):
    own = "leeann_1_51_a.py" if "_" in stray else "1.py"
    grade([own, stray], NO_GROUPS.format(bo="", cy=""), {1: 80})
    run("export", "out", "--to", "canvas", "--zero-missing")
    assert canvas_grades() == sent


def test_work_that_only_an_earlier_download_had_is_sent(grade, run):
    roster = NO_GROUPS.format(bo="", cy="").replace(",50,", ',"1,000.00",')
    grade(["roybo_2_52_a.py"], roster, {2: 60})
    grade(["leeann_1_51_a.py"], roster, {1: 80})
    run("export", "out", "--to", "canvas", "--zero-missing")
    assert canvas_grades() == {"1": "800", "2": "600", "3": "0"}


def test_no_zero_goes_to_someone_whose_work_moodle_has(grade, run):
    grade(["José Núñez_11_assignsubmission_file/a.py"], MOODLE_WORKSHEET.replace(",4.00,", ",,"))
    assert "not in the download" in classes.read_grades(Path("out"))["12"]["doubts"]
    assert "Download again" in run("export", "out", "--to", "moodle", "--zero-missing")
    _, eve, absent = read_table("out/moodle-grades.csv")
    assert (eve["Grade"], absent["Grade"]) == ("", "0.00")
    assert absent["Feedback comments"] == "Nothing was handed in."


def test_no_zero_goes_to_someone_whose_work_blackboard_has(grade, run):
    sheet = "Last Name,Username,HW [Total Pts: 10 Score] |7\nLee,al,\nRoy,bo,Needs Grading\nTan,cy,"
    grade(["HW_al_attempt_2026-03-01-10-00-00_a.py"], sheet, {"al": 80})
    run("export", "out", "--to", "blackboard", "--zero-missing")
    assert [row[1:] for row in read_rows("out/blackboard-grades.csv")[1:]] == [
        ["al", "8"],
        ["cy", "0"],
    ]


def test_another_rosters_ids_are_not_the_platforms(grade, run):
    grade(["ann.py"], "id,name,login\n2,Ann Lee,ann\n1,Cy Tan,cy", {"ann": 80})
    gradebook = write(Path("canvas.csv"), NO_GROUPS.format(bo="", cy=""))
    run("export", "out", "--to", "canvas", "--roster", gradebook, "--zero-missing")
    assert canvas_grades() == {"1": "40", "3": "0"}


def test_work_that_only_has_a_students_name_never_replaces_their_own(grade, run):
    grade(["1.py", "leeann.py"], NO_GROUPS.format(bo="", cy=""), {1: 80, "leeann": 20})
    assert "leeann is not on the roster" in run("export", "out", "--to", "canvas")
    assert canvas_grades() == {"1": "40"}


def test_another_platforms_roster_is_refused_and_a_roster_is_never_overwritten(grade, run):
    grade(["leeann_1_51_a.py"])
    command = ("export", "out", "--to", "canvas", "--roster")
    sheet = write(Path("sheet.csv"), MOODLE_WORKSHEET)
    assert "not a file that Canvas exported" in run(*command, sheet, status=2)
    roster = write(Path("out/canvas-grades.csv"), CANVAS.format(bo="", cy=""))
    run(*command, roster, status=2)
    assert roster.read_text() == CANVAS.format(bo="", cy="")


def test_moodles_default_group_is_not_sent_as_a_participant(grade, run):
    grade([f"{name}_assignsubmission_file/a.py" for name in ("Ann Lee_11", "Default group")])
    assert "Default group has no Moodle id" in run("export", "out", "--to", "moodle")
    assert [row["Identifier"] for row in read_table("out/moodle-grades.csv")] == ["Participant 11"]


@pytest.mark.parametrize(
    ("sheet", "complaint"),
    [
        (GROUP_WORKSHEET, "group work"),
        (MOODLE_WORKSHEET.replace("Maximum Grade", "Scale"), "scale"),
    ],
    ids=["a group that is named after a member", "a scale"],
)
def test_a_worksheet_that_points_would_not_fit_is_refused(grade, run, sheet, complaint):
    grade(["Ann Lee_11_assignsubmission_file/a.py"])
    roster = ("--roster", write(Path("sheet.csv"), sheet.replace("José Núñez", "Ann Lee")))
    assert complaint in run("export", "out", "--to", "moodle", *roster, status=2)


def test_moodle_groups_get_grades_by_member_and_feedback_by_group(grade, run):
    grade(GROUP_DOWNLOAD, GROUP_WORKSHEET, {11: 90, 12: 90})
    assert "Upload the grades first" in run("export", "out", "--to", "moodle")
    grades = [row["Grade"] for row in read_table("out/moodle-grades.csv")]
    assert grades == ["90.00", "90.00", "0.00", ""]
    files = unzipped("out/moodle-feedback.zip")
    assert sorted(name.split("_")[:2] for name in files) == [["Blue", "12"], ["Red Co", "13"]]


def test_moodle_groups_graded_without_the_worksheet_are_not_exported(grade, run):
    grade([f"{name}_assignsubmission_file/a.py" for name in ("Blue_12", "Team 2_13")])
    for roster in ((), ("--roster", write(Path("sheet.csv"), GROUP_WORKSHEET))):
        assert "group work" in run("export", "out", "--to", "moodle", *roster, status=2)
    assert not list(Path("out").glob("moodle*"))


def test_blackboard_gets_one_column_with_its_comments(grade, run):
    header = ["Last Name", "Username", "HW [Total Pts: 1,000 Score] |7", "Grading Notes"]
    header += ["Notes Format", "Feedback to Learner", "Feedback Format"]
    lines = [[*header, "Total [Total Pts: up to 9 Score] |8"], ["Lee", "al", "Needs Grading", "hm"]]
    sheet = "\n".join("\t".join(line) for line in [*lines, ["Roy", "bo", "5"]]).encode("utf-16")
    grade(["HW_al_attempt_2026-03-01-10-00-00_a.py"], sheet, {"al": 80})
    run("export", "out", "--to", "blackboard", "--zero-missing", "--column", "HW")
    top, ann = read_rows("out/blackboard-grades.csv")
    assert (top, ann[:4], ann[6]) == (header, ["Lee", "al", "800", "hm"], "HTML")
    assert ann[5].startswith("Score: 80 of 100.")

    # With two assignments in the file, the comments could be either's.
    two = sheet.decode("utf-16").replace("up to 9", "9")
    roster = ("--roster", write(Path("two.csv"), two))
    run("export", "out", "--to", "blackboard", "--column", "HW", *roster)
    assert read_rows("out/blackboard-grades.csv") == [header[:3], ["Lee", "al", "800"]]


def test_brightspace_gets_its_ids_one_column_and_feedback(grade, run):
    column, end = "HW Points Grade <Numeric MaxPoints:20 Weight:5>", "End-of-Line Indicator"
    sheet = f"OrgDefinedId,Last Name,First Name,Quiz Points Grade,{column},{end}\n#07,Lee,Ann,3,,#"
    grade(["55-9 - Ann Lee - Mar 1, 2026 900 AM - a.py"], scores={55: 80})
    assert "--roster" in run("export", "out", "--to", "brightspace", status=2)
    command = ("export", "out", "--to", "brightspace", "--roster", write(Path("d2l.csv"), sheet))
    assert "--column" in run(*command, status=2)
    assert "not a column of points" in run(*command, "--column", "Last Name", status=2)
    run(*command, "--column", "HW")
    assert read_rows("out/brightspace-grades.csv") == [
        ["OrgDefinedId", column, end],
        ["#07", "16", "#"],
    ]
    assert list(unzipped("out/brightspace-feedback.zip")) == [
        "55-9 - Ann Lee - Mar 1, 2026 900 AM - feedback.html"
    ]


def test_missing_marks_stop_an_export_unless_the_student_is_not_sent(grade, run):
    roster = NO_GROUPS.format(bo="EX", cy="")
    grade(["leeann_1_51_a.py", "roybo_2_52_a.py"], roster, top="rubric.manual.style = 10")
    command = ("export", "out", "--to", "canvas")
    assert "1 student: Lee, Ann (style). Enter" in run(*command, status=2)
    assert not Path("out/canvas-grades.csv").exists()
    assert "count as 0" in run(*command, "--allow-unmarked")
    run("marks", "out", write(Path("marks.csv"), "id,style\n1,5.5"))
    assert "Marks by hand" not in run(*command)
    assert canvas_grades() == {"1": "2.5"}


def test_a_long_list_of_names_says_how_many_it_leaves_out(grade, run):
    grade([f"s_{who}_5{who}_a.py" for who in range(1, 8)], top="rubric.manual.style = 10")
    assert "(style) and 2 more." in run("export", "out", "--to", "canvas", status=2)


@classes.SHARES_THE_CLASS
def test_an_unfinished_class_has_no_score_and_is_not_exported(graded, run):
    gradebook = Gradebook(graded)
    done = gradebook.find("102")
    gradebook.results.save(done.work, Findings(done.result), provisional=True)
    early = gradebook.find("102")
    assert (early.status, early.points, early.result.wins) == ("provisional", None, 1)
    assert "1 provisional result" in run("export", "out", "--to", "canvas", status=2)
