"""No report is ever written over a file that the command reads, and every failure is named."""

import pytest

from tests.helpers import some_words, write_words
from tests.submissions import bot_source
from wordypy.errors import GraderError


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("hint --words list.txt --json", "list.txt"),
        ("review aback aback --answers list.txt --json", "list.txt"),
        ("solve --words list.txt --tree", "list.txt"),
        ("grade first --assignment task.toml --json", "list.txt"),
        ("check first --assignment task.toml --junit", "task.toml"),
        ("grade ada --words list.txt --html", "ada/notes.txt"),
        ("compare first first --words list.txt --json", "shipped.txt"),
    ],
)
def test_an_input_is_never_overwritten(cli, tmp_path, monkeypatch, command, victim):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/bot.py").write_text(bot_source())
    (tmp_path / "task.toml").write_text("game.words = 'list.txt'")
    for name in ("list.txt", "shipped.txt", "ada/notes.txt"):
        write_words(tmp_path / name, some_words(3))
    monkeypatch.setattr("wordypy.cli.output.SHIPPED_WORDS", tmp_path / "shipped.txt")
    before = (tmp_path / victim).read_bytes()
    run = cli(*command.split(), victim)
    assert (run.returncode, run.stderr) == (
        2,
        f"Error: Will not overwrite {victim}, which is an input.\n",
    )
    assert (tmp_path / victim).read_bytes() == before


@pytest.mark.parametrize("error", [GraderError("no room"), OSError("no room"), KeyError("a bug")])
def test_a_failure_of_wordypy_itself_has_a_status_of_its_own(cli, monkeypatch, error):
    def fail(*arguments):
        raise error

    monkeypatch.setattr("wordypy.cli.grade.evaluate_many", fail)
    run = cli("grade", "first")
    assert (run.returncode, "WordyPy itself failed" in run.stderr) == (3, True)
