"""The grader's side of a bot's process. Nothing that comes from it is trusted."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TypeVar

from wordypy.errors import GraderError, MissingPackageError
from wordypy.execution.backend import Setup
from wordypy.execution.host import MachineError, is_needed_by_an_interface
from wordypy.execution.messages import (
    GARBLED,
    MAX_TEXT,
    Activity,
    Answer,
    Back,
    Call,
    Copies,
    Died,
    Failure,
    Fault,
    Load,
    Loaded,
    LoadReport,
    MachineFault,
    Moved,
    PackageMissing,
    Request,
    Returned,
    Tell,
)
from wordypy.execution.process.channel import (
    MARKER_BYTES,
    MAX_REPLY_BYTES,
    OVERDUE,
    encode,
    encode_request,
    read_reply,
)
from wordypy.execution.process.checking import GarbledError
from wordypy.execution.process.deaths import death_notice, explain_death
from wordypy.execution.process.forked import Forked, are_nurseries_kept
from wordypy.execution.process.machine import WATCH_INTERVAL, RunningTime, find_fault, usage
from wordypy.files import MEGABYTE, PACKAGE_FOLDER
from wordypy.submissions.explain import explain
from wordypy.submissions.scratch import Scratch

# A bot may disable its own clock. So it is also stopped by the wall clock, at so many times its
# limit and so many seconds more.
WALL_FACTOR = 10
WALL_GRACE = 3.0
STARTUP_TIME = 120.0
# Seconds. A bot's process that someone has paused for so long is given up, and not graded.
LONGEST_PAUSE = 600.0
_CORES = os.cpu_count() or 1

BOOT = "import sys; sys.path[0] = sys.argv[1]; "
BOOT += "from wordypy.execution.process.worker import main; main()"
PACKAGE_PARENT = os.path.dirname(PACKAGE_FOLDER)
HASH_SEED = "0"

# Some installations of Python or NumPy cannot start without these.
_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "OPENBLAS_CORETYPE")

Expected = TypeVar("Expected", Loaded, Moved, Returned)


class Child:
    """One worker process, its channel and its scratch folder. Any thread may `stop` it."""

    def __init__(self, setup: Setup, deadline: float) -> None:
        self.isolation: list[str] = []
        self._limits, self._files = setup.limits, setup.files
        self._room = sum(map(len, setup.files.values())) + setup.limits.file_size * MEGABYTE
        self._deadline = deadline
        self._asked = self._due = float("inf")
        self._serial = 0
        self._stopped_for: Died | MachineFault | None = None
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._time = RunningTime()
        self._bot = 0  # The process group of the bot.
        self._control: int | None = None
        self._scratch = Scratch.temporary()
        with ExitStack() as on_failure:
            on_failure.callback(self._scratch.remove)
            try:
                self._start(setup, on_failure)
            except (OSError, RuntimeError, MemoryError) as error:
                raise GraderError(f"Cannot start Python for the bot: {error}.") from None
            on_failure.pop_all()

    def _start(self, setup: Setup, on_failure: ExitStack) -> None:
        self._trace = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        on_failure.enter_context(self._trace)
        theirs = None
        if hasattr(os, "fork"):
            theirs, self._control = os.pipe()
            on_failure.callback(os.close, self._control)
        try:
            self._process = self._start_worker(theirs)
        finally:
            if theirs is not None:
                os.close(theirs)
        assert self._process.stdin and self._process.stdout
        on_failure.callback(self._process.wait)
        on_failure.callback(self._process.kill)
        self._requests = on_failure.enter_context(self._process.stdin)
        self._replies = on_failure.enter_context(self._process.stdout)
        self._setup: Setup | None = replace(setup, control=theirs)
        threading.Thread(target=self._watch, daemon=True).start()

    def _start_worker(self, control: int | None) -> subprocess.Popen[bytes] | Forked:
        folder, environment = self._scratch.folder, _clean_environment(self._scratch.work)
        if are_nurseries_kept() and control is not None:
            command = [
                sys.executable,
                "-S",
                "-c",
                BOOT.replace("process.worker", "process.nursery"),
                PACKAGE_PARENT,
            ]
            return Forked(command, folder, environment, self._trace, control)
        return subprocess.Popen(
            [sys.executable, "-S", "-c", BOOT, PACKAGE_PARENT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._trace,
            cwd=folder,
            env=environment,
            pass_fds=() if control is None else (control,),
            start_new_session=True,
        )

    @property
    def can_refresh(self) -> bool:
        """Can this worker start another fresh process? Only a living supervisor can."""
        return self._control is not None and self._process.poll() is None

    def refresh(self) -> None:
        """Get a fresh, confined process, in which none of the student's code has run."""
        self._due = self._time.now() + STARTUP_TIME
        marker = b"start" if self._control is None else os.urandom(MARKER_BYTES // 2).hex().encode()
        cause = ""
        with suppress(OSError, ValueError):
            if self._setup:
                self._requests.write(encode(self._setup))
                self._setup = None
            self._requests.flush()
            with self._lock:
                if self._control is not None:
                    os.write(self._control, marker)
        with suppress(OSError, ValueError):  # A worker that has ended already may have said why.
            is_marked = False
            while line := self._replies.readline(MAX_REPLY_BYTES):
                has_failed = line.startswith(b"failed ")
                cause = line[7:MAX_TEXT].decode(errors="replace") if has_failed else ""
                if is_marked and line.strip():
                    break
                is_marked |= line == marker + b"\n"
            if line.startswith(b"ready "):
                _, bot, *self.isolation = line.decode().split()
                self._bot, self._due = int(bot), float("inf")
                self._take_trace()
                return
        cause = cause or self._take_trace().strip().rpartition("\n")[2]
        raise GraderError(f"The process for the bot did not start. {cause.strip()}")

    def post(self, request: Back) -> None:
        """Queue a request that has no answer. It goes out with the next one that has."""
        with suppress(OSError, ValueError):
            self._requests.write(encode_request(request, self._serial))

    def ask(self, request: Request, expected: type[Expected]) -> Expected:
        """The answer, or one that says how the process died. Level -1 then means: refresh.

        Raises GraderError if that was the machine's doing.
        """
        began, self._asked = time.monotonic(), self._time.now()
        self._due = self._asked + WALL_FACTOR * request.limit + WALL_GRACE
        reply = self._exchange(request, expected)
        waited = max(self._time.now() - self._asked, 0)
        self._asked = self._due = float("inf")
        # The move that passes a limit pays for it, even if it ends between two looks.
        is_suspect = isinstance(reply, MachineFault) or waited > WATCH_INTERVAL / 2
        if is_suspect and (excess := self._excess()):
            self.stop(reply := excess)
        if isinstance(reply, MachineFault):
            raise MachineError(reply.cause)
        if isinstance(reply, PackageMissing):
            if is_needed_by_an_interface(reply.package):
                raise MissingPackageError(reply.package)
            reply = Died(GARBLED)
        if isinstance(reply, Died):
            reply = self._last_words(request, reply, waited)
        if not isinstance(request, Tell) or reply.failure or reply.copies.stale:
            self._look_for_fault(reply.failure)
        # A bot could lie about its time, so that is kept within what our own clock allows.
        claimed, elapsed = reply.activity.seconds, time.monotonic() - began
        seconds = max(min(claimed, elapsed * _CORES), waited / WALL_FACTOR)
        if seconds != claimed:
            reply = reply._replace(activity=reply.activity._replace(seconds=seconds))
        assert isinstance(reply, expected)
        return reply

    def _exchange(self, request: Request, expected: type) -> Answer | Died | Fault:
        self._serial += 1
        try:
            self._requests.write(encode_request(request, self._serial))
            self._requests.flush()
            reply: Answer | Died | Fault = read_reply(self._replies, expected, self._serial)
        except GarbledError:
            return Died(GARBLED)
        except (EOFError, OSError, ValueError):
            return self._why_closed()
        return reply

    def _last_words(self, request: Request, died: Died, waited: float) -> Answer:
        """The answer of a process that died instead of answering."""
        failure = explain_death(died.failure, request.limit, self._take_trace(), self._files)
        activity, copies = Activity(min(waited, request.limit)), Copies(died.level, died=True)
        if isinstance(request, Load):
            return Loaded(LoadReport(), failure, activity, copies)
        if isinstance(request, Call):
            return Returned("null", failure, activity, copies)
        return Moved(None, failure, activity, copies)

    def _look_for_fault(self, failure: Failure | None) -> None:
        if self._stopped.is_set():
            return
        if cause := find_fault(failure, self._scratch, self._limits):
            raise MachineError(cause)

    def stop(self, why: Died | MachineFault | None = None) -> None:
        """End the worker and all under it. Whoever waits for a reply then gets `why`."""
        with self._lock:
            if self._stopped.is_set():
                return
            self._stopped_for = why
            self._stopped.set()
            control, self._control = self._control, None
        if control is not None:
            with suppress(OSError):
                os.write(control, OVERDUE if why else b"")
            os.close(control)
            if self._setup:  # It is still waiting for that, not watching its control pipe.
                self._process.kill()
            self._process.send_signal(signal.SIGCONT)  # A paused one could not clean up.
            with suppress(subprocess.TimeoutExpired, OSError):
                if self._process.wait(STARTUP_TIME) < 0 and self._bot:
                    os.killpg(self._bot, signal.SIGKILL)  # It was killed before it could do so.
        self._process.kill()

    def close(self) -> None:
        self.stop()
        self._process.wait()
        for stream in (self._requests, self._replies, self._trace):
            with suppress(OSError):
                stream.close()
        self._scratch.remove()

    def _why_closed(self) -> Died | MachineFault:
        """Why the channel has closed."""
        try:
            reply = death_notice(self._process.wait(WALL_GRACE), level=-1)
        except subprocess.TimeoutExpired:
            reply = Died(GARBLED)
        self.stop()
        return self._stopped_for or reply

    def _watch(self) -> None:
        paused_for = 0.0
        while not self._stopped.wait(WATCH_INTERVAL):
            is_busy = self._asked < float("inf")
            is_slow = self._time.now() > self._asked + WATCH_INTERVAL  # A look is costly.
            is_paused = is_slow and usage(self._process.pid).is_paused
            self._time.tick(was_paused=is_paused)
            paused_for = paused_for + WATCH_INTERVAL if is_paused else 0.0
            if self._time.now() > self._due or (is_busy and time.monotonic() > self._deadline):
                self.stop(Died(Failure("timeout")))
            elif paused_for > LONGEST_PAUSE:
                self.stop(MachineFault("Its process was paused, and never continued."))
            elif self._control is not None and self._process.poll() is not None:
                self.stop(MachineFault("The process that supervises it was killed."))
            elif is_slow and (excess := self._excess()):
                self.stop(excess)

    def _excess(self) -> Died | None:
        """A crash, if the bot has passed a limit that the kernel does not hold it to."""
        limits, is_held = self._limits, "limits" in self.isolation
        if not is_held and usage(self._process.pid).memory > limits.memory * MEGABYTE:
            return Died(Failure("crash", explain(MemoryError()), "MemoryError"))
        if self._scratch.is_larger_than(self._room):
            reason = f"Wrote more than the limit of {limits.file_size} MB of files."
            return Died(Failure("crash", reason))
        return None

    def _take_trace(self) -> str:
        with suppress(OSError, ValueError):
            self._trace.seek(0)
            text = self._trace.read(32 * 1024).decode(errors="replace")
            self._trace.seek(0)
            self._trace.truncate()
            return text
        return ""


def _clean_environment(home: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
        # A process with threads cannot be forked, and each would reserve memory of its own.
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1"),
        "PYTHONHASHSEED": HASH_SEED,
        "PYTHONUTF8": "1",
        "PYTHONBREAKPOINT": "0",
        "MPLBACKEND": "Agg",
        "USER": "bot",
    }
