"""The child process in which a submission runs. It never holds a target or a score."""

import faulthandler
import os
import signal
import site
import sys
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from wordypy.execution.clock import SignalClock, ThreadClock
from wordypy.execution.copies.in_memory import CopyingHost
from wordypy.execution.host import ClassLoader, Host
from wordypy.execution.loader import load_class
from wordypy.execution.process.channel import Channel, Setup
from wordypy.execution.process.fork import GAVE_UP, ForkingHost, supervise
from wordypy.execution.process.sandbox.confinement import Confinement
from wordypy.execution.process.sandbox.guard import Guard
from wordypy.execution.process.side_effects import SideEffects
from wordypy.execution.process.supervisor import keep_watch
from wordypy.execution.streams import Streams
from wordypy.submissions.scratch import Scratch


def main() -> NoReturn:
    channel = Channel()
    scratch = Scratch(os.getcwd())
    _exiting(channel, partial(_work, channel, scratch), scratch.remove)


def _work(channel: Channel, scratch: Scratch) -> None:
    setup = channel.receive_setup()
    sys.path[:] = setup.python_path
    sys.dont_write_bytecode = True
    site.setquit()  # Students write exit(), which Python defines only in `site`.
    lay_out = partial(scratch.lay_out, setup.files, setup.handed)
    lay_out()
    confinement = Confinement(setup, scratch)

    def confine_and_serve(marker: bytes) -> None:
        channel.greet(marker, confinement.enter())
        serve = partial(_exiting, channel, partial(_serve, setup, channel, scratch))
        serve() if setup.lifeline is None else supervise(channel, serve)

    def start(marker: bytes) -> NoReturn:
        _exiting(channel, partial(confine_and_serve, marker))

    if setup.lifeline is None:
        start(b"")
    keep_watch(setup.lifeline, channel, lay_out, start)


def _exiting(
    channel: Channel, action: Callable[[], None], clean_up: Callable[[], None] = lambda: None
) -> NoReturn:
    """Act, then leave. A forked process must never unwind into its parent's code."""
    status = 0
    try:
        action()
    except EOFError:
        pass  # The grader has finished.
    except BaseException as error:
        status = 1
        os.write(channel.trace, f"{error!r}\n".encode(errors="replace"))
    finally:
        clean_up()
        os._exit(status)


def _serve(setup: Setup, channel: Channel, scratch: Scratch) -> None:
    def give_up() -> NoReturn:
        faulthandler.dump_traceback(channel.trace)
        os._exit(GAVE_UP)

    faulthandler.enable(channel.trace)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGPROF, channel.trace)
    clock = SignalClock(give_up) if setup.forks else ThreadClock(give_up)
    streams = Streams(setup.limits.output if setup.shows_output else 0)
    host = Host(setup.game, scratch.word_file, clock, streams)
    side_effects = SideEffects(scratch.work)
    guard = Guard(setup, scratch.work, side_effects)
    load = partial(load_class, setup, scratch, clock)
    with streams.installed(), host.random_state.watching():
        if setup.forks:
            ForkingHost(channel, host, side_effects, guard.fork).serve(
                load, only_fork=setup.only_fork
            )
        _serve_by_copying(channel, host, side_effects, load)


def _serve_by_copying(
    channel: Channel, host: Host, side_effects: SideEffects, load: ClassLoader
) -> None:
    copying = CopyingHost(host, load)
    while True:
        request = channel.receive()
        if request.action == "back":
            copying.back()
            continue
        reply = copying.answer(request)
        side_effects.inspect(reply)
        if copying.leaks:
            reply.obstacle, reply.stale = "keeps something that cannot be copied", True
        channel.send(reply)
