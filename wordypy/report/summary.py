"""What more than one view draws: a histogram, losses by reason, the settings, and pictures."""

import math
import re
from dataclasses import dataclass
from typing import Any

from wordypy.games import AnyGame, NumberGame, WordGame
from wordypy.grading.picture_checks import png_text
from wordypy.grading.replay import Replay
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.interfaces.picture import draw
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted

MAX_BARS = 12
MAX_REASONS = 3

# What differs between games that went wrong in the same way: capitals, numbers and quoted text.
_PARTICULARS = re.compile(r"\b[^\W\d_a-z]+\b|\d+|'[^']*'")


@dataclass(frozen=True)
class Bar:
    """One row of a histogram. `width` is a percentage of the longest row."""

    label: str
    games: int
    width: float
    lost: bool


def bars(result: Result) -> list[Bar]:
    """Wins by their number of guesses, in bands where there are many, and then the losses."""
    wins, worst = result.distribution, result.worst or 0
    step = math.ceil(worst / MAX_BARS) or 1
    rows = {}
    for low in range(1, worst + 1, step):
        high = min(low + step - 1, worst)
        label = f"{low}-{high}" if high > low else str(low)
        rows[label] = sum(wins.get(guesses, 0) for guesses in range(low, high + 1))
    rows["lost"] = result.counted - result.wins
    longest = max(*rows.values(), 1)
    return [
        Bar(label, games, round(100 * games / longest, 1), label == "lost")
        for label, games in rows.items()
    ]


def lost_by_reason(result: Result, outcome: str) -> list[tuple[str, list[Any]]]:
    """The targets of the games that ended this way, grouped by reason, commonest first.

    Reasons that differ only in a word or a number are one group, which quotes its first game's.
    """
    groups: dict[str, tuple[str, list[Any]]] = {}
    for play in result.plays:
        if play.outcome == outcome:
            headline, _, lines = play.reason.partition("\n")
            key = _PARTICULARS.sub("", headline) + lines
            groups.setdefault(key, (play.reason, []))[1].append(play.target)
    return sorted(groups.values(), key=lambda group: -len(group[1]))


def loss_messages(result: Result) -> list[str]:
    """The commonest reasons for games that did not run their course."""
    return [
        f"{OUTCOMES[outcome]} in {counted(len(targets), 'game')}, such as {targets[0]}: {reason}"
        for outcome in (result.losses if result.status == "graded" else ())
        for reason, targets in lost_by_reason(result, outcome)[:MAX_REASONS]
        if reason
    ]


def facts(settings: Settings) -> list[str]:
    """What was played, in a few words each."""
    game = settings.game
    found = [f"{game.rules} rules", counted(game.attempts, "attempt")]
    if isinstance(game, NumberGame):
        found.append(f"numbers from {game.low:,} to {game.high:,}")
    elif isinstance(game, WordGame):
        found.append(counted(len(game.words), "word"))
        if len(game.answers) < len(game.words):
            found.append(counted(len(game.answers), "possible answer"))
    if settings.sample and settings.sample < len(game.answers):
        found.append(f"a sample of {settings.sample:,}")
    return [*found, f"seed {settings.seed}"]


def replay_pictures(replay: Replay, game: AnyGame) -> list[str]:
    """A PNG in base 64 for each guess, if the bot was told pictures."""
    guesses = replay.play.guesses if replay.feedback == "picture" else []
    return [png_text(draw(guess, game.feedback(guess, replay.play.target))) for guess in guesses]
