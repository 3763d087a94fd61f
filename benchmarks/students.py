"""Three bots as students write them. The benchmarks grade this file, and import it for the loop."""

import random
from collections import Counter
from math import log2

from wordypy import Letter


class Typical:
    """Reads the file, filters a list, and picks at random."""

    def __init__(self, word_list_file: str) -> None:
        with open(word_list_file) as file:
            self.words = [line.strip().upper() for line in file]

    def make_guess(self) -> str:
        return random.choice(self.words)

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        for place, result in enumerate(guess_results):
            letter = result.letter
            if result.is_in_correct_place():
                self.words = [word for word in self.words if word[place] == letter]
            elif result.is_in_word():
                self.words = [w for w in self.words if letter in w and w[place] != letter]
            else:
                self.words = [word for word in self.words if letter not in word]


class Rescanning(Typical):
    """As slow as real students' bots: before each guess, it holds every word against every clue."""

    def __init__(self, word_list_file: str) -> None:
        super().__init__(word_list_file)
        self.rows: list[list[Letter]] = []

    def make_guess(self) -> str:
        return random.choice([word for word in self.words if self.mistakes(word) == 0])

    def mistakes(self, word: str) -> int:
        count = 0
        for row in self.rows:
            for place, result in enumerate(row):
                if result.is_in_correct_place() != (word[place] == result.letter):
                    count += 1
                if result.is_in_word() != (result.letter in word):
                    count += 1
        return count

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        self.rows.append(guess_results)


class Entropy(Typical):
    """Plain Python with no cache: every candidate is tried against every other."""

    def make_guess(self) -> str:
        return min(self.words, key=self.bits_left)

    def bits_left(self, guess: str) -> float:
        a, b, c, d, e = list(guess)
        groups = Counter(
            (a == w[0], b == w[1], c == w[2], d == w[3], e == w[4])  # noqa: RUF005
            + (a in w, b in w, c in w, d in w, e in w)
            for w in self.words
        )
        return sum(size * log2(size) for size in groups.values())
