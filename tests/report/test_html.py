import html
import json
import re
from dataclasses import replace

import pytest

from tests.report.samples import FLAWED, GAME, NASTY, NASTY_SHOWN, PERFECT, UNLOADED
from wordypy.engine import Play
from wordypy.evaluation.scoring import Line, Score
from wordypy.grading.results import Cause, Result
from wordypy.grading.settings import Settings
from wordypy.report.html import environment, notebook_fragment, report_page
from wordypy.report.summary import MAX_BARS, bars


def test_the_page_refers_to_nothing_outside_itself():
    page = report_page([FLAWED, PERFECT], Settings(GAME))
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
    page = report_page([FLAWED], Settings(GAME))
    [stored] = json.loads(re.search('id="games">(.*?)</script>', page)[1])
    assert (list(stored["games"]), stored["left_out"]) == (["DADDY", "THOSE", "GEESE"], 2)


@pytest.mark.parametrize("result", [FLAWED, UNLOADED])
def test_the_notebook_fragment_has_no_script_and_keeps_text_as_text(result):
    fragment = notebook_fragment("result", result)
    assert not re.search("<(script|style|img|html)", fragment)
    assert NASTY_SHOWN in html.unescape(fragment)


def test_the_notebook_fragment_has_the_figures_and_the_histogram():
    fragment = notebook_fragment("result", FLAWED)
    assert "40.0% ±1.2" in fragment
    assert re.findall(r"width: ([\d.]+)%", fragment) == ["33.3", "0.0", "33.3", "100.0"]


def test_other_templates_can_use_the_macros_without_showing_words(tmp_path):
    (tmp_path / "own.html").write_text(
        '{% import "macros.html" as show %}{{ note }}{{ show.diagnosis(result) }}'
    )
    page = environment(tmp_path).get_template("own.html").render(note=NASTY, result=FLAWED)
    assert "Repeated a guess" in page
    assert not re.search("<img|THOSE|GEESE", page)


def test_a_students_text_is_never_markup_in_the_page():
    cause = Cause("bot.py", None, 7, NASTY, source=NASTY)
    page = report_page([UNLOADED, replace(FLAWED, causes=[cause])], Settings(GAME))
    assert "<img" not in page
    assert page.count("</script>") == page.count("<script")
    assert page.index("bot.py, line 7") < page.index("Leaderboard")


def test_the_page_stores_each_lost_game_with_its_faults():
    page = report_page([FLAWED], Settings(GAME))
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
    page = report_page([FLAWED, PERFECT], Settings(GAME))
    assert re.findall(r'href="#bot-\d">(\w+)', page) == ["perfect", "flawed"]


def test_a_notebook_gets_code_as_code_and_is_told_that_memory_is_not_the_file():
    result = replace(FLAWED, causes=[Cause("notebook", 2, 7, "`a < b` is `", source="x")])
    fragment = notebook_fragment("result", result, score=Score([Line("Loads", 2, 5)], 5))
    assert "Start here: notebook, cell 2, line 7" in fragment
    assert "<code>a &lt; b</code> is `" in fragment
    assert fragment.index("Score to expect: 2 of 5") < fragment.index("as it is in memory")
    from_file = replace(result, bot={"file": "a.py", "class": "MyBot"})
    assert "in memory" not in notebook_fragment("result", from_file, score=Score([], 5))
