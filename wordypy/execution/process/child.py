"""The grader's side of a bot's process. Nothing that comes from it is trusted."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import replace

from wordypy.errors import GraderError
from wordypy.execution.backend import Reply, Request, garbled
from wordypy.execution.host import overtime
from wordypy.execution.process.channel import (
    MARKER_BYTES,
    MAX_REPLY_BYTES,
    OVERDUE,
    GarbledReplyError,
    Setup,
    encode_request,
    read_reply,
)
from wordypy.execution.process.environment import PACKAGE_PARENT, clean_environment
from wordypy.execution.process.fork import death_notice
from wordypy.files import MEGABYTE, decode
from wordypy.submissions.explain import MAX_FRAMES, is_students, place
from wordypy.submissions.scratch import Scratch

# The backstop, for a bot that has disabled its own clock: this many times its limit, by the wall.
WALL_FACTOR = 10
WALL_GRACE = 3.0
STARTUP_TIME = 120.0
_WATCH_INTERVAL = 0.1
_CORES = os.cpu_count() or 1

BOOT = "import sys; sys.path[0] = sys.argv[1]; "
BOOT += "from wordypy.execution.process.worker import main; main()"
_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)


class Child:
    """One worker process, its channel and its scratch folder. Any thread may `stop` it."""

    def __init__(self, setup: Setup, deadline: float) -> None:
        self.isolation: list[str] = []
        self._limits, self._files = setup.limits, setup.files
        self._room = sum(map(len, setup.files.values())) + setup.limits.file_size * MEGABYTE
        self._deadline = deadline
        self._asked = self._due = float("inf")
        self._stopped_for: Reply | None = None
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._scratch = Scratch.temporary()
        self._trace = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lifeline: int | None
        theirs, self._lifeline = os.pipe() if hasattr(os, "fork") else (None, None)
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-c", BOOT, PACKAGE_PARENT],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._trace,
                cwd=self._scratch.folder,
                env=clean_environment(self._scratch.work),
                pass_fds=() if theirs is None else (theirs,),
                start_new_session=True,
            )
        except OSError as error:
            self._scratch.remove()
            raise GraderError(f"Cannot start Python for the bot: {error}.") from None
        finally:
            if theirs is not None:
                os.close(theirs)
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._setup: Setup | None = replace(setup, lifeline=theirs)
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def can_refresh(self) -> bool:
        """Can this worker start another fresh process? Only a living supervisor can."""
        return self._lifeline is not None and self._process.poll() is None

    def refresh(self) -> None:
        """Get a fresh, confined process, in which none of the student's code has run."""
        self._due = time.monotonic() + STARTUP_TIME
        marker = b"" if self._lifeline is None else os.urandom(MARKER_BYTES // 2).hex().encode()
        with suppress(OSError, ValueError):
            if self._setup:
                self._requests.write(encode_request(self._setup))
                self._setup = None
            self._requests.flush()
            with self._lock:
                if self._lifeline is not None:
                    os.write(self._lifeline, marker)
            while line := self._replies.readline(MAX_REPLY_BYTES):
                if line.startswith(marker + b" "):
                    self.isolation = line[len(marker) :].decode().split()
                    self._due = float("inf")
                    self._take_trace()
                    return
        cause = self._take_trace().strip().rpartition("\n")[2]
        raise GraderError(f"The process for the bot did not start. {cause}")

    def post(self, request: Request) -> None:
        """Queue a request that has no reply. It goes out with the next one that has."""
        with suppress(OSError, ValueError):
            self._requests.write(encode_request(request))

    def ask(self, request: Request) -> Reply:
        """The reply, or one that says what happened instead. Level -1 means: refresh."""
        self._asked = time.monotonic()
        self._due = self._asked + WALL_FACTOR * request.limit + WALL_GRACE
        try:
            self._requests.write(encode_request(request))
            self._requests.flush()
            reply = read_reply(self._replies)
            if not reply.ended and reply.serial != request.serial:
                raise GarbledReplyError
        except GarbledReplyError:
            reply = garbled()
        except (EOFError, OSError, ValueError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(WALL_GRACE)  # To learn how it ended by itself.
            self.stop()
            reply = self._stopped_for or death_notice(self._process.wait(), level=-1)
        waited = time.monotonic() - self._asked
        self._asked = self._due = float("inf")
        if reply.ended:
            self._explain_death(reply, request.limit)
            reply.seconds = min(waited, request.limit)
        # A bot could lie about its time, but not about ours.
        reply.seconds = max(min(reply.seconds, waited * _CORES), waited / WALL_FACTOR)
        return reply

    def stop(self, why: Reply | None = None) -> None:
        """End the worker and all under it. Whoever waits for a reply then gets `why`."""
        with self._lock:
            if self._stopped.is_set():
                return
            self._stopped_for = why
            self._stopped.set()
            lifeline, self._lifeline = self._lifeline, None
        if lifeline is not None:
            with suppress(OSError):
                os.write(lifeline, OVERDUE if why else b"")
            os.close(lifeline)
            if self._setup:  # It is still waiting for that, not watching its lifeline.
                self._process.kill()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STARTUP_TIME)
        self._process.kill()

    def close(self) -> None:
        self.stop()
        self._process.wait()
        for stream in (self._requests, self._replies, self._trace):
            with suppress(OSError):
                stream.close()
        self._scratch.remove()

    def _watch(self) -> None:
        while not self._stopped.wait(_WATCH_INTERVAL):
            now = time.monotonic()
            if now > self._due or (now > self._deadline and now > self._asked):
                self.stop(Reply(level=-1, ended=True, failure="timeout"))
            elif now > self._asked + _WATCH_INTERVAL and self._scratch.is_larger_than(self._room):
                reason = f"Wrote more than the limit of {self._limits.file_size} MB of files."
                self.stop(Reply(level=-1, ended=True, failure="crash", reason=reason))

    def _explain_death(self, reply: Reply, limit: float) -> None:
        """Add the student's lines, from the stack that `faulthandler` printed as it died."""
        frames = [
            (name, int(line), function)
            for name, line, function in _FRAME.findall(self._take_trace())
            if is_students(name) and name != "<string>"
        ]
        innermost = list(dict.fromkeys(frames))[:MAX_FRAMES]
        lines = [
            place(name, line, at, self._quote(name, line)) for name, line, at in innermost[::-1]
        ]
        if reply.failure == "timeout":
            reply.reason = overtime(limit, lines)
        else:
            reply.failure, reply.reason = "crash", "\n".join([reply.reason, *lines])

    def _quote(self, name: str, line: int) -> str:
        """Never from the disk: the bot could name any of the instructor's files here."""
        return "".join(decode(self._files.get(name, b"")).splitlines()[line - 1 : line])

    def _take_trace(self) -> str:
        with suppress(OSError, ValueError):
            self._trace.seek(0)
            text = self._trace.read(32 * 1024).decode(errors="replace")
            self._trace.seek(0)
            self._trace.truncate()
            return text
        return ""
