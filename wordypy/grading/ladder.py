"""How the reference bots do in a game, for a student to compare with."""

import json
from dataclasses import dataclass, replace

from wordypy.games import RULES_VERSION, AnyGame, WordGame, words_hash
from wordypy.grading.evaluate import evaluate
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.submissions.reference import BOTS_FOLDER, REFERENCE_BOTS, reference_class

# The figures for the default game, which scripts/make_ladder.py measures and a test checks.
LADDER_FILE = BOTS_FOLDER / "ladder.json"
FORMAT = 1
QUICK_SAMPLE = 200
# The other bots need a table of all pairs of words, which a student's grade must not pay for.
_QUICK_BOTS = {
    "letter": ("random", "first", "consistent", "frequency"),
    "match": ("first",),
    "number": REFERENCE_BOTS["number"],
}


@dataclass(frozen=True)
class Ladder:
    """The best bot comes first."""

    rungs: list[Result]
    note: str = ""


def ladder_for(settings: Settings) -> Ladder:
    """The stored figures if they are for this very game, and otherwise a quick measurement."""
    stored = json.loads(LADDER_FILE.read_text(encoding="utf-8"))
    if stored["game"] == _identity(settings.game):
        note = "The reference bots played every word." if settings.sample else ""
        return Ladder([_stored_result(**rung) for rung in stored["rungs"]], note)
    names = _QUICK_BOTS[settings.game.kind]
    sample = min(settings.sample or QUICK_SAMPLE, QUICK_SAMPLE)
    notes = []
    if sample < len(settings.game.answers):
        notes.append(f"The reference bots played a sample of {sample:,}.")
    if names != REFERENCE_BOTS[settings.game.kind]:
        notes.append("Leave out the bot's name to grade the stronger ones too.")
    quick = Settings(settings.game, settings.seed, sample)
    return Ladder(_measure(names, quick), " ".join(notes))


def ladder_document(game: AnyGame) -> dict[str, object]:
    """What LADDER_FILE holds: every reference bot, measured on every target."""
    rungs = _measure(REFERENCE_BOTS[game.kind], Settings(game))
    figures = [
        {"name": each.name, "wins": each.distribution, "losses": each.losses} for each in rungs
    ]
    return {"format": FORMAT, "game": _identity(game), "rungs": figures}


def _measure(names: tuple[str, ...], settings: Settings) -> list[Result]:
    bots = (reference_class(name, settings.game.kind) for name in names)
    results = (evaluate(bot, replace(settings, diagnose=False)).result for bot in bots)
    return sorted(results, key=lambda result: result.rank_key)


def _stored_result(name: str, wins: dict[str, int], losses: dict[str, int]) -> Result:
    return Result(name, "graded", {int(guesses): count for guesses, count in wins.items()}, losses)


def _identity(game: AnyGame) -> list[object]:
    lists = [words_hash(game.words), words_hash(game.answers)] if isinstance(game, WordGame) else []
    return [game.rules, RULES_VERSION, game.attempts, *lists]
