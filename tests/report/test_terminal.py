"""What a terminal and Python's prompt say of a result."""

import base64
import io
from dataclasses import replace

import pytest
from PIL import Image
from rich.console import Console

from tests.report.samples import FLAWED, GAME, PERFECT
from wordypy.engine import Play
from wordypy.evaluation.ladder import Ladder
from wordypy.evaluation.scoring import Line, Score
from wordypy.games import word_game
from wordypy.grading.compare import Comparison, Difference
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.report.as_text import plain_text
from wordypy.report.blocks import Drawing, unfolded
from wordypy.report.console import show
from wordypy.report.documents import grade_document
from wordypy.report.games import comparison_verdict
from wordypy.report.grade import grade_report, leaderboard, score_table
from wordypy.report.summary import bars, loss_messages

CUT_SHORT = Result.of(
    "slow", "graded", [Play("DOGGY", "won", ["DOGGY"]), Play("DRIVE", "unplayed", [])]
)


def shown(blocks):
    """Each line, as its words."""
    return [line.split() for line in plain_text(blocks).splitlines() if line.strip()]


def test_the_leaderboard_has_the_best_bot_first():
    rows = shown([leaderboard([FLAWED, PERFECT])])[1:]
    assert [row[:2] for row in rows] == [["perfect", "100.0%"], ["flawed", "40.0%"]]


@pytest.mark.parametrize(
    ("estimated", "rate", "lost"),
    [(True, ["100.0%", "estimate"], 0), (False, ["50.0%", "partial"], 1)],
)
def test_unplayed_games_are_lost_unless_the_grade_is_an_estimate(estimated, rate, lost):
    result = replace(CUT_SHORT, estimated=estimated)
    assert shown([leaderboard([result])])[1][1:3] == rate
    assert bars(result)[-1].games == lost


def test_a_bot_takes_its_place_on_the_ladder():
    rungs = [PERFECT, replace(PERFECT, name="twin"), FLAWED]
    report = grade_report(CUT_SHORT, GAME, ladder=Ladder(rungs))
    assert "The next of our bots to beat is `twin`" in plain_text(report)
    assert [row[0] for row in shown(unfolded(report))[-4:]] == ["perfect", "twin", ">", "flawed"]


def test_the_commonest_reason_comes_first_whatever_words_it_quotes():
    reasons = ["KeyError: 'a'", "ABACK is not in place 1.", "CRANE is not in place 2."]
    plays = [Play(target, "crash", [], reason) for target, reason in enumerate(reasons)]
    assert loss_messages(Result.of("bot", "graded", plays)) == [
        "Crashed in 2 games, such as 1: ABACK is not in place 1.",
        "Crashed in 1 game, such as 0: KeyError: 'a'",
    ]


def test_a_comparison_says_which_way_each_difference_goes():
    wins, guesses = Difference(100, -30, 0.0001), Difference(50, 10, 0.5)
    verdict = comparison_verdict(Comparison(PERFECT, FLAWED, wins, guesses, []))
    assert [block.text for block in verdict] == [
        "flawed is worse than perfect.",
        "Wins, in 100 games: flawed wins 30 fewer, which is more than luck.",
        "Guesses, in the 50 that both won: flawed takes 0.200 fewer a game, which could be luck.",
    ]


def test_a_score_shows_the_points_that_a_student_cannot_see():
    lines = shown(score_table(Score([Line("Loads", 2, 5, "yes")], 20)))
    assert lines[-1] == ["?/15", "Given", "by", "your", "instructor"]


def test_the_prompt_names_the_class_that_was_graded():
    result = replace(PERFECT, bot={"file": "a.py", "class": "MyBot"})
    assert "Graded: class MyBot in a.py." in plain_text(grade_report(result, GAME))


def test_json_tells_the_answers_from_the_words():
    whole, part = (
        grade_document([], Settings(game), [])
        for game in (GAME, word_game("wordypy", GAME.words, GAME.words[:2]))
    )
    assert whole["answers_sha256"] == part["words_sha256"] != part["answers_sha256"]


@pytest.mark.parametrize("no_color", [False, True])
def test_a_picture_is_drawn_in_blocks_only_where_there_is_colour(no_color):
    Image.new("RGB", (10, 10), "#0000ff").save(png := io.BytesIO(), "PNG")
    console = Console(file=io.StringIO(), color_system="truecolor", no_color=no_color)
    show(console, [Drawing(base64.b64encode(png.getvalue()).decode(), "Blue", [7, 2])])
    plain_dots, marked = (
        f"\x1b[38;2;{top};48;2;0;0;255m▀\x1b[0m" for top in ("0;0;255", "255;0;0")
    )
    assert console.file.getvalue() == ("" if no_color else f"    {plain_dots}{marked}\n")
