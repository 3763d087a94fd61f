import json
import subprocess
import sys

import pytest

from tests.helpers import ROOT, WORDS, some_words, write_words
from wordypy.assignment.starters import starter_text
from wordypy.words import read_words


def code_cells(notebook):
    cells = json.loads(notebook)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


@pytest.mark.parametrize("rules", ["wordypy", "hard", "match", "number"])
def test_the_starter_runs_at_once(cli, tmp_path, rules):
    made = cli("new", "work/my bot.py", "--rules", rules)
    flags = "" if rules == "wordypy" else f" --rules {rules}"
    assert f'wordypy grade "work/my bot.py"{flags}\n' in made.stdout
    assert (tmp_path / "work/words.txt").exists() == (rules != "number")
    script = f"import runpy; runpy.run_path({str(tmp_path / 'work/my bot.py')!r}, None, '__main__')"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "Outcome: " in ran.stdout


def test_the_word_list_is_put_beside_it(cli, tmp_path):
    assert cli("new", "my_bot.py").returncode == 0
    assert read_words(tmp_path / "words.txt").words == WORDS


def test_nothing_is_overwritten(cli, tmp_path):
    for name in ("mine.py", "words.txt"):
        (tmp_path / name).write_text("mine")
    refused, made = cli("new", "mine.py"), cli("new", "other.py")
    assert (refused.returncode, made.returncode) == (2, 0)
    assert "mine.py already exists" in refused.stderr
    assert "Kept the words.txt" in made.stdout
    assert {(tmp_path / name).read_text() for name in ("mine.py", "words.txt")} == {"mine"}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["my_bot"], "must end in .py or .ipynb"),
        (["random.py"], "would hide the module random"),
        (["my_bot.py", "--course", "--rules", "number"], "do not play the number game"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(cli, tmp_path, arguments, why):
    ran = cli("new", *arguments)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert why in ran.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_course_starter_has_stubs_that_inherit_nothing():
    namespace = {}
    exec(starter_text("my_bot.py", course=True), namespace)
    for name in ("Letter", "Bot"):
        assert namespace[name].__bases__ == (object,)
        with pytest.raises(NotImplementedError):
            namespace[name]("a")


@pytest.mark.parametrize(
    ("options", "arguments"),
    [({}, "MyBot"), ({"course": True}, "Bot"), ({"rules": "match"}, 'MyBot, rules="match"')],
)
def test_a_notebook_checks_and_grades_its_bot(options, arguments):
    cells = code_cells(starter_text("my_bot.ipynb", **options))
    assert cells[-2:] == [f"check({arguments})", f"grade({arguments})"]
    assert cells[1] in starter_text("my_bot.py", **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["my_bot.py", "my_bot.ipynb"])
def test_the_starter_loads_and_leaves_the_greens_to_the_student(cli, tmp_path, name):
    words = write_words(tmp_path / "few.txt", some_words(100))
    cli("new", name)
    checked = cli("check", name, "--words", words, "--details")
    short, _, details = checked.stdout.partition("Next step")
    assert checked.returncode == 1
    assert "drops the green" in short and "must keep the green" in details
