"""wordypy review."""

import json

import pytest

from tests.helpers import write_words

WORDS = ["BILLS", "FILLS", "GILLS", "HILLS", "FIGHT"]


@pytest.fixture
def review(cli, tmp_path):
    words = write_words(tmp_path / "few.txt", WORDS)
    return lambda *arguments: cli("review", "--words", words, *arguments)


def test_the_table_and_the_json_agree(review, tmp_path):
    shown = review("hills", "bills", "hills", "--json", tmp_path / "review.json").stdout
    assert shown.splitlines()[:3] == [
        "Guess  Feedback  Left  Best   Cost   Luck",
        "BILLS  .GGGG        3  FIGHT  0.60  -0.60",
        "HILLS  GGGGG        1  HILLS  0.00  +1.00",
    ]
    assert "averages 1.80 guesses. The choices added 0.60, and luck saved 0.40" in shown
    document = json.loads((tmp_path / "review.json").read_text())
    assert (document["format"], document["won"], document["expected"]) == (1, True, 1.8)
    assert document["turns"][0] == {
        "guess": "BILLS",
        "pattern": ".GGGG",
        "before": 5,
        "left": 3,
        "best": "FIGHT",
        "cost": 0.6,
        "risk": 0,
        "luck": -0.6,
        "proven": True,
    }


def test_an_unfinished_game_says_which_word_was_taken_as_the_target(review):
    assert "before the guesses, was BILLS." in review("bills", "fills", "hills").stdout


@pytest.mark.parametrize(
    ("arguments", "patterns"),
    [("--rules match hills zills", [4]), ("mills zzzzz mills", [".....", "GGGGG"])],
)
def test_other_rules_and_unlisted_words(review, arguments, patterns):
    turns = json.loads(review(*arguments.split(), "--json", "-").stdout)["turns"]
    assert [turn["pattern"] for turn in turns] == patterns


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hills", "Missing argument"),
        ("hill bills", "cannot be the target"),
        ("hills bill", "must have 5 letters"),
        ("hills hills bills", "after the game was won"),
        ("hills bills fight --rules hard", "Guess 2 is not allowed under the hard rules"),
        ("hills bills fills --attempts 1", "--attempts allows more"),
    ],
)
def test_bad_input_gets_one_line(review, arguments, message):
    done = review(*arguments.split())
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr
