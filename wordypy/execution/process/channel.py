"""What the grader and a bot's process say to each other.

Requests are pickled, since the grader is trusted. Replies are short lines of JSON, and every
field is checked, since a bot can write anything at all.
"""

import json
import os
import pickle
from typing import IO, Any

from wordypy.execution.backend import MAX_TEXT, Reply, Request, Setup

MAX_REPLY_BYTES = 512 * 1024
_MOST_BRACKETS = _MOST_ITEMS = 100
FAILURES = ("", "illegal_guess", "crash", "timeout")

# What the grader writes to the control pipe: a fresh marker for "start again", or this.
MARKER_BYTES = 32
OVERDUE = b"!" * MARKER_BYTES


class GarbledReplyError(Exception):
    """What came from a bot's process is not a reply."""


_BLANK = vars(Reply())
_TYPES: dict[str, tuple[type, ...]] = {name: (type(value),) for name, value in _BLANK.items()}
_TYPES["guess"] = (str, int)
_to_json = json.JSONEncoder(check_circular=False).encode


def encode_reply(reply: Reply) -> bytes:
    given = {name: value for name, value in vars(reply).items() if value != _BLANK[name]}
    return (_to_json(given) + "\n").encode("ascii")


def read_reply(stream: IO[bytes]) -> Reply:
    """The next reply. Raises EOFError at the end of the stream, and GarbledReplyError for junk."""
    line = stream.readline(MAX_REPLY_BYTES)
    if not line:
        raise EOFError
    # Deep nesting can overflow the C stack of some versions of Python.
    if _brackets(line) > _MOST_BRACKETS and _brackets(_without_strings(line)) > _MOST_BRACKETS:
        raise GarbledReplyError
    try:
        given = json.loads(line.decode("ascii"))
    except ValueError:
        raise GarbledReplyError from None
    if not isinstance(given, dict) or not all(
        type(value) in _TYPES.get(name, ()) for name, value in given.items()
    ):
        raise GarbledReplyError
    for name, value in given.items():
        if isinstance(value, list):
            if not all(isinstance(text, str) for text in value):
                raise GarbledReplyError
            given[name] = [text[:MAX_TEXT] for text in value[:_MOST_ITEMS]]
        elif isinstance(value, str) and name not in ("printed", "value"):
            given[name] = value[:MAX_TEXT]
    reply = Reply(**given)
    if not (reply.failure in FAILURES and 0 <= reply.seconds < 1e9 and 0 <= reply.lines < 1e15):
        raise GarbledReplyError
    return reply


def _brackets(text: bytes) -> int:
    return text.count(b"[") + text.count(b"{")


def _without_strings(line: bytes) -> bytes:
    unescaped = line.replace(b"\\\\", b"").replace(b'\\"', b"")
    return b"".join(unescaped.split(b'"')[::2])


def encode_request(request: Request | Setup) -> bytes:
    payload = pickle.dumps(tuple(request) if isinstance(request, Request) else request)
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

    def receive_setup(self) -> Setup:
        setup: Setup = self._receive()
        return setup

    def receive(self) -> Request:
        return Request(*self._receive())

    def send(self, reply: Reply) -> None:
        self._write(encode_reply(reply))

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
