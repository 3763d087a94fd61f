"""In a starter pack, a student's own run gives the class's verdict."""

import json

import pytest

from tests.classroom.classes import write
from tests.helpers import some_words, write_words
from tests.submissions import bot_source
from wordypy import Bot, check, grade
from wordypy.assignment import found
from wordypy.assignment.file import read_assignment
from wordypy.assignment.writing import assignment_files
from wordypy.errors import InputError

ASSIGNMENT = """format = 2
[game]
rules = "course"
words = "words.txt"
[private]
words = "secret.txt"
[submission]
require_letter = true
"""


@pytest.fixture(autouse=True)
def pack(tmp_path):
    write_words(tmp_path / "words.txt", some_words(20))
    write_words(tmp_path / "secret.txt", some_words(30))
    (tmp_path / "assignment.toml").write_text(ASSIGNMENT)
    (tmp_path / "my_bot.py").write_text(bot_source())


@pytest.mark.parametrize(
    "options",
    [[], pytest.param(["--rules", "course", "--words", "words.txt"], marks=pytest.mark.slow)],
)
def test_grade_finds_the_assignment_and_plays_its_public_list(cli, options):
    run = cli("grade", "my_bot.py", *options, "--json", "-")
    document = json.loads(run.stdout)
    [result] = document["results"]
    assert (document["rules"], result["games"]) == ("course", 20)
    assert [line["points"] for line in result["score"]["lines"]][:4] == [2, 0, 3, 40]
    assert "Using the game, the limits and the rubric of assignment.toml" in run.stderr


def test_check_finds_it_beside_the_bot(cli, tmp_path):
    run = cli("check", tmp_path / "my_bot.py", cwd=tmp_path.parent)
    assert (run.returncode, "No Letter class of your own" in run.stdout) == (1, True)


def test_options_for_another_game_win_and_that_is_said(cli):
    run = cli("check", "first", "--rules", "wordypy", "--words", "words.txt")
    assert (run.returncode, "Not using assignment.toml, since --rules" in run.stderr) == (0, True)


class Constant(Bot):
    def make_guess(self):
        return self.word_list[0]


def test_check_plays_the_public_list_even_of_a_named_assignment(tmp_path):
    assert "19 of 20" in repr(check(Constant, assignment=tmp_path / "assignment.toml").details)


@pytest.mark.slow
def test_the_functions_find_it_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = grade(Constant)
    assert (result.losses, "Score to expect" in repr(result)) == ({"illegal_guess": 19}, True)
    assert 7 < result.score < 10
    assert check(Constant).checks[1].status == "failed"
    monkeypatch.chdir(tmp_path.parent)
    assert grade(Constant, assignment=tmp_path / "assignment.toml").games == 30


@pytest.fixture
def with_tests(tmp_path):
    """Give the assignment a test that leaves a mark when it is run, and return the mark's path."""
    mark = tmp_path / "mark"
    (tmp_path / "mine.py").write_text(f"def test_mine():\n    open({str(mark)!r}, 'w').close()\n")
    more = "[tests]\npublic = 'mine.py'\n[limits]\ntime = 9000\nmemory = 99999\nmove_time = 2\n"
    (tmp_path / "assignment.toml").write_text(ASSIGNMENT + more)
    return mark


@pytest.mark.slow
def test_its_tests_run_only_once_it_is_named(cli, with_tests):
    run = cli("check", "my_bot.py")
    assert ("the tests in mine.py are not run" in run.stderr, with_tests.exists()) == (True, False)
    cli("check", "my_bot.py", "--assignment", "assignment.toml")
    assert with_tests.exists()


def test_it_can_lower_a_limit_but_lift_none(tmp_path, with_tests):
    limits = found.read_found(tmp_path / "assignment.toml")[0].limits
    assert (limits.time, limits.memory, limits.move_time) == (300, 1024, 2)


def test_it_cannot_have_a_slow_reference_bot_play(tmp_path):
    more = "[rubric.win_rate]\nfull = ' Search'\nzero = 'first'\n"
    (file := tmp_path / "assignment.toml").write_text(ASSIGNMENT + more)
    assignment, [note] = found.read_found(file)
    assert assignment.rubric.reference_bots == ["consistent", "first"]
    assert "rubric.win_rate.full has its default in place of the bot search" in note
    assert "search" in read_assignment(file).rubric.reference_bots


def test_a_bare_class_gradescope_runs_none_of_its_code(cli, tmp_path, with_tests):
    run = cli("class", "gradescope")
    assert (run.returncode, "--assignment assignment.toml" in run.stderr) == (2, True)
    assert not (with_tests.exists() or (tmp_path / "autograder.zip").exists())


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("tests.hidden = 'mine.py'", "names mine.py, which is code"),
        ("game.rules = 'mine.py'", "mine.py, which is code"),
        ("private.words = '../secret.txt'", "private.words leads outside"),
    ],
)
def test_it_is_taken_whole_only_if_it_is_harmless(tmp_path, line, told):
    with pytest.raises(InputError, match=told):
        found.read_found_whole(write(tmp_path / "hand-in/assignment.toml", line))
    assert found.read_found_whole(tmp_path / "assignment.toml") == read_assignment(tmp_path)


@pytest.mark.parametrize("changed", [None, "assignment.toml", "mine.py", "words.txt"])
def test_the_installed_wheel_vouches_for_its_own_files(tmp_path, monkeypatch, with_tests, changed):
    files = assignment_files(read_assignment(tmp_path).public())
    monkeypatch.setattr(found, "VOUCHER", write(tmp_path / "voucher.json", found.voucher(files)))
    for name, content in files.items():
        more = b"# More\n" if name == changed else b""
        write(tmp_path / "pack" / name, content.replace(b"\n", b"\r\n") + more)
    assignment, notes = found.read_found(tmp_path / "pack/assignment.toml")
    expected = (0, 300, 1) if changed else (1, 9000, 0)
    assert (len(assignment.tests), assignment.limits.time, len(notes)) == expected


@pytest.mark.parametrize(
    "words", ["../secret.txt", "{outside}/secret.txt", "link.txt", "up/secret.txt"]
)
@pytest.mark.parametrize("key", ["words", "answers"])
def test_it_has_no_file_read_from_outside_its_folder(tmp_path, key, words):
    text = f"game.{key} = '{words.format(outside=tmp_path)}'"
    file = write(tmp_path / "hand-in/assignment.toml", text)
    (file.parent / "link.txt").symlink_to(tmp_path / "secret.txt")
    (file.parent / "up").symlink_to(tmp_path)
    with pytest.raises(InputError, match=f"game.{key} leads outside"):
        found.read_found(file)
    assert len(read_assignment(file).settings().game.answers) == 30


def test_it_is_not_read_through_a_link_to_the_outside(tmp_path):
    (link := tmp_path / "hand-in/assignment.toml").parent.mkdir()
    link.symlink_to(tmp_path / "secret.txt")
    with pytest.raises(InputError, match="is a link to a file outside its folder"):
        found.read_found(link)


NARROWS = """
from wordypy import Bot

class MyBot(Bot):
    def start(self, game):
        self.game = game

    def make_guess(self):
        return self.word_list[0]

    def record_guess_results(self, guess, results):
        self.word_list = self.game.narrow(self.word_list, guess, self.game.pattern(results))
"""


@pytest.mark.slow
@pytest.mark.parametrize(("allowed", "status"), [("true", 0), ("false", 1)])
def test_an_assignment_can_withhold_the_games_helpers(cli, tmp_path, allowed, status):
    text = f"game.words = 'words.txt'\nsubmission.allow_helpers = {allowed}"
    (tmp_path / "assignment.toml").write_text(text)
    (tmp_path / "my_bot.py").write_text(NARROWS)
    run = cli("check", "my_bot.py")
    assert (run.returncode, "withholds the game's narrow" in run.stdout) == (status, bool(status))
    assert run.stdout.count("pass  ") == (3 if status else 6)
