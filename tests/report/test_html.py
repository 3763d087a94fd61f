import html
import json
import re
from dataclasses import replace

import pytest

from tests.report.samples import FLAWED, GAME, NASTY, NASTY_SHOWN, PERFECT, UNLOADED, page_of
from wordypy.engine import Play
from wordypy.grading.results import Cause, Result
from wordypy.report.as_html import as_html
from wordypy.report.grade import grade_report
from wordypy.report.summary import MAX_BARS, bars


def test_the_page_refers_to_nothing_outside_itself():
    page = page_of([FLAWED, PERFECT])
    assert all(link.startswith(("#", "data:")) for link in re.findall('href="(.*?)"', page))
    assert not re.search(r"https?:|url\(|@import|<\w+ [^>]*src=", page)


def test_a_histogram_counts_every_game():
    assert [(bar.label, bar.games) for bar in bars(FLAWED)] == [
        ("1", 1),
        ("2", 0),
        ("3", 1),
        ("lost", 3),
    ]


def counting_up(high):
    plays = [Play(target, "won", list(range(1, target + 1))) for target in range(1, high + 1)]
    return Result.of("sequential", "graded", plays)


@pytest.mark.parametrize("worst", [12, 13, 25, 100, 155])
def test_a_long_histogram_is_put_in_bands(worst):
    rows = bars(counting_up(worst))
    assert len(rows) <= MAX_BARS + 1
    assert sum(bar.games for bar in rows) == worst


def test_a_page_that_would_be_too_large_keeps_the_lost_games(monkeypatch):
    monkeypatch.setattr("wordypy.report.html.MAX_STORED_TURNS", 9)
    page = page_of([FLAWED])
    [stored] = json.loads(re.search('id="games">(.*?)</script>', page)[1])
    assert (list(stored["games"]), stored["left_out"]) == (["DADDY", "THOSE", "GEESE"], 2)


@pytest.mark.parametrize("result", [FLAWED, UNLOADED])
def test_the_notebook_fragment_has_no_script_and_keeps_text_as_text(result):
    fragment = as_html(grade_report(result, GAME))
    assert not re.search("<(script|style|img|html)", fragment)
    assert NASTY_SHOWN in html.unescape(fragment)


def test_the_notebook_fragment_has_the_figures_and_the_histogram():
    fragment = as_html(grade_report(FLAWED, GAME))
    assert "40.0% ±1.2" in fragment
    assert re.findall(r"width:([\d.]+)%", fragment) == ["33.3", "0.0", "33.3", "100.0"]


def test_a_students_text_is_never_markup_in_the_page():
    cause = Cause("bot.py", None, 7, NASTY, source=NASTY)
    page = page_of([UNLOADED, replace(FLAWED, causes=[cause])])
    assert "<img" not in page
    assert page.count("</script>") == page.count("<script")
    assert page.index("bot.py, line 7") < page.index("Look at a game")


def test_the_page_stores_each_lost_game_with_its_faults():
    page = page_of([FLAWED])
    [stored] = json.loads(re.search('id="games">(.*?)</script>', page)[1])
    assert [target for target, _ in stored["lost"]] == ["DADDY", "THOSE", "GEESE"]
    assert (
        dict(stored["lost"])["THOSE"].items() >= {"out_of_attempts": 0, "repeated_guess": 3}.items()
    )
    assert stored["games"]["DOGGY"][1:] == [
        ["DRIVE", "G...."],
        ["DADDY", "G.YYG"],
        ["DOGGY", "GGGGG"],
    ]


def test_the_page_has_the_best_bot_first():
    page = page_of([FLAWED, PERFECT])
    assert re.findall(r"<option>(\w+)", page) == ["perfect", "flawed"]


def test_backticks_are_code():
    result = replace(FLAWED, causes=[Cause("notebook", 2, 7, "`a < b` is `", source="x = '`y`'")])
    fragment = as_html(grade_report(result, GAME))
    assert "Start here: notebook, cell 2, line 7" in fragment
    assert re.search("<code [^>]*>a &lt; b</code> is `", fragment)
    assert "x = '`y`'" in html.unescape(fragment)


def test_whatever_names_a_line_carries_it_as_data():
    error = "KeyError: 1\n  a.py, line 3, in make_guess: f()\n  a.ipynb, cell 2, line 9, in f: d[1]"
    plays = [Play("DOGGY", "crash", [], error)]
    result = Result.of("bot", "graded", plays, causes=[Cause('b".py', None, 7, "Seen.")])
    assert set(
        re.findall(r" (data-file=.*?)(?: style|>)", as_html(grade_report(result, GAME)))
    ) == {
        'data-file="b&quot;.py" data-line="7"',
        'data-file="a.ipynb" data-line="9" data-cell="2"',
    }
