"""Only greens are shown: a dot means just that the letter is not in that place.

No guess may begin with the letter that the last one began with.
"""

ATTEMPTS = 10


def feedback(guess: str, target: str) -> str:
    marks = ["G" if mine == hidden else "." for mine, hidden in zip(guess, target, strict=True)]
    return "".join(marks)


def why_illegal(guess: str, history: list[tuple[str, str]]) -> str | None:
    if history and guess[0] == history[-1][0][0]:
        return "It begins as the last guess did."
    return None
