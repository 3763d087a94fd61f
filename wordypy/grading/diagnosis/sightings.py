"""Replays a game that went wrong under the tracer, and says what was seen."""

import ast
import reprlib
import sys
import traceback
from collections.abc import Sequence
from typing import Any, NamedTuple

from wordypy.games import LetterGame
from wordypy.games.patterns import ABSENT, YELLOW
from wordypy.grading.diagnosis.colours import COLOUR_OF_HABIT, Colours, only_habit
from wordypy.grading.diagnosis.faults import disregarded
from wordypy.grading.diagnosis.follow import Drop, Follower, names_in
from wordypy.grading.diagnosis.program import Place
from wordypy.grading.diagnosis.trials import Trial, Trials
from wordypy.submissions.explain import explain

_NEXT_FOR_HABIT = {
    "dropped_green": "what a green letter tells you about its place",
    "reused_absent": "what an absent letter tells you about a word",
    "ignored_yellow": "what a yellow letter tells you about the rest of the word",
    "retried_yellow": "what a yellow letter tells you about its own place",
}


class Sighting(NamedTuple):
    code: str
    seen: str
    place: Place | None = None  # None if the trace points to no one line.
    advice: str = ""  # It is about `place`, so it is left out if another line is blamed.


def sight(trials: Trials, wrong: Sequence[Trial]) -> tuple[Sighting, list[Place]] | None:
    """What the first game that goes wrong again shows, and the statements that ran in it."""
    for first in wrong:
        follower = Follower(trials, first.target)
        trial = trials.play(first.target, first.seed, follower)
        if trial.problem == first.problem:
            sighting = _explain(trials, trial, follower, wrong)
            if place := _missing_step(trials, trial, sighting, follower):
                advice = f"Line {place.line} ran, and does nothing. Is a step missing there?"
                sighting = sighting._replace(place=place, advice=advice)
            return sighting, list(follower.ran)
    return None


def _missing_step(
    trials: Trials, trial: Trial, sighting: Sighting, follower: Follower
) -> Place | None:
    """The one `pass` that ran, if it is a better guess than the line that the trace gave."""
    program, error = trials.program, trial.error
    is_unset = (
        isinstance(error, NameError)
        or (isinstance(error, AttributeError) and type(error.obj) in program.classes)
    ) and getattr(error, "name", "") not in (*sys.stdlib_module_names, "word_list")
    harmless: list[ast.stmt] = []
    for _, node in program.nodes():
        if isinstance(node, ast.ExceptHandler):
            harmless += node.body
        elif isinstance(node, ast.FunctionDef) and len(node.body) > 1 and not is_unset:
            harmless += [node.body[0], node.body[-1]]  # Left over from a template.
        elif isinstance(node, ast.If) and sighting.place:
            harmless += [block[0] for block in (node.body, node.orelse) if len(block) == 1]
    idle = [
        place
        for place in follower.ran
        if isinstance(node := program.statements.get(place), ast.Pass) and node not in harmless
    ]
    return idle[0] if len(idle) == 1 and (is_unset or sighting.code != "crash") else None


def _explain(trials: Trials, trial: Trial, follower: Follower, wrong: Sequence[Trial]) -> Sighting:
    if trial.problem == "unlisted":
        return _unlisted(trials, trial)
    if not trial.won and (drop := _drop(trial, follower)):
        return _dropped(trials, trial, drop)
    if not trial.history and (sighting := _unsplit(trial, follower)):
        return sighting
    if trial.problem == "crash":
        return _crash(trials, trial, follower)
    if trial.problem in ("illegal", "ruled_out"):
        return _kept(trials, trial, [t for t in wrong if t.problem in ("illegal", "ruled_out")])
    if len(trial.history) in follower.looked_at and (
        trial.problem == "hang" or trial.guess is None
    ):
        # The search is not at fault, and the trace does not show which test is.
        seen = f"{_when(trial)} the bot came to {trial.target}, which fitted, and passed it by."
        return Sighting("target_dropped", seen)
    if trial.problem == "hang":
        return _hang(trials, trial)
    seen = f"{_when(trial)} make_guess gave {reprlib.repr(trial.guess)}, which is no guess."
    place = follower.returned_from
    last = trials.program.statements.get(place) if place else None
    if isinstance(last, ast.Return) and last.value:
        place = follower.set_at.get(ast.unparse(last.value), place)
    return Sighting("no_guess", seen, place, "make_guess must always `return` one guess.")


def _unsplit(trial: Trial, follower: Follower) -> Sighting | None:
    """The bot has the text of its file, but never had a collection of words."""
    if any(name.startswith("self.") for name in follower.kept_in):
        return None
    for name, value in follower.values.items():
        is_text = isinstance(value, str | list) and str(trial.target) in str(value).upper()
        if name.startswith("self.") and is_text:
            seen = f"`{name}` was {reprlib.repr(value)}, which is not a list of words."
            advice = f"Print `{name}` just after this line."
            return Sighting("bad_value", seen, follower.set_at[name], advice)
    return None


def _drop(trial: Trial, follower: Follower) -> Drop | None:
    """Where the target was lost, if the bot went on to have no word left."""
    emptied = [drop for name, drop in follower.drops.items() if _is_empty(follower.values[name])]
    if drop := min(emptied, key=lambda drop: drop.turn, default=None):
        return follower.refusals.get(drop.turn, drop)
    is_searching = trial.problem != "crash" or isinstance(trial.error, StopIteration)
    if is_searching or any(_is_empty(v) for n, v in follower.values.items() if "." not in n):
        return follower.refusals.get(len(trial.history))
    return None


def _dropped(trials: Trials, trial: Trial, drop: Drop) -> Sighting:
    clues = trial.history[: drop.turn]
    after = f"After {_clues(clues)}" if clues else "Before any feedback"
    act = f"removed it from `{drop.holder}`" if drop.holder else "turned it away"
    seen = f"The target was {trial.target}. {after}, line {drop.place.line} {act}."
    if clues and isinstance(trials.game, LetterGame):
        colours, (guess, pattern) = Colours(trials), clues[-1]
        if YELLOW in pattern and (place := colours.treats_yellow_as_absent()):
            advice = (
                f"{guess[pattern.index(YELLOW)]} was yellow in {guess}, and line {place.line} "
                "treats it as absent. Give yellow letters a case of their own."
            )
            return Sighting("target_dropped", seen, place, advice)
        spare = [
            c
            for c, colour in zip(guess, pattern, strict=True)
            if colour == ABSENT and c in trial.target
        ]
        if spare and drop.place in colours.only_for(ABSENT):
            advice = (
                f"One {spare[0]} of {guess} had no colour only because the target has no more of "
                "them. Look at the other copies of a letter before you rule it out."
            )
            return Sighting("target_dropped", seen, colours.takes_in(ABSENT) or drop.place, advice)
    advice = f"{trial.target} fits every clue, so try this line on it by hand."
    # A line such as `self.words = kept` only hands on what other lines decided.
    value = getattr(trials.program.statements.get(drop.place), "value", None)
    return Sighting(
        "target_dropped", seen, None if isinstance(value, ast.Name) else drop.place, advice
    )


def _crash(trials: Trials, trial: Trial, follower: Follower) -> Sighting:
    assert trial.error
    program = trials.program
    headline, *rest = explain(trial.error).splitlines()
    cure = " ".join(line for line in rest if not line.startswith(" "))
    frames = _frames(trials, trial)
    if not frames:  # The call itself failed, so the method's heading is at fault.
        is_of_call = isinstance(trial.error, TypeError)
        headings = (f for f in program.functions if is_of_call and f.tree.name == trial.method)
        place = next((Place(each.file, each.tree.lineno) for each in headings), None)
        seen = f"Calling {trial.method} raised {headline.rstrip('.')}."
        return Sighting("crash", seen, place, cure or "Check its parameters.")
    place = frames[-1]
    seen = f"{_when(trial)} line {place.line} raised {headline.rstrip('.')}."
    if trial.won:
        advice = "The bot is told about its winning guess too, when no other word may be left."
        return Sighting("crash", seen, place, advice)
    if isinstance(trial.error, TypeError | AttributeError | IndexError | ValueError):
        is_of_none = isinstance(trial.error, TypeError | AttributeError)
        for name in sorted(names_in(_heading(program.statements.get(place)))):
            value, origin = follower.values.get(name, ...), follower.set_at.get(name)
            if origin and (value is None if is_of_none else _is_empty(value)):
                state = "None" if value is None else "empty"
                seen += f" `{name}` was {state}, as line {origin.line} had left it."
                return Sighting("bad_value", seen, origin, f"Print `{name}` just after this line.")
    return Sighting("crash", seen, place, cure or "Print the values that this line uses.")


def _hang(trials: Trials, trial: Trial) -> Sighting:
    loops = [
        Place(file, node.lineno)
        for frame in _frames(trials, trial)
        for file, node in trials.program.nodes()
        if isinstance(node, ast.While) and file == frame.file
        if node.lineno <= frame.line <= (node.end_lineno or 0)
    ]
    seen = f"{_when(trial)} {trial.method} went round a loop without end."
    advice = "Check that each round changes something that can end the loop."
    return Sighting("hang", seen, loops[-1] if loops else None, advice)


def _unlisted(trials: Trials, trial: Trial) -> Sighting:
    seen = f"Given a word list without {trial.guess}, the bot guessed it all the same."
    advice = "Take every guess from the file whose path the constructor is given."
    written = (each.name for each in trials.shared if each.holds(trial.guess))
    place = trials.program.assignment_of(next(written, "")) or origin_of(trials, trial, trial.guess)
    return Sighting("unlisted_guess", seen, place, advice)


def origin_of(trials: Trials, trial: Trial, word: str) -> Place | None:
    """The line by which a word came into the bot in this game."""
    follower = Follower(trials, word)
    trials.play(trial.target, trial.seed, follower)
    return follower.arrived_at


def _kept(trials: Trials, trial: Trial, wrong: Sequence[Trial]) -> Sighting:
    game, guess = trials.game, trial.guess
    clue = next(clue for clue in trial.history if game.feedback(clue[0], guess) != clue[1])
    seen = f"The target was {trial.target}. {_clues([clue])} ruled out {guess}, yet it was guessed."
    if any(guess == earlier for earlier, _ in trial.history):
        seen = f"{_when(trial)} the bot guessed {guess} again."
    elif isinstance(game, LetterGame):
        seen += "".join(f" It {why}." for _, why in list(disregarded(*clue, guess))[:1])
    if not isinstance(game, LetterGame):
        return Sighting("word_kept", seen)
    follower = Follower(trials, guess)
    trials.play(trial.target, trial.seed, follower)
    if (habit := only_habit(wrong, trials)) in COLOUR_OF_HABIT:
        narrowing = list(follower.narrowed_at)
        place = Colours(trials).line_for(habit) or (narrowing[0] if len(narrowing) == 1 else None)
        advice = f"Work out {_NEXT_FOR_HABIT[habit]}, and check that the bot uses it."
        return Sighting("word_kept", seen, place, advice)
    return Sighting("word_kept", seen)


def _frames(trials: Trials, trial: Trial) -> list[Place]:
    """The student's lines in the traceback, the innermost last."""
    frames = traceback.walk_tb(trial.error.__traceback__ if trial.error else None)
    places = (Place(frame.f_code.co_filename, line) for frame, line in frames)
    return [place for place in places if place.file in trials.program.files]


def _heading(statement: Any) -> Any:
    """A statement without the block under it."""
    return getattr(statement, "test", None) or getattr(statement, "iter", statement or ast.Pass())


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | tuple | set | frozenset | dict) and not value


def _clues(history: Sequence[tuple[Any, Any]]) -> str:
    return ", ".join(f"{guess} ({getattr(told, 'name', told)})" for guess, told in history)


def _when(trial: Trial) -> str:
    if not trial.history:
        return "Before any feedback,"
    return f"The target was {trial.target}. After {_clues(trial.history)},"
