"""What the grader and a bot's process say to each other.

Requests are pickled, since the grader is trusted. Replies are short lines of JSON, and every
field is checked, since a bot can write anything at all.
"""

import json
import os
import pickle
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from wordypy.games import AnyGame
from wordypy.runner.limits import Limits

MAX_REPLY_BYTES = 512 * 1024
MAX_TEXT = 2000
MAX_NOTES = 40
FAILURES = ("", "illegal_guess", "crash", "timeout")

# What the grader writes to the warden's lifeline: a fresh marker for "start again", or this.
MARKER_BYTES = 32
OVERDUE = b"!" * MARKER_BYTES


@dataclass(frozen=True)
class Setup:
    """All that a bot's process is ever told, apart from seeds and feedback."""

    game: AnyGame
    files: dict[str, bytes]
    entry: str | None
    class_name: str | None
    limits: Limits
    forks: bool = False  # May the bot be copied by forking?
    only_fork: bool = False  # Even where a copy in memory would be exact?
    shows_output: bool = False
    handed: tuple[str, ...] = ()  # The lines of the word file that the constructor is given.
    usual_words: tuple[str, ...] = ()  # The lines of `words.txt` in the scratch folder.
    python_path: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    bots_folder: str = ""
    lifeline: int | None = None


class Request(NamedTuple):
    """To "load" a bot, have it "open", "tell" it feedback, go "back", or test its "letter"."""

    action: str
    serial: int = 0
    limit: float = 0.0
    seed: int = 0
    guess: Any = None
    feedback: Any = None
    keep: bool = False  # Put a copy of the bot aside first.
    ask: bool = True  # Ask for the next guess afterwards.


@dataclass
class Reply:
    """A guess, or why there is none."""

    serial: int = 0
    level: int = 0  # How many copies are now put aside; -1 if no process is left.
    guess: str | int | None = None
    failure: str = ""
    reason: str = ""
    seconds: float = 0.0
    ended: bool = False  # The bot's process died, and its parent is speaking for it.
    random: bool = False  # The bot has drawn random numbers.
    obstacle: str = ""  # Why no copy could be put aside.
    spoiled: bool = False  # Something outside the process changed, so all copies are stale.
    printed: str = ""
    lines: int = 0
    notes: list[str] = field(default_factory=list)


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
    if line.count(b"[") + line.count(b"{") > 100 and _nesting(line) > 2:
        raise GarbledReplyError
    try:
        given = json.loads(line.decode("ascii"))
    except ValueError:
        raise GarbledReplyError from None
    if not isinstance(given, dict) or not all(
        type(value) in _TYPES.get(name, ()) for name, value in given.items()
    ):
        raise GarbledReplyError
    reply = Reply(**given)
    is_sound = reply.failure in FAILURES and 0 <= reply.seconds < 1e9 and 0 <= reply.lines < 1e15
    if not is_sound or not all(isinstance(note, str) for note in reply.notes):
        raise GarbledReplyError
    reply.reason, reply.obstacle = reply.reason[:MAX_TEXT], reply.obstacle[:MAX_TEXT]
    reply.notes = [note[:MAX_TEXT] for note in reply.notes[:MAX_NOTES]]
    return reply


def _nesting(line: bytes) -> int:
    """An upper bound on how deeply a line of JSON nests: its brackets outside strings."""
    unescaped = line.replace(b"\\\\", b"").replace(b'\\"', b"")
    outside = b"".join(unescaped.split(b'"')[::2])
    return outside.count(b"[") + outside.count(b"{")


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

    def greet(self, marker: bytes, isolation: list[str]) -> None:
        """Say what is in force. This comes before any of the student's code, so it is true."""
        self._write(b"\n%s %s\n" % (marker, " ".join(isolation).encode()))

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
