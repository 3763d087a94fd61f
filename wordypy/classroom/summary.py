"""What is kept of a result: its figures and a few games, so that a class fits in little memory."""

from dataclasses import dataclass, field, replace
from typing import Any

from wordypy.engine import Play
from wordypy.grading.results import Check, Checks, Fault, Result


@dataclass(frozen=True)
class Summary:
    """The fields mean what those of `Result` do, but `plays` holds only the telling games."""

    status: str
    games: int
    wins: int = 0
    mean_guesses: float | None = None
    distribution: dict[int, int] = field(default_factory=dict)
    losses: dict[str, int] = field(default_factory=dict)
    win_rate_margin: float = 0.0
    mean_guesses_margin: float = 0.0
    seconds: float = 0.0
    isolation: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def worst(self) -> int | None:
        return max(self.distribution, default=None)

    @property
    def partial(self) -> bool:
        return self.status == "graded" and "unplayed" in self.losses

    def without_words(self) -> "Summary":
        """Only codes and counts: nothing that quotes the list, or that the bot had a hand in."""
        faults = [replace(fault, target=None, turn=0, detail="") for fault in self.faults]
        return replace(self, faults=faults, messages=[], plays=[])


def summarise(result: Result) -> Summary:
    """Keep the game that shows each fault, and the first game lost in each way."""
    first_losses = {play.outcome: play.target for play in reversed(result.plays) if not play.won}
    first_losses.pop("unplayed", None)
    telling = {*first_losses.values(), *(fault.target for fault in result.faults)}
    return Summary(
        result.status,
        result.games,
        result.wins,
        result.mean_guesses,
        result.distribution,
        result.losses,
        result.win_rate_margin,
        result.mean_guesses_margin,
        result.seconds,
        result.isolation,
        result.faults,
        result.messages,
        [play for play in result.plays if play.target in telling],
    )


def summary_from_json(data: dict[str, Any]) -> Summary:
    """The reverse of `dataclasses.asdict`, after a trip through JSON."""
    return replace(
        Summary(**data),
        distribution={int(guesses): count for guesses, count in data["distribution"].items()},
        faults=[Fault(**fault) for fault in data["faults"]],
        plays=[Play(**play) for play in data["plays"]],
    )


def checks_from_json(data: dict[str, Any]) -> Checks:
    return replace(Checks(**data), checks=[Check(**check) for check in data["checks"]])
