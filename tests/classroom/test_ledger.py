"""Downloads add up to one class, in whatever order they come and wherever a run is killed."""

import io
import os
import re
import shutil
import signal
import zipfile
from itertools import count, permutations
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.classroom import classes
from tests.classroom.classes import read_grades, run_class, write
from wordypy.classroom.intake.taking_in import take_in
from wordypy.classroom.record.database import Record
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.store import Store
from wordypy.classroom.spreadsheet import write_number

pytestmark = pytest.mark.xdist_group("ledger")
LATE = "[late]\ndue = 2026-03-02T09:15:00Z\nper_day = 10\n"
BOT, FIXED = "import helper\ndef make_guess(): 1", "import helper\ndef make_guess(): 2"


def download(path, files, day=1):
    """A zip whose files are all dated this day."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2026, 3, day, 12, 0, 0)), content)
    return write(Path(path), buffer.getvalue())


@pytest.fixture
def add_up(tmp_path, monkeypatch):
    """Take these in, in every order, without grading. Get each student's files and doubts."""
    monkeypatch.chdir(tmp_path)
    assignment, folders = classes.write_assignment(tmp_path, LATE), map(str, count())

    def in_order(steps):
        with (store := Store(Path(next(folders)))).locked():
            for step in steps:
                source, roster = step if isinstance(step, tuple) else (step, None)
                take_in(store, [source], assignment, roster, 1, print)
        found = {}
        for grade in Gradebook(store).grades():
            files = store.files(grade.upload.key) if grade.upload else {}
            texts = {name: content.decode() for name, content in files.items()}
            found[grade.student.id] = (texts, " ".join(grade.notes), grade.days_late)
        return found

    def add_up(*steps):
        first, *others = map(in_order, permutations(steps))
        assert others == [first] * len(others)
        return first

    return add_up


def test_canvas_numbers_tell_the_later_work_and_nobody_is_lost(add_up):
    old = download("a.zip", {"doe_1_52_bot.py": "old", "wu_3_53_bot.py": "only"})
    new = download("b.zip", {"doe_1_60_bot-1.py": "new", "roe_2_61_bot.py": "only"})
    assert add_up(old, new) == {
        "1": ({"bot.py": "new"}, "", None),
        "2": ({"bot.py": "only"}, "", None),
        "3": ({"bot.py": "only"}, "", None),
    }


def test_an_old_canvas_file_in_a_newer_download_is_a_doubt(add_up):
    first = download("a.zip", {"doe_1_60_bot.py": "second"})
    second = download("b.zip", {"doe_1_52_bot.py": "first, again"}, day=2)
    assert "not certain which is later" in add_up(first, second)["1"][1]


def test_the_time_of_an_attempt_counts_for_more_than_the_date_of_its_download(add_up):
    old = download("a.zip", {"HW_al_attempt_2026-03-01-10-00-00_bot.py": "old"}, day=9)
    new = download("b.zip", {"HW_al_attempt_2026-03-02-10-00-00_bot.py": "new"})
    assert add_up(old, new) == {"al": ({"bot.py": "new"}, "", 1)}


def test_without_times_the_newer_download_counts_with_a_doubt(add_up):
    old, new = download("z.zip", {"al.py": "old"}), download("a.zip", {"al.py": "new"}, day=2)
    files, doubt, _ = add_up(old, new)["al"]
    assert (files, "Graded that in a.zip" in doubt) == ({"al.py": "new"}, True)


def test_a_folder_that_has_changed_is_newer_whatever_the_dates_of_its_files(tmp_path):
    assignment, store = classes.write_assignment(tmp_path), Store(tmp_path / "out")
    for text, date in (("first", 3e8), ("second", 2e8), ("first", 1e8)):
        os.utime(write(tmp_path / "class/al.py", text), (date, date))
        with store.locked():
            take_in(store, [tmp_path / "class"], assignment, None, None, print)
        grade = Gradebook(store).find("al")
        assert (store.files(grade.upload.key), grade.notes) == ({"al.py": text.encode()}, [])


def test_each_moodle_download_keeps_the_times_of_its_own_worksheet(add_up):
    name = "José_11_assignsubmission_file/a.py"
    old, new = download("a.zip", {name: "old"}), download("b.zip", {name: "new"}, day=2)
    early = write(Path("a.csv"), classes.MOODLE_WORKSHEET)
    late = write(Path("b.csv"), classes.MOODLE_WORKSHEET.replace("9:05", "9:30"))
    assert add_up((old, early), (new, late))["11"] == ({"a.py": "new"}, "", 1)


def test_a_download_that_is_given_again_does_not_take_anothers_times(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, assignment = "José_11_assignsubmission_file/a.py", classes.write_assignment(Path(), LATE)
    old, new = download("a.zip", {name: "old"}), download("b.zip", {name: "new"}, day=2)
    early = write(Path("a.csv"), classes.MOODLE_WORKSHEET)
    late = write(Path("b.csv"), classes.MOODLE_WORKSHEET.replace("9:05", "9:30"))
    with (store := Store(Path("out"))).locked():
        for source, roster in ((new, late), (old, early), (new, None)):
            take_in(store, [source], assignment, roster, 1, print)
    grade = Gradebook(store).find("11")
    assert (grade.days_late, grade.notes) == (1, [])


def test_one_person_under_two_ids_has_one_row(add_up):
    roster = write(Path("roster.csv"), "id,name\n1,Jane Doe")
    mailed = download("mail.zip", {"jane doe.py": "new"}, day=2)
    found = add_up((download("a.zip", {"doe_1_52_bot.py": "old"}), roster), (mailed, roster))
    assert [files for files, _, _ in found.values()] == [{"jane doe.py": "new"}]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("second", "graded", "added"),
    [
        ({"report.md": BOT}, {"bot.py": BOT, "helper.py": "1", "old.py": BOT}, "bot.py; helper.py"),
        ({"bot.py": FIXED}, {"helper.py": "1"}, "helper.py"),
        ({"helper.py": "2"}, {"bot.py": BOT, "old.py": BOT}, "bot.py; old.py"),
        ({"bot.zip": "damaged"}, {"bot.py": BOT, "helper.py": "1", "old.py": BOT}, "bot.py"),
        ({"new.py": "def make_guess(): 3"}, {}, None),
    ],
)
def test_a_second_upload_gets_what_it_needs_of_the_first(add_up, together, second, graded, added):
    def uploaded(time, files):
        return {f"7-5 - Al Roe - Mar 1, 2026 {time} AM - {name}": files[name] for name in files}

    first = uploaded("1000", {"bot.py": BOT, "helper.py": "1", "old.py": BOT})
    last = uploaded("1005", second) | (first if together else {})
    files, doubt, _ = add_up(download("a.zip", first), download("b.zip", last))["7"]
    assert files == graded | {name: text for name, text in second.items() if text != "damaged"}
    assert f"Graded with {added}" in doubt if added else "Graded with" not in doubt


# Each student's attempts, oldest first, and the ones that each download holds.
ATTEMPTS = {
    "ann_1": [{"bot.py": classes.CONSTANT}, {"bot.py": classes.GOOD}],
    "bo_2": [{"bot.py": classes.GOOD}, {"report.txt": "It works."}, {"bot.py": classes.CONSTANT}],
    "cy_3": [{"bot.zip": "damaged"}],
}
DOWNLOADS = [{"ann_1": 0, "bo_2": 0}, {"ann_1": 1, "bo_2": 1}, {"cy_3": 0}, {"bo_2": 2}]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The downloads, and grades.csv after each has been graded in its turn."""
    folder = tmp_path_factory.mktemp("course")
    assignment, tables = classes.write_assignment(folder), []
    for number, holds in enumerate(DOWNLOADS):
        files = {
            f"{who}_{50 + attempt}_{name}": content
            for who, attempt in holds.items()
            for name, content in ATTEMPTS[who][attempt].items()
        }
        source = download(folder / f"{number}.zip", files)
        options = ("--assignment", assignment, "--seed", 1, "--jobs", 1)
        assert run_class("grade", source, "--out", folder / "in order", *options) == 0
        tables.append((folder / "in order/grades.csv").read_bytes())
    assert [row["win_rate"] for row in read_grades(folder / "in order").values()] == [
        "1",
        "0.025",
        "",
    ]
    return folder, tables


def kill_at(moment, *arguments):
    """Run a command in a process that is killed before its so-manyth write, if it has one."""
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    writes, run, replace = count(), Record.run, os.replace

    def step():
        if next(writes) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def run_or_die(record, statement, *values):
        if statement.startswith(("INSERT", "DELETE", "COMMIT")):
            step()
        return run(record, statement, *values)

    Record.run, os.replace = run_or_die, lambda *paths: step() or replace(*paths)
    try:
        run_class(*arguments)
    finally:
        os._exit(0)


def assert_no_report_has_another_score(out):
    """A report may be withdrawn, or say that a student is waiting."""
    scores = {grade.student.id: write_number(grade.points) for grade in Gradebook(out).grades()}
    if not Store(out).lacks_grades_file():
        rows = read_grades(out)
        assert rows.keys() == scores.keys()
        for who, row in rows.items():
            assert row["status"] in ("waiting", "provisional") or row["score"] == scores[who]
    for page in out.glob("feedback/*.html"):
        shown = re.search(r">([\d.]+) of 100 points|>No score", page.read_text(encoding="utf-8"))
        assert shown[1] in (None, scores.get(page.stem))


def any_order_gives_the_same_grades(course, out, order, moments, *, replays):
    folder, tables = course
    options = ("--out", out, "--assignment", folder / "assignment.toml", "--seed", 1, "--jobs", 1)
    if not replays:
        shutil.copytree(folder / "in order", out)
        Store(out).record.downloads.delete("*")
    for number, moment in zip(order, moments, strict=True):
        kill_at(moment, "grade", folder / f"{number}.zip", *options)
        if Store(out).register():
            assert_no_report_has_another_score(out)
            assert run_class("show", out, "_") == 2  # Any command writes what the kill left behind.
            recorded = {grade.student.id: grade.status for grade in Gradebook(out).grades()}
            assert {who: row["status"] for who, row in read_grades(out).items()} == recorded
        assert run_class("grade", folder / f"{number}.zip", *options) == 0
    assert (out / "grades.csv").read_bytes() == tables[len(order) - 1]


ORDERS = st.integers(2, len(DOWNLOADS)).flatmap(lambda size: st.permutations(range(size)))
MOMENTS = st.lists(st.integers(0, 30), min_size=len(DOWNLOADS), max_size=len(DOWNLOADS))
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")


@pytest.mark.slow
@needs_fork
@settings(max_examples=4, phases=[Phase.generate])
@given(order=ORDERS, moments=MOMENTS)
def test_any_order_with_kills_gives_the_same_grades(course, tmp_path_factory, order, moments):
    out, moments = tmp_path_factory.mktemp("order") / "out", [each // 2 for each in moments]
    any_order_gives_the_same_grades(course, out, order, moments[: len(order)], replays=False)


@needs_fork
@pytest.mark.slow
@pytest.mark.timeout(600)
@settings(max_examples=4, phases=[Phase.generate])
@given(order=ORDERS, moments=MOMENTS)
def test_that_holds_for_kills_among_the_games_too(course, tmp_path_factory, order, moments):
    out = tmp_path_factory.mktemp("order") / "out"
    any_order_gives_the_same_grades(course, out, order, moments[: len(order)], replays=True)


@needs_fork
@pytest.mark.parametrize(
    "command",
    [
        ("override", "out", "1", "61", "--reason", "A slip"),
        pytest.param(("grade", "--out", "out", "--take-back", "1.zip"), marks=pytest.mark.slow),
    ],
)
def test_a_kill_at_any_write_leaves_no_old_score(course, tmp_path, monkeypatch, command):
    for moment in count():
        out = shutil.copytree(course[0] / "in order", tmp_path / str(moment) / "out")
        monkeypatch.chdir(out.parent)
        was_killed = kill_at(moment, *command)
        assert_no_report_has_another_score(out)
        if not was_killed:
            break
    assert moment > 5
    assert read_grades(out)["1"]["score"] != read_grades(course[0] / "in order")["1"]["score"]


def test_a_download_that_is_taken_back_leaves_the_grades_as_without_it(course, tmp_path, run):
    folder, tables = course
    out = shutil.copytree(folder / "in order", tmp_path / "out")
    assert "No download is called 9.zip" in run(
        "grade", "--out", out, "--take-back", "9.zip", status=2
    )
    run("grade", "--out", out, "--take-back", "3.zip", "--take-back", folder / "2.zip")
    assert (out / "grades.csv").read_bytes() == tables[1]
    both = ("--take-back", "0.zip", "--take-back", "1.zip")
    assert "would have no download" in run("grade", "--out", out, *both, status=2)
    assert "1.zip" in run("show", out)
