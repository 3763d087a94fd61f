import hashlib
import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, read_table, write

pytestmark = classes.SHARES_THE_CLASS
AGAIN = ("grade", "submissions.zip", "--out", "out")


def exported(run):
    run("export", "out", "--to", "canvas")
    return {row["ID"]: row["WordyPy (71)"] for row in read_table("out/canvas-grades.csv")}


def test_show_says_why_a_check_was_skipped(graded, run):
    printed = run("show", "out", "lee")
    assert "by the rules: skipped until the failed check is fixed" in printed
    assert " - bot.py, line 1" in printed.splitlines()[1]


def test_show_gives_the_hash_the_points_the_seed_and_the_limits(graded, run):
    printed = run("show", "out", "eve")
    assert hashlib.sha256(classes.CONSTANT.encode()).hexdigest() in printed
    for expected in ("of 20   Win rate: 2.5%", "Seed       7\n", "180 s in all", "late"):
        assert expected in printed


@pytest.mark.skipif(sys.platform == "win32", reason="splits the command as a Unix shell does")
@pytest.mark.slow
def test_the_command_shown_reproduces_a_random_bots_grade(graded, run, wordypy):
    for original in ("submissions.zip", "assignment.toml", "words.txt"):
        Path(original).unlink()
    words = shlex.split(run("show", "out", "jose nunez").splitlines()[-1])
    done = wordypy(*words[words.index("grade") :], "--json", "again.json", cwd=graded)
    assert done.returncode == 0, done.stderr
    (result,) = json.loads((graded / "again.json").read_bytes())["results"]
    row = read_grades(graded)["101"]
    assert result["mean_guesses"] == pytest.approx(float(row["mean_guesses"]), abs=1e-4)
    assert f"{row['score']} of 100" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("show", "out", "nobody"), "No student is called"),
        (("show", "out", "10"), "No student is called"),
        (("show", "out", "e"), "fits 4 students"),
        (("show", ".", "101"), "holds no graded class"),
        (("override", "out", "101", "5"), "needs a --reason"),
        (("override", "out", "101", "nan", "--reason", "x"), "nan"),
        (("override", "out", "101"), "either a SCORE"),
        (("override", "out", "101", "--undo"), "no override to undo"),
        (("repair", "out", "101", "nowhere.py"), "does not exist"),
        (("override", "out", "101", "+18", "--reason", "x"), "adjustment column"),
        (("override", "out", "101", "-5", "--reason", "x"), "adjustment column"),
        (("repair", "out", "101", "other.py:MyBot"), "holds helper.py, my_bot.py"),
        (("repair", "out", "101"), "either the repaired FILE"),
    ],
)
def test_bad_input_gets_one_line(graded, run, arguments, complaint):
    (line,) = run(*arguments, status=2).splitlines()
    assert complaint in line


def test_an_override_survives_a_rerun_and_reaches_the_export(graded, run, resubmit):
    run("override", "out", "103", "61", "--reason", "A <stray> bracket")
    run("override", "out", "Absent", "20", "--reason", "On paper")
    resubmit(classes.BROKEN + "# again")
    assert "other files than at the time of the override" in run(*AGAIN)
    assert [read_grades(graded)["103"][key] for key in ("score", "status")] == ["61", "overridden"]
    assert [exported(run)[who] for who in ("103", "104")] == ["30.5", "10"]
    assert "A &lt;stray&gt; bracket" in (graded / "feedback/103.html").read_text(encoding="utf-8")

    assert "canvas-grades.csv is older" in run("override", "out", "103", "--undo")
    assert read_grades(graded)["103"]["score"] == "0"


@pytest.mark.slow
def test_a_repair_survives_a_rerun_and_reaches_the_export(graded, run):
    assert "repaired" in run("repair", "out", "103", write(Path("fixed.py"), classes.RANDOM))
    Path("fixed.py").unlink()
    run(*AGAIN)
    assert [read_grades(graded)["103"][key] for key in ("score", "status")] == ["100", "repaired"]
    assert exported(run)["103"] == "50"

    run("repair", "out", "103", "--undo")
    assert read_grades(graded)["103"]["status"] == "not_loaded"


def test_a_new_reason_alone_makes_an_export_stale(graded, run):
    run("override", "out", "103", "61", "--reason", "A slip")
    exported(run)
    assert "is older" not in run("override", "out", "103", "61", "--reason", "A slip")
    assert "is older" in run("override", "out", "103", "61", "--reason", "A stray bracket")


def test_equal_results_share_a_place_on_the_leaderboard(graded, run):
    run("override", "out", "103", "100", "--reason", "Seen in person")
    run("override", "out", "104", "100", "--reason", "Seen in person")
    page = (graded / "class.html").read_text(encoding="utf-8").split('class="view"')[1]
    assert re.findall(r'<td class="number wide">(\d+)', page) == ["1", "2", "2", "4"]


@pytest.mark.slow
def test_repairing_one_file_keeps_the_others(graded, run):
    printed = run("repair", "out", "101", write(Path("fix/my_bot.py"), classes.CONSTANT))
    assert "holds helper.py, my_bot.py." in printed
    assert read_grades(graded)["101"]["win_rate"] == "0.025"


def test_a_repair_that_changes_nothing_is_not_reported_as_one(graded, run):
    same = write(Path("fix/bot.py"), classes.BROKEN)
    assert "nothing to repair" in run("repair", "out", "103", same, status=2)


@pytest.mark.slow
def test_a_repair_that_plays_the_same_games_is_not_kept(graded, run):
    printed = run("repair", "out", "101", write(Path("fix/helper.py"), "ANSWER = 43\n"))
    assert "changed nothing" in printed
    assert read_grades(graded)["101"]["status"] == "graded"


@pytest.mark.skipif(sys.platform == "win32", reason="splits the command as a Unix shell does")
@pytest.mark.slow
def test_a_repair_can_name_a_bot_among_the_students_own_files(graded, run, wordypy):
    both = classes.zipped({"best.py": classes.GOOD, "old/first.py": classes.CONSTANT})
    run("repair", "out", "103", write(Path("both.zip"), both))
    assert "did not load" in run("repair", "out", "103", "first.py:Nothing", status=2)
    assert "Graded: MyBot in old/first.py" in run("repair", "out", "103", "first.py:MyBot")
    run(*AGAIN)
    row = read_grades(graded)["103"]
    assert (row["win_rate"], row["doubts"]) == ("0.025", "")
    words = shlex.split(run("show", "out", "103").splitlines()[-1])
    assert f"{row['score']} of 100" in wordypy(*words[words.index("grade") :]).stdout


def test_every_change_by_hand_is_kept_with_its_time_and_reason(graded, run):
    run("override", "out", "103", "61", "--reason", "A slip")
    run("override", "out", "103", "--undo", "--reason", "Wrong student")
    changes = re.findall(r"  \d{4}-\d\d-\d\dT\S+  (.*)", run("show", "out", "103"))
    assert changes == ["Override from 0 to 61: A slip", "Override undone: Wrong student"]


def test_students_stay_until_their_download_is_taken_back(tmp_path, run):
    folder = classes.write_folder(tmp_path / "c", dict.fromkeys(("al.zip", "bo.zip", "cy.zip"), ""))
    out = tmp_path / "out"
    run("grade", folder, "--out", out, "--assignment", classes.write_assignment(tmp_path))
    run("override", out, "al", "50", "--reason", "Seen in person")
    (folder / "al.zip").unlink()
    (folder / "bo.zip").unlink()
    for own in ("notes.html", "bo copy.html", "draft.part"):
        write(out / "feedback" / own, (out / "feedback/bo.html").read_bytes())
    assert "still counts: al; bo" in run("grade", folder, "--out", out)
    assert list(read_grades(out)) == ["al", "bo", "cy"]

    refusal = run("grade", "--out", out, "--take-back", folder, status=2)
    run("grade", "--out", out, "--take-back", re.search(r"(\w+)  .*3 students", refusal)[1])
    assert {who: row["score"] for who, row in read_grades(out).items()} == {"al": "50", "cy": "0"}
    kept = sorted(page.stem for page in out.glob("feedback/*"))
    assert kept == ["al", "bo copy", "cy", "draft", "notes"]


def test_an_override_follows_a_missing_student_who_then_hands_in(tmp_path, run):
    folder, out = classes.write_folder(tmp_path / "c", {"al.zip": ""}), tmp_path / "out"
    roster = write(tmp_path / "roster.csv", "id,name\n1,Al\n2,Bo Lee")
    assignment = classes.write_assignment(tmp_path)
    run("grade", folder, "--out", out, "--roster", roster, "--assignment", assignment)
    run("override", out, "2", "50", "--reason", "Seen in person")
    write(folder / "bo_lee.zip", "")
    run("grade", folder, "--out", out)
    scores = {who: row["score"] for who, row in read_grades(out).items()}
    assert scores == {"al": "0", "bo_lee": "50"}
