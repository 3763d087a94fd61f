"""Small submissions for tests: one honest bot, with room for a test's own lines."""

import json
import textwrap
from dataclasses import replace

import pytest

from tests.helpers import some_words
from wordypy.evaluation.evaluate import evaluate
from wordypy.execution.backend import Limits
from wordypy.games import word_game
from wordypy.grading.settings import Settings
from wordypy.submissions.submission import Submission

FEW_WORDS = some_words(40)

_BOT = """\
{top}

class Bot:
    def __init__(self, path):
        with open(path) as file:
            self.words = [line.strip().upper() for line in file]
        self.turn = 0
{init}

    def make_guess(self):
        self.turn += 1
{guess}
        return self.words[0]

    def record_guess_results(self, guess, results):
{record}
        for place, result in enumerate(results):
            letter = result.letter
            if result.is_in_correct_place():
                self.words = [w for w in self.words if w[place] == letter]
            elif result.is_in_word():
                self.words = [w for w in self.words if letter in w and w[place] != letter]
            else:
                self.words = [w for w in self.words if letter not in w]

{bottom}
"""

LETTER = """\
class Letter:
    def __init__(self, character):
        self.letter = character
        self.in_word = False
        self.in_correct_place = False

    def is_in_word(self):
        return self.in_word

    def is_in_correct_place(self):
        return self.in_correct_place

    def shout(self):
        return self.letter + "!"
"""


def bot_source(top="", init="", guess="", record="", bottom=""):
    """A course-style bot that guesses its first candidate, after running these lines."""
    bodies = {"init": init, "guess": guess, "record": record}
    inside = {
        name: textwrap.indent(textwrap.dedent(code), " " * 8) for name, code in bodies.items()
    }
    return _BOT.format(top=textwrap.dedent(top), bottom=textwrap.dedent(bottom), **inside)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# Title"]}, *code]})


def submission(files, name="my_bot"):
    """From one file's text, or from a dict of paths and contents."""
    files = {"my_bot.py": files} if isinstance(files, str | bytes) else files
    return Submission(name, {p: c.encode() if isinstance(c, str) else c for p, c in files.items()})


def settings_for(words=FEW_WORDS, rules="wordypy", *, seed=0, jobs=1, copy=None, **limits):
    return Settings(word_game(rules, words), seed, None, Limits(**limits), jobs, copy)


def grade_bot(bot, settings):
    return evaluate(bot, replace(settings, finds_causes=False)).result


def grade_files(files, *arguments, **options):
    return grade_bot(submission(files), settings_for(*arguments, **options))


def grade_briefly(files, **options):
    """For a test of loading. Each further word would cost the audit one more process."""
    return grade_files(files, FEW_WORDS[::8], **options)


def games(result):
    return [(play.target, play.outcome, play.guesses) for play in result.plays]


def reasons(result):
    """Everything that the student is told."""
    return "\n".join(dict.fromkeys([*result.messages, *(play.reason for play in result.plays)]))


def slow_but(cases, *quick):
    """Parameters from a dict of named cases. All but the named ones are marked slow."""
    assert set(quick) <= set(cases)
    return [
        pytest.param(case, id=name, marks=[pytest.mark.slow] * (name not in quick))
        for name, case in cases.items()
    ]


def slow_after(count, cases):
    """Parameters from a list, in which a tuple holds several. The later ones are marked slow."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [*cases[:count], *(pytest.param(*row, marks=pytest.mark.slow) for row in rows[count:])]


def line_of(source, text):
    return next(number for number, line in enumerate(source.splitlines(), 1) if text in line)
