"""What a result's games add up to: a histogram, and the losses by reason. And what was played."""

import math
import re

from wordypy.engine import Play
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.report.blocks import Bar
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted

MAX_BARS = 12
MAX_REASONS = 3

# What differs between games that went wrong in the same way: capitals, numbers and quoted text.
_PARTICULARS = re.compile(r"\b[^\W\d_a-z]+\b|\d+|'[^']*'")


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


def lost_by_reason(result: Result, outcome: str) -> list[list[Play]]:
    """The games that ended this way, grouped by reason, commonest first.

    Reasons that differ only in a word or a number are one group.
    """
    groups: dict[str, list[Play]] = {}
    for play in result.plays:
        if play.outcome == outcome:
            headline, _, lines = play.reason.partition("\n")
            groups.setdefault(_PARTICULARS.sub("", headline) + lines, []).append(play)
    return sorted(groups.values(), key=len, reverse=True)


def loss_messages(result: Result) -> list[str]:
    """The commonest reasons for games that did not run their course."""
    messages = []
    for outcome in result.losses if result.status == "graded" else ():
        for plays in lost_by_reason(result, outcome)[:MAX_REASONS]:
            if reason := plays[0].reason:
                games = f"{counted(len(plays), 'game')}, such as {plays[0].target}"
                messages.append(f"{OUTCOMES[outcome]} in {games}: {reason}")
    return messages


def what_was_played(settings: Settings) -> str:
    """The rules, the targets and the seed. A student's feedback must not have it."""
    game = settings.game
    facts = [f"{game.rules} rules", counted(game.attempts, "attempt"), *game.size()]
    if settings.sample and settings.sample < len(game.answers):
        facts.append(f"a sample of {settings.sample:,}")
    return ", ".join([*facts, f"seed {settings.seed}"])
