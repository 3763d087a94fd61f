"""The two ways for a bot to filter wrongly: it drops the target, or keeps a word that is out."""

import ast
import reprlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from wordypy.diagnosis.colours import Colours
from wordypy.diagnosis.follow import Drop, Follower, Sighting, is_empty
from wordypy.diagnosis.program import Place
from wordypy.diagnosis.trials import TrialGame, Trials, spelled
from wordypy.games import AnyGame, LetterGame
from wordypy.games.patterns import ABSENT, YELLOW
from wordypy.grading.habits import COLOUR_OF_HABIT, disregarded

_NEXT_FOR_HABIT = {
    "dropped_green": "what a green letter tells you about its place",
    "reused_absent": "what an absent letter tells you about a word",
    "ignored_yellow": "what a yellow letter tells you about the rest of the word",
    "retried_yellow": "what a yellow letter tells you about its own place",
}


def dropped(trials: Trials, trial: TrialGame, follower: Follower) -> Sighting | None:
    """Where the target was lost, if the bot went on to have no word left."""
    if not (drop := _drop(trials, trial, follower)):
        return None
    target, clues = trial.target, trial.history[: drop.turn]
    after = f"After {spelled(clues)}" if clues else "Before any feedback"
    act = f"dropped {target} from `{drop.holder}`" if drop.holder else f"turned {target} away"
    if drop.ended:
        act = f"was the last to run in `{drop.ended}`, which gave None for {target}"
    seen = f"The target was {target}. {after}, line {drop.place.number} {act}."
    is_coloured = clues and isinstance(trials.game, LetterGame)
    if is_coloured and (slip := _common_slip(trials, follower, target, *clues[-1], drop.place)):
        return Sighting("target_dropped", seen, *slip)
    statement = trials.program.statements.get(drop.place)
    if isinstance(statement, ast.Assign) and not _compares(statement):
        return Sighting("target_dropped", seen)  # It only hands on what other lines decided.
    advice = f"{target} fits every clue, so try this line on it by hand."
    # The follower has the values as the game left them, so only those of the last turn are true.
    if (
        not drop.holder
        and clues == trial.history
        and (stored := _stored(trials, follower, drop.place))
    ):
        advice = f"{stored}. Check that against the clues, and then the lines that store them."
    return Sighting("target_dropped", seen, drop.place, advice)


def _stored(trials: Trials, follower: Follower, place: Place) -> str:
    """The bot's own values that this line, or a loop round it, works from."""
    loops = trials.program.loops_round(place, ast.For)
    names = {name for each in (place, *loops) for name in follower.names_at(each)}
    clues = sorted(names.intersection(follower.values) - follower.kept_in)
    return " and ".join(
        f"`{name}` was {reprlib.repr(follower.values[name])}" for name in clues if "." in name
    )


def _common_slip(
    trials: Trials, follower: Follower, target: str, guess: str, pattern: str, dropped_at: Place
) -> tuple[Place, str] | None:
    """The line and the advice, if the target was lost in one of three well-known ways."""
    colours = Colours(trials)
    if YELLOW in pattern and (place := colours.treats_yellow_as_absent()):
        return place, (
            f"{guess[pattern.index(YELLOW)]} was yellow in {guess}, and line {place.number} "
            "treats yellow and absent letters alike. Give each a case of its own."
        )
    spare = [letter for letter in _letters(guess, pattern, ABSENT) if letter in target]
    if spare and dropped_at in colours.only_for(ABSENT):
        return colours.takes_in_absent() or dropped_at, (
            f"One {spare[0]} of {guess} had no colour only because the target has no more of "
            "them. Look at the other copies of a letter before you rule it out."
        )
    repeated = [letter for letter in guess if guess.count(letter) > 1]
    for place in follower.ran if repeated else ():
        match trials.program.statements.get(place):
            case ast.Assign(_, ast.Call(ast.Attribute(ast.Name(name), "index" | "find" as method))):
                if isinstance(follower.values.get(name), str):
                    return place, f"{guess} repeats {repeated[0]}, and `{method}` finds the first."
    return None


def _drop(trials: Trials, trial: TrialGame, follower: Follower) -> Drop | None:
    if trial.problem == "crash" and not _ran_out_of_words(trials, trial, follower):
        return None
    emptied = [drop for name, drop in follower.drops.items() if is_empty(follower.values[name])]
    if drop := min(emptied, key=lambda drop: drop.turn, default=None):
        return follower.refusals.get(drop.turn, drop)
    turn = len(trial.history)
    return None if turn in follower.overruled else follower.refusals.get(turn)


def _ran_out_of_words(trials: Trials, trial: TrialGame, follower: Follower) -> bool:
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


def kept(trials: Trials, trial: TrialGame, wrong: Sequence[TrialGame]) -> Sighting:
    """The line that should have ruled out the trial's last guess, if the trace shows one."""
    guess, (clue, why) = trial.guess, _broken_clue(trials.game, trial)
    seen = (
        f"The target was {trial.target}. {spelled([clue])} ruled out {guess}, yet it was guessed."
    )
    seen += f" It {why}." if why else ""
    if any(guess == earlier for earlier, _ in trial.history):
        seen = f"{trial.when} the bot guessed {guess} again."
    if not (habit := _only_habit(trials, wrong)):
        return Sighting("word_kept", seen)
    trials.again(trial, follower := Follower(trials, guess))
    colour, statements = COLOUR_OF_HABIT[habit], trials.program.statements
    narrowing = [place for place in follower.narrowed_at if _compares(statements.get(place))]
    place = Colours(trials).line_for(colour) or (narrowing[0] if len(narrowing) == 1 else None)
    if place and habit in ("reused_absent", "ignored_yellow"):
        place = _reader_of_letters(trials, follower, place, _letters(*clue, colour))
    advice = f"Work out {_NEXT_FOR_HABIT[habit]}, and check that the bot uses it."
    return Sighting("word_kept", seen, place, advice)


def _broken_clue(game: AnyGame, trial: TrialGame) -> tuple[tuple[Any, Any], str]:
    """A clue that rules out the last guess, and how. Yellows come last: many bots ignore them."""
    clues = [clue for clue in trial.history if game.feedback(clue[0], trial.guess) != clue[1]]
    ways = [(clue, *way) for clue in clues for way in disregarded(game, [clue], trial.guess)]
    ways.sort(key=lambda way: COLOUR_OF_HABIT[way[1]] == YELLOW)
    return next(((clue, why) for clue, _, why in ways), (clues[0], ""))


def _only_habit(trials: Trials, wrong: Sequence[TrialGame]) -> str:
    """The commonest habit, if all are of one colour and not merely of forgetting older clues."""
    if not any(dict(disregarded(trials.game, t.history[-1:], t.guess)) for t in wrong):
        return ""
    habits = Counter(h for t in wrong for h in dict(disregarded(trials.game, t.history, t.guess)))
    is_one_colour = len({COLOUR_OF_HABIT[habit] for habit in habits}) == 1
    return max(sorted(habits), key=habits.__getitem__) if is_one_colour else ""


def _reader_of_letters(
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
