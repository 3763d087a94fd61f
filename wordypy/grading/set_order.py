"""Finds out whether a class, graded in the caller's own Python, owes its result to luck.

Python orders a set of strings differently each time that it starts. A bot's process always has
the same order, but a notebook's cannot be changed. So a class that uses sets is sent to such a
process, to play a few of its games again.
"""

import dis
import io
import sys
from dataclasses import replace
from types import CodeType

from wordypy.execution.launch import open_player
from wordypy.grading.figures import margins
from wordypy.grading.replay import play_games
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.interfaces import letter_class
from wordypy.submissions.bot_classes import is_own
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
    can_tell = isinstance(bot, type) and sys.platform != "emscripten"  # A browser has no processes.
    if not can_tell or reference_name(bot) or result.status != "graded" or result.win_rate_margin:
        return result
    assert isinstance(bot, type)
    packed = _packed_if_it_uses_sets(bot)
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


def _packed_if_it_uses_sets(bot: type) -> bytes | None:
    import cloudpickle  # Only a class pays for it.

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        uses_sets = False

        def persistent_id(self, value: object) -> None:
            """Pickle shows every object here, before it packs it as usual."""
            self.uses_sets |= isinstance(value, set | frozenset) or _makes_a_set(value)

    # Otherwise a class from a file would be sent by its name, which the other process lacks.
    modules = {sys.modules[cls.__module__] for cls in bot.__mro__ if is_own(cls)}
    packer = Packer(file := io.BytesIO())
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        packer.dump((letter_class(bot), [bot]))
    except Exception:  # It holds something that cannot be sent, such as a lock.
        return None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue() if packer.uses_sets else None


def _makes_a_set(code: object) -> bool:
    if not isinstance(code, CodeType):
        return False
    return (
        bool({"set", "frozenset"} & {*code.co_names}) or dis.opmap["BUILD_SET"] in code.co_code[::2]
    )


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
