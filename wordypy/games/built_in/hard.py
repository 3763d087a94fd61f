"""A repeated letter is coloured only as often as the hidden word holds it: greens first, then
yellows from the left. Once a letter is green, keep it in that place. Use each letter as often as an
earlier guess showed it green or yellow.
"""

from wordypy.games.base import History
from wordypy.games.demands import first_unmet, hold_shown, keep_greens
from wordypy.games.patterns import counted_pattern

FAST_TABLE = "counted"
DEMANDS = (keep_greens, hold_shown)

feedback = counted_pattern


def why_illegal(guess: str, history: History[str, str]) -> str | None:
    return first_unmet(DEMANDS, guess, history)
