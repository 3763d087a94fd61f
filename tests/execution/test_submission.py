import gzip
import io
import random
import tarfile
import zipfile

import pytest

from wordypy.classroom.platforms.listing import open_source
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


@pytest.fixture
def small_limit(monkeypatch):
    """Two megabytes stand for fifty."""
    monkeypatch.setattr(archives, "MAX_MEGABYTES", 2)
    monkeypatch.setattr(archives, "_MAX_BYTES", 2 * 2**20)


BULK = random.Random(0).randbytes(3 * 2**20)
WITH_BULK = {"bot.py": b"1", "short.pdf": b"%PDF", "demo.MP4": BULK, "report.pdf": BULK}
WITH_BULK |= {".venv/lib/big.so": BULK, "env/lib/site-packages/big.so": BULK}
WITHOUT_BULK = {"bot.py": b"1", "short.pdf": b"%PDF"}
WITHOUT_BULK |= dict.fromkeys(["demo.MP4", "report.pdf"], archives.LEFT_OUT)


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


HANDED_IN = {
    "loose": lambda: WITH_BULK,
    "zip": lambda: {"hw.zip": zipped(WITH_BULK, zipfile.ZIP_STORED)},
    "tar": lambda: {"hw.tar": tarred(WITH_BULK, "w")},
}


@pytest.mark.parametrize("make", HANDED_IN.values(), ids=HANDED_IN)
def test_what_no_bot_needs_is_left_out(make, tmp_path, small_limit):
    files = make()
    folder = written(tmp_path / "class" / "ada", files)
    given = folder / next(iter(files)) if len(files) == 1 else folder
    assert read_submission(str(given)).files == WITHOUT_BULK
    download = tmp_path / "class.zip"
    download.write_bytes(zipped({f"ada/{name}": files[name] for name in files}, zipfile.ZIP_STORED))
    for source in (download, folder.parent):
        with open_source(source) as listing:
            entries = [entry for entry in listing.entries if not entry.is_folder]
            assert gather("ada", {e.inner: e.read() for e in entries}).files == WITHOUT_BULK


@pytest.mark.parametrize("name", ["table.json", "table.zip"])
def test_other_large_files_are_still_refused(name, tmp_path, small_limit):
    content = b"7z\xbc\xaf" + BULK  # It cannot be unpacked, whatever its name.
    with pytest.raises(InputError, match="larger than the limit"):
        read_submission(str(written(tmp_path, {"bot.py": b"1", name: content})))
