"""What the grader asks of a bot, and what it is answered.

Load is answered by Loaded, Open and Tell by Moved, and Call by Returned. An answer from another
process is checked against the annotations here, as `process/checking.py` explains.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

MAX_TEXT = 2000
MAX_LONG_TEXT = 512 * 1024
MAX_NOTES = 40

LongText = Annotated[str, MAX_LONG_TEXT]
Seconds = Annotated[float, 1e9]
Count = Annotated[int, 10**15]


class Load(NamedTuple):
    """Make a fresh bot, and drop every copy. `limit` is in seconds, as in each request."""

    limit: float
    seed: int = 0
    may_reuse: bool = False  # The process of the last bot will do, if it can make this one.
    sets_change: bool = False  # An earlier bot spoiled a copy by changing a set.


class Open(NamedTuple):
    """Ask a fresh bot for its first guess."""

    limit: float


class Tell(NamedTuple):
    """Tell the bot the feedback on its guess."""

    limit: float
    guess: Any
    feedback: Any
    keep: bool = False  # Put a copy of the bot aside first.
    ask: bool = True  # Ask for the next guess afterwards.


class Call(NamedTuple):
    """Run a function of ours beside the bot. It is given the Host, and then the arguments."""

    limit: float
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()


class Back(NamedTuple):
    """Drop the live bot, and go on with the last copy. This has no answer."""


class Failure(NamedTuple):
    """Why the bot gave no answer."""

    kind: Literal["crash", "timeout", "illegal_guess"]
    reason: str = ""
    error: str = ""  # The type of the exception, after a crash.
    stuck_at: str = ""  # The student's lines, after a timeout.


class Activity(NamedTuple):
    """What else the student's code did while it answered."""

    seconds: Seconds = 0.0
    drew: bool = False  # It has drawn random numbers since it was loaded.
    printed: LongText = ""
    lines: Count = 0  # How many it printed, kept or not.
    notes: tuple[str, ...] = ()  # What the student should know.
    doubts: tuple[str, ...] = ()  # What could have changed the grade.


class Copies(NamedTuple):
    """How the copies of the bot stand after a request."""

    level: int = 0  # How many are put aside; -1 if no process is left.
    obstacle: str = ""  # Why none could be put aside.
    spoiled: int = 0  # So many of the latest hold a set that has changed, and are of no more use.
    stale: bool = False  # The bot changed something beyond its memory, so no copy is exact.
    reloads: bool = False  # Its process can make another fresh bot by itself.
    needs_same_seed: bool = False  # But only under this seed, since its file drew as it loaded.
    died: bool = False  # The live bot's process died. The one that it was forked from goes on.


class CutOff(NamedTuple):
    """A statement that took too long."""

    place: str  # As `Cell.place_of` names it.
    line: str  # As a message shows it.


@dataclass
class LoadReport:
    """What the loader found in a submission. It fills this in as it goes."""

    file: str = ""  # Where the loaded class is, and its name.
    class_name: str = ""
    interface: str = ""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    bots: list[str] = field(default_factory=list)  # Every bot of the file. The last is loaded.
    bases: list[str] = field(default_factory=list)  # The student's classes that it extends.
    undone: list[str] = field(default_factory=list)  # The notes on what the bot may come to miss.
    unfilled: list[str] = field(default_factory=list)  # The doubts on data that the bot reads.
    cut_off: list[CutOff] = field(default_factory=list)
    first_demo: str = ""  # The line of the first statement that was ended for using a bot.

    def doubt(self, told: str) -> None:
        """Tell both the student and whoever looks over the grades."""
        self.notes.append(told)
        self.doubts.append(told)


class Loaded(NamedTuple):
    """The report of a load, whether or not it gave a bot."""

    report: LoadReport
    failure: Failure | None = None
    activity: Activity = Activity()
    copies: Copies = Copies()


class Moved(NamedTuple):
    """A guess, or why there is none."""

    guess: str | int | None
    failure: Failure | None = None
    activity: Activity = Activity()
    copies: Copies = Copies()


class Returned(NamedTuple):
    """What a called function returned, as JSON."""

    value: LongText
    failure: Failure | None = None
    activity: Activity = Activity()
    copies: Copies = Copies()


class Died(NamedTuple):
    """Stands in for the answer of a process that has died, or has been stopped."""

    failure: Failure
    level: int = -1  # How many copies the process that goes on has; -1 if none goes on.


class MachineFault(NamedTuple):
    """Something went wrong that was none of the bot's doing, so there must be no grade."""

    cause: str


class PackageMissing(NamedTuple):
    """The bot's interface needs a package that is not installed, so there must be no grade."""

    package: str


Request = Load | Open | Tell | Call
Answer = Loaded | Moved | Returned
Fault = MachineFault | PackageMissing

SET_CHANGED = "changes a set, whose order cannot be copied"
GARBLED = Failure(
    "crash", "The bot wrote to the grader's own channel. Use print(), not raw file descriptors."
)


def overtime(limit: float, lines: list[str]) -> Failure:
    """The failure of a bot that ran over this limit, and was then at these lines of its code."""
    reason = "\n".join([f"Ran over the time limit of {limit:.3g} s.", *lines])
    return Failure("timeout", reason[:MAX_TEXT], stuck_at="\n".join(lines)[:MAX_TEXT])
