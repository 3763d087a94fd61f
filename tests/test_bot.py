import subprocess
import sys

import pytest

from tests.helpers import ROOT, WORDS, write_words
from wordypy import Bot, GameEngine, MatchBot, NumberBot


@pytest.mark.parametrize("base", [Bot, MatchBot])
def test_the_word_list_is_in_upper_case_without_repeats(base, tmp_path):
    path = write_words(tmp_path / "list.txt", ["doggy", "Drive", "DOGGY"])
    assert base(path).word_list == base(str(path)).word_list == ["DOGGY", "DRIVE"]


def test_each_bot_has_its_own_copy_of_the_shipped_list():
    Bot().word_list.clear()
    assert Bot().word_list == list(WORDS)


@pytest.mark.parametrize("base", [Bot, MatchBot, NumberBot])
def test_a_missing_make_guess_is_named(base):
    with pytest.raises(NotImplementedError, match="Lazy needs a make_guess"):
        type("Lazy", (base,), {})().make_guess()


def test_make_guess_is_all_that_a_subclass_needs():
    class Lucky(Bot):
        def make_guess(self):
            return "doggy"

    assert GameEngine().play(Lucky(), target_word="doggy").won


COURSE_STYLE = """
import sys
before = set(sys.modules)
from wordypy import GameEngine

class Letter:
    def __init__(self, character):
        self.letter, self.in_word, self.in_correct_place = character, False, False
    def mark(self):
        return self.letter + str(self.in_word + self.in_correct_place)

class Bot:
    def start(self):
        raise AssertionError("This start is the student's own business.")
    def make_guess(self):
        return "goody"
    def record_guess_results(self, word, letters):
        print(*[letter.mark() for letter in letters])

GameEngine(attempts=1).play(Bot(), None, "doggy")
print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""


def test_a_course_style_bot_gets_its_own_letter_and_needs_no_library():
    ran = subprocess.run(
        [sys.executable, "-c", COURSE_STYLE], capture_output=True, text=True, cwd=ROOT
    )
    assert (ran.stdout, ran.stderr) == ("G1 O2 O1 D1 Y2\n{'wordypy'}\n", "")
