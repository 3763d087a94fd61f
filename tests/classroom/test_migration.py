"""A class of release 1.0 or 1.1 is moved into the record once, whole, or not at all."""

import json
import shutil
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, saved_results, write
from tests.classroom.test_ledger import kill_at, needs_fork
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.records import digest

PROMISES = Path(__file__).parents[1] / "promises"
OUT = Path("results")
AGAIN = ("grade", "download.zip", "--out", OUT)
NEW_WORK = ("grade", "late.zip", "--out", OUT)


@pytest.fixture(params=["release_1_0", "release_1_1"])
def released(request, tmp_path, monkeypatch):
    """Work in a copy of a class that this release graded, and get the scores that it gave."""
    monkeypatch.chdir(shutil.copytree(PROMISES / request.param, tmp_path / "old"))
    write(Path("late.zip"), classes.zipped({"Gus Gray.py": classes.BROKEN}))
    return scores()


def scores():
    return {who: (row["score"], row["status"]) for who, row in read_grades(OUT).items()}


def old_files():
    paths = [path for path in OUT.glob("records/**/*.*") if "files" not in path.parts]
    return {path: path.read_bytes() for path in paths if "sqlite3" not in path.name}


def test_every_score_is_kept_and_the_old_files_go(released, run):
    (OUT / "grades.csv").unlink()
    assert "Moved the records" in run("show", OUT)
    assert (scores(), old_files()) == (released, {})
    printed = run(*AGAIN)
    assert "Moved" not in printed and "nothing is played again" in printed
    assert scores() == released


@needs_fork
def test_the_old_files_stay_until_the_record_is_whole(released, run):
    before = old_files()
    for moment in (0, 18):
        assert kill_at(moment, "show", OUT)
        assert old_files() == before
    run("show", OUT)
    assert scores() == released


@pytest.mark.parametrize("pattern", ["register.json", "adjustments.json", "submissions/*.zip"])
def test_what_cannot_be_made_again_is_not_dropped(released, run, pattern):
    for path in OUT.glob(f"records/**/{pattern}"):
        write(path, path.read_bytes()[:60])
    before = old_files()
    assert "missing or damaged" in run(*AGAIN, status=2)
    assert old_files() == before


def test_a_damaged_result_is_named_and_is_no_zero(released, run):
    for path in OUT.glob("records/results/games-*.json"):
        write(path, path.read_text().replace('"graded"', "null"))
    assert "is damaged" in run("show", OUT)
    assert {status for _, status in scores().values()} == {"not_graded", "overridden", "missing"}


@pytest.mark.parametrize("released", ["release_1_1"], indirect=True)
def test_a_spare_copy_and_the_games_are_used_and_no_private_word_is_told(released, run):
    (OUT / "records/register.json").unlink()
    for path in OUT.glob("records/results/*.tests-*"):  # As if each failed test had been public.
        text = path.read_text().replace("This test is hidden.", "PRIVATE-WORD")
        tested = {key: json.loads(text)[key] for key in ("checks", "doubts")}
        write(path, json.dumps({"format": 2, "checksum": digest(json.dumps(tested))} | tested))
    run("show", OUT)
    assert scores() == released
    gradebook = Gradebook(OUT)
    assert all(len(gradebook.results.plays(work)) == 40 for work in gradebook.works())
    assert "PRIVATE-WORD" in run("show", OUT, "flo")
    assert not any(b"PRIVATE-WORD" in path.read_bytes() for path in OUT.glob("feedback/*"))


def test_new_results_do_not_stand_beside_old_ones_unasked(released, run):
    run("override", OUT, "ada", 50, "--reason", "Marking needs no answer")
    before = scores()
    assert "--regrade" in run(*NEW_WORK, status=2)
    assert "--keep-results" in run("repair", OUT, "ada", write(Path("a.py"), "("), status=2)
    assert "late.zip" not in run("show", OUT)
    assert scores() == before


@pytest.mark.slow
def test_old_results_can_be_kept(released, run):
    run("show", OUT)
    before = saved_results(OUT)
    run(*NEW_WORK, "--keep-results")
    assert before.items() < saved_results(OUT).items()
    assert [row for who, row in scores().items() if released.get(who) != row] == [
        ("0", "not_loaded")
    ]
    run("repair", OUT, "ada", write(Path("a.py"), "("))  # It is not asked twice.


@pytest.mark.slow
def test_old_results_can_be_played_again(released, run):
    printed = run(*AGAIN, "--regrade")
    for who, (score, status) in scores().items():
        assert (f"({who}): from {released[who][0]} to {score}\n" in printed) == (
            score != released[who][0]
        )
        assert status == released[who][1] or "partial" in (status, released[who][1])
    assert "WordyPy 1.0" not in str(saved_results(OUT))
    assert "WordyPy 1.1" not in str(saved_results(OUT))
    run(*NEW_WORK)
