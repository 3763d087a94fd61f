from dataclasses import replace
from typing import get_args

import pytest

from tests.report.samples import FLAWED, PERFECT, UNLOADED
from wordypy.engine import Outcome
from wordypy.report.wording import FAULTS, OUTCOMES, mean_text, win_rate_text
from wordypy.text import percent, printable


@pytest.mark.parametrize(
    ("share", "text"),
    [(1, "100.0%"), (4404 / 4405, "99.9%"), (0.9207, "92.1%"), (1 / 4405, "0.1%"), (0, "0.0%")],
)
def test_rounding_never_claims_all_or_none(share, text):
    assert percent(share) == text


def test_margins_are_shown_only_where_there_are_some():
    assert (win_rate_text(FLAWED), mean_text(FLAWED)) == ("40.0% ±1.2", "2.00 ±0.03")
    assert (win_rate_text(PERFECT), mean_text(PERFECT)) == ("100.0%", "1.00")
    assert mean_text(UNLOADED) == "-"


def test_every_outcome_has_a_name_that_any_console_can_show():
    assert set(OUTCOMES) == set(get_args(Outcome))
    assert f"{OUTCOMES}{FAULTS}".isascii()


def test_a_tiny_margin_is_not_shown_as_none():
    assert win_rate_text(replace(FLAWED, win_rate_margin=0.0001)) == "40.0% ±0.1"


def test_marks_that_reorder_text_are_spelled_out():
    assert printable("a\u202eb\u2066c") == r"a\u202eb\u2066c"
