"""Downloads and rosters together: groups, sections, times, and several downloads as one class."""

from dataclasses import replace
from itertools import count

import pytest

from tests.classroom.classes import MOODLE_WORKSHEET, write, write_assignment, zipped
from wordypy.classroom.intake.taking_in import take_in
from wordypy.classroom.record.store import Store
from wordypy.errors import InputError

GROUP_WORKSHEET = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),\
Last modified (grade)
Participant 11,Ann Lee,Submitted for grading,Red & Co,,100.00,"Monday, 2 March 2026, 1:00 PM",-
Participant 12,Bo Roy,Submitted for grading,Red & Co,,100.00,"Monday, 2 March 2026, 1:00 PM",-
Participant 13,Cy Tan,Draft (not submitted),Blue,,100.00,"Monday, 2 March 2026, 9:00 AM",-
Participant 14,Di Wu,No submission,Green,,100.00,-,-
"""
GROUP_DOWNLOAD = {
    "Red  Co_13_assignsubmission_file/bot.py": "red",
    "Blue_12_assignsubmission_file/bot.py": "blue",
}


@pytest.fixture
def read(tmp_path):
    """The students of a new class, by id. Each upload's key is the text of its one file."""
    folders = (tmp_path / str(number) for number in count())

    def with_text(student, store):
        if not student.upload:
            return student
        text = min(store.files(student.upload.key).values()).decode()
        return replace(student, upload=replace(student.upload, key=text))

    def read(*downloads, roster=None):
        named = zip(("morning", "evening"), downloads, strict=False)
        sources = [write(tmp_path / f"{name}.zip", zipped(files)) for name, files in named]
        sheet = roster and write(tmp_path / "roster.csv", roster)
        with (store := Store(next(folders))).locked():
            take_in(store, sources, write_assignment(tmp_path), sheet, None, print)
        return {one.id: with_text(one, store) for one in store.register().students}

    return read


def work(students):
    return {who: student.upload and student.upload.key for who, student in students.items()}


@pytest.mark.parametrize("heading", ["Group", "Gruppe"])
def test_a_moodle_groups_number_is_no_students_id(read, heading):
    students = read(GROUP_DOWNLOAD, roster=GROUP_WORKSHEET.replace("Group", heading))
    assert work(students) == {"11": "red", "12": "red", "13": "blue", "14": None}
    assert (students["12"].group, students["12"].submitted) == ("Red & Co", "2026-03-02T13:00:00")
    assert [who for who, one in students.items() if "draft" in str(one.notes)] == ["13"]


def test_moodles_groups_need_their_column(read):
    with pytest.raises(InputError, match="seems to be a group"):
        read(GROUP_DOWNLOAD, roster=GROUP_WORKSHEET.replace("Group", "Other"))


def test_two_groups_of_one_name_are_not_guessed_between(read):
    download = GROUP_DOWNLOAD | {"Blue_14_assignsubmission_file/bot.py": "other"}
    students = read(download, roster=GROUP_WORKSHEET)
    assert (work(students)["13"], work(students)["group-14"]) == (None, "other")


def test_an_older_moodle_has_a_folder_for_each_member(read):
    names = ("Blue-Cy Tan_13", "Red Co-Ann Lee_11", "Red Co-Bo Roy_12")
    download = {f"{name}_assignsubmission_file_/bot.py": name[:3] for name in names}
    students = read(download, roster=GROUP_WORKSHEET)
    assert work(students) == {"11": "Red", "12": "Red", "13": "Blu", "14": None}


def test_blind_marking_is_not_group_work(read):
    download = {f"Deelnemer_{n}_assignsubmission_file/bot.py": str(n) for n in (11, 12)}
    assert work(read(download, roster=MOODLE_WORKSHEET)) == {"11": "11", "12": "12", "13": None}


GROUPS = "id,name,group,section\n1,Ann Lee,Red,B\n2,Bo Roy,red ,B\n3,Cy Tan,Red,B\n4,Di Wu,,A\n"


@pytest.mark.parametrize("file", ["red_2_51_bot.py", "red.py", "Red/bot.py", "2.py"])
def test_the_rosters_group_shares_one_upload(read, file):
    students = read({file: "ours", "notes.txt": ""}, roster=GROUPS)
    assert work(students) == {"1": "ours", "2": "ours", "3": "ours", "4": None}
    assert [students[who].section for who in "1234"] == list("BBBA")
    assert not any(student.notes for student in students.values())


def test_canvas_work_under_a_name_that_is_no_students_is_a_doubt(read):
    roster = "Student,ID,Section\nAnn Lee,1,A\nBo Roy,2,A\nCy Tan,3,A"
    students = read({"red_1_51_a.py": "a", "roybo_2_52_a.py": "b"}, roster=roster)
    assert [who for who, one in students.items() if "may be a group" in str(one.notes)] == ["1"]


def test_members_who_hand_in_different_work_keep_their_own(read):
    students = read({"1.py": "ann", "2.py": "bo"}, roster=GROUPS)
    assert work(students) == {"1": "ann", "2": "bo", "3": None, "4": None}
    assert all("different work" in students[who].notes[0] for who in "123")


def test_each_section_may_have_a_group_of_one_name(read):
    people = ("1,Al,X,A", "2,Bo,X,A", "3,Cy,X,B", "4,Di,X,B", "5,Ed,X,C")
    roster = "\n".join(["id,name,group,section", *people])
    students = read({"1.py": "a", "3.py": "b"}, roster=roster)
    assert work(students) == {"1": "a", "2": "a", "3": "b", "4": "b", "5": None}
    assert not any(student.notes for student in students.values())
    students = read({"1.py": "a"}, roster=roster)
    assert [who for who in "12345" if "another section" in str(students[who].notes)] == list("345")


def test_github_classrooms_roster_finds_logins_and_teams(read):
    roster = "identifier,github_username,name,group_name\na@x.org,ann-l,Ann,\n"
    roster += "b@x.org,b1,Bo,Ann Fans\nc@x.org,,Cy,Ann Fans\n"
    students = read({"hw-ann-l/bot.py": "ann", "hw-ann-fans/bot.py": "fans"}, roster=roster)
    assert work(students) == {"ann-l": "ann", "b@x.org": "fans", "c@x.org": "fans"}
    assert students["ann-l"].roster_id == "a@x.org"


def test_brightspaces_numbers_are_not_its_gradebooks(read):
    roster = "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
    roster += "#1,Roy,Bo,#\n#2,Lee,Ann,#\n#3,Wu,Di,#\n"
    names = {1: "Ann Lee", 8: "Di Wu", 9: "Di Wu"}
    download = {f"{n}-5 - {name} - Mar 1, 2026 900 AM/a.py": "x" for n, name in names.items()}
    students = read(download, roster=roster)
    assert [students[who].roster_id for who in "189"] == ["2", None, None]


def test_several_downloads_are_one_class_with_a_section_each(read):
    morning = {f"HW_{who}_attempt_2026-03-02-10-00-00_a.py": "new" for who in ("al", "cy")}
    evening = {f"HW_{who}_attempt_2026-03-01-10-00-00_a.py": "old" for who in ("al", "bo")}
    students = read(morning, evening)
    assert work(students) == {"al": "new", "bo": "old", "cy": "new"}
    sections = {who: student.section for who, student in students.items()}
    assert sections == {"al": "evening and morning", "bo": "evening", "cy": "morning"}


def test_two_downloads_of_the_same_students_are_not_sections(read):
    students = read({"al_1_51_a.py": "old"}, {"al_1_52_a.py": "new", "bo_2_53_a.py": "new"})
    assert [student.section for student in students.values()] == ["", ""]


def test_two_people_with_one_id_are_refused(read):
    with pytest.raises(InputError, match="Both leeann and Bo Roy have the id 7"):
        read({"leeann_7_51_a.py": ""}, {"Bo Roy_7_assignsubmission_file/a.py": ""})


def test_a_member_with_no_section_takes_that_of_the_groups_download(read):
    roster = "id,name,group\n1,Al,X\n2,Bo,X\n3,Cy,Y\n4,Di,Y"
    students = read({"1.py": "a", "3.py": "c"}, {"2.py": "b"}, roster=roster)
    assert work(students) == {"1": "a", "2": "b", "3": "c", "4": "c"}
    assert (students["4"].section, students["4"].notes) == ("morning", [])
