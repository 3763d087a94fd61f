"""Chooses the backend that a bot runs on, and how it is copied."""

import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial

from wordypy.errors import InputError
from wordypy.execution.backend import Backend, Limits, Setup
from wordypy.execution.borrowing import borrowed_by, require_own_bases, without_borrowing
from wordypy.execution.clock import Clock
from wordypy.execution.counting_clock import MonitoringClock, TracingClock
from wordypy.execution.in_process import InProcessBackend
from wordypy.execution.messages import LoadReport
from wordypy.execution.player import Player
from wordypy.execution.random_state import seeding_line
from wordypy.execution.rerunning import RerunningBackend
from wordypy.execution.streams import Streams
from wordypy.games import AnyGame
from wordypy.interfaces.choosing import of_the_kind
from wordypy.pool import HAS_PROCESSES
from wordypy.submissions.explain import notes_on_class
from wordypy.submissions.reference import reference_name
from wordypy.submissions.scratch import Scratch
from wordypy.submissions.submission import Submission

COPY_WAYS = ("fork", "deepcopy", "reload")

# Files run in a confined child process. A class can run only in this process.
Playable = Submission | type

# Each backend that is open, and the thread that opened it.
_open_backends: dict[Backend, int] = {}


@contextmanager
def open_player(
    bot: Playable,
    game: AnyGame,
    limits: Limits,
    *,
    copy: str | None = None,
    shows_output: bool = False,
    handed: Sequence[str] | None = None,
    usual_words: Sequence[str] | None = None,
) -> Iterator[Player]:
    """A player of one bot.

    Its constructor is `handed` the game's words, or these lines. A submission also finds them
    in `words.txt`, unless `usual_words` belong there.
    """
    if copy == "fork" and not hasattr(os, "fork"):
        raise InputError("This system cannot fork. Leave out --copy, or use --copy deepcopy.")
    handed = tuple(game.listed_words if handed is None else handed)
    game = game.without_secrets()
    if not (limits.helpers or reference_name(bot)):
        game = replace(game, lends_helpers=False)
    backend: Backend
    rules: AbstractContextManager[None] = nullcontext()
    if isinstance(bot, type) and reference_name(bot):
        backend = InProcessBackend(game, lambda report: bot, handed, Clock())
    elif isinstance(bot, type):
        borrowed = [] if limits.borrow else borrowed_by(bot)
        if not limits.borrow:
            rules = without_borrowing(bot)
        backend = InProcessBackend(
            game,
            partial(_given_class, bot, limits, notes_on_class(bot), borrowed),
            handed,
            scratch=Scratch.temporary(),
            clock=make_clock(),
            streams=Streams(limits.output if shows_output else 0),
            seeding=seeding_line(bot),
        )
    elif not HAS_PROCESSES:
        if not limits.borrow:
            rules = without_borrowing(object)  # It has imported nothing yet.
        files = bot.files | bot.beside_the_bot(limits.files)
        setup = Setup(game, files, bot.entry, bot.class_name, limits, bot.reading)
        setup = replace(setup, handed=handed, usual_words=tuple(usual_words or handed))
        backend = RerunningBackend(replace(setup, shows_output=shows_output), make_clock())
    else:
        # Imported here, since a browser has none of what these need.
        from wordypy.execution.process.backend import ProcessBackend, prepare
        from wordypy.execution.process.examination import examined_here

        setup = prepare(
            bot,
            game,
            examined_here(limits),
            forks=hasattr(os, "fork") and copy != "deepcopy",
            only_fork=copy == "fork",
            shows_output=shows_output,
            handed=handed,
            usual_words=tuple(usual_words or handed),
        )
        backend = ProcessBackend(setup)
    _open_backends[backend] = threading.get_ident()
    try:
        with rules, closing(backend):
            yield Player(backend, limits, copies=copy != "reload")
    finally:
        del _open_backends[backend]


def stop_players(threads: Collection[int]) -> None:
    """Cut short whatever the bots of these threads are doing, as after Ctrl-C."""
    for backend, thread in _open_backends.copy().items():
        if thread in threads:
            backend.stop()


@contextmanager
def debug_player(
    bot: Submission,
    game: AnyGame,
    feedback: str | None = None,
    files: tuple[tuple[str, bytes], ...] = (),
) -> Iterator[Player]:
    """A submission in this very process, unconfined, so that a debugger can stop in it."""
    from wordypy.execution.loader import load_class
    from wordypy.execution.process.backend import prepare

    game = game.without_secrets()
    words, scratch = game.listed_words, Scratch.temporary()
    setup = prepare(bot, game, Limits(feedback=feedback, files=files), usual_words=words)
    load = partial(load_class, setup, scratch, Clock())
    with closing(InProcessBackend(game, load, words, Clock(), scratch=scratch)) as backend:
        scratch.lay_out(setup.files, words)
        yield Player(backend, Limits())


def _given_class(
    bot: type, limits: Limits, notes: list[str], borrowed: list[str], report: LoadReport
) -> type:
    report.notes += [*borrowed, *notes]
    if not limits.borrow:
        require_own_bases(bot)
    return of_the_kind({bot.__name__: bot}, limits.feedback)[bot.__name__]


def _quickest_clock() -> Clock:
    with suppress(ImportError, AttributeError, RuntimeError):  # No ctypes, CPython or threads.
        from wordypy.execution.thread_clock import ThreadClock

        return ThreadClock()
    with suppress(AttributeError, ValueError):  # An older Python, or another tool is monitoring.
        return MonitoringClock()
    return TracingClock()


# Makes the clock for a bot in this process. A host that has a better one may put it here.
make_clock: Callable[[], Clock] = _quickest_clock


def safer_copy(bot: Playable, copy: str | None) -> str | None:
    """The next way to try if this one proves inexact. "reload" copies nothing, so it is last."""
    if copy is None and isinstance(bot, Submission) and HAS_PROCESSES and hasattr(os, "fork"):
        return "fork"
    return None if copy == "reload" else "reload"


def bot_name(bot: Playable) -> str:
    if isinstance(bot, Submission):
        return bot.name
    return reference_name(bot) or bot.__name__
