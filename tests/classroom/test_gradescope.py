"""The autograder, really run in Gradescope's folder layout."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import unzipped, write, write_folder
from tests.classroom.test_own_game import PACK, SOLUTION, homework
from tests.submissions import LETTER
from wordypy.assignment.file import read_assignment
from wordypy.assignment.wheel import WHEEL_NAME

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Ubuntu"),
    classes.SHARES_THE_CLASS,
]


@pytest.fixture(scope="module")
def root():
    # Not pytest's own folder, which the bot's user may not enter, as it may /autograder.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def autograde(root, tmp_path, run, install):
    """Build the zip, lay it out as Gradescope does, run it, and return results.json."""

    def autograde(files, assignment="", options=()):
        file, built = classes.write_assignment(tmp_path, assignment), tmp_path / "autograder.zip"
        run("gradescope", "--assignment", file, "--out", built, "--seed", 7, *options)
        lay_out(built, root, files)
        if not (root / "venv").exists():
            install(root / "source" / WHEEL_NAME, root / "venv")
        return run_autograder(root)

    return autograde


def lay_out(built, root, files):
    for name in ("source", "submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    with zipfile.ZipFile(built) as archive:
        for member in archive.infolist():
            os.chmod(archive.extract(member, root / "source"), member.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    write_folder(root / "submission", files)


def run_autograder(root):
    printed = subprocess.run(
        ["./run_autograder"], cwd=root, stdout=subprocess.PIPE, text=True
    ).stdout
    return json.loads((root / "results/results.json").read_bytes()) | {"printed": printed}


@pytest.mark.slow
def test_a_stage_that_asks_for_no_bot_does_not_miss_one(autograde):
    results = autograde({"letter.py": LETTER}, "[rubric.checks]\nletter = 100\n")
    assert (results["score"], results["extra_data"]["doubts"]) == (100, [])
    assert "did not load" not in results["output"]


@pytest.mark.slow
def test_it_gives_the_grade_that_class_grade_gives(autograde, graded, root):
    results = autograde({"my_bot.py": classes.RANDOM})
    row = classes.read_grades(graded)["101"]
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 100
    assert sum(test["max_score"] for test in results["tests"]) == 100
    assert results["leaderboard"] == [
        {"name": "Win rate (%)", "value": 100 * float(row["win_rate"]), "order": "desc"},
        {"name": "Mean guesses", "value": float(row["mean_guesses"]), "order": "asc"},
    ]
    assert {(root / name).stat().st_mode & 0o777 for name in ("source", "results")} == {0o700}
    assert read_assignment(root / "source").limits.memory == 512


@pytest.mark.slow
def test_a_game_of_the_instructors_own_has_its_files_beside_the_bot(autograde, tmp_path):
    homework(tmp_path)
    assert autograde({"my_bot.py": SOLUTION}, f"rules = 'game.py'\n{PACK}")["score"] > 95


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"bot.py": classes.BROKEN}, "bot.py"),
        pytest.param({}, "holds no files", marks=pytest.mark.slow),
        pytest.param({"a.zip": "x"}, "damaged", marks=pytest.mark.slow),
    ],
)
def test_what_cannot_be_graded_gets_a_valid_result(autograde, files, reason):
    results = autograde(files)
    assert (results["score"], results["extra_data"]["status"]) == (0, "not_loaded")
    assert reason in results["output"]
    assert results["output_format"] == "text"


SLEEP = "__import__('time').sleep(3600)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("class MyBot", f"{SLEEP}\nclass MyBot", "not_loaded"),
        ("for place", f"{SLEEP}\n        for place", "partial"),
    ],
    ids=["while it loads", "in its games"],
)
def test_it_stops_a_bot_before_gradescope_would(autograde, old, new, status):
    # The bot's own limits would let it sleep for longer than this test may take.
    limits = "[limits]\ntime = 3000\nload_time = 3000\nmove_time = 3000"
    results = autograde({"bot.py": classes.GOOD.replace(old, new)}, limits, ("--minutes", 0.3))
    assert results["extra_data"]["status"] == status
    assert results["score"] < 70


@pytest.mark.slow
def test_a_private_list_stays_out_of_the_result(autograde, tmp_path):
    write(tmp_path / "secret.txt", "QZQZA\nQZQZB\nQZQZC\n")
    leak = classes.GOOD.replace("for place", "raise ValueError(self.word_list)\n        for place")
    results = autograde({"bot.py": leak}, "[private]\nwords = 'secret.txt'")
    assert "Crashed: 2." in results["tests"][-1]["output"]
    assert "QZQZ" not in json.dumps(results)


def seen_at_once(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    # The total is withheld only while some test waits for one of these moments.
    assert {test["visibility"] for test in results["tests"]} & {"after_due_date", "after_published"}
    assert results["stdout_visibility"] == "hidden"
    unseen = ("score", "extra_data", "printed")
    return {key: results[key] for key in results if key not in unseen} | {"tests": tests}


def on_the_private_list(statement):
    probe = f"if guess.startswith('QZ'): {statement}"
    return classes.GOOD.replace("for place", f"{probe}\n        for place")


@pytest.mark.slow
@pytest.mark.parametrize("when", ["", "[gradescope]\nhidden = 'hidden'"])
def test_nothing_that_is_seen_at_once_depends_on_the_private_list(autograde, tmp_path, when):
    write(tmp_path / "secret.txt", "QZQZA\nQZQZB\nQZQZC\n")
    good, bad = (
        autograde({"bot.py": on_the_private_list(each)}, f"[private]\nwords = 'secret.txt'\n{when}")
        for each in ("pass", "1 / 0")
    )
    assert good["score"] > bad["score"] + 20
    assert bad["score"] == pytest.approx(sum(test.get("score", 0) for test in bad["tests"]))
    assert seen_at_once(good) == seen_at_once(bad)
    assert "Win rate (public list)" in [test["name"] for test in seen_at_once(bad)["tests"]]
    assert bad["leaderboard"][0]["value"] > 90


OWN_TESTS = "[tests]\npublic = 'a.py'\nhidden = 'b.py'\n[rubric.tests]\ntest_a = 4\ntest_b = 6\n"


@pytest.fixture
def own_tests(tmp_path):
    write(tmp_path / "a.py", "def test_a(student):\n    assert student.N")
    hidden = "def test_b(student):\n    assert student.N < 3 or misspelt\n    assert student.N == 1"
    write(tmp_path / "b.py", hidden)


@pytest.mark.slow
def test_nothing_that_is_seen_at_once_depends_on_a_hidden_test(autograde, own_tests):
    passed, failed, broken = (
        autograde({"bot.py": f"N = {n}\n{classes.GOOD}"}, OWN_TESTS) for n in (1, 2, 3)
    )
    assert seen_at_once(passed) == seen_at_once(failed) == seen_at_once(broken)
    assert passed["score"] - failed["score"] == pytest.approx(6)
    assert broken["extra_data"]["status"] == "not_graded"
    by_name = {test["name"]: (test.get("score"), test["visibility"]) for test in passed["tests"]}
    assert (by_name["test_a"], by_name["test_b"]) == ((4, "visible"), (6, "after_due_date"))


@pytest.mark.slow
def test_an_instructor_can_show_everything_at_once(autograde, own_tests):
    more = OWN_TESTS + "[gradescope]\nhidden = 'visible'"
    results = autograde({"bot.py": f"N = 2\n{classes.GOOD}"}, more)
    assert {test["visibility"] for test in results["tests"]} == {"visible"}
    assert "Failed: test_b" in results["output"]


@pytest.mark.parametrize("borrowing", ["true", "false"])
def test_its_wheel_holds_the_answers_only_if_they_may_be_borrowed(tmp_path, run, borrowing):
    file = classes.write_assignment(tmp_path, f"[submission]\nallow_borrowing = {borrowing}")
    run("gradescope", "--assignment", file, "--out", tmp_path / "a.zip")
    names = unzipped(io.BytesIO(unzipped(tmp_path / "a.zip")[WHEEL_NAME])).keys()
    answers = {"wordypy/bots/first_bot.py", "wordypy/solver/choose.py"}
    assert names & answers == (answers if borrowing == "true" else set())


def test_a_failure_of_the_grader_says_that_it_is_no_grade(autograde, root):
    autograde({})
    (root / "source/words.txt").unlink()
    results = run_autograder(root)
    assert results["extra_data"]["status"] == "not_graded"
    assert "not your grade" in results["output"]


def test_building_again_keeps_the_seed_and_overwrites_nothing_else(tmp_path, run, monkeypatch):
    monkeypatch.chdir(classes.write_assignment(tmp_path).parent)
    seeds = []
    for _ in range(2):
        run("gradescope")
        seeds.append(json.loads(unzipped("autograder.zip")["autograder.json"])["seed"])
    assert seeds[0] == seeds[1] >= 2**64
    write(tmp_path / "submissions.zip", classes.zipped({"al.py": ""}))
    assert "Will not overwrite" in run("gradescope", "--out", "submissions.zip", status=2)


@pytest.mark.slow
def test_setup_installs_the_package(tmp_path, run):
    """Needs a package index, as Gradescope's build does."""
    if subprocess.run(["python3", "-c", "import ensurepip"]).returncode:
        pytest.skip("setup.sh would install python3-venv on this machine")
    built = tmp_path / "autograder.zip"
    run("gradescope", "--assignment", classes.write_assignment(tmp_path), "--out", built)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        lay_out(built, Path(folder), {"bot.py": classes.GOOD})
        subprocess.run([f"{folder}/source/setup.sh"], check=True)
        assert run_autograder(Path(folder))["score"] > 90


@pytest.mark.parametrize(
    "more", ["[rubric.manual]\nstyle = 5", "[late]\ndue = 2027-03-01T23:59:00Z\nper_day = 10", ""]
)
def test_what_the_autograder_leaves_out_is_said(tmp_path, run, more):
    file = classes.write_assignment(tmp_path, more)
    printed = run("gradescope", "--assignment", file, "--out", tmp_path / "autograder.zip")
    assert ("no marks by hand and no late penalty" in printed) == bool(more)
    assert "Set the autograder's points to 100." in printed


@pytest.mark.slow
def test_a_doubt_reaches_the_instructor_alone(autograde):
    results = autograde({"bot.py": classes.GOOD + "\nwhile True:\n    pass\n"})
    (doubt,) = results["extra_data"]["doubts"]
    assert "cut off" in doubt
    assert results["stdout_visibility"] == "hidden"
    assert results["printed"].startswith("Needs a look: ")
