"""Whole pages of HTML: the frame that they share, and the page that `grade --html` writes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from wordypy.games import AnyGame
from wordypy.grading.faults import faults_by_target
from wordypy.grading.results import Result
from wordypy.report import wording
from wordypy.report.as_html import TILE_CSS, as_html, with_code
from wordypy.report.blocks import Block, unfolded
from wordypy.report.parts import board
from wordypy.text import counted, printable

TEMPLATES = Path(__file__).with_name("templates")
# For each bot. Any word list fits; a million games of numbers would stall a browser.
MAX_STORED_TURNS = 300_000


def environment(*folders: Path) -> Environment:
    """Jinja with every value escaped. Templates in `folders` can extend base.html."""
    jinja = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.filters["with_code"] = lambda text: Markup(with_code(text))
    jinja.filters["drawn"] = lambda blocks: Markup(as_html(blocks))
    jinja.globals.update(wording=wording, counted=counted)
    return jinja


def report_page(report: Sequence[Block], results: Sequence[Result], game: AnyGame) -> str:
    """The whole report, and a viewer of every game. It loads nothing from anywhere."""
    ranked = sorted(results, key=lambda result: result.rank_key)
    page = environment().get_template("report.html")
    return page.render(
        report=unfolded(report),
        results=ranked,
        game=game,
        boards=[_boards(result, game) for result in ranked],
        tiles=TILE_CSS if game.shows_tiles else None,
        capitals=game.alphabet.unusual_capitals(),
    )


def _boards(result: Result, game: AnyGame) -> dict[str, Any]:
    """One bot's games by target, for the page's script, which only draws them."""
    endings: dict[str, int] = {}  # Thousands of games share one, so each is stored once.
    games = {}
    room = MAX_STORED_TURNS
    for play in sorted(result.plays, key=lambda play: play.won):
        room -= len(play.guesses) + 1
        if room < 0:
            break
        ending = printable(f"{wording.OUTCOMES[play.outcome]}. {play.reason}".strip())
        turns = [(row.guess, row.feedback) for row in board(game, play.guesses, play.target)]
        games[str(play.target)] = [endings.setdefault(ending, len(endings)), *turns]
    lost = [play for play in result.plays if not play.won and play.outcome != "unplayed"]
    faults = faults_by_target(game, result.plays, result.causes) if result.faults else {}
    return {
        "endings": list(endings),
        "games": games,
        "left_out": result.games - len(games),
        # Each lost game, with how it ended and the turn at which it shows each fault.
        "lost": [
            [str(p.target), {p.outcome: 0} | faults.get(p.target, {})] for p in lost[: len(games)]
        ],
    }


def _as_text(value: object) -> object:
    """Spell out control characters. Markup, which a macro returns, has been through here."""
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value
