"""A bot that works on one list, and not on another, is told the one true reason."""

from dataclasses import replace

import pytest

from tests.submissions import FEW_WORDS, bot_source, line_of, settings_for, submission
from wordypy.evaluation.evaluate import check_bot, evaluate
from wordypy.games import word_game
from wordypy.report.as_text import plain_text
from wordypy.report.grade import grade_report

PUBLIC, PRIVATE = FEW_WORDS[:20], FEW_WORDS[20:]
NEEDS = f"self.words.index({PUBLIC[7]!r})"


def failed(checks):
    return {each.code: each.reason for each in checks.checks if each.status != "passed"}


def graded_in_private(source):
    settings = replace(settings_for(PRIVATE), public_game=word_game("wordypy", PUBLIC), checks=True)
    return evaluate(submission(source), settings)


def test_a_bot_that_needs_one_word_fails_at_home_for_that_line():
    source = bot_source(init=NEEDS)
    [(code, reason)] = failed(check_bot(submission(source), settings_for(PUBLIC))).items()
    assert code == "word_list"
    assert f"without {PUBLIC[7]}" in reason and f"line {line_of(source, NEEDS)}," in reason


def test_a_bot_that_needs_only_some_kind_of_word_passes():
    source = bot_source(init=f"[w for w in self.words if w in {PUBLIC[:3]}][0]")
    assert not failed(check_bot(submission(source), settings_for(PUBLIC)))


@pytest.mark.parametrize(
    "source",
    [
        bot_source(init=NEEDS),
        pytest.param(bot_source(guess=f"if self.turn == 1: {NEEDS}"), marks=pytest.mark.slow),
        bot_source(init=f"assert {PRIVATE[3]!r} not in self.words, self.words"),
    ],
    ids=["in loading", "in its first guess", "never at home"],
)
def test_failing_to_start_on_the_private_list_fails_one_check(source):
    result, checks = graded_in_private(source)
    assert result.wins == 0
    assert list(failed(checks)) == ["word_list"]
    assert "could not start on the private list" in failed(checks)["word_list"]
    assert not any(word in repr(checks) for word in PRIVATE)
    report = grade_report(result.without_words(), word_game("wordypy", PUBLIC), checks)
    assert "did not load." not in plain_text(report)


@pytest.mark.parametrize(("words", "is_blamed"), [(PRIVATE[:5], True), (FEW_WORDS[15:25], False)])
def test_the_private_list_is_blamed_only_if_the_public_one_shows_nothing(words, is_blamed):
    result, checks = graded_in_private(bot_source(guess=f"assert self.words[0] not in {words[1:]}"))
    result = replace(result.without_words(), causes=[])
    report = plain_text(grade_report(result, word_game("wordypy", PUBLIC), checks))
    assert ("private" in report) == is_blamed
