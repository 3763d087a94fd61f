"""WCAG AA asks for a contrast of 4.5 to 1 between text and what lies behind it."""

import re

import pytest
from rich.style import Style

from tests.report.samples import FLAWED, GAME
from wordypy.report.as_html import as_html
from wordypy.report.as_text import TILE_STYLES, VERDICT_STYLES
from wordypy.report.blocks import CheckRow, CodePlace, OwnLine
from wordypy.report.console import open_console
from wordypy.report.grade import grade_report
from wordypy.report.html import TEMPLATES

ROWS = [CheckRow(verdict, "`code`") for verdict in VERDICT_STYLES]
FRAGMENT = as_html([*grade_report(FLAWED, GAME), *ROWS, OwnLine("", CodePlace("", None, 1), "x")])
CSS = (TEMPLATES / "page.css").read_text()
LIGHT, DARK = (
    dict(re.findall(r"--(\w+): (#\w+)", part)) for part in CSS.split("prefers-color-scheme")
)


def rgb(colour):
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    return list(bytes.fromhex(digits))


def contrast(*colours):
    def luminance(colour):
        shares = [value / 255 for value in colour]
        r, g, b = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_measure_is_wcags():
    assert contrast(rgb("#000"), rgb("#fff")) == pytest.approx(21)
    assert contrast(rgb("#777"), rgb("#fff")) == pytest.approx(4.48, abs=0.01)


def test_text_with_a_colour_of_its_own_has_a_background_to_match():
    styles = set(re.findall(r'style="([^"]*)"', FRAGMENT))
    coloured = [style for style in styles if re.search(r"(?<!-)color:(?!inherit)", style)]
    assert len(coloured) == 5  # Two tiles and three verdicts.
    for style in coloured:
        ink, paper = re.search(r"(?<!-)color:(#\w+);background-color:(#\w+)", style).groups()
        assert contrast(rgb(ink), rgb(paper)) >= 4.5, style


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_a_pages_text_can_be_read_on_every_background(theme):
    [shade] = set(re.findall(r"background-color:rgba\(128,128,128,([.\d]+)\)", FRAGMENT))
    for paper in (rgb(theme["page"]), rgb(theme["card"])):
        for ink in ("ink", "faint", "link", "lost"):
            assert contrast(rgb(theme[ink]), paper) >= 4.5, ink
        for _ in ("a box", "code in it"):
            paper = [value + (128 - value) * float(shade) for value in paper]
            assert contrast(rgb(theme["ink"]), paper) >= 4.5


@pytest.mark.parametrize("style", sorted({*TILE_STYLES.values(), *VERDICT_STYLES.values()} - {""}))
def test_a_terminals_colours_can_be_read_whatever_its_theme(style):
    colours = Style.parse(style).color, Style.parse(style).bgcolor
    assert all(colour.number >= 16 for colour in colours)
    assert contrast(*(colour.get_truecolor() for colour in colours)) >= 4.5


def test_a_command_in_a_notebook_is_not_brought_down_to_the_themes_16_colours(monkeypatch):
    monkeypatch.delenv("COLORTERM", raising=False)
    monkeypatch.setenv("TERM", "xterm-color")  # As ipykernel sets them.
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert open_console().color_system == "256"
