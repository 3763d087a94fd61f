"""Bots that each get one thing wrong."""

_TEMPLATE = """\
import random

class Bot:
    def __init__(self, path):
        self.words = [line.strip().upper() for line in open(path)]
        self.tried = []

    def make_guess(self):
        return [w for w in self.words if {fresh}][0]

    def record_guess_results(self, guess, results):
        self.tried.append(guess)
        for place, result in enumerate(results):
            letter = result.letter
            if result.is_in_correct_place():
                self.words = [w for w in self.words if {green}]
            elif result.is_in_word():
                self.words = [w for w in self.words if {yellow}]
            else:
                self.words = [w for w in self.words if {absent}]
"""


def careless(
    green="w[place] == letter",
    yellow="letter in w and w[place] != letter",
    absent="letter not in w",
    fresh="w not in self.tried",
):
    return _TEMPLATE.format(green=green, yellow=yellow, absent=absent, fresh=fresh)
