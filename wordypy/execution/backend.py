"""The one protocol behind which a bot runs, its limits, and what its process is told."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from wordypy.execution.messages import Call, Load, Loaded, Moved, Open, Returned, Tell
from wordypy.games import AnyGame
from wordypy.submissions.readings import PLAIN_READING, Reading

MAX_OUTPUT = 50_000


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
    # The assignment's own files, by name. They lie beside the bot, in place of any of its own.
    files: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)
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
    reading: Reading = PLAIN_READING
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


def held_in_both(so_far: list[str], held: list[str]) -> list[str]:
    """The protections of one more process. An empty list means that none has been started."""
    if not (so_far and held):
        return so_far or held
    return [name for name in so_far if name in held]


class Backend(Protocol):
    """Holds one live bot, and a stack of copies that were put aside."""

    isolation: list[str]

    def load(self, request: Load) -> Loaded:
        """Make a fresh bot, and drop every copy."""

    def move(self, request: Open | Tell) -> Moved:
        """Ask the live bot for a guess."""

    def call(self, request: Call) -> Returned:
        """Run a function of ours beside the live bot."""

    def back(self) -> None:
        """Drop the live bot, and go on with the last copy."""

    def stop(self) -> None:
        """Cut short whatever the bot is doing. Another thread may call this."""

    def close(self) -> None:
        """Leave no process or file behind."""
