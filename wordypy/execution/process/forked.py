"""The grader's side of `nursery.py`: a worker process that was forked, and not started anew."""

import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO

_LOOK_SECONDS = 0.05


class Nursery:
    """It serves one worker at a time, and ends when this process does."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=os.sep,
                env=environment,
                start_new_session=True,
            )

    def read_number(self) -> int | None:
        """Its next answer, or None if it has died."""
        with suppress(OSError):
            if data := self.socket.recv(4, socket.MSG_WAITALL):
                return int.from_bytes(data, sys.byteorder, signed=True)
        return None

    def end(self) -> None:
        """It ends by itself, so that it first collects its last worker."""
        with self.socket, suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # A fork of this process may hold it too.
        self.process.send_signal(signal.SIGCONT)
        self.process.wait()


_idle: list[Nursery] = []
_idle_lock = threading.Lock()
_keepers = 0


def are_nurseries_kept() -> bool:
    return _keepers > 0 and sys.platform == "linux"


def keep_nurseries() -> None:
    """From now on, start Python only once for bot after bot."""
    global _keepers
    with _idle_lock:
        _keepers += 1


def release_nurseries() -> None:
    """Undo one `keep_nurseries`. If that was the last, the nurseries end."""
    global _keepers
    with _idle_lock:
        _keepers -= 1
        while _idle and not _keepers:
            _idle.pop().end()


class Forked:
    """A worker, with as much of `subprocess.Popen` as `Child` uses."""

    def __init__(
        self,
        command: list[str],
        folder: str,
        environment: dict[str, str],
        trace: IO[bytes],
        control: int,
    ) -> None:
        """`command` starts a nursery, if none is idle."""
        with _idle_lock:
            nursery = _idle.pop() if _idle else None
        if not nursery or nursery.process.poll() is not None:
            nursery = Nursery(command, environment)
        self._nursery, self._lock = nursery, threading.Lock()
        self._code: int | None = None
        requests, to_worker = os.pipe()
        from_worker, replies = os.pipe()
        self.stdin, self.stdout = os.fdopen(to_worker, "wb"), os.fdopen(from_worker, "rb")
        try:
            request = pickle.dumps((control, folder, environment))
            socket.send_fds(nursery.socket, [request], [requests, replies, trace.fileno(), control])
        finally:
            os.close(requests)
            os.close(replies)
        if (pid := nursery.read_number()) is None or pid < 0:
            self.stdin.close()
            self.stdout.close()
            nursery.end()
            raise OSError(os.strerror(-pid) if pid else "the process that starts it has ended")
        self.pid = pid

    def poll(self) -> int | None:
        """Its exit code, once it has ended. The nursery is then free for the next worker."""
        with self._lock:
            if self._code is None and self._has_ended(0):
                self._code = self._nursery.read_number()
                if self._code is None:
                    self._code = -signal.SIGKILL  # The worker ends when its control pipe closes.
                else:
                    with _idle_lock:
                        _idle.append(self._nursery)
            return self._code

    def wait(self, timeout: float | None = None) -> int:
        waited = 0.0
        while (code := self.poll()) is None:
            if timeout is not None and waited >= timeout:
                raise subprocess.TimeoutExpired("the worker", timeout)
            # Briefly, since another thread may take the exit code first.
            self._has_ended(_LOOK_SECONDS)
            waited += _LOOK_SECONDS
        return code

    def send_signal(self, number: int) -> None:
        with self._lock, suppress(ProcessLookupError):
            if self._code is None:
                os.kill(self.pid, number)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def _has_ended(self, seconds: float) -> bool:
        waiting = select.poll()
        waiting.register(self._nursery.socket, select.POLLIN)
        return bool(waiting.poll(1000 * seconds))
