"""Replays a game that went wrong under the tracer, and says what was seen."""

import ast
import reprlib
import sys
import traceback
from collections.abc import Sequence

from wordypy.diagnosis.filtering import dropped, kept
from wordypy.diagnosis.follow import Follower, Lead, Sighting, is_empty
from wordypy.diagnosis.program import Place
from wordypy.diagnosis.reactions import stored_name
from wordypy.diagnosis.trials import TrialGame, Trials
from wordypy.submissions.explain import explain


def sight(trials: Trials, wrong: Sequence[TrialGame]) -> tuple[Sighting, list[Place]] | None:
    """What the first game that goes wrong again shows, and the statements that ran in it."""
    for first in wrong:
        follower = Follower(trials, first.target)
        trial = trials.again(first, follower)
        if trial.problem == first.problem:
            sighting = _explain(trials, trial, follower, wrong)
            sighting = sighting._replace(game=sighting.game or trial)
            if not sighting.is_observed and (
                place := _missing_step(trials, trial, sighting, follower)
            ):
                advice = f"Line {place.number} ran, and does nothing. Is a step missing there?"
                sighting = sighting.at(Lead(place, advice))._replace(is_certain=False)
            return sighting, list(follower.ran)
    return None


def _missing_step(
    trials: Trials, trial: TrialGame, sighting: Sighting, follower: Follower
) -> Place | None:
    """The one `pass` that ran, if it is a better guess than the line that the trace gave."""
    program, error = trials.program, trial.error
    is_unset = (
        isinstance(error, NameError)
        or (isinstance(error, AttributeError) and type(error.obj) in program.classes)
    ) and getattr(error, "name", "") not in sys.stdlib_module_names
    has_line = sighting.place and not sighting.is_function
    harmless: list[ast.stmt] = []  # Places where a `pass` is usual.
    for _, node in program.nodes():
        if isinstance(node, ast.ExceptHandler):
            harmless += node.body
        elif isinstance(node, ast.FunctionDef) and len(node.body) > 1 and not is_unset:
            harmless += [node.body[0], node.body[-1]]  # Left over from a template.
        elif isinstance(node, ast.If) and has_line and sighting.code != "bad_value":
            harmless += [block[0] for block in (node.body, node.orelse) if len(block) == 1]
    idle = [
        place
        for place in follower.ran
        if isinstance(node := program.statements.get(place), ast.Pass) and node not in harmless
    ]
    is_likelier = is_unset or sighting.code != "crash" or not sighting.place
    return idle[0] if len(idle) == 1 and is_likelier else None


def _explain(
    trials: Trials, trial: TrialGame, follower: Follower, wrong: Sequence[TrialGame]
) -> Sighting:
    if trial.problem == "unlisted":
        return _unlisted(trials, trial)
    if trial.problem == "forbidden":
        seen = f"{trial.when} the bot guessed {trial.guess}. The rules forbid that: {trial.error}"
        advice = "A guess can fit every clue, and still break a rule."
        place = trials.program.start_of_method("make_guess")
        return Sighting("forbidden_guess", seen, place, advice, is_function=True)
    if not trial.won and (sighting := dropped(trials, trial, follower)):
        return sighting
    if not trial.history and (sighting := _text_for_list(trial, follower)):
        return sighting
    if trial.problem == "crash":
        return _crash(trials, trial, follower)
    if trial.kept_a_word:
        return kept(trials, [each for each in wrong if each.kept_a_word])
    sighting = (
        _hang(trials, trial) if trial.problem == "hang" else _no_guess(trials, trial, follower)
    )
    is_empty_handed = trial.problem == "hang" or trial.guess is None
    if is_empty_handed and len(trial.history) in follower.looked_at:
        # The search came to the target, so a test is at fault, and the trace does not show which.
        return sighting._replace(is_function=True)
    return sighting


def _no_guess(trials: Trials, trial: TrialGame, follower: Follower) -> Sighting:
    seen = f"{trial.when} make_guess gave {reprlib.repr(trial.guess)}, which is no guess."
    place = follower.returned_from
    last = trials.program.statements.get(place) if place else None
    if isinstance(last, ast.Return) and last.value:
        place = follower.set_at.get(ast.unparse(last.value), place)
    has_run_out = isinstance(last, ast.For | ast.While | ast.If)
    advice = "make_guess must always `return` one guess."
    return Sighting("no_guess", seen, place, advice, is_function=has_run_out)


def _text_for_list(trial: TrialGame, follower: Follower) -> Sighting | None:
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


def _crash(trials: Trials, trial: TrialGame, follower: Follower) -> Sighting:
    assert trial.error
    program, error = trials.program, trial.error
    headline, *rest = explain(error).splitlines()
    cure = " ".join(line for line in rest if not line.startswith(" "))
    frames = _frames(trials, trial)
    if not frames:  # The call itself failed, so the method's heading is at fault.
        is_of_call = isinstance(error, TypeError)
        place = program.start_of_method(trial.method) if is_of_call else None
        seen = f"Calling {trial.method} raised {headline.rstrip('.')}."
        return Sighting("crash", seen, place, cure or "Check its parameters.", is_certain=True)
    place = frames[-1]
    seen = f"{trial.when} line {place.number} raised {headline.rstrip('.')}."
    if trial.won:
        advice = "The bot is told about its winning guess too, when no other word may be left."
        return Sighting("crash", seen, place, advice)
    if isinstance(program.statements.get(place), ast.Raise | ast.Assert) and trial.history:
        return Sighting("crash", seen)  # The bot's own check, so the fault is elsewhere.
    if isinstance(error, TypeError | AttributeError | IndexError | ValueError):
        is_of_none = isinstance(error, TypeError | AttributeError)
        named = program.names_at(place)
        for name, origin in follower.set_at.items():
            value = follower.values[name]
            if name in named and (value is None if is_of_none else is_empty(value)):
                state = "None" if value is None else "empty"
                seen += f" `{name}` was {state}, as line {origin.number} had left it."
                return Sighting("bad_value", seen, origin, "Print the value that it gives.")
    unset = getattr(error, "name", "") if isinstance(error, AttributeError | NameError) else ""
    made_at = follower.set_at.get(unset)
    is_made = made_at and stored_name(program.statements.get(made_at)) == unset
    if made_at and is_made and program.function_at(made_at) is not program.function_at(place):
        advice = (
            f"Line {made_at.number} sets `{unset}`, but a name without `self.` is forgotten "
            "when its function ends."
        )
        return Sighting("crash", seen, made_at, advice, is_observed=True)
    is_a_module = isinstance(error, NameError) and error.name in sys.stdlib_module_names
    is_certain = is_a_module or isinstance(error, OSError | ImportError)
    return Sighting("crash", seen, place, cure or "Print the values that it uses.", is_certain)


def stuck_in(trials: Trials, trial: TrialGame) -> Place | None:
    """The innermost `while` loop that a move which hung was in."""
    frames = _frames(trials, trial)
    loops = [loop for frame in frames for loop in trials.program.blocks_round(frame, ast.While)]
    return loops[-1] if loops else None


def _hang(trials: Trials, trial: TrialGame) -> Sighting:
    seen = f"{trial.when} {trial.method} kept going round a loop, and had to be stopped."
    advice = "Check that each round changes something that can end the loop."
    return Sighting("hang", seen, stuck_in(trials, trial), advice)


def _unlisted(trials: Trials, trial: TrialGame) -> Sighting:
    seen = f"Given a word list without {trial.guess}, the bot guessed it all the same."
    advice = "Take every guess from the file whose path the constructor is given."
    written = (each.name for each in trials.shared if each.holds(trial.guess))
    place = trials.program.assignment_of(next(written, "")) or origin_of(trials, trial, trial.guess)
    return Sighting("unlisted_guess", seen, place, advice, is_certain=True)


def origin_of(trials: Trials, trial: TrialGame, word: str) -> Place | None:
    """The line by which a word came into the bot in this game."""
    trials.again(trial, follower := Follower(trials, word))
    return follower.arrived_at


def _frames(trials: Trials, trial: TrialGame) -> list[Place]:
    """The student's lines in the traceback, the innermost last."""
    frames = traceback.walk_tb(trial.error.__traceback__ if trial.error else None)
    places = (Place(frame.f_code.co_filename, line) for frame, line in frames)
    return [place for place in places if place.file in trials.program.files]
