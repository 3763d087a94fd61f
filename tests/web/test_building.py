"""`wordypy web`: what goes into the page, and what is refused."""

import base64
import gzip
import io
import re

import pytest

from tests.classroom.classes import unzipped
from tests.web.homework import PRIVATE_WORDS, STARTER, WORDS, write_homework
from wordypy.web.bundling import bundled_folder, run_deno


@pytest.mark.parametrize(
    ("changed", "told"),
    [
        ({"starter": f"import numpy.random\n{STARTER}"}, "The starter imports numpy, which"),
        ({"starter": f"from wordypy import solver\n{STARTER}"}, "imports the solver"),
        ({"public_tests": "def test_opening():\n    from rich import box\n"}, "imports rich"),
    ],
)
def test_a_package_that_the_page_lacks_is_refused(wordypy, tmp_path, changed, told):
    done = wordypy("web", "--out", "a.html", "--assignment", write_homework(tmp_path, **changed))
    assert (done.returncode, told in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "a.html").exists()


def test_pictures_are_refused(wordypy, tmp_path):
    (tmp_path / "assignment.toml").write_text('[game]\nfeedback = "picture"')
    done = wordypy("web", "--out", "a.html", "--assignment", "assignment.toml")
    assert (done.returncode, "cannot draw pictures" in done.stderr) == (2, True)


def test_only_a_page_is_overwritten(wordypy, tmp_path):
    done = wordypy("web", "--out", write_homework(tmp_path))
    assert (done.returncode, "must end in .html" in done.stderr) == (2, True)


@pytest.mark.slow
def test_the_page_holds_no_secret(make_page, tmp_path):
    page = make_page(write_homework(tmp_path, "[private]\nwords = 'private.txt'")).read_bytes()
    embedded = rb'data-file="([\w.-]+)">([\w+/=]*)<'
    held = {
        name.decode(): gzip.decompress(base64.b64decode(content))
        for name, content in re.findall(embedded, page)
    }
    held |= unzipped(io.BytesIO(held.pop("wordypy.zip")))
    held["the page"] = re.sub(embedded, b"", page)

    assignment = held["wordypy/web/assignment.pickle"]
    assert WORDS[50].encode() in assignment
    assert b"student.OPENING" in assignment
    for secret in (*PRIVATE_WORDS, "SECRET-SOLUTION", "SECRET-TEST", str(tmp_path)):
        assert [name for name in held if secret.encode() in held[name]] == []
    assert [name for name in held if re.match(r"wordypy/(solver/|bots/\w+_bot)", name)] == []
    assert len(page) < 15_000_000
    for notice in ("Mozilla Public", "PYTHON SOFTWARE", "Marijn Haverbeke", "Atkinson", "Krekel"):
        assert notice.encode() in held["the page"]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["lint", "fmt --check", "check main.ts worker.ts"])
def test_the_scripts_are_typed_and_linted(command):
    pytest.importorskip("deno")
    folder = bundled_folder()
    assert (folder / "runs.ts").exists()
    run_deno(folder, *command.split())  # It raises if Deno finds fault.
