"""The HTML report, in a real browser."""

from dataclasses import replace

import pytest

from tests.report.samples import FLAWED, GAME, NASTY, NASTY_SHOWN, PERFECT, UNLOADED, page_of
from wordypy.alphabet import Alphabet
from wordypy.engine import Play
from wordypy.games import number_game, word_game
from wordypy.grading.results import Cause, Result

pytestmark = pytest.mark.slow
RESULTS = [UNLOADED, FLAWED, PERFECT]


@pytest.fixture
def open_report(browser, tmp_path):
    """Open a report on an offline phone. Any error in the page fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def visit(results, game):
        path = tmp_path / "report.html"
        path.write_text(page_of(results, game), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert errors == []


def board(page):
    return page.locator("#board li").all_text_contents()


@pytest.mark.parametrize(
    ("alphabet", "typed", "target"),
    [
        (Alphabet("any"), "gro\N{COMBINING DIAERESIS}ße", "GRÖẞE"),
        (Alphabet("any", dotted=True), "kitap", "KİTAP"),
        (Alphabet("fold"), "señal", "SENAL"),
    ],
)
def test_a_target_is_found_as_its_alphabet_spells_it(open_report, alphabet, typed, target):
    result = Result.of("lucky", "graded", [Play(target, "won", [target])])
    page = open_report([result], word_game("wordle", [target], alphabet=alphabet))
    page.fill("#target", typed)
    assert board(page) == [f"{target}GGGGG"]


def test_any_game_can_be_found_in_a_browser(open_report):
    page = open_report(RESULTS, GAME)
    assert page.locator("#bot option").all_text_contents() == ["perfect", "flawed", NASTY_SHOWN]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.select_option("#bot", "flawed")
    page.fill("#target", " doggy")
    assert board(page) == ["DRIVEG....", "DADDYG.YYG", "DOGGYGGGGG"]
    shape = "tile => [getComputedStyle(tile).borderRadius, getComputedStyle(tile).borderStyle]"
    shapes = {str(page.locator(f'#board [data-mark="{m}"]').first.evaluate(shape)) for m in "GY."}
    assert len(shapes) == 3, "the tiles must differ in more than colour"

    page.fill("#target", "zzzzz")
    assert (board(page), page.text_content("#ending")) == ([], "No game had the target ZZZZZ.")

    page.click("#lost-2 a:text('GEESE')")
    assert page.text_content("#ending") == f"Crashed. {NASTY_SHOWN}"
    assert (page.title(), page.locator("img").count()) == ("WordyPy report", 0)
    assert "GEESE was already guessed." in page.text_content(".wordypy-report")
    assert NASTY_SHOWN in page.locator(".wordypy-report p").all_text_contents()


@pytest.mark.parametrize(
    ("game", "guesses", "rows"),
    [
        (
            word_game("match", GAME.words),
            ["DADDY", "DOGGY"],
            ["2 of 5 in place", "5 of 5 in place"],
        ),
        (number_game(1, 10**18), [1, 10**18 - 1], ["too low, cold", "correct"]),
    ],
    ids=["match", "number"],
)
def test_the_other_games_have_boards_too(open_report, game, guesses, rows):
    page = open_report([Result.of("bot", "graded", [Play(guesses[-1], "won", guesses)])], game)
    assert board(page) == [f"{guess}{row}" for guess, row in zip(guesses, rows, strict=True)]


def test_lost_games_are_filtered_by_fault_and_back_returns_to_the_list(open_report):
    page = open_report([FLAWED], GAME)
    assert page.locator("#lost-1 a").all_text_contents() == ["DADDY", "THOSE", "GEESE"]
    page.select_option(".filter", "repeated_guess")
    assert page.locator("#lost-1 a").all_text_contents() == ["THOSE"]

    page.click("#lost-1 a")
    page.wait_for_selector("#viewer:focus")
    assert board(page)[2].endswith("here")
    page.go_back()
    link = page.wait_for_selector("#lost-1 a:focus")
    assert 0 <= link.bounding_box()["y"] < 700


def test_no_word_breaks_on_a_narrow_screen_and_shapes_survive_forced_colours(open_report):
    page = open_report([replace(FLAWED, name="consistent"), PERFECT], GAME)
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    lines = "links => links.map(link => link.getClientRects().length)"
    assert set(page.eval_on_selector_all("a", lines)) == {1}

    page.emulate_media(forced_colors="active")
    paint = "each => getComputedStyle(each).backgroundColor"
    page_colour = page.locator("section").first.evaluate(paint)
    for filled in ('[style^="width:100.0%"]', '[data-mark="G"]'):
        assert page.locator(filled).first.evaluate(paint) not in (page_colour, "rgba(0, 0, 0, 0)")
    border = "each => getComputedStyle(each).borderStyle"
    assert [page.locator(f'[data-mark="{m}"]').first.evaluate(border) for m in "Y."] == [
        "solid",
        "dashed",
    ]


def test_a_cause_leads_the_page_and_stays_text(open_report):
    cause = Cause("bot.ipynb", 3, 7, NASTY, source=NASTY)
    page = open_report([replace(FLAWED, causes=[cause])], GAME)
    named = page.locator('[data-cell="3"][data-line="7"]')
    assert "bot.ipynb, cell 3, line 7" in named.text_content()
    assert named.locator("pre").text_content() == NASTY_SHOWN
    assert named.locator("+ p").text_content() == NASTY_SHOWN
