"""The instructor's own tests, in a class."""

import pytest

from tests.classroom.classes import (
    GOOD,
    read_grades,
    saved_results,
    write,
    write_assignment,
    write_folder,
)

RULES = """
[tests]
public = "tests.py"
hidden = "hidden_tests.py"
[rubric]
total = 10
checks.loads = 1
tests = {test_public = 3, test_hidden = 6}
"""
PUBLIC = "def test_public(student):\n    assert student.N == 1, 'N-IS-NOT-ONE'"
HIDDEN = "def test_hidden(games, student):\n    assert games[0].won and student.N == {}, 'SECRET'"


@pytest.mark.slow
def test_tests_earn_points_and_changing_them_replays_no_game(tmp_path, run):
    write_folder(tmp_path / "in", {"one.py": "N = 1\n" + GOOD, "two.py": "N = 2\n" + GOOD})
    write(tmp_path / "tests.py", PUBLIC)
    out = tmp_path / "out"

    def grade(hidden, status=0):
        write(tmp_path / "hidden_tests.py", hidden)
        assignment = write_assignment(tmp_path, RULES)
        return run(
            "grade", tmp_path / "in", "--out", out, "--assignment", assignment, status=status
        )

    def scores():
        return [row["score"] for row in read_grades(out).values()]

    grade(HIDDEN.format(1))
    page = (out / "feedback/two.html").read_text("utf-8")
    assert scores() == ["10", "1"]
    assert ("N-IS-NOT-ONE" in page, "test_hidden" in page, "SECRET" in page) == (True, True, False)
    assert "test_hidden: SECRET" in run("show", out, "two")

    played = saved_results(out)
    assert "nothing is played again" in grade(HIDDEN.format(2))
    assert scores() == ["4", "7"]
    assert "cannot run the test" in (out / "feedback/one.html").read_text("utf-8")
    assert saved_results(out) == played

    assert "tests are broken" in grade("def test_hidden(gmaes): pass", status=2)
    assert scores() == ["4", "7"]

    # This mistake is not reached with the reference bot, which has no N.
    printed = grade("def test_hidden(student):\n    assert student.N == 1 or nmae", status=3)
    assert ("Fix them" in printed, "WordyPy itself" in printed) == (True, False)
    assert [row["status"] for row in read_grades(out).values()] == ["graded", "not_graded"]
    assert scores() == ["10", ""]
