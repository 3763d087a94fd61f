"""After each guess, you are told how many of its letters are in the right place."""

from operator import eq

ATTEMPTS = 10
FAST_TABLE = "matches"


def feedback(guess: str, target: str) -> int:
    return sum(map(eq, guess, target))
