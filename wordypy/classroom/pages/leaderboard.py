"""A leaderboard that can be published: aliases and play, with no name, id or grade."""

import secrets
from collections.abc import Callable
from itertools import count

from wordypy.classroom.pages.feedback import render_page
from wordypy.classroom.record.gradebook import Grade, Gradebook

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


def with_places(
    grades: list[Grade], rank: Callable[[Grade], tuple[float, ...]]
) -> list[tuple[int, Grade]]:
    """The lowest rank first, each with its place. Equal ranks share one, and keep their order."""
    places: dict[tuple[float, ...], int] = {}
    in_order = enumerate(sorted(grades, key=rank), 1)
    return [(places.setdefault(rank(grade), place), grade) for place, grade in in_order]


def leaderboard_page(gradebook: Gradebook, grades: list[Grade]) -> str:
    """A group has one row. Ties are listed by alias, since the order of names would tell."""
    played = {
        grade.alias: grade
        for grade in sorted(grades, key=lambda grade: grade.alias)
        if grade.alias and grade.score and grade.result and grade.result.status == "graded"
    }
    ranked = with_places([*played.values()], lambda one: one.result.rank_key if one.result else ())
    rows = [(place, grade.alias, grade.result) for place, grade in ranked]
    unfinished = {grade.alias for grade in grades if grade.is_waiting}
    title = gradebook.assignment.title
    return render_page("leaderboard.html", title=title, rows=rows, unfinished=len(unfinished))
