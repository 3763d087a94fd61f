"""An instructor's whole assignment, and bots for it."""

from tests.classroom.classes import write_folder
from tests.helpers import ROOT, some_words

WORDS = some_words(120)
PRIVATE_WORDS = ["QAJAQ", "ZYZZY", "XYLYL"]
RULES = (ROOT / "examples/jotto.py").read_text()
STARTER = """\
import random

from game import feedback
from wordypy import Bot

with open("data/opening.txt") as file:
    OPENING = file.read().strip()


class MyBot(Bot):
    def make_guess(self):
        return OPENING if OPENING in self.word_list else random.choice(self.word_list)

    def record_guess_results(self, guess, told):
        self.word_list = [word for word in self.word_list if word != guess]
"""
RIGHT = (
    STARTER + "        self.word_list = [w for w in self.word_list if feedback(guess, w) == told]\n"
)
MISTAKEN = RIGHT.replace("self.word_list = [w for", "word_list = [w for")
MISTAKES_LINE = 16

TESTS = """
def test_opening(play, student):
    assert play("{word}").guesses[0] == student.OPENING
"""
ASSIGNMENT = """
format = 2
title = "Homework <3>"
[game]
rules = "game.py"
words = "words.txt"
[limits]
move_time = 2
load_time = 10
memory = 200
[pack]
starter = "starter.py"
files = ["data/opening.txt"]
solution = "solution.py"
[tests]
public = "public_tests.py"
hidden = "hidden_tests.py"
[rubric.tests]
test_opening = 5
test_unseen = 5
"""


def write_homework(folder, more="", **changed):
    files = {
        "assignment.toml": ASSIGNMENT + more,
        "game.py": RULES,
        "words.txt": "\n".join(WORDS),
        "private.txt": "\n".join([*WORDS[:20], *PRIVATE_WORDS]),
        "data/opening.txt": WORDS[7],
        "starter.py": STARTER,
        "solution.py": f"{RIGHT}# SECRET-SOLUTION\n",
        "public_tests.py": TESTS.format(word=WORDS[3]),
        "hidden_tests.py": "def test_unseen(games):\n    assert games, 'SECRET-TEST'\n",
    }
    files |= {f"{stem}.py": text for stem, text in changed.items()}
    return write_folder(folder, files) / "assignment.toml"
