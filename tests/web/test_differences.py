"""Syntax that only the page's newer Python can read."""

import sys

import pytest

from wordypy.web.differences import too_new

pytestmark = pytest.mark.skipif(sys.version_info < (3, 12), reason="only a newer Python reads it")


@pytest.mark.parametrize(
    "line", ['f"{d["a"]}"', "f\"{'\\n'.join(d)}\"", 'f"{d\n}"', "type Word = str"]
)
def test_it_is_named_with_its_line(line):
    assert too_new(f"d = 1\n{line}", (3, 11))[1].place.line == 2
    assert too_new(f"d = 1\n{line}", (3, 12)) == []


@pytest.mark.parametrize("line", ["f\"{d['a']}\\n\"", 'f"""{d["a"]\n}"""', "if True"])
def test_other_code_is_left_alone(line):
    assert too_new(line, (3, 10)) == []
