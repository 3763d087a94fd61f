"""A program written against a release's names, flags and JSON keys keeps working."""

import json
from pathlib import Path

import pytest

from tests.helpers import some_words, write_words
from tests.promises import interface
from wordypy import check, grade

RELEASES = {
    file.parent.name: json.loads(file.read_text())
    for file in sorted(Path(__file__).parent.glob("release_*/interface.json"))
}
each_release = pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)


@each_release
def test_every_released_call_can_still_be_made(release):
    now = interface.python_names()
    for name, released in release["python"].items():
        # An argument that was required may have gained a default.
        current = [each if each in released else each.removesuffix("=") for each in now[name]]
        positional = [each for each in released if not each.startswith("*")]
        assert current[: len(positional)] == positional, name
        assert set(released) <= set(current), name
        assert all(each in released or each.endswith("=") for each in now[name]), name


@each_release
def test_every_released_flag_is_still_taken(release):
    now = interface.flags()
    for command, released in release["flags"].items():
        assert set(released) <= set(now[command]), command


@pytest.mark.parametrize("command", interface.JSON_COMMANDS)
def test_every_released_json_key_is_still_written(command, wordypy, tmp_path):
    written = set(interface.json_keys(wordypy, tmp_path, command))
    for name, release in RELEASES.items():
        assert set(release["json"][command]) <= written, name


def test_the_functions_results_have_the_json_keys_as_attributes(tmp_path):
    words = write_words(tmp_path / "list.txt", some_words(20))
    keys = [key.split(".") for key in RELEASES["release_1_0"]["json"]["grade"]]
    result, checks = grade("first", words), check("first", words)
    assert all(hasattr(result, key[1]) for key in keys if len(key) == 2)
    assert (checks.passed, checks.advice, checks.messages, checks.isolation) == (True, [], [], [])
    assert [each.code for each in checks.checks][:2] == ["loads", "letter"]
