import gzip
import io
import random
import tarfile
import zipfile

import pytest

from wordypy.errors import InputError
from wordypy.submissions import archives
from wordypy.submissions.submission import gather, read_submission


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_zip_loses_its_wrapping_and_its_clutter():
    inner = {"hw/bot.py": "1", "hw/.ipynb_checkpoints/b.ipynb": "2", "__MACOSX/hw/._bot.py": "3"}
    assert gather("ada", {"hw.zip": zipped({"hw.zip": zipped(inner)})}).files == {"bot.py": b"1"}


def tarred(files, mode="w:gz"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        link = tarfile.TarInfo("hw/link.py")
        link.type, link.linkname = tarfile.SYMTYPE, "bot.py"
        archive.addfile(link)
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


ONE = {"./hw/bot.py": b"1"}
PACKED = {
    "hw.tar": tarred(ONE, "w"),
    "hw.tar (1).gz": tarred(ONE),
    "hw.tar.xz": tarred(ONE, "w:xz"),
    "hw.zip": tarred(ONE, "w:bz2"),
    "download": zipped(ONE),
    "bot.py.gz": gzip.compress(b"1"),
}


@pytest.mark.parametrize("name", PACKED)
def test_an_archive_is_known_by_its_content(name, tmp_path):
    (tmp_path / name).write_bytes(PACKED[name])
    assert read_submission(str(tmp_path / name)).files == {"bot.py": b"1"}


def test_a_bots_packed_data_stays_packed():
    files = {"bot.py": b"1", "table.npz": zipped({"a.npy": "1"}), "t.gz": gzip.compress(b"1")}
    assert gather("ada", files).files == files


def test_a_notebook_brings_the_file_that_it_runs(tmp_path):
    (tmp_path / "a.ipynb").write_text('{"cells": [{"source": ["%run -i ./tools.py"]}]}')
    (tmp_path / "tools.py").write_text("1")
    assert set(read_submission(str(tmp_path / "a.ipynb")).files) == {"a.ipynb", "tools.py"}


def test_a_file_brings_only_the_neighbours_that_it_imports(tmp_path):
    sources = {"bot.py": "import os, helper", "helper.py": "from deep import x", "deep.py": ""}
    for name, text in (sources | {"classmate.py": "", "answers.txt": ""}).items():
        (tmp_path / name).write_text(text)
    found = read_submission(f"{tmp_path / 'bot.py'}:Mine")
    assert (set(found.files), found.entry, found.class_name) == (set(sources), "bot.py", "Mine")


def test_links_in_a_folder_are_not_followed(tmp_path):
    (tmp_path / "secret.txt").write_text("answers")
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/bot.py").write_text("1")
    (tmp_path / "ada/link.txt").symlink_to(tmp_path / "secret.txt")
    assert read_submission(str(tmp_path / "ada")).files == {"bot.py": b"1"}


def test_the_hash_follows_names_and_contents():
    variants = [{"a": b"1", "b": b"2"}, {"a": b"2", "b": b"1"}, {"a": b"1", "c": b"2"}]
    assert len({gather("ada", files).sha256 for files in variants}) == 3


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"bot.py": ""})


REFUSED = {
    "climbs out": (lambda: zipped({"../evil.py": ""}), "outside its folder"),
    "climbs out on Windows": (lambda: zipped({"a\\..\\..\\evil.py": ""}), "outside its folder"),
    "absolute": (lambda: zipped({"/tmp/evil.py": ""}), "outside its folder"),
    "bomb": (lambda: zipped({"big": bytes(51 * 2**20)}), "limit of 50 MB"),
    "many files": (lambda: zipped({f"{n}.py": "" for n in range(1001)}), "1,000 files"),
    "deep folders": (lambda: zipped({"a/" * 30 + "bot.py": ""}), "nested deeper"),
    "deep zips": (lambda: nested(archives.MAX_ZIP_DEPTH + 1), "nested deeper"),
    "unbounded packing": (lambda: zipped({"a.py": "1"}, zipfile.ZIP_BZIP2), "unusual way"),
    "tar climbs out": (lambda: tarred({"../evil.py": b""}), "outside its folder"),
    "tar bomb": (lambda: tarred({"big": bytes(51 * 2**20)}), "limit of 50 MB"),
    "tar cut short": (lambda: tarred({"a.py": bytes(5000)}, "w")[:3000], "damaged"),
    "gzip cut short": (
        lambda: tarred({"a.py": random.Random(0).randbytes(10**5)})[:-999],
        "damaged",
    ),
    "not a zip": (lambda: b"hello", "not a zip"),
    "damaged": (lambda: zipped({"a.py": "hello"}, 0).replace(b"hello", b"jello"), "damaged"),
}


@pytest.mark.parametrize(("make", "message"), REFUSED.values(), ids=REFUSED)
def test_a_bad_archive_is_refused_by_name(make, message):
    with pytest.raises(InputError, match=message):
        gather("ada", {"upload.zip": make()})
