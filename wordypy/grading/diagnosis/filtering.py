"""The two ways for a bot to filter wrongly: it drops the target, or keeps a word that is out."""

import ast
from collections.abc import Sequence

from wordypy.games import LetterGame
from wordypy.games.patterns import ABSENT, YELLOW
from wordypy.grading.diagnosis.colours import COLOUR_OF_HABIT, Colours, only_habit
from wordypy.grading.diagnosis.faults import disregarded
from wordypy.grading.diagnosis.follow import Drop, Follower, Sighting, is_empty
from wordypy.grading.diagnosis.program import Place
from wordypy.grading.diagnosis.trials import Trial, Trials, spelled

_NEXT_FOR_HABIT = {
    "dropped_green": "what a green letter tells you about its place",
    "reused_absent": "what an absent letter tells you about a word",
    "ignored_yellow": "what a yellow letter tells you about the rest of the word",
    "retried_yellow": "what a yellow letter tells you about its own place",
}


def dropped(trials: Trials, trial: Trial, follower: Follower) -> Sighting | None:
    """Where the target was lost, if the bot went on to have no word left."""
    if not (drop := _drop(trials, trial, follower)):
        return None
    clues = trial.history[: drop.turn]
    after = f"After {spelled(clues)}" if clues else "Before any feedback"
    act = f"dropped it from `{drop.holder}`" if drop.holder else "turned it away"
    if drop.ended:
        act = f"was the last to run in `{drop.ended}`, which gave None for it"
    seen = f"The target was {trial.target}. {after}, line {drop.place.number} {act}."
    if clues and isinstance(trials.game, LetterGame):
        colours, (guess, pattern) = Colours(trials), clues[-1]
        if YELLOW in pattern and (place := colours.treats_yellow_as_absent()):
            advice = (
                f"{guess[pattern.index(YELLOW)]} was yellow in {guess}, and line {place.number} "
                "treats it as absent. Give yellow letters a case of their own."
            )
            return Sighting("target_dropped", seen, place, advice)
        spare = [c for c in _letters(guess, pattern, ABSENT) if c in trial.target]
        if spare and drop.place in colours.only_for(ABSENT):
            advice = (
                f"One {spare[0]} of {guess} had no colour only because the target has no more of "
                "them. Look at the other copies of a letter before you rule it out."
            )
            return Sighting("target_dropped", seen, colours.takes_in(ABSENT) or drop.place, advice)
    statement = trials.program.statements.get(drop.place)
    if isinstance(statement, ast.Assign) and not _compares(statement):
        return Sighting("target_dropped", seen)  # It only hands on what other lines decided.
    advice = f"{trial.target} fits every clue, so try this line on it by hand."
    return Sighting("target_dropped", seen, drop.place, advice)


def _drop(trials: Trials, trial: Trial, follower: Follower) -> Drop | None:
    if trial.problem == "crash" and not _is_for_want_of_words(trials, trial, follower):
        return None
    emptied = [drop for name, drop in follower.drops.items() if is_empty(follower.values[name])]
    if drop := min(emptied, key=lambda drop: drop.turn, default=None):
        return follower.refusals.get(drop.turn, drop)
    turn = len(trial.history)
    return None if turn in follower.overruled else follower.refusals.get(turn)


def _is_for_want_of_words(trials: Trials, trial: Trial, follower: Follower) -> bool:
    """Did the bot crash because it had no word left, and not for a reason of the line's own?"""
    if isinstance(trial.error, NameError | AttributeError | TypeError) or not follower.raised_at:
        return False
    return (
        isinstance(trial.error, StopIteration)
        or isinstance(trials.program.statements.get(follower.raised_at), ast.Raise | ast.Assert)
        or is_empty(follower.returned)
        or any(
            is_empty(follower.values.get(name)) for name in follower.names_at(follower.raised_at)
        )
        or any(is_empty(follower.values[name]) for name in follower.drops if "." in name)
    )


def kept(trials: Trials, trial: Trial, wrong: Sequence[Trial]) -> Sighting:
    """The line that should have ruled out the trial's last guess, if the trace shows one."""
    game, guess = trials.game, trial.guess
    clue = next(clue for clue in trial.history if game.feedback(clue[0], guess) != clue[1])
    seen = (
        f"The target was {trial.target}. {spelled([clue])} ruled out {guess}, yet it was guessed."
    )
    if any(guess == earlier for earlier, _ in trial.history):
        seen = f"{trial.when} the bot guessed {guess} again."
    elif isinstance(game, LetterGame):
        seen += "".join(f" It {why}." for _, why in list(disregarded(*clue, guess))[:1])
    if not (habit := only_habit(wrong, trials)):
        return Sighting("word_kept", seen)
    follower = Follower(trials, guess)
    trials.play(trial.target, trial.seed, follower)
    narrowing = [
        place for place in follower.narrowed_at if _compares(trials.program.statements.get(place))
    ]
    place = Colours(trials).line_for(habit) or (narrowing[0] if len(narrowing) == 1 else None)
    if place and habit in ("reused_absent", "ignored_yellow"):
        place = _past_the_store(trials, follower, place, _letters(*clue, COLOUR_OF_HABIT[habit]))
    advice = f"Work out {_NEXT_FOR_HABIT[habit]}, and check that the bot uses it."
    return Sighting("word_kept", seen, place, advice)


def _past_the_store(
    trials: Trials, follower: Follower, place: Place, letters: list[str]
) -> Place | None:
    """If this line duly stored the letters, the fault is in the line that tests for them."""
    statements = trials.program.statements
    for name in follower.names_at(place):
        store = follower.values.get(name)
        if (
            name.startswith("self.")
            and isinstance(store, str | list | set | dict)
            and not isinstance(statements.get(place), ast.If | ast.Return)
            and all(letter in store for letter in letters)
        ):
            aliases = {name for name, value in follower.values.items() if value is store}
            tests = (
                p for p in reversed(follower.ran) if p != place and _compares(statements.get(p))
            )
            return next((test for test in tests if aliases & follower.names_at(test)), None)
    return place


def _letters(guess: str, pattern: str, colour: str) -> list[str]:
    return [letter for letter, given in zip(guess, pattern, strict=True) if given == colour]


def _compares(statement: ast.stmt | None) -> bool:
    tree = getattr(statement, "test", statement) or ast.Pass()
    return any(isinstance(node, ast.Compare) for node in ast.walk(tree))
