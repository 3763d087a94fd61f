import sys

import pytest

from tests.classroom.classes import write, write_folder, zipped
from wordypy.classroom.platforms.downloads import sort_by_student
from wordypy.classroom.platforms.listing import open_source
from wordypy.errors import InputError


def sort(path, known_ids=()):
    with open_source(path) as source:
        handins, left_out = sort_by_student(source, known_ids)
    return {handin.id: handin for handin in handins}, left_out


def files(handins):
    return {who: sorted(entry.path for entry in handin.entries) for who, handin in handins.items()}


@pytest.fixture(params=["zip", "folder", "zipped folder"])
def download(request, tmp_path):
    """The same files as downloaded, as unzipped, and as zipped again on a Mac."""

    def make(names, known_ids=()):
        contents = names if isinstance(names, dict) else dict.fromkeys(names, "")
        if request.param == "folder":
            return sort(write_folder(tmp_path / "class", contents), known_ids)
        if request.param == "zipped folder":
            contents = {f"class/{name}": data for name, data in contents.items()}
            contents |= {"__MACOSX/class/._x.py": "", "class/.DS_Store": ""}
        return sort(write(tmp_path / "class.zip", zipped(contents)), known_ids)

    return make


def test_canvas(download):
    handins, left_out = download(
        [
            "doejane_11_5001_bot-1.py",
            "doejane_11_5002_helper-0a1b2c3d-0000-4000-8000-0123456789ab.py",
            "o_neil3rd_LATE_12_5003_my bot (1).py",
            "李明_13_5004_2026_01_bot.ipynb",
            "team_1_14_5005_bot.py",
            "typed_15_text.html",
            "LATE_anon_aB3xZ_5006_bot.py",
            "rubric.txt",
        ]
    )
    assert files(handins) == {
        "11": ["bot.py", "helper.py"],
        "12": ["my bot (1).py"],
        "13": ["2026_01_bot.ipynb"],
        "14": ["bot.py"],
        "15": ["text.html"],
        "anon_aB3xZ": ["bot.py"],
    }
    assert {who for who, handin in handins.items() if handin.late} == {"12", "anon_aB3xZ"}
    assert [handins[who].name for who in ("12", "13", "14")] == ["o_neil3rd", "李明", "team_1"]
    assert handins["12"].feedback_prefix == "o_neil3rd_LATE_12_5003_"
    assert [line.split(":")[0] for line in left_out] == ["rubric.txt"]


def test_the_roster_settles_a_canvas_name_that_reads_two_ways(download):
    assert files(download(["team_1_14_5005_bot.py"], known_ids=["14"])[0]) == {"14": ["bot.py"]}


def test_a_canvas_name_is_not_restored_at_the_cost_of_a_file(download):
    handins, _ = download(
        {
            "a_1_51_bot.py": "",
            "a_1_52_bot-1.py": "",
            "b_2_53_bot.py": "open('words-5.txt')",
            "b_2_54_words-5.txt": "",
        }
    )
    assert files(handins) == {"1": ["bot-1.py", "bot.py"], "2": ["bot.py", "words-5.txt"]}
    assert handins["1"].notes == ["Both bot.py and bot-1.py were handed in."]


def test_moodle(download):
    handins, left_out = download(
        [
            "José Núñez_21_assignsubmission_file/src/bot.py",
            "José Núñez_21_assignsubmission_onlinetext/onlinetext.html",
            "Old Style_22_assignsubmission_file_/bot.py",
            "Flat Style_23_assignsubmission_file_my_1_2_bot.py",
            "Participant_24_assignsubmission_file/bot.zip",
        ]
    )
    assert files(handins) == {
        "21": ["onlinetext.html", "src/bot.py"],
        "22": ["bot.py"],
        "23": ["my_1_2_bot.py"],
        "24": ["bot.zip"],
    }
    assert (handins["21"].name, left_out) == ("José Núñez", [])


def test_blackboard_takes_the_newest_attempt_whole(download):
    handins, left_out = download(
        {
            "HW_1_j_doe_attempt_2026-03-01-10-00-00_bot.py": "",
            "HW_1_j_doe_attempt_2026-03-01-10-00-00_helper.py": "",
            "HW_1_j_doe_attempt_2026-03-02-09-00-00_new_bot.py": "",
            "HW_1_j_doe_attempt_2026-03-02-09-00-00.txt": "Name: Jane Doe (j_doe)\r\nDate: x",
            "HW_1_jay_attempt_2026-03-01-11-00-00_bot.py": "",
            "HW_1_none_attempt_2026-03-01-11-00-00.txt": "",
        }
    )
    assert files(handins) == {"j_doe": ["new_bot.py"], "jay": ["bot.py"], "none": []}
    assert (handins["j_doe"].name, left_out) == ("Jane Doe", [])
    assert "not 2026-03-01-10-00-00" in handins["j_doe"].notes[0]


def test_plain_files_and_folders(download):
    handins, left_out = download(
        ["al.py", "al.md", "bo/src/bot.py", "cy.ipynb", "di.docx", "ed.py.txt", "words.txt"]
    )
    assert files(handins) == {
        "al": ["al.md", "al.py"],
        "bo": ["src/bot.py"],
        "cy": ["cy.ipynb"],
        "di": ["di.docx"],
        "ed": ["ed.py.txt"],
    }
    assert [line.split(":")[0] for line in left_out] == ["words.txt"]


def test_a_program_added_to_a_download_gets_a_row_and_a_note(download):
    handins, _ = download(["a_1_51_bot.py", "b_2_52_bot.py", "emailed.py"])
    assert "not named as Canvas names them" in handins["emailed"].notes[0]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
def test_an_empty_folder_is_a_student_and_a_link_is_reported(tmp_path):
    (tmp_path / "al").mkdir()
    (tmp_path / "bo.py").symlink_to(__file__)
    handins, left_out = sort(tmp_path)
    assert files(handins) == {"al": []}
    assert left_out == ["bo.py: it is a link or a device, not a file."]


def test_a_path_that_leaves_the_archive_is_reported(tmp_path):
    handins, left_out = sort(write(tmp_path / "c.zip", zipped({"al.py": "", "../bo.py": ""})))
    assert list(handins) == ["al"]
    assert "points outside its folder" in left_out[0]


def test_utf8_names_are_read_where_the_zip_does_not_flag_them(tmp_path):
    content = zipped({"josXX_1_51_bot.py": ""}).replace(b"josXX", "josé".encode())
    assert sort(write(tmp_path / "c.zip", content))[0]["1"].name == "josé"


def test_half_a_download_is_refused(tmp_path):
    with pytest.raises(InputError, match="Download it again"):
        sort(write(tmp_path / "c.zip", zipped({"al.py": "pass"})[:40]))
