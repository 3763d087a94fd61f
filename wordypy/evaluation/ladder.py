"""How the reference bots do in a game, for a student to compare with."""

import json
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache

from wordypy.errors import GraderError
from wordypy.evaluation.evaluate import Progress, evaluate
from wordypy.execution.backend import Limits
from wordypy.games import RULES_VERSION, AnyGame
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.submissions.reference import (
    BOTS_FOLDER,
    has_reference_bots,
    reference_class,
)

# The figures for the default game, which scripts/make_ladder.py measures and a test checks.
# In a starter pack they are for the pack's own game.
LADDER_FILE = BOTS_FOLDER / "ladder.json"
FORMAT = 2
QUICK_SAMPLE = 200
SEED_OF_THE_BAR = 0  # That of the stored figures, which a starter pack goes by.
_STORED = ("name", "distribution", "losses", "win_rate_margin", "mean_guesses_margin")
# A reference bot sets the standard, so no limit meant for students may cut it short.
_UNHURRIED = Limits(load_time=3600, move_time=3600, time=86400)


# Shows the progress of a reference bot's games, given its name and its settings.
Watch = Callable[[str, Settings], AbstractContextManager[Progress]]


@dataclass(frozen=True)
class Ladder:
    """The best bot comes first."""

    rungs: list[Result]
    note: str = ""


def ladder_for(settings: Settings) -> Ladder:
    """The stored figures if they are for this very game, and otherwise a quick measurement."""
    if stored := stored_results(settings.game):
        if any(result.games < len(settings.game.answers) for result in stored):
            return Ladder(stored, "Some of the reference bots played only a sample.")
        return Ladder(stored, "The reference bots played every word." if settings.sample else "")
    if not has_reference_bots():
        return Ladder([], "This copy of WordyPy has figures only for the game of its assignment.")
    names = _quick_bots(settings.game)
    sample = min(settings.sample or QUICK_SAMPLE, QUICK_SAMPLE)
    notes = []
    if sample < len(settings.game.answers):
        notes.append(f"The reference bots played a sample of {sample:,}.")
    if settings.game.solver_bots:
        notes.append("Leave out the bot's name to grade the stronger ones too.")
    return Ladder(measure(names, settings.game, settings.seed, sample), " ".join(notes))


def ladder_document(
    game: AnyGame,
    needed: Collection[str] | None = None,
    sample: int | None = None,
    watch: Watch | None = None,
) -> dict[str, object]:
    """What LADDER_FILE holds: every reference bot, or those `needed` and a few others."""
    if needed is None:
        results = measure(game.reference_bots, game, 0, sample)
    elif sample or not (results := stored_results(game)):
        others = (name for name in _quick_bots(game) if name not in needed)
        results = measure(needed, game, 0, sample, watch)
        results += measure(others, game, 0, QUICK_SAMPLE, watch)
        results.sort(key=lambda result: result.rank_key)
    rungs = [{key: getattr(result, key) for key in _STORED} for result in results]
    return {"format": FORMAT, "game": _identity(game), "rungs": rungs}


def stored_results(game: AnyGame) -> list[Result]:
    """The best first. There are none unless LADDER_FILE was made for this very game."""
    stored = json.loads(LADDER_FILE.read_text(encoding="utf-8"))
    rungs = stored["rungs"] if stored["game"] == _identity(game) else []
    for rung in rungs:
        rung["distribution"] = {int(key): count for key, count in rung["distribution"].items()}
    return [Result(status="graded", **rung) for rung in rungs]


def play_for_bar(name: str, settings: Settings) -> Result:
    """A reference bot's result on the targets of these settings, as a standard for students.

    It draws under one fixed seed, unless the seed must pick a sample.
    """
    is_sampled = len(settings.targets) < len(settings.game.answers)
    seed = settings.seed if is_sampled else SEED_OF_THE_BAR
    return _play(name, settings.game, seed, settings.sample)


@lru_cache(maxsize=8)
def _play(
    name: str, game: AnyGame, seed: int, sample: int | None, *, watch: Watch | None = None
) -> Result:
    """A starter pack's copy has no reference bots to run, and goes by their stored figures."""
    if not has_reference_bots():
        for result in (each for each in stored_results(game) if each.name == name):
            return result
    settings = Settings(game, seed, sample, _UNHURRIED, diagnose=False)
    with watch(name, settings) if watch else nullcontext() as progress:
        result = evaluate(reference_class(name, game.kind), settings, progress).result
    if result.status != "graded" or result.losses.keys() & {"crash", "timeout", "unplayed"}:
        raise GraderError(f"The reference bot {name} could not finish: {result.losses}.")
    return result.without_words()


def measure(
    names: Iterable[str], game: AnyGame, seed: int, sample: int | None, watch: Watch | None = None
) -> list[Result]:
    """The results of these reference bots, the best first."""
    results = (_play(name, game, seed, sample, watch=watch) for name in names)
    return sorted(results, key=lambda result: result.rank_key)


def _quick_bots(game: AnyGame) -> list[str]:
    """The others need a table of all pairs of words, which a student's grade must not pay for."""
    return [name for name in game.reference_bots if name not in game.solver_bots]


def _identity(game: AnyGame) -> dict[str, object]:
    return game.facts() | {"rules_version": RULES_VERSION}
