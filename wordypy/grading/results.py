"""What grading and checking find: plain data, which `report` draws."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from wordypy.engine import Play


@dataclass(frozen=True)
class Fault:
    """A habit that costs a bot games or guesses."""

    code: str
    count: int  # Games that show it.
    lost: int  # Those of them that were lost.
    target: Any  # The target of the shortest game that shows it.
    turn: int  # The guess of that game that shows it, counted from 1.
    detail: str  # What is wrong with that guess. It quotes words of the list.


@dataclass(frozen=True)
class Result:
    """One bot's games: one for every target, whether or not it could be played."""

    name: str
    status: Literal["graded", "not_loaded"]
    plays: list[Play] = field(repr=False)
    # Notes on loading and grading. They may quote the bot's code and errors, and so its words.
    messages: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    isolation: list[str] = field(default_factory=list)
    seconds: float = 0.0
    uses_randomness: bool = False
    # Half the width of the 95% interval: zero unless the bot or the choice of targets is random.
    win_rate_margin: float = 0.0
    mean_guesses_margin: float = 0.0

    @property
    def games(self) -> int:
        return len(self.plays)

    @property
    def wins(self) -> int:
        return sum(play.won for play in self.plays)

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def distribution(self) -> dict[int, int]:
        """How many games were won in each number of guesses."""
        return dict(sorted(Counter(len(play.guesses) for play in self.plays if play.won).items()))

    @property
    def total(self) -> int:
        """The guesses of all the games won."""
        return sum(guesses * count for guesses, count in self.distribution.items())

    @property
    def mean_guesses(self) -> float | None:
        return self.total / self.wins if self.wins else None

    @property
    def worst(self) -> int | None:
        """The most guesses that a win took."""
        return max(self.distribution, default=None)

    @property
    def losses(self) -> dict[str, int]:
        """How many games were not won, by outcome, commonest first."""
        return dict(Counter(play.outcome for play in self.plays if not play.won).most_common())

    @property
    def partial(self) -> bool:
        """Did the total time run out before every game was played?"""
        return self.status == "graded" and "unplayed" in self.losses

    @property
    def rank_key(self) -> tuple[float, float]:
        """Sorts the better bot first: more wins, then fewer guesses."""
        return -self.win_rate, self.mean_guesses or 0.0


@dataclass(frozen=True)
class Check:
    """The verdict on one requirement. A check is skipped when an earlier one fails."""

    code: str
    title: str
    status: Literal["passed", "failed", "skipped"]
    reason: str = ""  # Why it failed or was skipped. It may quote words of the list.
    hint: str = ""  # What to try. It never quotes the list or the bot.


@dataclass(frozen=True)
class Checks:
    """Every requirement check of one bot."""

    name: str
    checks: list[Check]
    advice: list[str] = field(default_factory=list)
    isolation: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)  # As in Result.

    @property
    def passed(self) -> bool:
        return all(check.status == "passed" for check in self.checks)
