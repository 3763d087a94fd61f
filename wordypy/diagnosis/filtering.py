"""The two ways for a bot to filter wrongly: it drops the target, or keeps a word that is out."""

import ast
from collections.abc import Sequence
from typing import Any

from wordypy.diagnosis import colours
from wordypy.diagnosis.follow import Drop, Follower, Lead, Sighting, is_empty
from wordypy.diagnosis.program import BotProgram, Place, head_of
from wordypy.diagnosis.reactions import Reactions
from wordypy.diagnosis.trials import TrialGame, Trials, spelled
from wordypy.diagnosis.unused import other_list, unread_store
from wordypy.games import AnyGame
from wordypy.grading.habits import is_ruled_out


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
    sighting = Sighting("target_dropped", seen, game=TrialGame(target, trial.seed, clues))
    if clues and (lead := colours.why_dropped(trials, target, clues[-1], drop.place)):
        return sighting.at(lead)
    statement = trials.program.statements.get(drop.place)
    if isinstance(statement, ast.Assign) and not _compares(statement):
        # It only hands on what other lines decided.
        advice = f"{target} fits every clue, but this test did not let it in. Try it here by hand."
        test = _test_that_fills(trials.program, drop.place, ast.unparse(statement.value))
        return sighting.at(Lead(test, advice)) if test else sighting
    return sighting.at(Lead(drop.place, f"{target} fits every clue, so try it here by hand."))


def _test_that_fills(program: BotProgram, place: Place, collection: str) -> Place | None:
    """The comparison under which this function adds to the collection, if it has just one."""
    function = program.function_at(place)
    adding = [
        node
        for node in (ast.walk(function.tree) if function else ())
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == collection
    ]
    if len(adding) != 1 or adding[0].attr not in ("append", "add"):
        return None
    tests = program.blocks_round(Place(place.file, adding[0].lineno), ast.If)
    return tests[0] if len(tests) == 1 and _compares(program.statements[tests[0]]) else None


def _drop(trials: Trials, trial: TrialGame, follower: Follower) -> Drop | None:
    if trial.problem == "crash" and not _ran_out_of_words(trials, trial, follower):
        return None
    values = follower.values
    fatal = [drop for name, drop in follower.drops.items() if _is_spent(trial, name, values[name])]
    if drop := min(fatal, key=lambda drop: drop.turn, default=None):
        return follower.refusals.get(drop.turn, drop)
    turn = len(trial.history)
    return None if turn in follower.overruled else follower.refusals.get(turn)


def _is_spent(trial: TrialGame, name: str, words: Any) -> bool:
    """Has this collection no word left, or none but a guess that was ruled out?"""
    if trial.kept_a_word and "." in name and isinstance(words, list | set) and len(words) == 1:
        return trial.guess in words
    return is_empty(words)


def _ran_out_of_words(trials: Trials, trial: TrialGame, follower: Follower) -> bool:
    """Did the bot crash because it had no word left, and not for a reason of the line's own?"""
    if isinstance(trial.error, NameError | AttributeError | TypeError) or not follower.raised_at:
        return False
    named = trials.program.names_at(follower.raised_at)
    return (
        isinstance(trial.error, StopIteration)
        or isinstance(trials.program.statements.get(follower.raised_at), ast.Raise | ast.Assert)
        or is_empty(follower.returned)
        or any(is_empty(follower.values.get(name)) for name in named)
        or any(is_empty(follower.values[name]) for name in follower.drops if "." in name)
    )


def kept(trials: Trials, wrong: Sequence[TrialGame]) -> Sighting:
    """The line that should have ruled out these games' last guesses, or else a function."""
    game, program = trials.game, trials.program
    feedbacks = colours.plain_feedbacks(game) or _some_feedbacks(game, wrong[0])
    reactions = Reactions(trials, feedbacks)
    missed = colours.missed_colours(game, wrong)
    lead = other_list(trials, wrong, reactions)
    lead = lead or unread_store(program, reactions, missed or feedbacks)
    lead = lead or colours.never_true(program, reactions)
    if lead:
        sighting, _ = kept_word(game, [lead.game] if lead.game else wrong, lead.feedback)
        return sighting.at(lead)._replace(is_observed=True)
    if not any(is_ruled_out(game, each.history[-1:], each.guess) for each in wrong):
        advice = "It heeds only the last clue, so look for where the earlier ones are lost."
        return kept_word(game, wrong)[0].at(_lacking_function(trials, reactions, advice))
    lead = colours.line_for(program, reactions, missed)
    sighting, lesson = kept_word(game, wrong, lead.feedback if lead else None)
    advice = f"Work out {lesson}, and check that the bot uses it."
    return sighting.at(
        lead._replace(advice=advice) if lead else _lacking_function(trials, reactions, advice)
    )


def kept_word(
    game: AnyGame, wrong: Sequence[TrialGame], colour: Any = None
) -> tuple[Sighting, str]:
    """A guess that had been ruled out, by this colour if possible, and what the bot must learn."""
    examples = (
        colours.example_of(game, wrong, each)
        for each in sorted(colours.plain_feedbacks(game), key=lambda each: each != colour)
    )
    if example := next(filter(None, examples), None):
        trial, clue, how, lesson = example
        how = f" It {how}."
    else:
        trial, how, lesson = wrong[0], "", "which words that feedback rules out"
        clue = next(each for each in trial.history if is_ruled_out(game, [each], trial.guess))
    seen = f"The target was {trial.target}. {spelled([clue])} ruled out {trial.guess}, "
    seen += f"yet it was guessed.{how}"
    if any(trial.guess == earlier for earlier, _ in trial.history):
        seen = f"{trial.when} the bot guessed {trial.guess} again."
    return Sighting("word_kept", seen, game=trial), lesson


def _some_feedbacks(game: AnyGame, trial: TrialGame) -> list[Any]:
    """Up to three that the first guess could get."""
    opening, answers = trial.history[0][0], game.answers
    targets = [each for each in answers[:: len(answers) // 50 or 1] if each != opening]
    return list(dict.fromkeys(game.feedback(opening, each) for each in targets))[:3]


def _lacking_function(trials: Trials, reactions: Reactions, advice: str) -> Lead | None:
    """The first function whose `if` tells feedbacks apart, or else the one that is told them."""
    parting = [
        place for place in reactions.ran if len(reactions.ran_for(place)) < len(reactions.to)
    ]
    program = trials.program
    tests = [place for place in parting if program.blocks_round(place, ast.If)]
    place = tests[0] if tests else program.start_of_method("record_guess_results", "make_guess")
    return Lead(place, advice, is_function=True) if place else None


def _compares(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Compare) for node in ast.walk(head_of(statement)))
