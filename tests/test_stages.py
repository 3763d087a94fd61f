"""An assignment in stages: a check that is worth no points is no requirement."""

import subprocess
import sys

import pytest

from tests.classroom import classes
from tests.helpers import ROOT, write_words
from tests.submissions import FEW_WORDS, LETTER, bot_source
from wordypy import check, grade
from wordypy.report.junit import checks_junit_xml

GAME = "[game]\nwords = 'words.txt'\n"
LETTER_ONLY = GAME + "[rubric.checks]\nletter = 100\n"
WRONG_LETTER = LETTER.replace("return self.in_word", "return self.in_correct_place")


@pytest.fixture
def write(tmp_path):
    """Write an assignment and a bot, and get the arguments that check one by the other."""
    write_words(tmp_path / "words.txt", FEW_WORDS)

    def write(assignment, source):
        (tmp_path / "assignment.toml").write_text(assignment)
        (tmp_path / "my_bot.py").write_text(source)
        return {"bot": tmp_path / "my_bot.py", "assignment": tmp_path / "assignment.toml"}

    return write


@pytest.mark.slow
def test_a_letter_alone_meets_a_rubric_that_scores_only_that(write, wordypy):
    result = grade(**write(LETTER_ONLY, LETTER))
    assert result.score == 100 and "did not load" not in repr(result)
    run = wordypy("check", "my_bot.py")
    assert (run.returncode, "FAIL" in run.stdout, "Next step" in run.stdout) == (0, False, False)
    run = wordypy("grade", "my_bot.py", "--junit", "-")
    assert (run.returncode, "<error" in run.stdout) == (0, False)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (WRONG_LETTER, "`is_in_word()` must return True"),
        (LETTER.replace("class Letter", "class Leter"), "No Letter class of your own"),
        (LETTER.replace("class Letter:", "class Letter"), "SyntaxError"),
    ],
    ids=["wrong", "misnamed", "unreadable"],
)
def test_a_letter_that_is_not_right_does_not(write, source, told):
    checks = check(**write(LETTER_ONLY, source))
    assert not checks.passed and told in repr(checks)
    assert 'failures="1"' in checks_junit_xml(checks)


def test_points_for_play_make_loading_a_requirement(write):
    rubric = "[rubric.checks]\nletter = 50\n[rubric.win_rate]\npoints = 50\nfull = 0.5\n"
    assert not check(**write(GAME + rubric, LETTER)).passed


@pytest.mark.slow
def test_a_bot_need_not_adapt_where_that_earns_nothing(write):
    arguments = write(GAME + "[rubric.checks]\nlegal = 100\n", bot_source(record="return"))
    assert (check(**arguments).passed, grade(**arguments).score) == (True, 100)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "tally"),
    [(LETTER, b"1 passed, 5 skipped"), (WRONG_LETTER, b"1 failed, 5 skipped"), ("(", b"1 failed")],
    ids=["right", "wrong", "unreadable"],
)
def test_pytest_agrees(write, tmp_path, source, tally):
    write(LETTER_ONLY, source)
    suite = [ROOT / "tests/test_requirements.py", "--bot=my_bot.py", f"--rootdir={tmp_path}"]
    command = [sys.executable, "-m", "pytest", *suite, "-p", "no:cacheprovider"]
    assert tally in subprocess.run(command, cwd=tmp_path, capture_output=True).stdout


@pytest.mark.slow
def test_a_class_gives_full_points_and_raises_no_alarm(write, tmp_path):
    file, out = write(LETTER_ONLY, "")["assignment"], tmp_path / "out"
    download = {"ames_101_1_letter.py": LETTER, "bell_102_2_letter.py": WRONG_LETTER}
    classes.write(tmp_path / "all.zip", classes.zipped(download))
    assert classes.run_class("grade", tmp_path / "all.zip", "--out", out, "--assignment", file) == 0
    rows = classes.read_grades(out)
    assert (rows["101"]["score"], rows["101"]["status"], rows["102"]["score"]) == (
        "100",
        "graded",
        "0",
    )
    assert "not load" not in (out / "feedback/101.html").read_text(encoding="utf-8")
    assert "must return True" in (out / "feedback/102.html").read_text(encoding="utf-8")
