"""The search for a cause. It runs beside the bot, and is confined as the bot is."""

import ast
import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from typing import Any, NamedTuple

from wordypy.grading.diagnosis.colours import COLOUR_OF_HABIT
from wordypy.grading.diagnosis.follow import Sighting
from wordypy.grading.diagnosis.hidden import hidden_mistakes
from wordypy.grading.diagnosis.program import Place, Program
from wordypy.grading.diagnosis.repairs import ADVICE, Repair, find_repair, lines_run
from wordypy.grading.diagnosis.sightings import sight
from wordypy.grading.diagnosis.trials import FEWEST_STEPS, TimeIsUp, Trial, Trials
from wordypy.submissions.explain import is_students

FEWEST_GAMES, MOST_GAMES = 40, 240
# With so many games wrong, a change that puts them all right has not done so by luck.
ENOUGH_WRONG = 12
ENOUGH_HANGS = 2
SURVEY_SHARE = 0.25  # Of the time.


class Brief(NamedTuple):
    """What the graded games showed. A trial game counts only if it goes wrong as they did."""

    problems: list[str]
    errors: list[str]  # The types of the exceptions. There are none if the bot did not load.
    targets: list[Any]  # Those whose games went wrong come first.
    may_probe: bool


def investigate(host: Any, named: type | str, brief: Sequence[Any], seconds: float) -> list[Any]:
    """The causes, as rows of file, line, code and text."""
    cls = type(host.bot) if host.bot is not None else _class_named(named)
    if cls is None:
        return []
    trials = Trials(Program(cls), host.game, host.word_file, seconds)
    found: list[Sighting] = []
    with ExitStack() as stack:
        stack.callback(setattr, builtins, "input", builtins.input)
        setattr(builtins, "input", lambda prompt="": "")  # noqa: B010
        stack.callback(trials.restore)
        for cache in trials.program.caches:
            stack.callback(cache.cache_clear)
        with suppress(TimeIsUp):
            found.extend(_search(trials, Brief(*brief)))
    return [[*s.place, s.code, f"{s.seen} {s.advice}"] for s in found if s.place]


def _class_named(named: type | str) -> type | None:
    """There is no live bot to ask if its constructor failed."""
    if isinstance(named, type):
        return named
    for module in list(sys.modules.values()):
        space = getattr(module, "__dict__", {})
        if is_students(space.get("__file__") or "<frozen ") and isinstance(space.get(named), type):
            found: type = space[named]
            return found
    return None


def _search(trials: Trials, brief: Brief) -> Iterator[Sighting]:
    trials.may_probe = brief.may_probe
    trials.must_be_listed = "unlisted" in brief.problems
    broken = [problem for problem in brief.problems if problem != "ruled_out"]
    trials.is_trusted = brief.may_probe and not broken
    # Games that broke off come first, and a careless guess on the way must not end their trials.
    for problems, overlooked in ((broken, COLOUR_OF_HABIT), (brief.problems[len(broken) :], ())):
        trials.overlooked = overlooked
        games, wrong = _survey(trials, brief._replace(problems=problems)) if problems else ([], [])
        if wrong:
            yield from _blame(trials, games, wrong)
            return
    yield from hidden_mistakes(trials, brief.targets)


def _survey(trials: Trials, brief: Brief) -> tuple[list[Trial], list[Trial]]:
    games: list[Trial] = []
    wrong: list[Trial] = []
    if "hang" in brief.problems:
        trials.most_steps = 5 * FEWEST_STEPS
    for seed, target in enumerate(islice(cycle(brief.targets), MOST_GAMES)):
        hangs = sum(game.problem == "hang" for game in wrong)
        is_late = bool(wrong) and trials.share_used() > SURVEY_SHARE
        is_enough = len(wrong) >= ENOUGH_WRONG or hangs >= ENOUGH_HANGS or is_late
        if is_enough and len(games) >= FEWEST_GAMES:
            break
        game = Trial(target, seed) if is_enough else trials.play(target, seed)
        games.append(game)
        error = type(game.error).__name__
        is_as_graded = game.problem != "crash" or (
            error in brief.errors if brief.errors else not game.bot
        )
        if game.problem in brief.problems and is_as_graded:
            wrong.append(game)
    wrong.sort(key=lambda game: (brief.problems.index(game.problem), len(game.history)))
    return games, wrong


def _blame(trials: Trials, games: list[Trial], wrong: list[Trial]) -> Iterator[Sighting]:
    trials.lose_patience()
    if not (sighted := sight(trials, wrong)):
        return
    sighting, ran = sighted
    error = wrong[0].error
    is_a_module = isinstance(error, NameError) and error.name in sys.stdlib_module_names
    is_plain = is_a_module or isinstance(error, OSError | ImportError)
    repair = None
    if not is_plain and sighting.code != "unlisted_guess":
        with suppress(TimeIsUp):
            ran += lines_run(trials, wrong[1:4])
            trials.is_trusted = False
            games.sort(key=lambda game: not game.problem)
            repair = find_repair(
                trials, games, ran, same_openings=sighting.code == "target_dropped"
            )
    if not repair:
        yield sighting
        return
    line = repair.place.number
    proof = f"A small change to line {line} alone put {len(games)} trial games right."
    found = Sighting(sighting.code, f"{sighting.seen} {proof}", repair.place, ADVICE[repair.kind])
    if removal := _removal_in_loop(trials.program, repair):
        seen = f"{sighting.seen} This line changes the list that line {line} loops over."
        yield found._replace(seen=seen, place=removal)
    yield found


def _removal_in_loop(program: Program, repair: Repair) -> Place | None:
    loop = program.statements.get(repair.place)
    if repair.kind != "loop" or not isinstance(loop, ast.For):
        return None
    for node in ast.walk(loop):
        is_removal = isinstance(node, ast.Attribute) and node.attr in ("remove", "discard", "pop")
        if is_removal and ast.unparse(node.value) == ast.unparse(loop.iter):  # type: ignore[attr-defined]
            return Place(repair.place.file, node.lineno)  # type: ignore[attr-defined]
    return None
