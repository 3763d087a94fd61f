"""What the grader and a bot's process say to each other.

Requests are pickled, since the grader is trusted. Replies are short lines of JSON, and every
field is checked, since a bot can write anything at all. Each reply repeats the serial number of
its request.
"""

import json
import os
import pickle
from typing import IO, Any

from wordypy.execution.backend import Setup
from wordypy.execution.messages import (
    MAX_LONG_TEXT,
    Answer,
    Back,
    Call,
    Died,
    Fault,
    Load,
    MachineFault,
    Open,
    PackageMissing,
    Request,
    Tell,
)
from wordypy.execution.process.checking import GarbledError, reader

MAX_REPLY_BYTES = MAX_LONG_TEXT
_MOST_BRACKETS = 500
_REQUESTS: tuple[Any, ...] = (Load, Open, Tell, Call, Back)
# These may come in place of any answer, and from a process that never saw the request.
_NOTICES = {kind.__name__: kind for kind in (Died, MachineFault, PackageMissing)}

# What the grader writes to the control pipe: a fresh marker for "start again", or this.
MARKER_BYTES = 32
OVERDUE = b"!" * MARKER_BYTES


_to_json = json.JSONEncoder(
    check_circular=False, default=lambda each: [*vars(each).values()]
).encode


def encode_reply(message: Answer | Died | Fault, serial: int) -> bytes:
    return (_to_json([type(message).__name__, serial, message]) + "\n").encode("ascii")


def read_reply(stream: IO[bytes], expected: type, serial: int) -> Any:
    """The expected answer to the request with this serial number, or else a Died or a Fault.

    Raises EOFError at the end of the stream, and GarbledError for anything else.
    """
    line = stream.readline(MAX_REPLY_BYTES)
    if not line:
        raise EOFError
    # Deep nesting can overflow the C stack of some versions of Python.
    if _brackets(line) > _MOST_BRACKETS and _brackets(_without_strings(line)) > _MOST_BRACKETS:
        raise GarbledError
    try:
        given = json.loads(line.decode("ascii"))
    except (ValueError, RecursionError):
        raise GarbledError from None
    if type(given) is list and len(given) == 3:
        name, repeated, fields = given
        if name == expected.__name__ and repeated == serial:
            return reader(expected)(fields)
        if type(name) is str and name in _NOTICES:
            return reader(_NOTICES[name])(fields)
    raise GarbledError


def _brackets(text: bytes) -> int:
    return text.count(b"[") + text.count(b"{")


def _without_strings(line: bytes) -> bytes:
    unescaped = line.replace(b"\\\\", b"").replace(b'\\"', b"")
    return b"".join(unescaped.split(b'"')[::2])


def encode_request(request: Request | Back, serial: int) -> bytes:
    # As a plain tuple, so that reading it imports nothing.
    return encode((_REQUESTS.index(type(request)), serial, *request))


def encode(value: object) -> bytes:
    payload = pickle.dumps(value)
    return len(payload).to_bytes(4, "little") + payload


class Channel:
    """The bot's end. It is unbuffered, because forked copies take turns at reading it."""

    def __init__(self) -> None:
        """Take over the standard streams, so that nothing the bot prints can reach the grader."""
        self.requests, self.replies, self.trace = map(os.dup, (0, 1, 2))
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        os.close(nowhere)
        self._serial = 0  # Of the last request.

    def receive_setup(self) -> Setup:
        setup: Setup = self._receive()
        return setup

    def receive(self) -> Request | Back:
        kind, self._serial, *fields = self._receive()
        request: Request | Back = _REQUESTS[kind](*fields)
        return request

    def send(self, message: Answer | Died | Fault) -> None:
        self._write(encode_reply(message, self._serial))

    def mark(self, marker: bytes) -> None:
        """Whatever came before this was the last bot's."""
        self._write(b"\n%s\n" % marker)

    def greet(self, isolation: list[str]) -> None:
        """Say what is in force. This comes before any of the student's code, so it is true."""
        self._write(b"ready %d %s\n" % (os.getpid(), " ".join(isolation).encode()))

    def refuse(self, cause: str) -> None:
        """Say why no bot can be started. A full disk would leave no room for that in the trace."""
        self._write(b"\nfailed %s\n" % cause.encode(errors="replace"))

    def _receive(self) -> Any:
        return pickle.loads(self._read(int.from_bytes(self._read(4), "little")))

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := os.read(self.requests, size - len(data))):
                raise EOFError
            data += more
        return data

    def _write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self.replies, data) :]
