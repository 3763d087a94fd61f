"""A picture bot beside its twin with Letters: python -m benchmarks.pictures [SAMPLE]"""

import os
import sys
from statistics import median
from time import perf_counter

from wordypy.evaluation.evaluate import evaluate
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.submissions.submission import Submission

PAIRS = 3

# Like most real bots, it keeps its clues, and tests every word against them for each guess.
WITH_LETTERS = """
import random

class Bot:
    def __init__(self, word_list_file):
        self.words = [line.strip().upper() for line in open(word_list_file)]
        self.clues = []

    def fits(self, word):
        for place, clue in self.clues:
            if (word[place] == clue.letter) != clue.is_in_correct_place():
                return False
            if (clue.letter in word) != (clue.is_in_word() or clue.is_in_correct_place()):
                return False
        return True

    def make_guess(self):
        return random.choice([word for word in self.words if self.fits(word)])

    def record_guess_results(self, guess, results):
        self.clues += enumerate(results)
"""
# The two methods that a picture bot adds. The tests' picture bot has them too.
READING = """
    def _tuple_to_str(self, pixel):
        return "#%02X%02X%02X" % pixel[:3]

    def _process_image(self, guess, image):
        step = self.spec.block_width + self.spec.space_between_letters
        letters = [Letter(character) for character in guess]
        for place, letter in enumerate(letters):
            colour = self._tuple_to_str(image.getpixel((place * step + 3, 3)))
            letter.in_correct_place = colour == self.spec.correct_location_color
            letter.in_word = colour == self.spec.incorrect_location_color
        return letters
"""
WITH_PICTURES = (
    WITH_LETTERS.replace("import random", "import random\nfrom PIL import Image")
    .replace("word_list_file):", "word_list_file, display_spec):\n        self.spec = display_spec")
    .replace("enumerate(results)", "enumerate(self._process_image(guess, results))")
    + READING
    + "from wordypy import Letter"
)


def timed(source: str, settings: Settings) -> tuple[Result, float, float]:
    """With the seconds by the clock, and of CPU in all processes."""
    started, before = perf_counter(), sum(os.times()[:4])
    result = evaluate(Submission("bot", {"bot.py": source.encode()}), settings).result
    return result, perf_counter() - started, sum(os.times()[:4]) - before


def main(sample: int | None = None, pairs: int = PAIRS) -> None:
    settings = Settings(GameOptions().load()[0], sample=sample, jobs=cores(), checks=True)
    ratios = []
    for _ in range(pairs):
        letters, clock, cpu = timed(WITH_LETTERS, settings)
        pictures, picture_clock, picture_cpu = timed(WITH_PICTURES, settings)
        if not letters.wins or letters.plays != pictures.plays:
            raise SystemExit("The twins did not play the same games.")
        print(f"Letters {clock:5.1f} s, pictures {picture_clock:5.1f} s", end="; ")
        print(f"of CPU, {cpu:5.1f} s and {picture_cpu:5.1f} s")
        ratios.append((picture_clock / clock, picture_cpu / cpu if cpu else 0))
    by_clock, by_cpu = map(median, zip(*ratios, strict=True))
    print(f"{by_clock:.2f} times as long, and {by_cpu:.2f} times the CPU (target: at most 1.5)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
