"""Chooses how a bot is run: where it sits, how it is copied, and how many of it play at once."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from wordypy.errors import InputError
from wordypy.games import AnyGame
from wordypy.runner.limits import Limits
from wordypy.runner.player import Player
from wordypy.runner.reference import reference_name
from wordypy.runner.seats import ChildSeat, LocalSeat, Seat
from wordypy.runner.submission import Submission
from wordypy.runner.surroundings import prepare

COPY_WAYS = ("fork", "deepcopy", "reload")

# Files run in a confined child process. A class can run only in this process.
Entrant = Submission | type
Done = TypeVar("Done")


@contextmanager
def line_up(
    bot: Entrant,
    game: AnyGame,
    limits: Limits,
    *,
    count: int = 1,
    copy: str | None = None,
    shows_output: bool = False,
    handed: Sequence[str] | None = None,
    usual_words: Sequence[str] | None = None,
) -> Iterator[list[Player]]:
    """Up to `count` players of one bot.

    Its constructor is `handed` the game's words, or these lines. A submission also finds them
    in `words.txt`, unless `usual_words` belong there.
    """
    if copy == "fork" and not hasattr(os, "fork"):
        raise InputError("This system cannot fork. Leave out --copy, or use --copy deepcopy.")
    handed = tuple(getattr(game, "words", ()) if handed is None else handed)
    seats: list[Seat]
    if isinstance(bot, type) and reference_name(bot):
        seats = [LocalSeat.for_reference(bot, game, handed)]
    elif isinstance(bot, type):
        seats = [LocalSeat.for_class(bot, game, handed, limits.output if shows_output else 0)]
    else:
        setup = replace(
            prepare(bot, game, limits),
            forks=hasattr(os, "fork") and copy != "deepcopy",
            only_fork=copy == "fork",
            shows_output=shows_output,
            handed=handed,
            usual_words=tuple(usual_words or handed),
        )
        deadline = time.monotonic() + (float("inf") if limits.deadline is None else limits.deadline)
        seats = [ChildSeat(setup, deadline, always_fresh=copy == "reload") for _ in range(count)]
    with ExitStack() as cleanup:
        for seat in seats:
            cleanup.callback(seat.close)
        yield [Player(seat, limits, copies=copy != "reload") for seat in seats]


@contextmanager
def debug_player(bot: Submission, game: AnyGame) -> Iterator[list[Player]]:
    """A submission in this very process, unconfined, so that a debugger can stop in it."""
    seat = LocalSeat.for_debugging(prepare(bot, game, Limits()))
    try:
        yield [Player(seat, Limits())]
    finally:
        seat.close()


def side_by_side(
    players: Sequence[Player],
    work: Callable[[Player], Done],
    on_failure: Callable[[], None] = lambda: None,
) -> list[Done]:
    """Work with each player in a thread. An error in one, or Ctrl-C, stops them all."""
    if len(players) == 1:
        return [work(players[0])]
    with ThreadPoolExecutor(len(players)) as pool:
        try:
            jobs = [pool.submit(work, player) for player in players]
            # In short waits, since on Windows Ctrl-C cannot interrupt one.
            while (state := wait(jobs, 0.2, FIRST_EXCEPTION)).not_done:
                for job in state.done:
                    job.result()
            return [job.result() for job in jobs]
        except BaseException:
            on_failure()
            for player in players:
                player.seat.stop()
            raise


def bot_name(bot: Entrant) -> str:
    if isinstance(bot, Submission):
        return bot.name
    return reference_name(bot) or bot.__name__
