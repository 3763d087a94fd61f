import json
import shlex
import subprocess
import sys
import zipfile

import pytest

from tests.grading.careless import careless
from tests.helpers import ROOT, some_words, write_words
from tests.submissions import bot_source
from wordypy.submissions.reference import REFERENCE_BOTS

WORDS = ["--words", "words.txt"]


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_words(tmp_path / "words.txt", some_words(60))
    (tmp_path / "my_bot.py").write_text(bot_source())


def test_without_a_bot_every_reference_bot_is_on_the_leaderboard(wordypy):
    run = wordypy("grade", *WORDS)
    assert (run.returncode, run.stderr) == (0, "")
    rows = [line.split()[0] for line in run.stdout.splitlines() if "%" in line]
    assert sorted(rows) == sorted(REFERENCE_BOTS["letter"])


def test_json_has_the_promised_keys_and_nothing_else_is_printed(cli):
    document = json.loads(cli("grade", "my_bot.py", *WORDS, "--json", "-").stdout)
    [result] = document["results"]
    settings = {"format": 1, "rules": "wordypy", "rules_version": 1, "attempts": 6, "seed": 0}
    assert document.items() >= (settings | {"sample": None}).items()
    assert len(document["words_sha256"]) == len(document["answers_sha256"]) == 64
    figures = {"name": "my_bot", "status": "graded", "games": 60, "wins": 60, "win_rate": 1}
    assert result.items() >= (figures | {"messages": [], "faults": []}).items()
    assert result["mean_guesses"] == sum(len(play["guesses"]) for play in result["plays"]) / 60
    assert result["plays"][0] == {"target": "ABACK", "outcome": "won", "guesses": ["ABACK"]}
    assert "process" in result["isolation"]


@pytest.mark.slow
def test_jobs_change_nothing_for_the_reference_bots(wordypy):
    arguments = ["grade", "first", "consistent", "--sample", "1000", "--json", "-", "--jobs"]
    assert json.loads(wordypy(*arguments, 1).stdout) == json.loads(wordypy(*arguments, 2).stdout)


@pytest.mark.slow
def test_a_folder_a_zip_and_a_class_name_are_bots_and_stay_untouched(cli, tmp_path):
    source = bot_source(bottom="open('temp_file.txt', 'w').close()")
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/bot.py").write_text(source)
    with zipfile.ZipFile(tmp_path / "bob.zip", "w") as archive:
        archive.writestr("bob/bot.py", source)
    before = sorted(tmp_path.rglob("*"))
    run = cli("grade", "ada", "bob.zip", "ada/bot.py:Bot", *WORDS, "--json", "-")
    results = json.loads(run.stdout)["results"]
    assert [(each["name"], each["wins"]) for each in results] == [
        ("ada", 60),
        ("bob", 60),
        ("Bot", 60),
    ]
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.slow
def test_the_printed_command_replays_that_very_game_of_a_random_bot(wordypy, tmp_path):
    source = (
        careless(yellow="True")
        .replace("return [w", "return random.choice([w")
        .replace("][0]", "])")
    )
    (tmp_path / "my bot.py").write_text(source)
    report = wordypy(
        "grade", "my bot.py", *WORDS, "--seed", 5, "--json", "out.json", "--details"
    ).stdout
    assert "Ignored a yellow" in report
    assert ">  my bot" in report
    words = shlex.split(next(line for line in report.splitlines() if " replay " in line))
    command = words[words.index("replay") :]
    plays = json.loads((tmp_path / "out.json").read_text())["results"][0]["plays"]
    [play] = [play for play in plays if play["target"] == command[2]]
    turns = [line.split() for line in wordypy(*command).stdout.splitlines() if line[2:3] == "."]
    assert [turn[1] for turn in turns] == play["guesses"]


@pytest.mark.parametrize(
    "env",
    [
        {"PYTHONIOENCODING": "cp1252"},
        pytest.param({"NO_COLOR": "1"}, marks=pytest.mark.slow),
        pytest.param({}, marks=pytest.mark.slow),
    ],
)
def test_a_students_text_stays_text(wordypy, tmp_path, env):
    shout = r"if self.turn > 1: raise ValueError('\x1b[2J [bold]🟩[/oops]')"
    (tmp_path / "my_bot.py").write_text(bot_source(guess=shout), encoding="utf-8")
    run = wordypy("grade", "my_bot.py", *WORDS, env=env)
    assert (run.returncode, run.stderr) == (0, "")
    assert "\x1b" not in run.stdout
    assert r"\x1b[2J [bold]" in run.stdout
    assert "Crashed: 59" in run.stdout


def test_a_board_says_where_the_bot_crashed(cli, tmp_path):
    (tmp_path / "my_bot.py").write_text(bot_source(guess="if self.turn == 2: [][0]"))
    words = write_words(tmp_path / "two.txt", ["ABACK", "CRANE"])
    lines = cli("grade", "my_bot.py", "--words", words, "--details").stdout.splitlines()
    assert lines[lines.index(" 2. Crashed") - 1] == " 1. ABACK  Y.GY."


def test_the_status_is_1_below_the_minimum_or_when_a_bot_does_not_load(cli, tmp_path):
    assert cli("grade", "first", *WORDS, "--min-win-rate", 1).returncode == 0
    assert cli("grade", "random", *WORDS, "--min-win-rate", 1).returncode == 1
    (tmp_path / "broken.py").write_text("def (")
    run = cli("grade", "broken.py", "first", *WORDS, "--html", "a.html", "--junit", "a.xml")
    assert run.returncode == 1
    assert "broken.py, line 1" in run.stdout
    assert all("broken" in (tmp_path / name).read_text() for name in ("a.html", "a.xml"))


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["entropie"], "Did you mean entropy?"),
        (["my_bot"], "Did you mean my_bot.py?"),
        (["--words", "nothing.txt"], "nothing.txt does not exist"),
        (["--words", "."], "folder"),
        (["--length", "9"], "no 9-letter words"),
        (["--rules", "chess"], "wordle"),
        (["--attempts", "0"], "--attempts"),
        (["--move-time", "nan"], "--move-time"),
        (["--min-win-rate", "90"], "--min-win-rate"),
        (["--range", "1", "9"], "--rules number"),
        (["--rules", "number", "--range", "1", "1000000000"], "--sample"),
        (["--json", "my_bot.py"], "names a program"),
        ([*WORDS, "--html", "words.txt"], "is an input"),
        (["--json", "a", "--html", "a"], "same place"),
        (["--json", "no/such.json"], "folder does not exist"),
        (["--json", ""], "folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, tmp_path, arguments, told):
    run = cli("grade", *arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert told in run.stderr
    assert (tmp_path / "my_bot.py").read_text() == bot_source()


@pytest.mark.parametrize(("rules", "best"), [("number", "binary"), ("match", "entropy")])
def test_the_other_games_use_the_same_grader(cli, rules, best):
    words = WORDS if rules == "match" else []
    results = json.loads(cli("grade", "--rules", rules, *words, "--json", "-").stdout)["results"]
    assert [each["name"] for each in results] == list(REFERENCE_BOTS[rules])
    assert {each["name"]: each["win_rate"] for each in results}[best] == 1


@pytest.mark.slow
def test_check_gives_its_verdict_as_the_status(cli, tmp_path):
    run = cli("check", "first", *WORDS)
    assert (run.returncode, run.stdout.count("pass  ")) == (0, 6)
    (tmp_path / "my_bot.py").write_text(bot_source(guess="return 'ABACK'"))
    run = cli("check", "my_bot.py", *WORDS)
    assert (run.returncode, run.stdout.count("FAIL"), run.stdout.count("Next step")) == (1, 2, 1)
    assert cli("check", "my_bot.py", *WORDS, "--details").stdout.count("Failed: ") == 2


@pytest.mark.slow
def test_pytest_gives_the_same_verdict(tmp_path):
    (tmp_path / "my_bot.py").write_text(bot_source(guess="return 'ABACK'"))
    suite = [sys.executable, "-m", "pytest", ROOT / "tests/test_requirements.py", "--bot=my_bot.py"]
    run = subprocess.run([*suite, "-p", "no:cacheprovider"], cwd=tmp_path, capture_output=True)
    assert b"2 failed, 4 passed" in run.stdout


def test_a_download_of_a_whole_class_is_pointed_to_class_grade(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        for name in ("amesada_101_9001_bot.py", "bellbo_102_9002_bot.py"):
            download.writestr(name, bot_source())
    run = cli("grade", "submissions.zip")
    assert (run.returncode, "class grade submissions.zip --out" in run.stderr) == (2, True)


def test_the_printed_command_keeps_a_default_that_overrode_an_assignment(cli, tmp_path):
    (tmp_path / "assignment.toml").write_text("[game]\nrules = 'hard'\nwords = 'words.txt'")
    (tmp_path / "my_bot.py").write_text(bot_source(guess="return 'ABACK'"))
    options = ["--rules", "wordypy", "--move-time", "2.5", *WORDS]
    report = cli("grade", "my_bot.py", *options, "--sample", 9).stdout
    words = shlex.split(next(line for line in report.splitlines() if " replay " in line))
    assert words[words.index("replay") + 3 :] == options


def test_bots_of_one_name_are_told_apart(cli, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/my_bot.py").write_text(bot_source())
    bots = ["my_bot.py", "old/my_bot.py", "first", "first"]
    results = json.loads(cli("grade", *bots, *WORDS, "--sample", 2, "--json", "-").stdout)[
        "results"
    ]
    assert [each["name"] for each in results] == [*bots[:2], "first (3)", "first (4)"]


@pytest.mark.parametrize(("group", "listed"), [([], "replay"), (["class"], "export")])
def test_without_a_command_the_commands_are_listed(cli, group, listed):
    run = cli(*group)
    assert (run.returncode, f"\n  {listed} " in run.stdout) == (0, True)


def test_a_pack_without_reference_bots_offers_none(cli, monkeypatch):
    assert "none of this game's bots: random, first" in cli("grade", "zzz").stderr
    monkeypatch.setattr("wordypy.lookup.has_reference_bots", lambda: False)
    assert cli("grade", "zzz").stderr == "Error: zzz does not exist.\n"
