"""`class init`, and the starter pack as a student would use it."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from benchmarks.disguises import notebook
from tests.classroom import classes
from tests.classroom.classes import unzipped, write, write_folder
from tests.helpers import ROOT, some_words
from wordypy.assignment import wheel
from wordypy.assignment.file import default_assignment, read_assignment


def wheel_of(names):
    [name] = (str(name) for name in names if str(name).endswith(".whl"))
    return name


def test_init_says_what_it_waits_for_on_a_long_list(tmp_path, run):
    words = write(tmp_path / "long.txt", "\n".join(some_words(250)))
    assert "plays 250 games, for the pack" in run("init", tmp_path / "hw", "--words", words)


def test_init_writes_the_default_assignment_and_a_whole_pack(tmp_path, run):
    run("init", tmp_path / "hw")
    assignment = read_assignment(tmp_path / "hw")
    assert assignment.rubric == default_assignment().rubric
    assert assignment.limits == default_assignment().limits
    pack = unzipped(tmp_path / "hw/starter-pack.zip")
    assert set(pack) == {
        *("handout.html", "handout.md", "grader.py", "my_bot.py", "my_bot.ipynb"),
        *("words.txt", "assignment.toml", "requirements.txt", wheel_of(pack)),
        *("conftest.py", "tests/test_requirements.py"),
    }


def test_the_handout_is_a_page_in_which_the_title_stays_text(tmp_path, run):
    words = write(tmp_path / "few.txt", "\n".join(classes.WORDS))
    run("init", tmp_path, "--words", words, "--title", "<b>Bots")
    page = unzipped(tmp_path / "starter-pack.zip")["handout.html"].decode()
    assert "<h1>&lt;b&gt;Bots</h1>" in page
    assert "<td><code>python grader.py</code></td>" in page


@pytest.mark.slow
def test_a_bare_grade_plays_the_starter_that_the_student_worked_on(tmp_path, run, wordypy):
    run("init", classes.write_assignment(tmp_path / "hw").parent)
    pack = write_folder(tmp_path / "pack", unzipped(tmp_path / "hw/starter-pack.zip"))
    write(pack / "my_bot.ipynb", notebook(classes.GOOD))
    [result] = json.loads(wordypy("grade", "--json", "-", cwd=pack).stdout)["results"]
    assert (result["bot"]["file"], result["games"]) == ("my_bot.ipynb", len(classes.WORDS))
    assert json.loads(wordypy("check", "--json", "-", cwd=pack).stdout)["bot"] == result["bot"]


@pytest.mark.slow
def test_grader_py_sets_itself_up_and_follows_a_new_pack(tmp_path, run):
    """Needs a package index, as a student does."""
    pack, environment = tmp_path / "my pack", os.environ | {"PYTHONPATH": ""}

    def grader(*arguments, cwd=pack):
        command = [sys.executable, pack / "grader.py", *arguments]
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)

    classes.write_assignment(tmp_path / "hw", "[tests]\npublic = 'tests.py'")
    for edition in ("FIRST", "SECOND"):
        write(tmp_path / "hw/tests.py", f"def test_own():\n    assert False, '{edition}-RAN'")
        run("init", tmp_path / "hw")
        write_folder(pack, unzipped(tmp_path / "hw/starter-pack.zip"))
        write_folder(pack, {"my_bot.py": classes.GOOD, "random.py": "raise SystemExit(9)"})
        done = grader(cwd=tmp_path)
        assert (done.returncode, "Installing WordyPy" in done.stderr) == (0, True), done.stderr
        assert " of 100" in done.stdout
        done = grader("check", "my_bot.py", "--details")
        assert (f"{edition}-RAN" in done.stdout, "Installing" in done.stderr) == (True, False)


@pytest.mark.parametrize(
    ("options", "in_handout", "in_starter"),
    [
        (("--rules", "course", "--require-letter"), "never repeat a guess", "class Letter"),
        (("--rules", "match"), "how many letters", "MatchBot"),
        (("--rules", "number", "--range", 1, 500), "1 to 500 in at most 9", "NumberBot"),
    ],
)
def test_the_pack_follows_the_game(tmp_path, run, options, in_handout, in_starter):
    words = write(tmp_path / "few.txt", "\n".join(classes.WORDS))
    run("init", tmp_path, *options, *(() if "number" in options else ("--words", words)))
    pack = unzipped(tmp_path / "starter-pack.zip")
    assert in_handout in pack["handout.md"].decode()
    assert in_starter in pack["my_bot.py"].decode()


def test_init_again_keeps_edits_and_packs_only_the_public_part(tmp_path, run):
    write(tmp_path / "secret.txt", "QZQZA\nQZQZB\n")
    write(tmp_path / "my_bot.py", "# QZQZA: the instructor's solution")
    write(tmp_path / "handout.md", "Our own handout")
    file = classes.write_assignment(tmp_path, "attempts = 4\n[private]\nwords = 'secret.txt'")
    before = file.read_bytes()
    run("init", tmp_path)
    assert "Edit it" in run("init", tmp_path, "--attempts", 5, status=2)

    pack = unzipped(tmp_path / "starter-pack.zip")
    assert (file.read_bytes(), pack["handout.md"]) == (before, b"Our own handout")
    assert not any(b"QZQZ" in content for content in pack.values())
    public = read_assignment(write_folder(tmp_path / "student", pack))
    assert (public.is_private, public.options.attempts) == (False, 4)


def test_init_never_overwrites_a_word_list(tmp_path, run):
    words = write(tmp_path / "words.txt", "crane\nslate\n")
    assert "Will not overwrite" in run("init", tmp_path, status=2)
    run("init", tmp_path, "--words", words)
    assert words.read_text() == "crane\nslate\n"


def test_the_wheel_leaves_out_a_solution_dropped_in_bots(tmp_path, monkeypatch):
    for name in ("setup.cfg", "LICENSE", "LICENSE-SCOWL"):
        write(tmp_path / name, (ROOT / name).read_bytes())
    write(tmp_path / "bots/solution_bot.py", classes.GOOD)
    monkeypatch.setattr(wheel, "BOTS_FOLDER", tmp_path / "bots")
    names = zipfile.ZipFile(io.BytesIO(wheel.build_wheel())).namelist()
    assert "wordypy/bots/first_bot.py" in names
    assert not any("solution_bot" in name or "__pycache__" in name for name in names)


@pytest.mark.parametrize("borrowing", ["true", "false"])
def test_the_pack_holds_finished_bots_only_if_they_may_be_borrowed(tmp_path, run, borrowing):
    classes.write_assignment(tmp_path, f"[submission]\nallow_borrowing = {borrowing}")
    run("init", tmp_path)
    pack = unzipped(tmp_path / "starter-pack.zip")
    files = unzipped(io.BytesIO(pack[wheel_of(pack)]))
    answers = {name for name in files if re.match("wordypy/(bots|solver)/", name)}
    answers |= {name for name in files if b"def best_guess" in files[name]}
    answers.remove("wordypy/bots/ladder.json")
    if borrowing == "true":
        assert {"wordypy/bots/consistent_bot.py", "wordypy/solver/search.py"} < answers
    else:
        assert (answers, b"def " in files["wordypy/match.py"]) == (set(), False)


@pytest.mark.slow
def test_only_the_installed_wheel_vouches_for_a_packs_tests(tmp_path, run, install, wordypy):
    write(tmp_path / "hw/tests.py", "def test_own(student):\n    assert False, 'IT-RAN'")
    classes.write_assignment(tmp_path / "hw", "[tests]\npublic = 'tests.py'")
    run("init", tmp_path / "hw")
    student = write_folder(tmp_path / "student", unzipped(tmp_path / "hw/starter-pack.zip"))
    by_marker = wordypy("check", "my_bot.py", "--details", cwd=student)
    assert ("IT-RAN" in by_marker.stdout, "are not run" in by_marker.stderr) == (False, True)
    python = install(wheel_of(student.iterdir()), tmp_path / "venv")
    command = [python, "-I", "-m", "wordypy", "check", "my_bot.py", "--details"]
    assert b"IT-RAN" in subprocess.run(command, cwd=student, capture_output=True).stdout


@pytest.mark.slow
@pytest.mark.parametrize("borrowing", ["true", "false"])
def test_a_student_installs_tests_and_sees_the_score_to_expect(tmp_path, run, install, borrowing):
    classes.write_assignment(tmp_path / "hw", f"[submission]\nallow_borrowing = {borrowing}")
    run("init", tmp_path / "hw")
    student = write_folder(tmp_path / "student", unzipped(tmp_path / "hw/starter-pack.zip"))
    python = install(wheel_of(student.iterdir()), student / ".venv")

    def call(*arguments):
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        command = [python, "-m", *arguments]
        return subprocess.run(command, cwd=student, env=environment, capture_output=True, text=True)

    assert "[my_bot.py-legal]" in call("pytest", "-q").stdout
    write(student / "my_bot.py", classes.CONSTANT)
    assert "1 failed" in call("pytest", "-q").stdout
    write(student / "my_bot.py", classes.GOOD)
    assert "6 passed" in call("pytest", "-q").stdout
    done = call("wordypy", "grade", "my_bot.py", "--assignment", "assignment.toml", "--details")
    assert re.search(r"\b(100|9\d(\.\d+)?) of 100", done.stdout), done

    assert "consistent" in done.stdout.partition("On the ladder")[2]
    if borrowing == "false":
        assert "came in a starter pack" in call("wordypy", "grade", "consistent").stderr
        assert "which has no solver" in call("wordypy", "--help").stdout
        for command in (["hint"], ["solve", "--rules", "hard"], ["review", "crane", "crane"]):
            done = call("wordypy", *command)
            assert (done.returncode, "needs WordyPy's solver" in done.stderr) == (2, True)
        assert call("wordypy", "replay", "my_bot.py", classes.WORDS[0]).returncode == 0
        return

    # An installed copy can make a pack in its turn, with the very same package in it.
    write(student / "again/assignment.toml", "[submission]\nallow_borrowing = true")
    assert call("wordypy", "class", "init", "again").returncode == 0
    again = unzipped(student / "again/starter-pack.zip")
    first, second = (
        {name: content for name, content in unzipped(each).items() if name.startswith("wordypy/")}
        for each in (wheel_of(student.iterdir()), io.BytesIO(again[wheel_of(again)]))
    )
    assert first.keys() == second.keys()
    changed = [name for name in first if first[name] != second[name]]
    assert changed == ["wordypy/assignment/voucher.json"]
    assert (python.parent / ("wordypy.exe" if sys.platform == "win32" else "wordypy")).exists()


@pytest.mark.slow
def test_a_pack_in_another_alphabet_plays_its_own_words(tmp_path, run, wordypy):
    words = ["GRÜẞE", "KÄFER", "MÜHLE"]
    run(
        "init",
        tmp_path / "hw",
        "--words",
        write(tmp_path / "de.txt", "\n".join(words)),
        "--letters",
        "any",
    )
    pack = write_folder(tmp_path / "pack", unzipped(tmp_path / "hw/starter-pack.zip"))
    graded = json.loads(wordypy("grade", "my_bot.py", "--json", "-", cwd=pack).stdout)
    assert [play["target"] for play in graded["results"][0]["plays"]] == words
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    demo = subprocess.check_output([sys.executable, "my_bot.py"], cwd=pack, env=environment)
    assert demo.decode().split()[1] in words
