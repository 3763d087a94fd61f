"""Unlike in Wordle, a letter that is anywhere in the hidden word is yellow or green, however often
you use it. Once a letter is green, keep it in that place.
"""

from wordypy.games.base import History
from wordypy.games.demands import first_unmet, keep_greens
from wordypy.games.patterns import membership_pattern

FAST_TABLE = "membership"
DEMANDS = (keep_greens,)

feedback = membership_pattern


def why_illegal(guess: str, history: History[str, str]) -> str | None:
    return first_unmet(DEMANDS, guess, history)
