"""What an evaluation finds: plain data, which `report` draws."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypedDict

from wordypy.engine import Play

# What was graded. A class that was given from Python has no file.
GradedBot = TypedDict("GradedBot", {"file": str | None, "class": str | None})
CheckStatus = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class Fault:
    """A habit that costs a bot games or guesses."""

    code: str
    count: int  # Games that show it.
    lost: int  # Those of them that were lost.
    target: Any  # Of the shortest lost game that shows it, or else of the shortest.
    turn: int  # The guess of that game that shows it, counted from 1.
    detail: str  # What is wrong with that guess. It quotes words of the list.


@dataclass(frozen=True)
class Misread:
    """A picture that a bot did not read rightly."""

    guess: str
    pattern: str  # What it shows.
    read: str  # The pattern that the bot made of it, if it made one.
    pixel: list[int] | None  # The x and y that it sampled, if that could be seen.
    png: str  # In base 64, with a ring round that pixel.


@dataclass(frozen=True)
class Cause:
    """A line of the student's code, and what it was seen to do. It quotes only the public list."""

    file: str
    cell: int | None
    line: int
    text: str
    code: str = ""  # The kind of mistake, by which a class's commonest are counted.
    source: str = ""  # The line itself.
    # If a function lacks a line: its name. Then `line` is where it begins, and `source` is empty.
    function: str = ""
    # The trial game that `text` quotes, if it quotes one. The rules give each guess's feedback.
    target: Any = None
    guesses: list[Any] = field(default_factory=list)  # Those that the bot was told about.
    wrong_guess: Any = None  # The one that it made next, if the clues had ruled that out.
    misread: Misread | None = None  # The picture that `text` quotes, if it quotes one.


@dataclass(frozen=True)
class Audit:
    """How many games were played again by fresh bots, and how many of those went another way."""

    games: int = 0
    differed: int = 0

    def __add__(self, other: "Audit") -> "Audit":
        return Audit(self.games + other.games, self.differed + other.differed)


@dataclass(frozen=True)
class Result:
    """One bot's figures. `plays` has a game for every target, unless it is `abridged`."""

    name: str
    status: Literal["graded", "not_loaded"]
    distribution: dict[int, int]  # How many games were won in each number of guesses.
    losses: dict[str, int]  # How many were not won, by outcome, commonest first.
    plays: list[Play] = field(default_factory=list, repr=False)
    # Notes on loading and grading. They may quote the bot's code and errors, and so its words.
    messages: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # Whatever could have changed the grade.
    faults: list[Fault] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)  # The likeliest first.
    bot: GradedBot | None = None
    feedback: str = ""  # The name of its interface, if that was found out.
    audit: Audit = Audit()
    isolation: list[str] = field(default_factory=list)
    seconds: float = 0.0
    uses_randomness: bool = False
    estimated: bool = False  # The games played are a fair sample, and the others do not count.
    # Half the width of the 95% interval: zero unless the bot or the choice of targets is random.
    win_rate_margin: float = 0.0
    mean_guesses_margin: float = 0.0
    search_error: str = ""  # What broke off the search for causes, if anything did.

    @classmethod
    def of(
        cls, name: str, status: Literal["graded", "not_loaded"], plays: list[Play], **more: Any
    ) -> "Result":
        """Count these games."""
        wins = Counter(len(play.guesses) for play in plays if play.won)
        losses: Counter[str] = Counter(play.outcome for play in plays if not play.won)
        distribution = dict(sorted(wins.items()))
        return cls(name, status, distribution, dict(losses.most_common()), plays, **more)

    @property
    def games(self) -> int:
        return self.wins + sum(self.losses.values())

    @property
    def counted(self) -> int:
        """The games that the win rate is a share of."""
        return self.games - (self.losses.get("unplayed", 0) if self.estimated else 0)

    @property
    def wins(self) -> int:
        return sum(self.distribution.values())

    @property
    def win_rate(self) -> float:
        return self.wins / self.counted if self.wins else 0.0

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
    def partial(self) -> bool:
        """Did the total time run out before every game was played?"""
        return self.status == "graded" and "unplayed" in self.losses

    @property
    def rank_key(self) -> tuple[float, float]:
        """Sorts the better bot first: more wins, then fewer guesses."""
        return -self.win_rate, self.mean_guesses or 0.0

    def abridged(self) -> "Result":
        """With only the game that shows each fault, and the first game lost in each way."""
        lost = (play for play in reversed(self.plays) if play.outcome not in ("won", "unplayed"))
        first_losses = {play.outcome: play.target for play in lost}
        telling = {*first_losses.values(), *(fault.target for fault in self.faults)}
        return replace(self, plays=[play for play in self.plays if play.target in telling])

    def without_words(self) -> "Result":
        """Only codes and counts: nothing that quotes the list, or that the bot had a hand in."""
        faults = [replace(fault, target=None, turn=0, detail="") for fault in self.faults]
        return replace(self, faults=faults, messages=[], doubts=[], plays=[])


@dataclass(frozen=True)
class Check:
    """The verdict on one requirement. It is skipped if it could not be judged."""

    code: str
    title: str
    status: CheckStatus
    reason: str = ""  # What was seen. It may quote the public list, but never a private one.
    hint: str = ""  # What to try. It never quotes the list or the bot.
    failed_share: float | None = None  # Of the games, for a check that is judged on them all.
    misread: Misread | None = None
    required: bool = True  # If not, a bot can fail it and still meet the requirements.


@dataclass(frozen=True)
class Checks:
    """Every requirement check of one bot. None of it quotes a private list."""

    name: str
    checks: list[Check]
    advice: list[str] = field(default_factory=list)
    isolation: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)  # The likeliest first.
    bot: GradedBot | None = None
    search_error: str = ""  # What broke off the search for causes, if anything did.

    @property
    def passed(self) -> bool:
        return all(check.status == "passed" for check in self.checks if check.required)

    @property
    def has_bot(self) -> bool:
        """Did a bot load, and make a first guess, on the public list?"""
        return all(check.status == "passed" for check in self.checks if check.code == "loads")


class Findings(NamedTuple):
    """All that one evaluation gives. `checks` is there if the settings ask for them."""

    result: Result
    checks: Checks | None = None
