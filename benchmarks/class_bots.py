"""The submissions of a generated class."""

LETTER = """
class Letter:
    def __init__(self, letter):
        self.letter, self.in_word, self.in_correct_place = letter, False, False

    def is_in_word(self):
        return self.in_word

    def is_in_correct_place(self):
        return self.in_correct_place
"""
BOT = """
import random

class Bot:
    def __init__(self, word_list_file):
        with open(word_list_file) as file:
            self.words = file.read().upper().split()

    def make_guess(self):
        return {choice}

    def record_guess_results(self, guess, results):
        self.words.remove(guess)
        for place, told in enumerate(results):
            if told.is_in_correct_place():
                self.words = [word for word in self.words if word[place] == told.letter]
            elif not told.is_in_word():
                self.words = [word for word in self.words if told.letter not in word]
            elif {uses_yellows}:
                self.words = [word for word in self.words if told.letter in word]
"""
TYPICAL = BOT.format(choice="random.choice(self.words)", uses_yellows=True)
FIRST = BOT.format(choice="self.words[0]", uses_yellows=True)
RESCANS = """
import random

class Bot:
    def __init__(self, word_list_file):
        with open(word_list_file) as file:
            self.words = file.read().upper().split()
        self.clues = []

    def fits(self, word):
        wrong = 0
        for place, told in self.clues:
            if (told.letter in word) != told.is_in_word():
                wrong += 1
            if (word[place] == told.letter) != told.is_in_correct_place():
                wrong += 1
        return wrong == 0

    def make_guess(self):
        return random.choice([word for word in self.words if self.fits(word)])

    def record_guess_results(self, guess, results):
        self.clues.extend(enumerate(results))
"""


def quick_submission(number: int) -> str:
    """Every other one guesses at random."""
    return _with_number(FIRST if number % 2 else TYPICAL, number)


def slow_submission(number: int) -> str:
    """It rescans the whole list before each guess, and is about as slow as real students' bots."""
    return _with_number(RESCANS, number)


def mixed_submission(number: int) -> str:
    """Half rescan the whole list before each guess, as real ones do. Each tenth does not load."""
    others = (TYPICAL, FIRST, TYPICAL, FIRST, "class Bot(:")
    return _with_number(others[number // 2 % 5] if number % 2 else RESCANS, number)


def _with_number(code: str, number: int) -> str:
    return f"{LETTER}{code}\nSTUDENT = {number}\n"  # The same files would be graded only once.
