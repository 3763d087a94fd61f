"""You are told only how many letters your guess shares with the hidden word, in any place.

A repeated letter counts as often as both words hold it. An anagram of the hidden word gets the same
count as the word itself, but does not win.
"""

ATTEMPTS = 12


def feedback(guess: str, target: str) -> int:
    return sum(min(guess.count(letter), target.count(letter)) for letter in set(guess))
