"""Unlike in Wordle, a letter that is anywhere in the hidden word is yellow or green, however often
you use it. Once a letter is green, keep it in that place. Never use a letter that was shown to be
absent, and never repeat a guess.
"""

from wordypy.games.base import History
from wordypy.games.demands import avoid_absent, first_unmet, keep_greens, never_repeat
from wordypy.games.patterns import membership_pattern

FAST_TABLE = "membership"
DEMANDS = (keep_greens, never_repeat, avoid_absent)

feedback = membership_pattern


def why_illegal(guess: str, history: History[str, str]) -> str | None:
    return first_unmet(DEMANDS, guess, history)
