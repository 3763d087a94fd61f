"""The search for a cause. It runs beside the bot, and is confined as the bot is."""

import ast
import builtins
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Any, NamedTuple

from wordypy.diagnosis.colours import missed_colours, plain_feedbacks
from wordypy.diagnosis.filtering import kept_word
from wordypy.diagnosis.follow import Lead, Sighting
from wordypy.diagnosis.hidden import hidden_mistakes
from wordypy.diagnosis.oddities import oddity
from wordypy.diagnosis.pictures import Readings, misreading
from wordypy.diagnosis.program import BotProgram, Place, is_students_module
from wordypy.diagnosis.repairs import ADVICE, SURE_KINDS, find_repair
from wordypy.diagnosis.sightings import sight, stuck_in
from wordypy.diagnosis.trials import FEWEST_STEPS, TimeIsUp, TrialGame, Trials
from wordypy.grading.habits import COLOUR_OF_HABIT

CAUTION = "Start at this line, but the mistake may be on another."
FEWEST_GAMES, MOST_GAMES = 40, 240
# With so many games wrong, a change that puts them all right has not done so by luck.
ENOUGH_WRONG = 12
ENOUGH_HANGS = 2
SURVEY_SHARE = 0.2  # Of the time, once one game has gone wrong.


class Symptoms(NamedTuple):
    """What the graded games showed. A trial game counts only if it goes wrong as they did."""

    problems: list[str]
    errors: Sequence[str] = ()  # The types of the exceptions. There are none if it did not load.
    targets: Sequence[Any] = ()  # Those whose games went wrong come first.
    may_probe: bool = False  # Could its ruled-out guesses have been made to learn more?
    hint: str = ""  # For a misread picture, if the search finds nothing more to the point.


def investigate(host: Any, named: type | str, shown: Sequence[Any], seconds: float) -> list[Any]:
    """The causes, as rows for `causes.py` to check. `shown` has the fields of Symptoms."""
    cls = type(host.bot) if host.bot is not None else _class_named(named)
    if cls is None:
        return []
    symptoms, program = Symptoms(*shown), BotProgram(cls)
    kind = Readings if "misread" in symptoms.problems else Trials
    trials = kind(program, host.game, host.word_file, seconds)
    found: list[Sighting | None] = []
    builtins.input = lambda prompt="": ""  # The host puts the real one back.
    try:
        with suppress(TimeIsUp):
            if isinstance(trials, Readings):
                found.append(misreading(trials, symptoms.hint))
            else:
                found += _search(trials, symptoms)
    finally:
        trials.restore()
        program.clear_caches()
    return [_row(program, each, each.place) for each in found if each and each.place]


def _row(program: BotProgram, sighting: Sighting, place: Place) -> list[Any]:
    """The file, the line, the code, the text, and the other fields of a Cause."""
    is_function, more = sighting.is_function, dict[str, Any]()
    is_known = sighting.is_certain or sighting.is_observed
    if not (is_known or is_function) and _decides_nothing(program.statements.get(place)):
        tests = program.blocks_round(place, ast.If)
        place, is_function = (tests[-1], False) if tests else (place, True)
    caution = "" if is_known else CAUTION
    if is_function and (function := program.function_at(place)):
        more["function"] = name = function.tree.name
        place = Place(function.file, function.tree.lineno)
        caution = f"No one line was seen to be at fault, so a step may be missing from `{name}`."
    if (game := sighting.game) and game.history:
        more |= {"target": game.target, "guesses": [guess for guess, _ in game.history]}
        if game.kept_a_word:
            more["wrong_guess"] = game.guess
    text = " ".join(filter(None, [sighting.seen, sighting.advice, caution]))
    return [*place, sighting.code, text, more]


def _decides_nothing(statement: ast.stmt | None) -> bool:
    """Is it a bare `return`, which only hands on what other lines have decided?"""
    if not isinstance(statement, ast.Return):
        return False
    return isinstance(statement.value, ast.Constant | ast.Name | ast.Attribute | None)


def _class_named(named: type | str) -> type | None:
    """There is no live bot to ask if its constructor failed."""
    if isinstance(named, type):
        return named
    modules = filter(is_students_module, list(sys.modules.values()))
    values = (vars(module).get(named) for module in modules)
    return next((value for value in values if isinstance(value, type)), None)


def _search(trials: Trials, symptoms: Symptoms) -> Iterator[Sighting | None]:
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
            yield _trace_and_repair(trials, games, wrong)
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
) -> Sighting | None:
    trials.limit_steps()
    odd = oddity(trials, [game for game in wrong if game.problem != "hang"] or wrong[:1])
    if not (sighted := sight(trials, [odd.game] if odd and odd.game else wrong)):
        return None
    sighting, ran = sighted
    if odd:
        sighting = sighting.at(odd)._replace(is_certain=bool(odd.game), is_observed=True)
    if sighting.is_certain:
        return sighting
    careless = [game for game in wrong if game.kept_a_word]
    if sighting.code == "word_kept":
        colours = missed_colours(trials.game, careless)
    else:
        colours = plain_feedbacks(trials.game)
    with suppress(TimeIsUp):
        ran += trials.lines_run(wrong[1:4])
        trials.may_probe_unchecked = False
        games.sort(key=lambda game: not game.problem)
        kinds: Collection[str] = ADVICE
        if sighting.is_observed:
            games, kinds = games[:ENOUGH_WRONG], SURE_KINDS
        if repair := find_repair(trials, games, ran, kinds, colours):
            if repair.colour and sighting.code == "word_kept":
                sighting, _ = kept_word(trials.game, careless, repair.colour)
            advice = f"{repair.proof} {ADVICE[repair.kind]}"
            return sighting.at(Lead(repair.place, advice))._replace(is_certain=True)
    return sighting
