"""A short report: how long it is, and what it leads with."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import ROOT
from tests.report.samples import FLAWED, GAME
from wordypy.engine import Play
from wordypy.evaluation.scoring import Line, Score
from wordypy.grading.results import Cause, Check, Checks, Misread, Result
from wordypy.options import GameOptions
from wordypy.report.as_html import as_html
from wordypy.report.as_text import height, plain_text
from wordypy.report.blocks import folded, unfolded
from wordypy.report.checks import checks_report
from wordypy.report.grade import grade_report

CAUSE = Cause("bot.py", None, 7, "DOGGY was dropped.", "target_dropped", "words.remove(word)")
IN_A_TRIAL = replace(CAUSE, target="DOGGY", guesses=["THOSE", "DADDY"], wrong_guess="GEESE")
CODES = ["loads", "letter", "word_list", "legal", "adapts", "last_feedback"]


def prose(most):
    return st.integers(1, most // 5).map(lambda words: "word " * words)


errors = st.lists(prose(300), min_size=1, max_size=12).map("\n".join)
causes = st.builds(
    lambda text, source, turns: replace(
        IN_A_TRIAL, text=text, source=source, guesses=["DRIVE"] * turns
    ),
    prose(700),
    prose(200),
    st.integers(0, 6),
)


@settings(max_examples=60)
@given(
    found=st.lists(causes, max_size=3),
    error=errors,
    notes=st.lists(errors, max_size=4),
    turns=st.integers(0, 20),
    statuses=st.lists(st.sampled_from(["passed", "failed", "skipped"]), min_size=6, max_size=30),
    hint=prose(320),
)
def test_whatever_went_wrong_fits_in_30_lines(found, error, notes, turns, statuses, hint):
    codes = [*CODES, *(f"test_{number}" for number in range(30))]
    each = [Check(c, c, status, error, hint) for c, status in zip(codes, statuses, strict=False)]
    bot = {"file": "bot.py", "class": "MyBot"}
    checks = Checks("bot", each, messages=notes, causes=found, bot=bot)
    plays = [Play("DOGGY", "crash", ["DRIVE"] * turns, error)]
    result = Result.of("bot", "graded", plays, messages=notes, causes=found, bot=bot)
    score = Score([Line("Loads", 2, 5)], 100)
    for report in (
        checks_report(checks, GAME),
        grade_report(result, GAME, replay="wordypy replay bot.py {}".format),
        grade_report(result, GAME, checks, score, replay="wordypy replay bot.py {}".format),
    ):
        assert height(folded(report, "Add --details.")) <= 30
        whole = plain_text(unfolded(report))
        assert all(cause.text.strip() in whole for cause in found)


def test_the_game_that_a_cause_quotes_is_the_one_shown():
    text = plain_text(grade_report(replace(FLAWED, causes=[IN_A_TRIAL], messages=[]), GAME))
    assert text.split("\n\n")[1:] == [
        "Start here: bot.py, line 7\n  7 | words.remove(word)\n  DOGGY was dropped.",
        "An extra game on a short list shows it, with the target DOGGY\n"
        " 1. THOSE  ..Y..\n 2. DADDY  G.YYG\n"
        " 3. GEESE   <-- ruled out\n  G = right place, Y = elsewhere in the word, dot = absent",
        "Next step\n  Fix bot.py, line 7, and try again.",
    ]


def test_the_picture_that_a_cause_quotes_is_shown_and_plain_text_does_not_point_at_it():
    cause = replace(CAUSE, misread=Misread("ABCDE", "GY.GY", "G..G.", [3, 4], "AAAA"))
    report = grade_report(replace(FLAWED, causes=[cause], messages=[]), GAME)
    short = as_html(folded(report, ""))
    assert 'alt="The picture of ABCDE"' in short and "marked in red" in short
    assert "marked in red" not in plain_text(unfolded(report))


def test_a_function_that_lacks_a_line_is_named_and_its_def_is_not_shown():
    cause = replace(CAUSE, source="", function="record_guess_results")
    text = plain_text(grade_report(replace(FLAWED, causes=[cause]), GAME))
    assert "Start here: bot.py, in `record_guess_results`\n  DOGGY was dropped." in text


def test_an_error_in_the_search_is_among_the_details():
    for report in (
        grade_report(replace(FLAWED, search_error="KeyError: 3"), GAME),
        checks_report(Checks("bot", [], search_error="KeyError: 3"), GAME),
    ):
        assert "KeyError: 3" not in plain_text(report)
        assert "KeyError: 3" in plain_text(unfolded(report))


def test_a_cause_does_not_hide_a_failed_check_that_it_cannot_explain():
    checks = Checks(
        "bot", [Check("letter", "Letter", "failed", "No flag.", "Add it.")], causes=[CAUSE]
    )
    assert plain_text(checks_report(checks, GAME)).endswith("No flag.\n\nNext step\n  Add it.")


@pytest.mark.parametrize("example", ["jotto.py", "no_places.py"])
def test_nothing_is_said_of_colours_that_a_game_lacks(example):
    game = GameOptions(str(ROOT / "examples" / example)).game()
    result = Result.of("bot", "graded", [Play("DOGGY", "out_of_attempts", ["DRIVE"])])
    report = unfolded(grade_report(result, game))
    assert f"DRIVE  {game.show(game.feedback('DRIVE', 'DOGGY'))}" in plain_text(report)
    assert "right place" not in plain_text(report) + as_html(report)


def test_a_page_shows_the_pictures_that_a_picture_bot_was_given():
    assert "<img" not in as_html(grade_report(FLAWED, GAME))
    fragment = as_html(grade_report(replace(FLAWED, feedback="picture"), GAME))
    assert 'alt="The picture of DRIVE"' in fragment
