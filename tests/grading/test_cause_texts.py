"""What a cause says of a line is true of that line, and a reader can tell which line is meant."""

import pytest

from tests.grading.test_causes import graded, slipped
from tests.submissions import line_of, notebook

HELPER = """\
def fits(word, allowed, needed):
    for place in range(5):
        if word[place] not in allowed[place]:
            return False
    if not needed <= set(word):
        return False
    return True
"""
BOT = """\
import string

class Bot:
    def __init__(self, path):
        self.words = []
        for word in open(path).read().upper().split():
            self.words.append(word)
        self.allowed = [string.ascii_uppercase] * 5
        self.needed = set()

    def make_guess(self):
        for word in self.words:
            if fits(word, self.allowed, self.needed):
                return word

    def record_guess_results(self, guess, results):
        for place, letter in enumerate(guess):
            if results[place].is_in_correct_place():
                self.allowed[place] = letter
            elif results[place].is_in_word():
                self.needed.add(letter)
                self.allowed[place] = self.allowed[place].replace(letter, "")
            elif letter.isalpha():
                self.allowed = [each.replace(letter, "") for each in self.allowed]
"""
UNSET = slipped(BOT, "set()", "{}")


@pytest.mark.parametrize(
    ("files", "where"),
    [
        ({"bot.ipynb": notebook(HELPER, UNSET)}, " of cell 2"),
        ({"bot.py": "from rules import fits\n" + UNSET, "rules.py": HELPER}, " of rules.py"),
        ({"bot.py": HELPER + UNSET}, ""),
    ],
)
def test_a_line_in_another_cell_or_file_is_named_with_it(files, where):
    [cause] = graded(files).causes
    assert cause.source == "self.needed = {}"
    assert f"line 5{where} raised TypeError" in cause.text
    assert f"line {cause.line} alone" in cause.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("    return True", "        return True", "last to run in `fits`, which gave None"),
        ("self.words.append(word)", "self.words += word", "It adds to what was there"),
        ("self.allowed, self.needed)", "self.needed, self.allowed)", "A small change"),
        ("elif letter.isalpha", "if letter.isalpha", "A small change"),
    ],
)
def test_a_slip_is_described_as_it_is(right, wrong, said):
    [cause] = graded(slipped(HELPER + BOT, right, wrong)).causes
    assert cause.line == line_of(HELPER + BOT, right)
    assert said in cause.text
