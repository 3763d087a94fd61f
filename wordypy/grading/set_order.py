"""Finds out whether a class, graded in the caller's own Python, owes its result to luck.

Python orders a set of strings differently each time that it starts. A bot's process always has
the same order, but a notebook's cannot be changed. So a class that uses sets is sent to such a
process, to play a few of its games again.
"""

import dis
import sys
from dataclasses import replace
from types import CodeType, FunctionType

from wordypy.execution.borrowing import namespaces_of
from wordypy.execution.launch import open_player
from wordypy.grading.figures import margins
from wordypy.grading.replay import play_games
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.interfaces import letter_class
from wordypy.pool import HAS_PROCESSES
from wordypy.submissions.explain import is_students
from wordypy.submissions.reference import reference_name
from wordypy.submissions.submission import Choice, Submission

GAMES, SECONDS = 24, 2.0
LUCK = (
    "This result is partly luck: the bot's guesses follow the order of a set, which changes each "
    "time that Python starts. Use sorted(...) on the set, and the same seed gives the same games."
)
_UNPACKS = b"""import pickle
with open("bot.pickle", "rb") as file:
    Letter, bases = pickle.load(file)
class SentBot(*bases): pass
"""


def with_luck_of_sets(bot: object, settings: Settings, result: Result) -> Result:
    """The result, with margins and a note if another Python would play other games."""
    if not isinstance(bot, type) or reference_name(bot):
        return result
    is_shown_as_sure = result.status == "graded" and not result.win_rate_margin
    if not (HAS_PROCESSES and is_shown_as_sure and _uses_sets(bot)):
        return result
    packed = _packed(bot)
    if not (packed and _plays_differently(packed, settings, result)):
        return result
    wins, guesses = margins([[play] for play in result.plays if play.outcome != "unplayed"])
    return replace(
        result,
        uses_randomness=True,
        win_rate_margin=wins,
        mean_guesses_margin=guesses,
        messages=[*result.messages, LUCK],
    )


def _uses_sets(bot: type) -> bool:
    """Does the class, or any code or global beside it, hold or make a set?"""
    values = [bot, *(value for space in namespaces_of(bot) for value in space.values())]
    classes = [cls for each in values if isinstance(each, type) for cls in each.__mro__]
    values += [member for cls in classes for member in vars(cls).values()]
    for value in values:
        if isinstance(value, staticmethod | classmethod):
            value = value.__func__
        if isinstance(value, FunctionType) and makes_a_set(value.__code__):
            return True
    return any(isinstance(value, set) for value in values)


def makes_a_set(code: CodeType) -> bool:
    if not is_students(code.co_filename):
        return False
    if {"set", "frozenset"} & {*code.co_names} or dis.opmap["BUILD_SET"] in code.co_code[::2]:
        return True
    return any(makes_a_set(each) for each in code.co_consts if isinstance(each, CodeType))


def _packed(bot: type) -> bytes | None:
    """None if it holds something that cannot be sent, such as a lock."""
    import cloudpickle  # Only a class with sets pays for it.

    # Otherwise a class from a file would be sent by its name, which the other process lacks.
    names = (str(space.get("__name__")) for space in namespaces_of(bot))
    modules = {sys.modules[name] for name in names if name in sys.modules}
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps((letter_class(bot), [bot])))
    except Exception:
        return None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _plays_differently(packed: bytes, settings: Settings, result: Result) -> bool:
    files = {"sent.py": _UNPACKS, "bot.pickle": packed}
    sent = Submission(result.name, files, "sent.py", "SentBot", Choice())
    here = {play.target: play.guesses for play in result.plays if play.guesses}
    targets = [target for lot in settings.lots.values() for target in lot if target in here]
    seeded = [(settings.seed_for(target), target) for target in targets[:GAMES]]
    with open_player(sent, settings.game, settings.limits) as player:
        there = play_games(player, settings.game, seeded, settings.limits.move_time, SECONDS)
        # A game may end early there for want of a file, so only guesses that both made count.
        return any(
            ours != theirs
            for play, _ in there
            for ours, theirs in zip(here[play.target], play.guesses, strict=False)
        )
