"""An instructor's own rules, starter, data and solution, from `class init` to the grades."""

import io
import json
import subprocess

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, unzipped, write, write_folder
from tests.helpers import ROOT
from wordypy.assignment import found
from wordypy.assignment.appraisal import lookalikes
from wordypy.assignment.choosing import choose_settings
from wordypy.assignment.file import read_assignment
from wordypy.assignment.starters import own_bots
from wordypy.assignment.writing import assignment_files
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.errors import InputError
from wordypy.games import word_game
from wordypy.options import read_rules

JOTTO = (ROOT / "examples/jotto.py").read_text()
WORDS = [*classes.WORDS[:22], "LEAST", "STEAL"]
STARTER = """
from wordypy import Bot

def is_possible(word, guess, told):
    return word != guess

class MyBot(Bot):
    def make_guess(self):
        return self.word_list[0]

    def record_guess_results(self, guess, told):
        self.word_list = [word for word in self.word_list if is_possible(word, guess, told)]
"""
# It needs the rules file and the data file to lie beside it.
SOLUTION = "from game import feedback\nopen('data/notes.txt').close()\n" + STARTER.replace(
    "word != guess", "word != guess and feedback(guess, word) == told  # SECRET-SOLUTION"
)
PACK = "[pack]\nstarter = 'my_bot.py'\nfiles = ['data/notes.txt']\nsolution = 'solution.py'"


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDYPY_HOME", str(tmp_path / "home"))


def homework(folder, more=PACK, rules=JOTTO):
    files = {"game.py": rules, "words.txt": "\n".join(WORDS), "data/notes.txt": "Notes"}
    files |= {"my_bot.py": STARTER, "solution.py": SOLUTION}
    text = f"[game]\nrules = 'game.py'\nwords = 'words.txt'\n{more}"
    return write_folder(folder, files | {"assignment.toml": text}) / "assignment.toml"


@pytest.mark.slow
def test_init_appraises_the_game_and_packs_all_but_the_solution(tmp_path, run):
    homework(tmp_path)
    printed = run("init", tmp_path)
    assert all(name in printed for name in ("random ", "consistent ", "the best", "LEAST, STEAL"))
    assert "Your solution, solution.py, gets 100 of 100" in printed
    assert "already gets" not in printed
    pack = unzipped(tmp_path / "starter-pack.zip")
    assert (pack["my_bot.py"].decode(), pack["game.py"].decode()) == (STARTER, JOTTO)
    assert pack["data/notes.txt"] == b"Notes"
    handout = pack["handout.md"].decode()
    assert "how many letters your guess shares" in handout
    assert not any(word in handout.lower() for word in ("green", "yellow", "letter class"))

    run("gradescope", "--assignment", tmp_path, "--out", tmp_path / "autograder.zip")
    for files in (pack, unzipped(tmp_path / "autograder.zip")):
        [wheel] = (content for name, content in files.items() if name.endswith(".whl"))
        everything = [*files.values(), *unzipped(io.BytesIO(wheel)).values()]
        assert not any(b"SECRET-SOLUTION" in content for content in everything)

    home = write_folder(tmp_path / "home", pack)
    write(home / "my_bot.ipynb", pack["my_bot.ipynb"].replace(b"word != guess", b"False"))
    assert own_bots(home) == [home / "my_bot.ipynb"]


@pytest.mark.slow
def test_a_student_needs_only_the_pack(tmp_path, run, install):
    run("init", homework(tmp_path / "hw").parent)
    home = write_folder(tmp_path / "student", unzipped(tmp_path / "hw/starter-pack.zip"))
    python = install(next(home.glob("*.whl")), tmp_path / "venv")
    write(home / "my_bot.py", SOLUTION)
    done = subprocess.run([python, "-I", "grader.py"], cwd=home, capture_output=True, text=True)
    assert "100 of 100" in done.stdout, done.stderr


def test_init_says_when_a_wordle_bot_would_do(tmp_path, run):
    rules = "from wordypy.games.patterns import counted_pattern as feedback"
    homework(tmp_path, "[rubric.checks]\nlegal = 50\nadapts = 50", rules)
    assert "An ordinary Wordle bot already gets full points" in run("init", tmp_path)


def test_only_words_with_the_same_feedback_to_every_guess_look_alike():
    words = ["LEAST", "STEAL", "SLATE", "CRANE", "NACRE", "CRATE"]
    game = word_game(read_rules(ROOT / "examples/jotto.py"), words)
    assert sorted(lookalikes(game)) == [["CRANE", "NACRE"], ["LEAST", "SLATE", "STEAL"]]


def test_the_points_of_a_check_that_is_left_out_go_to_loading(tmp_path):
    rubric = read_assignment(homework(tmp_path)).rubric
    assert ("letter" in rubric.checks, rubric.checks["loads"], rubric.total) == (False, 4, 100)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("files = ['solution.py']\nsolution = 'solution.py'", "which is pack.solution"),
        ("starter = 'solution.py'\nsolution = 'solution.py'", "which is pack.solution"),
        ("files = ['words.txt']", "has such a file already"),
        ("files = ['../words.txt']", "Put it in the assignment's folder"),
        ("files = 'data/notes.txt'", "a list of names"),
        ("starter = 'assignment.toml'\nfiles = ['lost.txt']", "lost.txt"),
    ],
)
def test_a_pack_that_would_leak_or_clash_is_refused(tmp_path, setting, reason):
    with pytest.raises(InputError, match=reason):
        read_assignment(homework(tmp_path, f"[pack]\n{setting}"))


def test_found_rules_run_only_if_they_are_named_or_vouched_for(tmp_path, monkeypatch):
    mark = tmp_path / "ran"
    file = homework(tmp_path / "hw", rules=f"{JOTTO}\nopen({str(mark)!r}, 'w').close()")

    def choose(folder, **given):
        return choose_settings(given, None, [folder / "my_bot.py"], print)[1]

    for given in ({}, {"attempts": 3}):
        with pytest.raises(InputError, match=r"game\.py, which is code and was not run"):
            choose(file.parent, **given)
    assert (choose(file.parent, rules="wordle"), mark.exists()) == (None, False)
    assert choose(file.parent, rules=str(file.parent / "game.py")).own.solution is None

    files = assignment_files(read_assignment(file).public())
    monkeypatch.setattr(found, "VOUCHER", write(tmp_path / "voucher.json", found.voucher(files)))
    home = write_folder(tmp_path / "pack", files | {"my_bot.py": SOLUTION})
    assert choose(home).own.starter == STARTER
    for name in ("game.py", "data/notes.txt"):
        write_folder(home, files | {name: files[name] + b"\n# More"})
        with pytest.raises(InputError, match="was not run"):
            choose(home)


@pytest.mark.slow
def test_a_class_is_graded_again_when_the_rules_or_the_data_change(tmp_path, run, wordypy):
    file, out = homework(tmp_path / "hw"), tmp_path / "out"
    work = {"al/src/bot.py": SOLUTION, "al/src/my_bot.py": STARTER, "bo/my_bot.py": STARTER}
    work["al/README.txt"] = "The bot is in src."
    arguments = ["grade", write_folder(tmp_path / "class", work), "--out", out, "--jobs", 1]
    run(*arguments, "--assignment", file)
    grades = read_grades(out)
    assert (float(grades["al"]["score"]), float(grades["bo"]["score"]) < 30) == (100, True)
    shown = run("show", out, "al")
    assert "src/my_bot.py: it is the untouched starter" in " ".join(
        Gradebook(out).find("al").result.messages
    )
    again = shown.strip().rpartition("\n")[2].partition(" grade ")[2].split()
    [result] = json.loads(wordypy("grade", *again, "--json", "-").stdout)["results"]
    assert result["wins"] == len(WORDS)

    assert "nothing is played again" in run(*arguments, "--assignment", file)
    for name in ("game.py", "data/notes.txt"):
        write(file.parent / name, (file.parent / name).read_text() + "\n# More")
        assert "Grading 2 submissions" in run(*arguments, "--assignment", file)


def test_a_fault_on_one_pair_is_refused_before_anyone_is_graded(tmp_path, run):
    rules = "def feedback(guess, target):\n    return 1 // (guess + target != 'QZQZBQZQZD')"
    file = homework(tmp_path, "[private]\nwords = 'private.txt'", rules)
    write(tmp_path / "private.txt", "\n".join([*classes.some_words(300), "QZQZB", "QZQZD"]))
    work = write_folder(tmp_path / "class", {"al/bot.py": STARTER})
    for command in (
        ["init", tmp_path],
        ["gradescope", "--assignment", file, "--out", tmp_path / "autograder.zip"],
        ["grade", work, "--assignment", file, "--out", tmp_path / "out"],
    ):
        printed = run(*command, status=2)
        assert "feedback('QZQZB', 'QZQZD')" in printed
        assert "game.py, line 2" in printed


@pytest.mark.slow
@pytest.mark.parametrize(
    "guess",
    [
        "self.word_list[0]",
        "self.game.choices(self.word_list, self.history)[0]",
        "[word for word in self.word_list if not why_illegal(word, self.history)][0]",
    ],
)
def test_rules_that_fail_in_the_middle_of_a_class_give_nobody_a_zero(tmp_path, run, guess):
    rules = JOTTO + (
        "def why_illegal(guess, history):\n"
        f"    assert [each for each, _ in history] != [{WORDS[0]!r}] * 2\n"
    )
    bot = f"""
from game import why_illegal
from wordypy import Bot

class MyBot(Bot):
    def start(self, game):
        self.game, self.history = game, []

    def make_guess(self):
        return {guess}

    def record_guess_results(self, guess, told):
        self.history.append((guess, told))
"""
    file, out = homework(tmp_path / "hw", rules=rules), tmp_path / "out"
    work = write_folder(tmp_path / "class", {"al/bot.py": bot, "bo/bot.py": SOLUTION})
    printed = run("grade", work, "--assignment", file, "--out", out, "--jobs", 1, status=3)
    assert ("game.py, line 13" in printed, "itself failed" in printed) == (True, False)
    assert [row["status"] for row in read_grades(out).values()] == ["not_graded", "graded"]
