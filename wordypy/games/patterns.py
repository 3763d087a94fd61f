"""The two ways to colour a guess. A pattern has G for green, Y for yellow and . for absent."""

GREEN = "G"
YELLOW = "Y"
ABSENT = "."

# What else a mark may be typed as: B for black, or a square of a shared grid, where orange and blue
# are the high-contrast green and yellow. A pasted square may bring a variation selector.
_MARKS = str.maketrans(
    dict.fromkeys("\N{LARGE GREEN SQUARE}\N{LARGE ORANGE SQUARE}", GREEN)
    | dict.fromkeys("\N{LARGE YELLOW SQUARE}\N{LARGE BLUE SQUARE}", YELLOW)
    | dict.fromkeys("B\N{BLACK LARGE SQUARE}\N{WHITE LARGE SQUARE}", ABSENT)
    | dict.fromkeys("\N{BLACK MEDIUM SQUARE}\N{WHITE MEDIUM SQUARE}", ABSENT)
    | dict.fromkeys("\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16} ", "")
    | {"\N{HORIZONTAL ELLIPSIS}": ABSENT * 3}  # Phones and word processors join three dots.
)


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


def is_pattern(feedback: object, length: int) -> bool:
    """Does it have one of the three marks for each letter?"""
    marks = {GREEN, YELLOW, ABSENT}
    return isinstance(feedback, str) and len(feedback) == length and set(feedback) <= marks


def typed_pattern(text: str) -> str:
    """What a person typed or pasted, with its marks as a pattern has them."""
    return text.upper().translate(_MARKS)


def contradiction(guess: str, pattern: str, counts_copies: bool) -> str:
    """Why no string of letters, listed or not, could give this pattern. Empty if one could."""
    marks: dict[str, str] = {}
    for letter, mark in zip(guess, pattern, strict=True):
        marks[letter] = marks.get(letter, "") + mark
    for letter, own in marks.items():
        if counts_copies:
            if YELLOW in own.partition(ABSENT)[2]:
                return f"the earlier {letter} would be the yellow one"
            unplaced = own.count(YELLOW)
        else:
            if ABSENT in own and set(own) != {ABSENT}:
                return f"{letter} is marked both absent and present"
            unplaced = YELLOW in own and GREEN not in own
        # A yellow letter stands where neither a green nor that same letter was guessed.
        if unplaced > len(pattern) - pattern.count(GREEN) - len(own) + own.count(GREEN):
            return f"the yellow {letter} has no other place to go"
    return ""
