import json
import random

import pytest

from tests.grading.careless import careless
from tests.helpers import some_words, write_words
from tests.submissions import bot_source, settings_for
from wordypy.engine import Play
from wordypy.grading.compare import chance_of, compare_results
from wordypy.grading.results import Result

WORDS = some_words(400)
SETTINGS = settings_for(WORDS)


def result(lengths, **more):
    """A game of each length. 0 is a loss, and None a game that was not played."""
    outcomes = {0: "out_of_attempts", None: "unplayed"}
    plays = [
        Play(word, outcomes.get(length, "won"), ["GUESS"] * (length or 0))
        for word, length in zip(WORDS, lengths, strict=True)
    ]
    return Result.of("bot", "graded", plays, **more)


@pytest.mark.parametrize(
    ("gains", "chance"),
    [
        ([], 1),
        ([1, -1], 1),
        ([1] * 7, 2 / 128),
        ([3, 1, -1, 0], 6 / 8),
        ([1] * 60 + [-1] * 40, 0.0455),
    ],
)
def test_the_chance_is_that_of_the_sign_flip_test(gains, chance):
    assert chance_of(gains) == pytest.approx(chance, rel=0.001)


def test_wins_decide_before_guesses():
    quick, sure = result([2] * 380 + [0] * 20), result([5] * 400)
    comparison = compare_results(quick, sure, SETTINGS)
    assert (comparison.better, comparison.guesses.better) == ("second", "first")
    assert (comparison.only_first, comparison.only_second) == ([], list(WORDS[380:]))
    assert compare_results(result([2] * 399 + [0]), sure, SETTINGS).better == "first"


def test_games_that_were_not_played_are_no_losses():
    slow = result([3] * 100 + [None] * 300, estimated=True)
    comparison = compare_results(slow, result([3] * 400), SETTINGS)
    assert (comparison.better, comparison.wins.games, comparison.split) == (None, 100, [])


def test_equal_bots_whose_luck_comes_by_the_lot_are_rarely_called_different():
    draw, lots = random.Random(1), [SETTINGS.lot(word) for word in WORDS]

    def lucky():
        openings = [draw.random() for _ in range(16)]
        lengths = [(draw.random() < openings[lot]) * draw.randint(2, 3 + lot % 4) for lot in lots]
        return result(lengths, uses_randomness=True)

    calls = sum(bool(compare_results(lucky(), lucky(), SETTINGS).better) for _ in range(200))
    assert calls <= 10


@pytest.mark.slow
def test_the_command_names_the_better_bot_and_draws_where_they_part(wordypy, tmp_path):
    write_words(tmp_path / "list.txt", some_words(150))
    (tmp_path / "old.py").write_text(careless(yellow="True", absent="True"))
    (tmp_path / "new.py").write_text(bot_source())
    shown = wordypy("compare", "old.py", "new.py", "--words", "list.txt", "--json", "out.json")
    found = json.loads((tmp_path / "out.json").read_text())
    assert (shown.returncode, found["format"], found["better"]) == (0, 1, "second")
    assert found["second"]["wins"] - found["first"]["wins"] == len(found["only_second"]) > 20
    game = found["games"][0]
    first, second, turn = game["first"]["guesses"], game["second"]["guesses"], game["turn"]
    assert first[: turn - 1] == second[: turn - 1]
    assert first[turn - 1] != second[turn - 1]
    assert f"Target {found['only_second'][0]}: they part at guess {turn}." in shown.stdout
    assert "new is better than old." in shown.stdout


def test_a_bot_against_itself_is_too_close_to_call(wordypy):
    shown = wordypy("compare", "consistent", "consistent", "--sample", 30)
    assert (shown.returncode, "Too close to call" in shown.stdout) == (0, True)
