"""What the scheduler tells whoever waits for it. `key` is the one that came with the bot."""

from dataclasses import dataclass
from typing import Any

from wordypy.grading.lots import Lots
from wordypy.grading.results import Findings, Result


@dataclass(frozen=True)
class Estimate:
    """What a bot's first games show, if it loaded. It may quote a private list."""

    key: Any
    result: Result
    lots: Lots  # With the bot that was chosen, and the time that is still to come.


@dataclass(frozen=True)
class AllEstimated:
    """Every bot has had its estimate. If a few are slow to, this comes without them, and again."""


@dataclass(frozen=True)
class Finished:
    """A bot's evaluation is over."""

    key: Any
    findings: Findings


@dataclass(frozen=True)
class Failed:
    """The machine could not evaluate a bot. This is no grade. No key means the reference bots."""

    key: Any
    error: BaseException


@dataclass(frozen=True)
class ReferencesPlayed:
    """The results of the reference bots, by name."""

    references: dict[str, Result]


@dataclass(frozen=True)
class Advanced:
    """So many bots have finished or failed, and about this share of the work is done."""

    count: int
    share: float  # 0 until it can be known.


Event = Estimate | AllEstimated | Finished | Failed | ReferencesPlayed | Advanced
