import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordypy.errors import InputError
from wordypy.files import MEGABYTE, decode, read_bytes, write_whole

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")


@pytest.mark.parametrize(
    "text",
    ["café €5\n", "Muñoz", '"Lee, Åsa",785\r\n', "ÉTÉ\nÀÉÎÕÜ\n", "x = 1  # ½ ± ×\n"],  # noqa: RUF001
)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_read_as_editors_save_it(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("padding", [1, 2, 7, 500])
def test_zero_bytes_after_utf_8_do_not_make_it_another_encoding(padding):
    text = "Student,ID\nJosé Núñez,101\n" + "\0" * padding
    assert decode(text.encode()) == text


@given(st.binary())
def test_any_bytes_give_some_text(content):
    assert len(decode(content)) <= len(content)


@pytest.mark.parametrize("megabytes", [1, 2])
def test_the_size_limit_is_exact(tmp_path, megabytes):
    path = tmp_path / "big"
    path.write_bytes(bytes(megabytes * MEGABYTE))
    assert len(read_bytes(path, megabytes)) == megabytes * MEGABYTE
    path.write_bytes(bytes(megabytes * MEGABYTE + 1))
    with pytest.raises(InputError, match=f"limit of {megabytes} MB"):
        read_bytes(path, megabytes)


@pytest.mark.parametrize(("name", "cause"), [("nowhere", "does not exist"), (".", "is a folder")])
def test_what_cannot_be_read_is_explained(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(tmp_path / name, 1)


def test_writing_replaces_the_file_and_leaves_nothing_else(tmp_path):
    write_whole(tmp_path / "out", b"old")
    write_whole(tmp_path / "out", "café\n")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ["café\n".encode()]


def test_a_failed_write_keeps_the_old_content(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "out", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match=r"Cannot write .*out: No space left on device"):
        write_whole(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    private, link = tmp_path / "private", tmp_path / "link"
    private.touch(mode=0o600)
    link.symlink_to(private)
    write_whole(link, "new")
    assert link.is_symlink()
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("new", 0o600)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, "through")
        assert reader.read() == b"through"
    assert pipe.is_fifo()
