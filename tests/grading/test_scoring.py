from dataclasses import replace
from functools import partial

import pytest

from tests.classroom import classes
from tests.classroom.classes import write, write_assignment
from tests.grading.careless import careless
from tests.submissions import bot_source, settings_for
from wordypy.assignment.file import default_assignment, read_assignment
from wordypy.assignment.rubric import CHECK_POINTS as USUAL_POINTS
from wordypy.assignment.starters import starter_text
from wordypy.evaluation.evaluate import check_bot, evaluate
from wordypy.evaluation.scoring import Rubric, Scale, expected_score, play_references, score
from wordypy.grading.results import Check, Checks, Result
from wordypy.grading.settings import Settings
from wordypy.submissions.reference import reference_class
from wordypy.submissions.submission import gather

CHECK_POINTS = dict(zip(USUAL_POINTS, (5, 5, 5, 25, 25, 5), strict=True))
plain_rubric = partial(Rubric, CHECK_POINTS, part_marks=False, limit_luck=False)
RUBRIC = plain_rubric(Scale(20, full=0.9, zero=0.5), Scale(10, full=4, zero=6))


def played(wins, mean, win_margin=0.0, mean_margin=0.0):
    margins = {"win_rate_margin": win_margin, "mean_guesses_margin": mean_margin}
    fewer, more = int(mean or 0), round(wins * ((mean or 0) % 1))
    distribution = {fewer: wins - more, fewer + 1: more}
    return Result("bot", "graded", distribution, {"out_of_attempts": 1000 - wins}, **margins)


def checked(**statuses):
    return Checks("bot", [Check(code, code, statuses.get(code, "passed")) for code in CHECK_POINTS])


def play_points(result, rubric=RUBRIC, **references):
    return [line.points for line in score(rubric, result, checked(), references).lines[-2:]]


@pytest.mark.parametrize(
    ("result", "points"),
    [
        (played(1000, 3.0), [20, 10]),
        (played(900, 4.0), [20, 10]),
        (played(899, 4.0), [19.95, 9.97]),
        (played(900, 4.5), [20, 7.5]),
        (played(900, 6.0), [20, 0]),
        (played(700, 5.0), [10, 2.5]),
        (played(400, 4.0), [0, 0]),
        (played(0, None, win_margin=0.9), [0, 0]),
        (played(880, 4.1, 0.02, 0.1), [20, 10]),
        (played(860, 4.0, 0.02), [19, 9.5]),
        (played(900, 4.3, 0.5, 0.1), [20, 9]),
    ],
)
def test_partial_credit_and_margins(result, points):
    assert play_points(result) == pytest.approx(points, abs=0.011)


def test_one_lucky_first_guess_earns_almost_nothing():
    rubric = plain_rubric(Scale(20, 0.9, 0), Scale(10, 4, 6))
    assert play_points(played(1, 1.0), rubric) == [0.02, 0.01]


def test_a_reference_bots_luck_counts_for_the_student():
    rubric = plain_rubric(Scale(20, "good", "poor"), Scale(10, "good", 6))
    bots = {"good": played(900, 4.0, 0.01, 0.05), "poor": played(100, 5.0)}
    assert play_points(played(880, 4.1, 0.01, 0.05), rubric, **bots) == [20, 10]
    assert play_points(played(490, 4.0), rubric, **bots) == [10, 5]


def test_equal_ends_make_a_step():
    rubric = plain_rubric(Scale(20, 0.9, 0.9), Scale(10, 4, 4))
    assert play_points(played(900, 4.01), rubric) == [20, 0]
    assert play_points(played(899, 4.0), rubric) == [0, 0]


def test_only_a_passed_check_earns_its_points():
    result = score(RUBRIC, played(900, 4), checked(legal="failed", adapts="skipped"), {})
    assert (result.points, result.max_points) == (50, 100)


@pytest.mark.parametrize(("rules", "bot"), [("wordypy", "consistent"), ("match", "first")])
def test_the_default_standard_earns_full_marks(tmp_path, rules, bot):
    assert score_of(write_assignment(tmp_path, f"rules = '{rules}'"), bot).points == 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "points"),
    [("CONSTANT", 45), ("SLIPS", 45), ("BLIND", 20), ("GREENS_ONLY", 70), ("BROKEN", 0)],
)
def test_by_default_only_meeting_the_requirements_earns_half(tmp_path, code, points):
    assignment = read_assignment(write_assignment(tmp_path))
    bot = gather("bot", {"bot.py": getattr(classes, code).encode()})
    checks = check_bot(bot, Settings(assignment.options.load()[0]))
    assert score(assignment.rubric, played(0, None), checks, {}).points == points


def test_the_number_game_has_a_standard_of_its_own(tmp_path):
    file = write(tmp_path / "a.toml", "[game]\nrules = 'number'")
    assert score_of(file, "binary").points == 100
    assert score_of(file, "sequential").lines[-2].points == pytest.approx(20 * 7 / 100)


def score_of(file, name):
    assignment = read_assignment(file)
    settings = assignment.settings()
    bot = reference_class(name, settings.game.kind)
    references = play_references(assignment.rubric, settings)
    return score(assignment.rubric, *evaluate(bot, settings), references)


FAIR = Rubric(USUAL_POINTS, Scale(20, 0.9, 0), Scale(10, 4, 6))


@pytest.mark.parametrize(("share", "points"), [(0.0002, 39), (0.015, 36), (0.15, 0), (0.4, 0)])
def test_legal_can_earn_part_marks(share, points):
    checks = checked(legal="failed")
    checks.checks[3] = replace(checks.checks[3], failed_share=share)
    assert score(FAIR, played(900, 4), checks, {}).lines[3].points == points
    assert score(RUBRIC, played(900, 4), checks, {}).lines[3].points == 0


@pytest.mark.parametrize("adapts", ["failed", "skipped"])
def test_with_part_marks_keeping_the_rules_pays_only_a_bot_that_adapts(adapts):
    assert score(FAIR, played(0, None), checked(adapts=adapts), {}).points == 9
    assert score(RUBRIC, played(0, None), checked(adapts=adapts), {}).points == 45


def test_own_tests_earn_points_and_marks_by_hand_only_raise_the_total():
    rubric = replace(FAIR, tests={"test_a": 7, "test_b": 3}, manual={"style": 90})
    own = [Check("test_a", "A", "passed"), Check("test_b", "B", "failed")]
    checks = Checks("bot", [*checked().checks, *own, Check("test_free", "Free", "passed")])
    earned = score(rubric, played(899, 4.0), checks, {})
    assert (earned.points, earned.max_points) == (106.97, 200)
    assert [line.title for line in earned.lines[6:]] == ["A", "B", "Win rate", "Mean guesses"]
    assert sum(play_points(played(450, 4.0, 0.45), rubric)) == pytest.approx(15 + 4)


def test_a_reference_bot_that_never_wins_has_all_the_attempts_as_its_mean():
    rubric = plain_rubric(Scale(20, 0.9, 0), Scale(10, 4, "hopeless"))
    assert play_points(played(900, 5.0), rubric, hopeless=played(0, None)) == [20, 5]


def test_the_bots_at_both_ends_of_a_scale_play_the_students_sample():
    rubric = plain_rubric(Scale(20, "consistent", "first"), Scale(10, 4, 6))
    references = play_references(rubric, replace(settings_for(), sample=7))
    assert {name: each.games for name, each in references.items()} == {"consistent": 7, "first": 7}


def test_luck_is_worth_two_points_at_most():
    assert sum(play_points(played(450, 4.0), FAIR)) == 15
    assert sum(play_points(played(450, 4.0, 0.009), FAIR)) == pytest.approx(15.3)
    assert sum(play_points(played(450, 4.0, 0.45), FAIR)) == pytest.approx(17)


def test_luck_at_most_doubles_a_chance_win():
    assert sum(play_points(played(9, 4.0), FAIR)) == pytest.approx(0.3)
    assert sum(play_points(played(9, 4.0, 0.05), FAIR)) == pytest.approx(0.6)


OPENER = "if self.turn == 1: return 'CRANE'\n"
CRASH = "assert self.turn != 2 or len(self.words) > 1\n"
RANDOM = "return random.choice(self.words)"
FAIR_POINTS = {
    "meets the requirements": (careless(yellow="True", absent="True"), 70, 90, []),
    "opens with CRANE": (bot_source("import random", guess=OPENER + RANDOM), 90, 97, ["word_list"]),
    "and crashes now and then": (
        bot_source(
            "import random",
            guess=OPENER + CRASH + RANDOM,
        ),
        90,
        96,
        ["word_list", "legal"],
    ),
    "chooses its opening from the list": (
        bot_source(
            "import random",
            guess="if self.turn == 1: return next(w for w in self.words if 'QU' in w)\n" + RANDOM,
        ),
        95,
        100,
        [],
    ),
    "is often illegal": (
        bot_source("import random", guess="if self.turn == 2 and random.random() < 0.4: return ''"),
        0,
        60,
        ["legal"],
    ),
    "never changes its guess": (bot_source(record="return"), 0, 10, ["adapts"]),
    "is the starter": (starter_text("my_bot.py"), 0, 10, ["legal"]),
}


@pytest.mark.slow
@pytest.mark.parametrize(("code", "least", "most", "failed"), FAIR_POINTS.values(), ids=FAIR_POINTS)
def test_the_default_rubric_is_fair(code, least, most, failed):
    assignment = default_assignment()
    settings = assignment.settings()
    found = evaluate(gather("bot", {"bot.py": code.encode()}), settings)
    assert [each.code for each in found.checks.checks if each.status == "failed"] == failed
    assert least <= expected_score(assignment.rubric, settings, found).points <= most
