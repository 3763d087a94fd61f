"""The child process in which a submission runs. It never holds a target or a score."""

import faulthandler
import gc
import os
import signal
import site
import sys
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from wordypy.errors import GraderError
from wordypy.execution.backend import Setup
from wordypy.execution.clock import Clock
from wordypy.execution.copies.stack import CopyStack
from wordypy.execution.host import Host
from wordypy.execution.loader import load_class
from wordypy.execution.notebook import preload_ipython
from wordypy.execution.process.channel import Channel
from wordypy.execution.process.deaths import GAVE_UP
from wordypy.execution.process.sandbox.confinement import Confinement
from wordypy.execution.process.sandbox.guard import Guard
from wordypy.execution.process.server import Server
from wordypy.execution.process.side_effects import SideEffects
from wordypy.execution.process.supervisor import supervise
from wordypy.execution.streams import Streams
from wordypy.interfaces import INTERFACES
from wordypy.submissions.scratch import Scratch

if sys.platform != "win32":
    from wordypy.execution.process.signal_clock import SignalClock


def main() -> NoReturn:
    channel = Channel()
    scratch = Scratch(os.getcwd())

    def work() -> None:
        try:
            _work(channel, scratch)
        except (GraderError, OSError) as error:
            channel.refuse(str(error))

    _exiting(channel, work, scratch.remove)


def _work(channel: Channel, scratch: Scratch) -> None:
    setup = channel.receive_setup()
    sys.path[:] = setup.python_path
    site.setquit()  # Students write exit(), which Python defines only in `site`.
    for interface in INTERFACES.values():
        if setup.limits.feedback in (None, interface.name):
            interface.preload(setup.files)
    preload_ipython(setup.files)
    sys.dont_write_bytecode = True  # Only now, since some installers leave IPython uncompiled.
    lay_out = partial(scratch.lay_out, setup.files, setup.handed)
    lay_out()
    confinement = Confinement(setup, scratch)
    gc.freeze()  # Or the collector would touch, and so copy, all these pages in each fresh process.

    def confine_and_serve() -> None:
        channel.greet(confinement.enter())
        _serve(setup, channel, scratch)

    if setup.control is None:
        channel.mark(b"start")
        _exiting(channel, confine_and_serve)
    supervise(setup.control, channel, lay_out, partial(_exiting, channel, confine_and_serve))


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
        os.write(channel.trace, f"{str(error) or repr(error)}\n".encode(errors="replace"))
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
    clock: Clock
    if setup.control is None:
        from wordypy.execution.thread_clock import ThreadClock  # Threads slow down every fork.

        clock = ThreadClock(give_up)
    else:
        clock = SignalClock(give_up)
    streams = Streams(setup.limits.output if setup.shows_output else 0)
    host = Host(setup.game, clock, streams, scratch.word_file)
    side_effects = SideEffects(scratch.folder)
    guard = Guard(setup, side_effects)
    load = partial(load_class, setup, scratch, clock)
    copies = CopyStack(host, load, reloads=not setup.forks)
    server = Server(channel, copies, side_effects, guard.fork if setup.forks else None)
    with guard.installed(), streams.installed(), host.random_state.watching():
        server.serve(only_fork=setup.only_fork)
