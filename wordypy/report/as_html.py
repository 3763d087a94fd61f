"""Draws blocks as a fragment of HTML, for a page or a notebook.

Notebooks strip style sheets, so every style is inline. Text takes the colour of the page round it,
unless it has a background of its own, and so can be read under a light theme or a dark one.
"""

import re
from collections.abc import Sequence
from html import escape

from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.report.blocks import (
    Block,
    CheckRow,
    CodePlace,
    Details,
    Drawing,
    Grid,
    GuessRow,
    Heading,
    Histogram,
    OwnLine,
    Paragraph,
    Verbatim,
)
from wordypy.text import printable

_GREEN = "color:#fff;background-color:#0a6b4f;forced-color-adjust:none"
_YELLOW = "color:#1b1f23;background-color:#f5c542;forced-color-adjust:none"
_RED = "color:#fff;background-color:#b3261e;forced-color-adjust:none"
_TILE = (
    "display:inline-block;box-sizing:border-box;width:1.9em;line-height:1.8em;margin:1px;"
    "text-align:center;font-weight:bold;"
)
# The three tiles differ in shape and in lightness, so colour is never needed.
TILE_CSS = {
    GREEN: f"{_TILE}border:1px solid #2a9d78;border-radius:4px;{_GREEN}",
    YELLOW: f"{_TILE}border:1px solid #9a7400;border-radius:50%;{_YELLOW}",
    ABSENT: f"{_TILE}border:1px dashed #808080;border-radius:4px",
}
_VERDICT_CSS = {"pass": _GREEN, "FAIL": _RED, "skip": "", "note": _YELLOW}
_BADGE = "flex:none;width:3em;text-align:center;font-weight:bold;border-radius:4px;"
_TEXT = "margin:.4em 0;white-space:pre-wrap;overflow-wrap:anywhere;text-align:left"
_SHADED = "color:inherit;background-color:rgba(128,128,128,.14)"
_BOX = f"{_TEXT};{_SHADED};padding:.5em .7em;border-radius:6px;font-size:.9em"
_PARAGRAPH_CSS = {"plain": _TEXT, "small": f"{_TEXT};font-size:.9em", "boxed": _BOX}
_HEADING = "margin:1em 0 .3em;font-size:1.05em;font-weight:bold;overflow-wrap:anywhere"
_VERDICT = "margin:.5em 0 .3em;font-size:1.25em;font-weight:bold;overflow-wrap:anywhere"
_TABLE = "width:auto;margin:.4em 0;border-collapse:collapse;table-layout:auto;font-size:inherit"
_CELL = "padding:.25em .5em;vertical-align:top;border-bottom:1px solid rgba(128,128,128,.35)"


def as_html(blocks: Sequence[Block]) -> str:
    """The report. Whatever names a student's line has `data-file`, `data-line` and `data-cell`."""
    # The classes keep a notebook from reading the text between two dollar signs as mathematics.
    drawn = "\n".join(map(_block, blocks))
    return f'<div class="wordypy-report tex2jax_ignore mathjax_ignore">\n{drawn}\n</div>'


def with_code(text: str) -> str:
    """The text as HTML, with whatever is in backticks set as code."""
    return re.sub(r"`([^`\n]+)`", rf'<code style="{_SHADED}">\1</code>', _text(text))


def _text(text: str) -> str:
    return escape(printable(text))


def _block(block: Block) -> str:
    match block:
        case Heading(text, is_verdict=True):
            return f'<h2 style="{_VERDICT}">{with_code(text)}</h2>'
        case Heading(text):
            return f'<h3 style="{_HEADING}">{with_code(text)}</h3>'
        case Paragraph(text, look, place):
            return f'<p{_data(place)} style="{_PARAGRAPH_CSS[look]}">{with_code(text)}</p>'
        case Verbatim(text):
            return f'<pre style="{_BOX}">{_text(text)}</pre>'
        case OwnLine():
            return _own_line(block)
        case GuessRow():
            return _guess_row(block)
        case CheckRow(verdict, title):
            badge = f'<span style="{_BADGE}{_VERDICT_CSS[verdict]}">{verdict}</span>'
            row = "display:flex;gap:.6em;align-items:baseline;margin:.25em 0;overflow-wrap:anywhere"
            return f'<div style="{row}">{badge} <span>{with_code(title)}</span></div>'
        case Grid():
            return _grid(block)
        case Histogram():
            return _histogram(block)
        case Drawing():
            return _drawing(block)
        case Details(blocks):
            summary = '<summary style="cursor:pointer;display:list-item">Details</summary>'
            inside = "\n".join(map(_block, blocks))
            return f'<details style="margin-top:1em">{summary}\n{inside}\n</details>'


def _data(place: CodePlace | None) -> str:
    if place is None:
        return ""
    cell = "" if place.cell is None else f' data-cell="{place.cell}"'
    return f' data-file="{_text(place.file)}" data-line="{place.line}"{cell}'


def _own_line(own: OwnLine) -> str:
    drawn = f'<h3 style="{_HEADING}">{with_code(own.title)}</h3>'
    if own.source:
        drawn += f'<pre style="{_BOX};border-left:4px solid #d9661a">{_text(own.source)}</pre>'
    return f"<div{_data(own.place)}>{drawn}</div>"


def _guess_row(row: GuessRow) -> str:
    guess = f"<b>{_text(row.guess)}</b>"
    if row.is_tiled:
        guess = "".join(
            f'<span data-mark="{mark}" style="{TILE_CSS[mark]}">{_text(letter)}</span>'
            for letter, mark in zip(row.guess, row.feedback, strict=True)
        )
    parts = [
        f'<span style="min-width:1.4em;text-align:right">{row.number}.</span>',
        f"<span>{guess}</span>",
        f'<span style="font-family:monospace">{_text(row.feedback)}</span>',
    ]
    if row.note:
        parts.append(f"<span>{_text(row.note)}</span>")
    style = "display:flex;flex-wrap:wrap;gap:0 .6em;align-items:center;overflow-wrap:anywhere"
    return f'<div style="{style}">{" ".join(parts)}</div>'


def _drawing(drawing: Drawing) -> str:
    image = f'src="data:image/png;base64,{_text(drawing.png)}" alt="{_text(drawing.description)}"'
    drawn = f'<img {image} style="box-sizing:border-box;max-width:100%;border:1px solid #808080">'
    if drawing.caption:
        drawn += _block(Paragraph(drawing.caption, "small"))
    return f"<div>{drawn}</div>"


def _grid(grid: Grid) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        drawn = ""
        for cell, side in zip(cells, grid.aligned, strict=True):
            align = "left" if side == "<" else "right;white-space:nowrap"
            drawn += f'<{tag} style="{_CELL};text-align:{align}">{with_code(cell)}</{tag}>'
        return f"<tr>{drawn}</tr>"

    body = "\n".join(row(cells, "td") for cells in grid.rows)
    table = f"<thead>{row(grid.headings, 'th')}</thead><tbody>\n{body}\n</tbody>"
    return f'<div style="overflow-x:auto"><table style="{_TABLE}">{table}</table></div>'


def _histogram(histogram: Histogram) -> str:
    rows = []
    for bar in histogram.bars:
        colour = "#d9661a" if bar.lost else "#2f85cc"
        paint = f"height:1em;background-color:{colour};forced-color-adjust:none"
        rows.append(
            '<div style="display:flex;gap:.5em;align-items:center;max-width:32em">'
            f'<span style="width:3.5em;text-align:right">{bar.label}</span> '
            f'<div style="flex:1"><div style="width:{bar.width}%;{paint}"></div></div> '
            f'<span style="width:4em">{bar.games:,}</span></div>'
        )
    return "\n".join(rows)
