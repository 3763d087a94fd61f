"""The instructor's own pytest files."""

from dataclasses import replace

import pytest

from tests.classroom.classes import write
from tests.helpers import some_words, write_words
from tests.submissions import LETTER, bot_source, settings_for, submission
from wordypy import Bot, check
from wordypy.evaluation.evaluate import evaluate
from wordypy.games import word_game
from wordypy.grading import settings
from wordypy.grading.own_tests import PRIVATE_REASON, BrokenTestsError, run_tests

PUBLIC = """
import pytest

def test_never_repeats(games):
    assert len(games) == 20
    assert all(len(set(game.guesses)) == len(game.guesses) for game in games)

def test_short_list(play):
    assert play("DOGGY", words=["doggy", "DRIVE"]).guesses == ["DOGGY"]

@pytest.mark.parametrize("character", "st")
def test_letter(student, character):
    letter = student.Letter(character)
    assert letter.is_in_word() is False
    letter.in_word = True
    assert (letter.is_in_word(), letter.shout()) == (True, character + "!")
    assert isinstance(letter, student.Letter)

class TestBot:
    def test_reads_a_file(self, student, tmp_path):
        (tmp_path / "few.txt").write_text("abbey\\n")
        bot = student.Bot(tmp_path / "few.txt")
        assert (bot.words, bot.make_guess()) == (["ABBEY"], "ABBEY")
        bot.record_guess_results("ABBEY", [student.Letter("A")])
        with pytest.raises(IndexError):
            bot.make_guess()

def test_says_why(student):
    assert student.half(3) == {"half": (1.5,)}, "Half of three is not whole."
"""
HIDDEN = """
def test_secret(student):
    assert student.half(4) == "SECRET-ANSWER"
"""
HALF = "def half(n): return {'half': (n // 2,)}\n"
WORDS = some_words(20)
pytestmark = pytest.mark.xdist_group("own tests")


def run(source, public=PUBLIC, hidden=HIDDEN, **more):
    files = (settings.TestFile("tests.py", public, False), settings.TestFile("h.py", hidden, True))
    chosen = replace(settings_for(WORDS, move_time=1), tests=files, **more)
    bot, bare = submission(source), replace(chosen, checks=False, diagnose=False)
    tested = run_tests(bot, chosen, evaluate(bot, bare).result.plays if "games" in public else [])
    return {each.code: each for each in tested.checks}, tested.doubts


@pytest.mark.slow
def test_each_fixture_works_and_only_a_public_test_tells_why_it_failed():
    checks, doubts = run(LETTER + HALF + bot_source())
    failed = {name: each.reason for name, each in checks.items() if each.status != "passed"}
    assert (len(checks), list(failed), doubts) == (6, ["test_says_why", "test_secret"], [])
    assert failed["test_says_why"].startswith("Half of three is not whole.")
    assert failed["test_secret"] == "This test is hidden."


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "return type('Yes', (), {'__eq__': lambda self, other: True})()",
        "import pytest; pytest.skip()",
        "raise SystemExit(0)",
        "import os; os._exit(0)",
        "return undefined_name",
        "while True: pass",
    ],
)
def test_a_submission_cannot_forge_a_pass_or_blame_the_test(body):
    checks, doubts = run(f"def half(n):\n    {body}\n" + bot_source(), public="")
    assert (checks["test_secret"].status, doubts) == ("failed", [])


PRINTS = """
import pytest

def test_call(student, capsys):
    student.greet("Zoë")
    assert capsys.readouterr() == ("Hello Zoë\\n", "Done\\n")
    with pytest.raises(TypeError):
        student.greet(None)
    assert capsys.readouterr() == ("Hello None\\n", "")

def test_game(play, capsys):
    play("DOGGY", words=["DOGGY"])
    assert "Thinking" in capsys.readouterr().out
"""
GREET = """
import sys
def greet(name):
    print("Hello", name)
    len(name)
    print("Done", file=sys.stderr)
"""


def test_capsys_sees_what_the_students_code_printed():
    checks, _ = run(GREET + bot_source(init="print('Thinking')"), PRINTS, "")
    assert [(each.status, each.reason) for each in checks.values()] == [("passed", "")] * 2


TROUBLED = """
def test_peek(student):
    student.peek(">" + __file__)

def test_all(games):
    assert not games

def test_trips():
    {}[0]

def test_asks_late(request):
    SEEN.extend(game.target for game in request.getfixturevalue("games"))
    assert len(SEEN) == 2, SEEN

def test_never_asks():
    assert not SEEN, f"Saw {SEEN}."

SEEN = []
"""


@pytest.fixture(scope="module")
def troubled():
    peek = "def peek(path):\n    return open(path[1:]).read()\n"
    public_game = word_game("wordypy", ["DOGGY", "DRIVE"])
    return run(peek + bot_source(), TROUBLED, "", public_game=public_game)


def test_a_submission_cannot_read_the_tests(troubled):
    assert troubled[0]["test_peek"].reason.startswith("PermissionError")


@pytest.mark.slow
def test_a_bot_that_does_not_load_passes_no_test_of_its_games_but_keeps_its_letter():
    checks, _ = run(LETTER + "class Bot:\n    pass\n")
    assert [name for name, each in checks.items() if each.status == "passed"] == ["test_letter"]
    assert "did not load, so `half` could not be tested" in checks["test_says_why"].reason


def test_a_message_never_quotes_a_private_game(troubled):
    checks = troubled[0]
    assert {check.status for check in checks.values()} == {"failed"}
    assert not any(word in check.reason for word in WORDS for check in checks.values())
    assert checks["test_asks_late"].reason == PRIVATE_REASON
    assert checks["test_never_asks"].reason.startswith("Saw ['DOGGY', 'DRIVE'].")


def test_an_error_in_the_tests_own_code_is_a_doubt(troubled):
    assert troubled[1] == ["test_trips earned nothing: it ended with KeyError at tests.py, line 9."]


@pytest.mark.slow
def test_an_error_that_no_student_could_cause_gives_no_grade_at_all():
    with pytest.raises(BrokenTestsError, match=r"tests\.py, line 2: NameError"):
        run(bot_source(), "def test_a():\n    assert gmaes", "")


@pytest.fixture
def assignment(tmp_path):
    write_words(tmp_path / "words.txt", WORDS)
    text = "format = 2\ngame.words = 'words.txt'\n[tests]\npublic = 'tests.py'\n"
    return write(tmp_path / "assignment.toml", text + "[rubric.tests]\ntest_a = 10\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def test_a(games)\n    pass", "SyntaxError"),
        ("import nowhere", "nowhere"),
        ("def test_a(game):\n    pass", "asks for game, which is no fixture"),
        ("def test_a(play):\n    play('ZZZZZ')", "ZZZZZ is not in the list"),
        ("def test_b(games):\n    pass", "gives points to test_a, but there is no such test"),
        ("", "found no test"),
    ],
)
def test_class_init_finds_a_broken_test_file(wordypy, tmp_path, assignment, source, told):
    write(tmp_path / "tests.py", source)
    done = wordypy("class", "init", ".")
    assert (done.returncode, told in done.stderr) == (2, True), done.stderr


def test_a_class_in_this_process_is_tested_too_and_sees_an_edit(tmp_path, assignment):
    class First(Bot):
        def make_guess(self):
            return self.word_list[0]

    for count, status in ((20, "passed"), (3, "failed")):
        write(tmp_path / "tests.py", f"def test_a(games):\n    assert len(games) == {count}")
        assert check(First, assignment=assignment).checks[-1].status == status
    write(tmp_path / "tests.py", "def test_a():\n    assert gmaes")
    with pytest.raises(BrokenTestsError, match="NameError"):
        check(First, assignment=assignment)
