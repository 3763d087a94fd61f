"""What a bot may use."""

from dataclasses import dataclass

MAX_OUTPUT = 50_000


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
