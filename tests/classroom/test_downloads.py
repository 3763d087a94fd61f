import sys

import pytest

from tests.classroom.classes import write, write_folder, zipped
from wordypy.classroom.platforms.downloads import platform_of, sort_by_student
from wordypy.classroom.platforms.listing import open_source
from wordypy.classroom.platforms.people import Person, Roster
from wordypy.classroom.platforms.times import read_time
from wordypy.errors import InputError


def sort(path, known_ids=()):
    roster = Roster([], [], people=[Person(id, id, [], frozenset([id])) for id in known_ids])
    with open_source(path) as source:
        handins, left_out = sort_by_student(source, roster if known_ids else None)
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
    assert handins["1"].doubts == ["Both bot.py and bot-1.py were handed in."]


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
    assert handins["j_doe"].doubts == []
    assert handins["j_doe"].submitted == "2026-03-02T09:00:00"


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_takes_the_latest_attempt_by_its_time(download, joint):
    handins, left_out = download(
        [
            f"71-5 - Ann Lee-Ng - Mar 9, 2026 1000 AM{joint}old.py",
            f"71-5 - Ann Lee-Ng - Mar 10, 2026 1205 AM{joint}older.py",
            f"71-5 - Ann Lee-Ng - Mar 10, 2026 900 AM{joint}my - bot 2026.py",
            f"71-5 - Ann Lee-Ng - Mar 10, 2026 900 AM{joint}helper.py",
            f"72-5 - Red - Bo Roy - 1 April 2026 1_05 PM{joint}bot.py",
            "index.html",
        ]
    )
    assert (files(handins), left_out) == (
        {"71": ["helper.py", "my - bot 2026.py"], "72": ["bot.py"]},
        [],
    )
    assert [(one.name, one.submitted) for one in handins.values()] == [
        ("Ann Lee-Ng", "2026-03-10T09:00:00"),
        ("Bo Roy", "2026-04-01T13:05:00"),
    ]


def test_attempts_that_cannot_be_put_in_order_are_refused(download):
    with pytest.raises(InputError, match="last attempt is unknown"):
        download([f"71-5 - Ann - {day} elokuuta 2026 1000/bot.py" for day in (9, 10)])


METADATA = """\
submission_1:
  :submitters:
  - {":name": "Jos\\xE9", ":sid": 007, ":email": j@x.org}
  - :name: No
    :sid:
    :email: no@x.org
  :created_at: 2026-03-01 10:00:00.123456000 -08:00
  :results:
    output: |
      submission_2:
        :submitters:
        - :sid: '666'
"""


def test_gradescope_names_every_submitter(download):
    export = {"submission_1/bot.py": "", "submission_2/bot.py": ""}
    export["submission_metadata.yml"] = METADATA
    handins, _ = download({f"assignment_7_export/{name}": text for name, text in export.items()})
    assert files(handins) == {who: ["bot.py"] for who in ("007", "no@x.org", "submission_2")}
    assert [(one.name, one.group, one.submitted) for one in handins.values()][:2] == [
        (name, "submission_1", "2026-03-01T10:00:00-08:00") for name in ("José", "No")
    ]
    assert "does not say whose" in handins["submission_2"].notes[0]


@pytest.mark.parametrize("metadata", ["", "a: [", "submission_1: {':submitters': [a]}"])
def test_damaged_gradescope_metadata_is_refused(download, metadata):
    with pytest.raises(InputError, match="is damaged"):
        download({"submission_1/bot.py": "", "submission_metadata.yml": metadata})


def test_github_classrooms_clones_go_by_login(download):
    handins, _ = download(["hw-1-ann-lee/.git/HEAD", "hw-1-ann-lee/bot.py", "hw-1-bo/src/bot.py"])
    assert files(handins) == {"ann-lee": ["bot.py"], "bo": ["src/bot.py"]}


def test_a_class_that_is_kept_in_git_is_a_plain_folder(download):
    assert files(download([".git/HEAD", "al/.git/HEAD", "al/a.py", "bo.py"])[0]) == {
        "al": ["a.py"],
        "bo": ["bo.py"],
    }


def test_nbgraders_inbound_folder_has_one_for_each_attempt(download):
    first, second = (f"al+hw+2026-03-0{day} 10_00_00.000000 UTC+x{9 - day}" for day in (1, 2))
    handins, _ = download([f"{first}/old.py", f"{second}/bot.ipynb", f"{second}/timestamp.txt"])
    assert files(handins) == {"al": ["bot.ipynb"]}
    assert handins["al"].submitted == "2026-03-02T10:00:00+00:00"


def test_nbgraders_submitted_folder(download):
    names = {"submitted/al/hw/timestamp.txt": "2026-03-01 10:00:00.5 UTC\n"}
    handins, _ = download(names | {"submitted/al/hw/bot.ipynb": ""})
    assert files(handins) == {"al": ["bot.ipynb"]}
    assert handins["al"].submitted == "2026-03-01T10:00:00+00:00"
    with pytest.raises(InputError, match="several assignments: hw, quiz"):
        download(names | {"submitted/bo/quiz/timestamp.txt": ""})


@pytest.mark.parametrize(
    "names",
    [
        "al_attempt1/bot.py al_attempt2/bot.py bo_attempt1/bot.py",
        "al_2026_03_01.py al_2026_03_02.py",
        "al-2026-03-01T10-00/bot.py al-2026-03-01T11-00/bot.py",
        "al.py al(1).py bo.py",
        "al_bot.py al_helper.py bo_bot.py",
        "my_bot.py helper.py",
    ],
)
def test_attempts_and_loose_files_are_not_taken_for_students(download, names):
    with pytest.raises(InputError, match="attempts or loose files"):
        download(names.split())


def test_names_that_only_resemble_those_are_students(download):
    names = ["s1", "s2", "s_1_x", "al_lee", "al_roy", "bo_lee", "bo_roy", "cy_bot", "di_bot"]
    handins, _ = download([f"{name}.py" for name in (*names, "ed", "edmain")])
    assert set(handins) == {*names, "ed", "edmain"}
    assert {"jo", "jo_main"} < set(download(["jo.py", "jo_main.py", "x.py"], ["jomain"])[0])


@pytest.mark.parametrize(
    ("platform", "paths"),
    [
        ("Canvas", ["all/al_1_51_bot.py", "all/bo_2_52_bot.py"]),
        ("Moodle", [f"A_{n}_assignsubmission_file/bot.py" for n in (1, 2)]),
        ("Blackboard", [f"HW_{who}_attempt_2026-03-01-10-00-00_bot.py" for who in "ab"]),
        ("Brightspace", [f"{n}-5 - A - Mar 1, 2026 1000 AM - bot.py" for n in (1, 2)]),
        ("Gradescope", ["x/submission_1/bot.py", "x/submission_metadata.yml"]),
        ("GitHub Classroom", ["hw-al/.git/HEAD", "hw-al/bot.py", "hw-bo/bot.py"]),
        ("nbgrader", [f"al+hw+2026-03-0{n} 10:00:00 UTC/bot.py" for n in (1, 2)]),
        (None, []),
        (None, ["bot.py", "helper.py"]),
        (None, ["lab_1_2024_bot.py", "lab_2_2024_helper.py"]),
        (None, ["hw/.git/HEAD", "hw/my-bot/bot.py", "hw/my-tests/test.py"]),
        (None, ["Al_1_assignsubmission_file/bot.py", "Al_1_assignsubmission_file/helper.py"]),
    ],
)
def test_a_download_is_told_from_one_students_work(platform, paths):
    assert platform_of(paths) == platform


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Monday, 2 March 2026, 12:05 AM", "2026-03-02T00:05:00"),
        ("Monday, March 2, 2026, 12:05\u202fPM", "2026-03-02T12:05:00"),
        ("Monday, 2 March 2026, 23:59", "2026-03-02T23:59:00"),
        ("2026-03-02 23:59:01.5 -03:30", "2026-03-02T23:59:01-03:30"),
        ("2026-03-02T23:59:01Z", "2026-03-02T23:59:01+00:00"),
        ("Montag, 2. März 2026, 09:05", "2026-03-02T09:05:00"),
        ("mardi 7 juillet 2026, 09:05", "2026-07-07T09:05:00"),
        ("martes, 6 de enero de 2026, 09:05", "2026-01-06T09:05:00"),
        ("terça-feira, 6 out. 2026, 09:05", "2026-10-06T09:05:00"),
        ("Tue, Sept. 1, 2026 905 PM", "2026-09-01T21:05:00"),
        ("maanantai, 2. marraskuuta 2026, 09:05", None),  # November, not March.
        ("2 jui 2026, 09:05", None),
        ("2026-13-02 23:59", None),
        ("02/03/2026 10:00", None),
        ("-", None),
    ],
)
def test_times(text, time):
    assert read_time(text) == time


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
