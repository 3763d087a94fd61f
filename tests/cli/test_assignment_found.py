"""In a starter pack, a student's own run gives the class's verdict."""

import json

import pytest

from tests.helpers import some_words, write_words
from tests.submissions import bot_source
from wordypy import Bot, check, grade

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
    assert (run.returncode, "no Letter class of its own" in run.stdout) == (1, True)


def test_options_for_another_game_win_and_that_is_said(cli):
    run = cli("check", "first", "--rules", "wordypy", "--words", "words.txt")
    assert (run.returncode, "Not using assignment.toml, since --rules" in run.stderr) == (0, True)


class Constant(Bot):
    def make_guess(self):
        return self.word_list[0]


def test_check_plays_the_public_list_even_of_a_named_assignment(tmp_path):
    assert "19 of 20" in repr(check(Constant, assignment=tmp_path / "assignment.toml"))


def test_the_functions_find_it_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = grade(Constant)
    assert (result.losses, "Score to expect" in repr(result)) == ({"illegal_guess": 19}, True)
    assert 7 < result.score < 10
    assert check(Constant).checks[1].status == "failed"
    monkeypatch.chdir(tmp_path.parent)
    assert grade(Constant, assignment=tmp_path / "assignment.toml").games == 30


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
