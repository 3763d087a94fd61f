"""The two ways to colour a guess. A pattern has G for green, Y for yellow and . for absent."""

GREEN = "G"
YELLOW = "Y"
ABSENT = "."


def membership_pattern(guess: str, target: str) -> str:
    """A letter in the wrong place is yellow if it occurs anywhere in the target."""
    pattern = ""
    for place, letter in enumerate(guess):
        if letter not in target:
            pattern += ABSENT
        else:
            pattern += GREEN if letter == target[place] else YELLOW
    return pattern


def counted_pattern(guess: str, target: str) -> str:
    """Greens first; then yellows from the left, while the target has unmatched copies."""
    unmatched = [hidden for place, hidden in enumerate(target) if hidden != guess[place]]
    pattern = ""
    for place, letter in enumerate(guess):
        if letter == target[place]:
            pattern += GREEN
        elif letter in unmatched:
            unmatched.remove(letter)
            pattern += YELLOW
        else:
            pattern += ABSENT
    return pattern
