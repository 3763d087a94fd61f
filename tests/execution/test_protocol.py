"""The grader's side of the channel takes any bytes at all."""

import io
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.submissions import FEW_WORDS, bot_source, grade_files, slow_after
from wordypy.execution.messages import (
    MAX_TEXT,
    Activity,
    Copies,
    Died,
    Failure,
    Loaded,
    LoadReport,
    Moved,
)
from wordypy.execution.process.channel import MAX_REPLY_BYTES, encode_reply, read_reply
from wordypy.execution.process.checking import MAX_ITEMS, GarbledError

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=4)
SOUND = Moved("CRANE", Failure("crash", "Why."), Activity(0.5, notes=("A note.",)))


def read(line, expected=Moved):
    return read_reply(io.BytesIO(line), expected, serial=1)


@st.composite
def nearly_moves(draw):
    """A sound answer, in which one field holds anything at all."""
    part = draw(st.sampled_from(["failure", "activity", "copies"]))
    inner = getattr(SOUND, part)
    inner = inner._replace(**{draw(st.sampled_from(inner._fields)): draw(VALUES)})
    guess = draw(st.just("CRANE") | VALUES)
    return encode_reply(SOUND._replace(guess=guess, **{part: inner}), 1)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.binary() | nearly_moves())
def test_any_bytes_give_a_sound_answer_or_a_refusal(data):
    with suppress(GarbledError, EOFError):
        moved = read(data)
        assert 0 <= moved.activity.seconds <= 1e9
        assert moved.guess is None or type(moved.guess) in (str, int)
        assert all(type(note) is str for note in moved.activity.notes)
        for part, sound in zip(moved[1:], SOUND[1:], strict=True):
            assert list(map(type, part)) == list(map(type, sound))


HOSTILE = {
    "nested": b"[" * 400_000,
    "huge number": encode_reply(SOUND, 1).replace(b'"CRANE"', b"9" * 100_000),
    "nan": encode_reply(Moved("CRANE", None, Activity(float("nan"))), 1),
    "negative time": encode_reply(Moved("CRANE", None, Activity(-1.0)), 1),
    "forged outcome": encode_reply(Moved("CRANE", Failure("won")), 1),
    "true for a number": encode_reply(Moved(True), 1),
    "too long": encode_reply(Moved(None, Failure("crash", "x" * 600_000)), 1),
    "pickle": b"\x80\x04K\x01.\n",
    "to another request": encode_reply(SOUND, 2),
    "of another type": encode_reply(Loaded(LoadReport()), 1),
    "a field short": b'["Moved", 1, ["CRANE"]]\n',
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_lines_are_refused(kind):
    with pytest.raises(GarbledError):
        read(HOSTILE[kind])


def test_long_texts_and_lists_are_cut_wherever_they_are():
    loaded = Loaded(LoadReport(notes=["x" * 3000] * 101), Failure("crash", "y" * 3000))
    report, failure, *_ = read(encode_reply(loaded, 1), Loaded)
    assert report.notes == ["x" * MAX_TEXT] * MAX_ITEMS
    assert failure.reason == "y" * MAX_TEXT


def test_a_death_answers_any_request():
    died = Died(Failure("timeout"), level=2)
    assert read(encode_reply(died, 0)) == died


def test_an_endless_line_is_not_read_to_its_end():
    stream = io.BytesIO(encode_reply(SOUND, 1)[:-2] + b" " * 2**23 + b"]\n")
    with pytest.raises(GarbledError):
        read_reply(stream, Moved, 1)
    assert stream.tell() == MAX_REPLY_BYTES <= 2**20


def test_a_reply_full_of_brackets_survives_the_trip():
    moved = Moved("CRANE", None, Activity(printed='[{"\\' * 900, notes=("é\n",), doubts=("[?]",)))
    assert read(encode_reply(moved, 1)) == moved


def test_a_sound_reply_to_no_request_is_refused():
    forge = f"""
        for descriptor in range(3, 9):
            try: os.write(descriptor, {encode_reply(Moved("ABACK"), 0)!r})
            except OSError: pass
    """
    result = grade_files(bot_source(top="import os", guess=forge), FEW_WORDS[:1])
    assert (result.wins, "grader's own channel" in result.plays[0].reason) == (0, True)


@pytest.mark.parametrize("seed", slow_after(1, range(6)))
def test_forged_replies_from_a_real_process_win_nothing_unearned(seed):
    draw = random.Random(seed)
    forged = [
        draw.randbytes(draw.randrange(1, 200)),
        encode_reply(Moved(None, copies=Copies(draw.randrange(-2, 3))), draw.randrange(9)),
        encode_reply(Died(Failure("crash"), draw.randrange(-2, 3)), 0),
        encode_reply(Moved("ABACK", copies=Copies(1, stale=True)), 3),
    ]
    junk = b"".join(line.rstrip() + b"\n" for line in draw.sample(forged, 2))
    write = f"""
        for descriptor in range(3, 20) if self.turn == 2 else ():
            try: os.write(descriptor, {junk!r})
            except OSError: pass
    """
    result = grade_files(bot_source(top="import os", guess=write), FEW_WORDS[:10], move_time=0.2)
    assert 1 <= result.wins < result.games
    assert all(play.guesses[-1] == play.target for play in result.plays if play.won)
