"""Results as HTML: one self-contained page, or a fragment for a notebook."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from wordypy.engine import Play
from wordypy.games import AnyGame, MatchGame
from wordypy.grading.compare import parting_turn
from wordypy.grading.faults import faults_by_target
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.report import plain, wording
from wordypy.report.review import review_notes, review_rows
from wordypy.report.summary import bars, facts, lost_by_reason, replay_pictures
from wordypy.text import counted, printable

TEMPLATES = Path(__file__).with_name("templates")
# For each bot. Any word list fits; a million games of numbers would stall a browser.
MAX_STORED_TURNS = 300_000


def environment(*folders: Path) -> Environment:
    """Jinja with every value escaped. Templates in `folders` can use base.html and macros.html."""
    jinja = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.filters["with_code"] = _with_code
    jinja.globals.update(
        plain=plain,
        parting_turn=parting_turn,
        review_rows=review_rows,
        review_notes=review_notes,
        wording=wording,
        counted=counted,
        bars=bars,
        lost_by_reason=lost_by_reason,
        turns=turns,
        replay_pictures=replay_pictures,
    )
    return jinja


def report_page(results: Sequence[Result], settings: Settings) -> str:
    """The page that `--html` writes. It loads nothing from anywhere."""
    ranked = sorted(results, key=lambda result: result.rank_key)
    boards = [_boards(result, settings.game) for result in ranked]
    return (
        environment()
        .get_template("report.html")
        .render(results=ranked, game=settings.game, facts=facts(settings), boards=boards)
    )


def notebook_fragment(view: str, shown: object, **context: Any) -> str:
    """One macro of notebook.html."""
    macro = getattr(environment().get_template("notebook.html").module, view)
    return f"<div>{macro(shown, **context)}</div>"


def turns(game: AnyGame, play: Play) -> list[tuple[str, str]]:
    """Each guess of a game, with its feedback as text."""
    suffix = f" of {game.length} in place" if isinstance(game, MatchGame) else ""
    return [(str(guess), f"{game.feedback(guess, play.target)}{suffix}") for guess in play.guesses]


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
        games[str(play.target)] = [endings.setdefault(ending, len(endings)), *turns(game, play)]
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


def _with_code(text: str) -> Markup:
    """The text, with each `name` in backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _as_text(value: object) -> object:
    """Spell out control characters. Markup, which a macro returns, has been through here."""
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value
