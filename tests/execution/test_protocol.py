"""The grader's side of the channel takes any bytes at all."""

import io
import json
import random
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.submissions import FEW_WORDS, bot_source, grade_files, slow_after
from wordypy.execution.backend import MAX_TEXT, Reply
from wordypy.execution.process.channel import (
    MAX_REPLY_BYTES,
    GarbledReplyError,
    encode_reply,
    read_reply,
)

FIELDS = asdict(Reply())
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=4)
NEARLY_REPLIES = st.dictionaries(st.sampled_from([*FIELDS, "won"]), VALUES, max_size=3)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.binary() | NEARLY_REPLIES.map(lambda fields: json.dumps(fields).encode()))
def test_any_bytes_give_a_sound_reply_or_a_refusal(data):
    with suppress(GarbledReplyError, EOFError):
        reply = read_reply(io.BytesIO(data))
        assert 0 <= reply.seconds < 1e9
        assert len(reply.reason) <= MAX_TEXT
        assert reply.guess is None or type(reply.guess) in (str, int)
        assert all(type(note) is str for note in reply.notes)
        assert all(type(getattr(reply, n)) is type(v) for n, v in FIELDS.items() if n != "guess")


@pytest.mark.parametrize(
    "line",
    [
        b"[" * 400_000,
        b'{"guess": ' + b"9" * 100_000 + b"}",
        b'{"seconds": NaN}',
        b'{"seconds": -1.0}',
        b'{"failure": "won"}',
        b'{"reason": "' + b"x" * 600_000 + b'"}',
        b"\x80\x04K\x01.",
    ],
    ids=["nested", "huge number", "nan", "negative time", "forged outcome", "too long", "pickle"],
)
def test_hostile_lines_are_refused(line):
    with pytest.raises(GarbledReplyError):
        read_reply(io.BytesIO(line + b"\n"))


def test_an_endless_line_is_not_read_to_its_end():
    stream = io.BytesIO(b'{"guess": "CRANE"' + b" " * 2**23 + b"}\n")
    with pytest.raises(GarbledReplyError):
        read_reply(stream)
    assert stream.tell() == MAX_REPLY_BYTES <= 2**20


def test_a_reply_full_of_brackets_survives_the_trip():
    reply = Reply(serial=3, guess="CRANE", printed='[{"\\' * 500, notes=["é\n"], doubts=["[?]"])
    assert read_reply(io.BytesIO(encode_reply(reply))) == reply


def test_a_sound_reply_to_no_request_is_refused():
    forge = """
        for descriptor in range(3, 9):
            try: os.write(descriptor, b'{"guess": "ABACK"}\\n')
            except OSError: pass
    """
    result = grade_files(bot_source(top="import os", guess=forge), FEW_WORDS[:1])
    assert (result.wins, "grader's own channel" in result.plays[0].reason) == (0, True)


@pytest.mark.parametrize("seed", slow_after(1, range(6)))
def test_forged_replies_from_a_real_process_win_nothing_unearned(seed):
    draw = random.Random(seed)
    forged = [
        draw.randbytes(draw.randrange(1, 200)),
        json.dumps({"serial": draw.randrange(9), "level": draw.randrange(-2, 3)}).encode(),
        json.dumps({"ended": True, "level": draw.randrange(-2, 3)}).encode(),
        json.dumps({"serial": 3, "level": 1, "guess": "ABACK", "stale": True}).encode(),
    ]
    junk = b"".join(line + b"\n" for line in draw.sample(forged, 2))
    write = f"""
        for descriptor in range(3, 20) if self.turn == 2 else ():
            try: os.write(descriptor, {junk!r})
            except OSError: pass
    """
    result = grade_files(bot_source(top="import os", guess=write), FEW_WORDS[:10], move_time=0.2)
    assert 1 <= result.wins < result.games
    assert all(play.guesses[-1] == play.target for play in result.plays if play.won)
