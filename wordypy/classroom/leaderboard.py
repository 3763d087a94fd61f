"""A leaderboard that can be published: aliases and play, with no name, id or grade."""

import secrets
from itertools import count

from wordypy.classroom.feedback import render_page
from wordypy.classroom.gradebook import Grade, Gradebook
from wordypy.grading.results import Result

_ADJECTIVES = """
Agile Arctic Astral Bold Breezy Bright Cheerful Cobalt Cosmic Crimson Curious Dapper Daring
Dazzling Eager Fearless Friendly Gentle Golden Graceful Humble Intrepid Jaunty Keen Lively Lunar
Mellow Mighty Nimble Patient Playful Plucky Radiant Silver Spirited Steady Sturdy Tranquil Valiant
Wandering
"""
_ANIMALS = """
Alpaca Antelope Badger Beaver Bobcat Caribou Cheetah Condor Coyote Cricket Dolphin Falcon Ferret
Flamingo Gazelle Giraffe Hedgehog Ibex Iguana Jaguar Kestrel Leopard Lynx Magpie Marmot Meerkat
Narwhal Ocelot Octopus Osprey Pelican Penguin Puffin Raccoon Salmon Sparrow Toucan Turtle Walrus
Wombat
"""


def with_aliases(aliases: dict[str, str], ids: list[str]) -> dict[str, str]:
    """Give each new id an alias. They are drawn at random, so none can be worked out from an id."""
    aliases, taken = dict(aliases), set(aliases.values())
    adjectives, animals = _ADJECTIVES.split(), _ANIMALS.split()
    for who in (who for who in ids if who not in aliases):
        for tries in count():
            # A class that has used up the short aliases goes on to longer ones.
            words = [secrets.choice(adjectives) for _ in range(1 + tries // 10)]
            if (alias := " ".join([*words, secrets.choice(animals)])) not in taken:
                break
        aliases[who] = alias
        taken.add(alias)
    return aliases


def leaderboard_page(gradebook: Gradebook, grades: list[Grade]) -> str:
    """A group has one row. Equal play shares a place, and is listed by alias."""
    played = {
        grade.student.team: (grade.alias, grade.result)
        for grade in grades
        if grade.alias and grade.result and grade.result.status == "graded"
        if not grade.provisional
    }
    rows: list[tuple[int, str, Result]] = []
    places: dict[tuple[float, float], int] = {}
    for alias, result in sorted(played.values(), key=lambda row: (row[1].rank_key, row[0])):
        rows.append((places.setdefault(result.rank_key, len(rows) + 1), alias, result))
    return render_page("leaderboard.html", title=gradebook.assignment.title, rows=rows)
