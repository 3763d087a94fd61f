import json
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.helpers import ROOT, write_words

GREEN, YELLOW, BLACK = "🟩🟨⬛"


@pytest.fixture
def play(cli, tmp_path):
    """Play against the one answer DOGGY."""
    write_words(tmp_path / "answers.txt", ["doggy"])

    def run(guesses, *options, **keywords):
        ran = cli("play", "--answers", "answers.txt", *options, input=guesses, **keywords)
        assert ran.returncode == 0, ran.stderr
        return ran

    return run


def stats(cli, *options):
    return json.loads(cli("stats", "--json", "-", *options).stdout)


def test_a_win_is_announced_reviewed_shared_and_counted(play, cli):
    shown = play("\ufeffdaddy\r\n  GoOdy \ndoggy\nunread\n").stdout
    assert "1/6  DADDY  G...G" in shown
    assert "You won in 3 guesses! The word was DOGGY." in shown
    assert "Guess  Feedback  Left  Best   Cost   Luck\nDADDY  G...G        1  DOGGY  1.00" in shown
    grid = [GREEN + BLACK * 3 + GREEN, YELLOW + GREEN + BLACK + YELLOW + GREEN, GREEN * 5]
    assert shown.splitlines()[-4:] == ["WordyPy wordle 3/6", *grid]
    assert "\x1b" not in shown
    assert stats(cli)["distribution"] == {"3": 1}


def test_a_loss_names_the_word_on_a_console_without_emoji(wordypy, cli, tmp_path):
    write_words(tmp_path / "answers.txt", ["doggy"])
    game = ["--answers", "answers.txt", "--attempts", 1, "--rules", "wordypy"]
    shown = wordypy("play", *game, input="daddy\n", env={"PYTHONIOENCODING": "cp1252"})
    assert "You lost: no attempts are left. The word was DOGGY." in shown.stdout
    assert shown.stdout.endswith("WordyPy wordypy X/1\nG.YYG\n")
    assert (stats(cli)["played"], stats(cli, "--rules", "wordypy")["played"]) == (0, 1)
    assert stats(cli, "--rules", "wordypy")["wins"] == 0


def test_the_grid_has_a_colour_blind_form(play):
    assert play("goody\ndoggy\n", "--colour-blind").stdout.endswith("🟦🟧⬛🟦🟧\n🟧🟧🟧🟧🟧\n")


@pytest.mark.parametrize("rules", ["hard", "match"])
def test_every_line_fits_40_columns_and_no_word_is_broken(cli, tmp_path, rules):
    write_words(tmp_path / "few.txt", ["bills", "fills", "gills", "hills", "mills", "pills"])
    game = ["play", "--words", "few.txt", "--rules", rules, "--adversary"]
    narrow, wide = (
        cli(
            *game,
            input="bills\nzzzzz\nfills\ngills\nhills\nmills\npills\n",
            env={"COLUMNS": columns, "WORDYPY_HOME": str(tmp_path / columns)},
        ).stdout
        for columns in ("40", "200")
    )
    assert max(map(len, narrow.splitlines())) <= 40 < max(map(len, wide.splitlines()))
    assert "You won" in narrow and set(narrow.split()) <= set(wide.split())


def test_a_bad_guess_gets_its_reason_and_costs_no_attempt(play):
    shown = play("\ndog\nd0ggy\n\x1b[2J\nzzzzz\ndrive\nsloth\ndoggy", "--rules", "hard", "--strict")
    for reason in ("empty", "5 letters", "A to Z", "not in the word list", "keep the green D"):
        assert reason in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "You won in 2 guesses!" in shown.stdout


def test_any_letters_will_do_and_the_end_of_input_is_not_counted(play, tmp_path):
    shown = play("zzzzz\n").stdout
    assert "1/6  ZZZZZ  ....." in shown
    assert shown.endswith("You left the game, so it is not counted. The word was DOGGY.\n")
    assert not (tmp_path / "home").exists()


def test_the_seed_chooses_the_word(cli):
    first, again, other = (cli("play", "--seed", seed).stdout for seed in (1, 1, 2))
    assert first == again != other


def test_the_adversary_concedes_only_the_last_word(cli, tmp_path):
    write_words(tmp_path / "few.txt", ["cat", "bat", "hat", "mat"])
    shown = cli("play", "--words", "few.txt", "--adversary", input="mat\nbat\nhat\ncat\n")
    assert "WordyPy wordle 4/6 against the adversary" in shown.stdout


def test_the_match_game(play):
    shown = play("daddy\ndoggy\n", "--rules", "match").stdout
    assert "1/10  DADDY  2 of 5 in place" in shown
    assert shown.endswith("WordyPy match 2/10\n2 of 5 in place\n5 of 5 in place\n")


def test_the_number_game_ends_with_what_halving_would_do(cli):
    options = ("--rules", "number", "--range", 1, 3, "--adversary", "--attempts", 3)
    shown = cli("play", *options, input="two\n9\n2\n3\n1\n").stdout
    assert "whole number" in shown
    assert "9 is not from 1 to 3" in shown
    assert "Halving would have taken 2 guesses: 2, 1." in shown


def test_an_unwritable_folder_is_only_a_warning(play, tmp_path):
    # Nobody, not even root, can make a folder inside a file.
    shown = play("doggy\n", env={"WORDYPY_HOME": str(tmp_path / "answers.txt" / "home")})
    assert "You won" in shown.stdout
    assert shown.stderr.startswith("Warning: This game was not saved.")
    assert shown.stderr.count("\n") == 1


def test_a_missing_word_file_gets_one_line(cli):
    ran = cli("play", "--words", "nowhere.txt")
    assert (ran.returncode, ran.stderr) == (2, "Error: nowhere.txt does not exist.\n")


def test_the_game_starts_without_numpy(wordypy):
    imports = wordypy("play", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "rich" in imports
    assert "numpy" not in imports


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_on_a_terminal_there_is_a_coloured_board_and_ctrl_c_leaves_cleanly(tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    ours, theirs = os.openpty()
    game = subprocess.Popen(
        [sys.executable, "-m", "wordypy", "play", "--seed", "1"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=ROOT,
        env=os.environ | {"WORDYPY_HOME": str(tmp_path), "TERM": "xterm-256color"},
        # A test run in the background would hand down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)

    def read_until(text):
        shown = b""
        while text not in shown:
            shown += os.read(ours, 4096)
        return shown

    try:
        assert b"\x1b[?1049h" in read_until(b"Guess 1 of 6: "), "it uses the spare screen"
        os.write(ours, b"\xff\xfe\ncrane\n")
        assert b"48;5;" in read_until(b"Guess 2 of 6: "), "tiles have a background colour"
        time.sleep(0.2)  # Python misses a signal that lands in the instant before it reads.
        game.send_signal(signal.SIGINT)
        assert b"\x1b[?1049l" in read_until(b"not counted"), "it gives the screen back"
        assert game.wait() == 0
    finally:
        game.kill()
        os.close(ours)
