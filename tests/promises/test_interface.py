"""A program written against a release's names, flags and JSON keys keeps working."""

import json
from pathlib import Path

import pytest

from tests.helpers import some_words, write_words
from tests.promises import interface
from wordypy import check, grade

RELEASED = json.loads((Path(__file__).parent / "release_1_0/interface.json").read_text())


def test_every_released_call_can_still_be_made():
    now = interface.python_names()
    for name, released in RELEASED["python"].items():
        # An argument that was required may have gained a default.
        current = [each if each in released else each.removesuffix("=") for each in now[name]]
        positional = [each for each in released if not each.startswith("*")]
        assert current[: len(positional)] == positional, name
        assert set(released) <= set(current), name
        assert all(each in released or each.endswith("=") for each in now[name]), name


def test_every_released_flag_is_still_taken():
    now = interface.flags()
    for command, released in RELEASED["flags"].items():
        assert set(released) <= set(now[command]), command


@pytest.mark.parametrize("command", RELEASED["json"])
def test_every_released_json_key_is_still_written(command, wordypy, tmp_path):
    assert set(RELEASED["json"][command]) <= set(interface.json_keys(wordypy, tmp_path, command))


def test_the_functions_results_have_the_json_keys_as_attributes(tmp_path):
    words = write_words(tmp_path / "list.txt", some_words(20))
    keys = [key.split(".") for key in RELEASED["json"]["grade"]]
    result, checks = grade("first", words), check("first", words)
    assert all(hasattr(result, key[1]) for key in keys if len(key) == 2)
    assert (checks.passed, checks.advice, checks.messages, checks.isolation) == (True, [], [], [])
    assert [each.code for each in checks.checks][:2] == ["loads", "letter"]
