"""You are told two numbers, but not which letters they are about: how many of your letters are in
the right place, and how many more are somewhere else in the hidden word.
"""

ATTEMPTS = 8


def feedback(guess: str, target: str) -> tuple[int, int]:
    in_place = sum(mine == hidden for mine, hidden in zip(guess, target, strict=True))
    shared = sum(min(guess.count(letter), target.count(letter)) for letter in set(guess))
    return in_place, shared - in_place
