"""What every view calls a fault, an outcome or a figure. All of it fits a cp1252 console."""

from dataclasses import dataclass

from wordypy.grading.results import Result
from wordypy.text import percent


@dataclass(frozen=True)
class FaultText:
    """A fault's name, and what to change. Neither quotes the word list."""

    title: str
    advice: str


FAULTS = {
    "dropped_green": FaultText(
        "Dropped a green",
        "Once a letter is green, keep only the words that have it in that place.",
    ),
    "reused_absent": FaultText(
        "Reused an absent letter",
        "Cross off every word that holds a letter the target does not have.",
    ),
    "ignored_yellow": FaultText(
        "Ignored a yellow",
        "A yellow letter is in the target, so keep only the words that hold it.",
    ),
    "retried_yellow": FaultText(
        "Retried a yellow in the same place",
        "A yellow letter belongs somewhere else, so cross off the words that have it there.",
    ),
    "repeated_guess": FaultText(
        "Repeated a guess",
        "A guess made twice teaches nothing. Cross off each guess once it has been tried.",
    ),
    "ran_out_of_candidates": FaultText(
        "Ran out of candidates while the target was still possible",
        "The bot crossed off the target itself. Replay the game, and print what is left after "
        "each guess to find the test that is too strict.",
    ),
    "walked_family": FaultText(
        "Tried words that differ in one letter, one by one",
        "When many candidates differ in one place only, prefer a guess that tests several of "
        "their letters at once. If greens must stay, test those letters before finding the greens.",
    ),
}

OUTCOMES = {
    "won": "Won",
    "out_of_attempts": "Ran out of attempts",
    "illegal_guess": "Made an illegal guess",
    "crash": "Crashed",
    "timeout": "Took too long",
    "unplayed": "Not played",
}
PATTERN_KEY = "G = right place, Y = elsewhere in the word, dot = absent"


def win_rate_text(result: Result) -> str:
    """Such as "92.1%", or "92.1% ±0.8" where chance played a part."""
    return percent(result.win_rate) + _margin(100 * result.win_rate_margin, decimals=1)


def mean_text(result: Result) -> str:
    """The mean guesses of a win, such as "4.28" or "4.28 ±0.03", or "-" without a win."""
    if result.mean_guesses is None:
        return "-"
    return f"{result.mean_guesses:.2f}" + _margin(result.mean_guesses_margin, decimals=2)


def _margin(margin: float, decimals: int) -> str:
    # A small margin is rounded up, since ±0.0 would claim that there is none.
    return f" ±{max(margin, 10**-decimals):.{decimals}f}" if margin else ""
