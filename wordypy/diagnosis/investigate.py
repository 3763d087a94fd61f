"""The search for a cause. It runs beside the bot, and is confined as the bot is."""

import ast
import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Any, NamedTuple

from wordypy.diagnosis.follow import Sighting
from wordypy.diagnosis.hidden import hidden_mistakes
from wordypy.diagnosis.pictures import Readings, misreading
from wordypy.diagnosis.program import BotProgram, Place, is_students_module
from wordypy.diagnosis.repairs import ADVICE, Repair, find_repair
from wordypy.diagnosis.sightings import sight, stuck_in
from wordypy.diagnosis.trials import FEWEST_STEPS, TimeIsUp, TrialGame, Trials
from wordypy.grading.habits import COLOUR_OF_HABIT

FEWEST_GAMES, MOST_GAMES = 40, 240
# With so many games wrong, a change that puts them all right has not done so by luck.
ENOUGH_WRONG = 12
ENOUGH_HANGS = 2
SURVEY_SHARE = 0.25  # Of the time, once one game has gone wrong.


class Symptoms(NamedTuple):
    """What the graded games showed. A trial game counts only if it goes wrong as they did."""

    problems: list[str]
    errors: Sequence[str] = ()  # The types of the exceptions. There are none if it did not load.
    targets: Sequence[Any] = ()  # Those whose games went wrong come first.
    may_probe: bool = False  # Could its ruled-out guesses have been made to learn more?


def investigate(host: Any, named: type | str, shown: Sequence[Any], seconds: float) -> list[Any]:
    """The causes, as rows of file, line, code and text. `shown` has the fields of Symptoms."""
    cls = type(host.bot) if host.bot is not None else _class_named(named)
    if cls is None:
        return []
    symptoms, program = Symptoms(*shown), BotProgram(cls)
    kind = Readings if "misread" in symptoms.problems else Trials
    trials = kind(program, host.game, host.word_file, seconds)
    found: list[Sighting] = []
    builtins.input = lambda prompt="": ""  # The host puts the real one back.
    try:
        with suppress(TimeIsUp):
            found += (
                misreading(trials) if isinstance(trials, Readings) else _search(trials, symptoms)
            )
    finally:
        trials.restore()
        program.clear_caches()
    return [[*each.place, each.code, each.text] for each in found if each.place]


def _class_named(named: type | str) -> type | None:
    """There is no live bot to ask if its constructor failed."""
    if isinstance(named, type):
        return named
    modules = filter(is_students_module, list(sys.modules.values()))
    values = (vars(module).get(named) for module in modules)
    return next((value for value in values if isinstance(value, type)), None)


def _search(trials: Trials, symptoms: Symptoms) -> Iterator[Sighting]:
    broken = [problem for problem in symptoms.problems if problem != "ruled_out"]
    careless = [problem for problem in symptoms.problems if problem == "ruled_out"]
    trials.must_be_listed = "unlisted" in broken
    trials.may_probe = symptoms.may_probe
    trials.may_probe_unchecked = symptoms.may_probe and not broken
    # Games that broke off come first, and a careless guess on the way must not end their trials.
    for problems, overlooked in ((broken, COLOUR_OF_HABIT), (careless, ())):
        trials.overlooked = overlooked
        games, wrong = _survey(trials, symptoms._replace(problems=problems))
        if wrong:
            yield from _trace_and_repair(trials, games, wrong)
            return
    yield from hidden_mistakes(trials, symptoms.targets)


def _survey(trials: Trials, symptoms: Symptoms) -> tuple[list[TrialGame], list[TrialGame]]:
    """The games with which to test a repair, and those of them that were seen to go wrong."""
    games: list[TrialGame] = []
    wrong: list[TrialGame] = []
    if "hang" in symptoms.problems:
        trials.most_steps = 5 * FEWEST_STEPS
    targets = islice(cycle(symptoms.targets), MOST_GAMES if symptoms.problems else 0)
    for seed, target in enumerate(targets):
        hangs = sum(game.problem == "hang" for game in wrong)
        is_late = bool(wrong) and trials.share_used() > SURVEY_SHARE
        is_enough = len(wrong) >= ENOUGH_WRONG or hangs >= ENOUGH_HANGS or is_late
        if is_enough and len(games) >= FEWEST_GAMES:
            break
        games.append(TrialGame(target, seed) if is_enough else trials.play(target, seed))
        if _is_as_graded(trials, games[-1], symptoms):
            wrong.append(games[-1])
    wrong.sort(key=lambda game: (symptoms.problems.index(game.problem), len(game.history)))
    return games, wrong


def _is_as_graded(trials: Trials, game: TrialGame, symptoms: Symptoms) -> bool:
    if game.problem not in symptoms.problems:
        return False
    if game.problem == "crash":
        return type(game.error).__name__ in symptoms.errors if symptoms.errors else not game.bot
    # Outside a `while` loop, a long move is that of a slow bot, which may well be correct.
    return game.problem != "hang" or bool(stuck_in(trials, game))


def _trace_and_repair(
    trials: Trials, games: list[TrialGame], wrong: list[TrialGame]
) -> Iterator[Sighting]:
    trials.limit_steps()
    if not (sighted := sight(trials, wrong)):
        return
    (sighting, ran), repair = sighted, None
    if not sighting.is_certain:
        with suppress(TimeIsUp):
            ran += trials.lines_run(wrong[1:4])
            trials.may_probe_unchecked = False
            games.sort(key=lambda game: not game.problem)
            is_dropped = sighting.code == "target_dropped"
            repair = find_repair(trials, games, ran, same_openings=is_dropped)
    if not repair:
        yield sighting
        return
    code, seen, advice = sighting.code, sighting.seen, ADVICE[repair.kind]
    if removal := _removal_in_loop(trials.program, repair):
        changes = f"This line changes the list that line {repair.place.number} loops over."
        yield Sighting(code, f"{seen} {changes}", removal, advice, is_certain=True)
    yield Sighting(code, f"{seen} {repair.proof}", repair.place, advice, is_certain=True)


def _removal_in_loop(program: BotProgram, repair: Repair) -> Place | None:
    loop = program.statements.get(repair.place)
    if repair.kind != "loop" or not isinstance(loop, ast.For):
        return None
    for node in ast.walk(loop):
        match node:
            case ast.Attribute(value, "remove" | "discard" | "pop"):
                if ast.unparse(value) == ast.unparse(loop.iter):
                    return Place(repair.place.file, node.lineno)
    return None
