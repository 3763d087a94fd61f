"""The Python functions in a real Jupyter kernel."""

import re

import pytest
from jupyter_client.manager import start_new_kernel

from tests.helpers import ROOT, some_words, write_words

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernel")]

BOT = """\
class {name}(Bot):
    def make_guess(self):
        print("thinking")
        return self.word_list[{index}]

    def record_guess_results(self, guess, results):
        for place, result in enumerate(results):
            letter = result.letter
            if result.is_in_correct_place():
                self.word_list = [w for w in self.word_list if w[place] == letter]
            elif result.is_in_word{call}:
                self.word_list = [w for w in self.word_list if letter in w and w[place] != letter]
            else:
                self.word_list = [w for w in self.word_list if letter not in w]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run a cell, and get its number and what it displays."""
    folder = tmp_path_factory.mktemp("notebook")
    write_words(folder / "few.txt", [*some_words(60), "DOGGY"])
    manager, client = start_new_kernel(cwd=folder)

    def run(code):
        shown = {}
        reply = client.execute_interactive(
            code,
            timeout=120,
            output_hook=lambda each: shown.update(each["content"].get("data", {})),
        )["content"]
        assert reply["status"] == "ok", reply
        return reply["execution_count"], shown

    run(f"import sys; sys.path.insert(0, {str(ROOT)!r})\nfrom wordypy import *")
    run(BOT.format(name="Good", index=0, call="()"))
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_class_gets_the_notes_of_a_file_and_its_errors_name_the_cell(run):
    cell, _ = run(BOT.format(name="Slip", index=0, call=""))
    for call in ("grade", "check"):
        for view in run(f"{call}(Slip, 'few.txt').details")[1].values():
            assert "is named but not called" in view
            assert f"cell [{cell}], line 4, in make_guess" in view
            assert view.index(f"cell {cell}, line 11") < view.index("IndexError")
            assert "ipykernel" not in view


@pytest.mark.parametrize(
    ("call", "told"),
    [
        ("replay(Good, 'doggy', 'few.txt')", "thinking"),
        ("review('doggy', 'aback', 'doggy', words='few.txt')", "Luck"),
        ("compare('random', Good, 'few.txt')", "Good is better than random"),
    ],
)
def test_boards_are_drawn(run, call, told):
    _, shown = run(call)
    assert told in shown["text/plain"]
    assert told in shown["text/html"]
    assert re.search(r"background-color:#0a6b4f[^>]*>[A-Z]<", shown["text/html"])


def test_a_list_of_bots_gives_a_leaderboard(run):
    _, shown = run("results = grade(['random', Good], 'few.txt')\nresults")
    assert shown["text/html"].index("Good") < shown["text/html"].index("random")
    assert run("[each.name for each in results]")[1]["text/plain"] == "['random', 'Good']"


def test_a_seed_in_an_earlier_cell_is_a_doubt(run):
    run("import random\nrandom.seed(42)")
    run(BOT.format(name="Lucky", index="random.randrange(len(self.word_list))", call="()"))
    assert "`random.seed(42)`" in run("grade(Lucky, 'few.txt').doubts")[1]["text/plain"]


def test_a_method_that_is_misspelt_or_in_a_cell_of_its_own_is_shown_by_its_cell(run):
    cell, _ = run(BOT.format(name="Typo", index=0, call="()").replace("_results", "_result"))
    assert f"(cell [{cell}], line 6)" in run("grade(Typo, 'few.txt')")[1]["text/plain"]
    run("class Half(Bot):\n    def make_guess(self): return self.word_list[0]")
    cell, _ = run("    def record_guess_results(self, guess, results): pass")
    assert f"feedback:\\n  cell [{cell}]" in run("grade(Half, 'few.txt').messages")[1][
        "text/plain"
    ].replace("'\n '", "")
