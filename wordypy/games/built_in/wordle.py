"""A repeated letter is coloured only as often as the hidden word holds it: greens first, then
yellows from the left.
"""

from wordypy.games.patterns import counted_pattern

FAST_TABLE = "counted"

feedback = counted_pattern
