"""The one protocol behind which a bot runs: what is asked, what is answered, and the limits."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from wordypy.games import AnyGame

MAX_OUTPUT = 50_000
MAX_TEXT = 2000
MAX_NOTES = 40

# Some of the ways to load a file, which `variants.py` explains.
AS_WRITTEN, WITH_SET_UP, WITHOUT_DEMOS = "as written", "with set-up", "without demos"
ANY_BOT = "any bot"  # The submission's own calls of `grade` and `check` are ignored.


class Sandbox(NamedTuple):
    """What trying the sandbox showed on one machine, and whether a bot may run without it."""

    machine: str
    problem: str = ""
    is_too_tight: bool = False  # No good bot can play in it, so it is not entered.
    is_required: bool = False

    @property
    def is_proved(self) -> bool:
        return not self.problem


@dataclass(frozen=True)
class Limits:
    """Times are seconds of CPU time, plus any time that the bot spends asleep."""

    load_time: float = 120  # Loading, the constructor and the first guess.
    move_time: float = 10  # Each later guess.
    time: float = 300  # The whole bot.
    memory: int = 1024  # Megabytes of address space.
    output: int = 4000  # Bytes of printed text kept from each move.
    file_size: int = 50  # Megabytes written to the scratch folder.
    processes: int = 32  # Threads and processes at once.
    # A hard stop by the wall clock, for a host such as Gradescope that has one of its own.
    deadline: float | None = None
    # May the bot import the reference bots and the solver?
    borrow: bool = True
    # May it call the game's own filtering methods?
    helpers: bool = True
    # The one interface that a bot may have. None gives each bot the one that it asks for.
    feedback: str | None = None
    # When `time` runs out, the games that are left are "estimated" from the others, or "lost".
    unplayed: str = "estimated"
    # With None, a bot is confined as far as the system allows. This changes no result.
    sandbox: Sandbox | None = None


@dataclass(frozen=True)
class Setup:
    """All that a bot's process is ever told, apart from seeds and feedback."""

    game: AnyGame
    files: dict[str, bytes]
    entry: str | None
    class_name: str | None
    limits: Limits
    endless: tuple[str, ...] = ()  # This and `variant` are the Submission's.
    variant: str | None = None
    forks: bool = False  # May the bot be copied by forking?
    only_fork: bool = False  # Even where a copy in memory would be exact?
    shows_output: bool = False
    handed: tuple[str, ...] = ()  # The lines of the word file that the constructor is given.
    usual_words: tuple[str, ...] = ()  # The lines of `words.txt` in the scratch folder.
    python_path: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    forbidden_modules: tuple[str, ...] = ()
    bots_folder: str = ""
    control: int | None = None  # The supervisor's end of its control pipe, where there is one.


class Request(NamedTuple):
    """To "load" a bot, have it "open", "tell" it feedback, or "call" a function beside it."""

    action: str
    serial: int = 0
    limit: float = 0.0
    seed: int = 0
    guess: Any = None
    feedback: Any = None
    keep: bool = False  # Put a copy of the bot aside first.
    ask: bool = True  # Ask for the next guess afterwards.
    again: bool = False  # In a "load": the seed is the same as before, so the process may be too.
    function: str = ""  # One of ours, as "module:name". It is given the Host and the arguments.
    arguments: tuple[Any, ...] = ()


@dataclass
class Reply:
    """A guess, or why there is none."""

    serial: int = 0
    level: int = 0  # How many copies are now put aside; -1 if no process is left.
    guess: str | int | None = None
    failure: str = ""
    reason: str = ""
    error: str = ""  # The type of the exception, after a crash.
    seconds: float = 0.0
    ended: bool = False  # The bot's process died, and its parent sent this reply.
    random: bool = False  # The bot has drawn random numbers.
    obstacle: str = ""  # Why no copy could be put aside.
    stale: bool = False  # The bot changed something beyond its memory, so no copy is exact.
    reloads: bool = False  # This process can make another fresh bot by itself.
    wrote: bool = False  # It has written to a file, so it no longer can.
    machine_fault: str = ""  # What went wrong, if it was none of the bot's doing.
    lacks: str = ""  # A package that its interface needs, and that is not installed.
    printed: str = ""
    lines: int = 0
    notes: list[str] = field(default_factory=list)  # What the student should know.
    doubts: list[str] = field(default_factory=list)  # What could have changed the grade.
    file: str = ""  # Where the loaded class is, and its name.
    class_name: str = ""
    feedback: str = ""  # The name of its interface.
    value: str = ""  # What a call returned, as JSON.
    # What one load cannot settle, and `grading.trial` must:
    files: list[str] = field(default_factory=list)  # Those that could hold the bot.
    passed_over: list[str] = field(default_factory=list)  # Notes on the other files.
    classes: list[str] = field(default_factory=list)  # Lines: a bot's name, and then its lineage.
    endless: list[str] = field(default_factory=list)  # The statements that had to be cut off.
    variants: list[str] = field(default_factory=list)  # The ways of loading that are worth a try.

    def doubt(self, told: str) -> None:
        """Tell both the student and whoever looks over the grades."""
        self.notes.append(told)
        self.doubts.append(told)


class Backend(Protocol):
    """Holds one live bot, and a stack of copies that were put aside."""

    isolation: list[str]

    def ask(self, request: Request) -> Reply:
        """Carry out a request. After "load", there is a fresh bot and no copy."""

    def back(self) -> None:
        """Drop the live bot, and go on with the last copy."""

    def stop(self) -> None:
        """Cut short whatever the bot is doing. Another thread may call this."""

    def close(self) -> None:
        """Leave no process or file behind."""


def ended(failure: str = "crash", level: int = -1, **facts: Any) -> Reply:
    """The reply that stands in for that of a process which has died, or has been stopped."""
    return Reply(level=level, ended=True, failure=failure, **facts)


def garbled() -> Reply:
    return ended(
        reason="The bot wrote to the grader's own channel. Use print(), not raw file descriptors."
    )
