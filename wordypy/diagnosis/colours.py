"""All that the search knows of colours. A game without them gets nothing from here."""

import ast
from collections.abc import Sequence
from typing import Any

from wordypy.diagnosis.follow import Lead
from wordypy.diagnosis.program import BotProgram, Place
from wordypy.diagnosis.reactions import Reactions
from wordypy.diagnosis.trials import TrialGame, Trials
from wordypy.diagnosis.unused import readers
from wordypy.games import AnyGame
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.grading.habits import COLOUR_OF_HABIT, disregarded, has_colours

_LESSONS = {
    "dropped_green": "what a green letter tells you about its place",
    "reused_absent": "what an absent letter tells you about a word",
    "ignored_yellow": "what a yellow letter tells you about the rest of the word",
    "retried_yellow": "what a yellow letter tells you about its own place",
}


def plain_feedbacks(game: AnyGame) -> list[str]:
    """A feedback that is all of one colour, for each colour. It stands for that colour here.

    Yellow comes last, since many bots leave it until last.
    """
    if not has_colours(game):
        return []
    return [colour * len(game.answers[0]) for colour in (GREEN, ABSENT, YELLOW)]


def missed_colours(game: AnyGame, wrong: Sequence[TrialGame]) -> list[str]:
    """The colours that the last guesses of these games disregard."""
    return [each for each in plain_feedbacks(game) if example_of(game, wrong, each)]


def habits_besides(colour: str) -> list[str]:
    """The habits of disregarding the other colours."""
    return [habit for habit, other in COLOUR_OF_HABIT.items() if other != colour[0]]


def example_of(
    game: AnyGame, wrong: Sequence[TrialGame], colour: Any
) -> tuple[TrialGame, tuple[Any, Any], str, str] | None:
    """A game whose last guess disregards this colour, the clue, how it does so, and the lesson."""
    for trial in wrong:
        for clue in trial.history:
            for habit, how in disregarded(game, [clue], trial.guess):
                if COLOUR_OF_HABIT[habit] == colour[0]:
                    return trial, clue, how, _LESSONS[habit]
    return None


def never_true(program: BotProgram, reactions: Reactions) -> Lead | None:
    """A test that asks whether a Letter, or a part of one, is some text. No colour makes it so."""
    for place in reactions.ran:
        match program.statements.get(place):
            case ast.If(ast.Compare(_, [ast.Eq()], [ast.Constant(str())]), [first, *_]):
                is_of_letter = any(place in each.tests_of_letters for each in reactions.to.values())
                has_run = Place(place.file, first.lineno) in reactions.ran
                if is_of_letter and not has_run and not isinstance(first, ast.Return | ast.Raise):
                    advice = (
                        f"The test on line {place.number} was not true for a letter of any colour. "
                        "Ask a Letter `is_in_correct_place()` or `is_in_word()`."
                    )
                    return Lead(place, advice)
    return None


def line_for(program: BotProgram, reactions: Reactions, missed: Sequence[str]) -> Lead | None:
    """The line that deals with a missed colour alone, if only one of those colours has any."""
    leads = []
    for colour in missed:
        own = [place for place in reactions.ran if reactions.ran_for(place) == [colour]]
        idle = [place for place in own if isinstance(program.statements.get(place), ast.Pass)]
        tests = [place for place in own if _is_a_test(program.statements.get(place))]
        acts = [place for place in own if _acts(program, place)]
        if lines := idle[:1] or tests or acts:
            leads.append(Lead(lines[-1], feedback=colour))
    if len(leads) != 1:
        return None
    [lead] = leads
    reaction = reactions.to[lead.feedback]
    stored = "".join(reaction.stored.get(lead.place, []))
    has_stored_the_clue = set(filter(str.isupper, stored)) == set(reaction.game.history[0][0])
    if has_stored_the_clue and not reactions.stores_words(lead.place):
        reader = next(iter(readers(program, reactions, lead.place)), lead.place)
        return lead._replace(place=reader, is_function=True)
    return lead


def why_dropped(trials: Trials, target: Any, clue: tuple[Any, Any], place: Place) -> Lead | None:
    """Where a letter of the target was taken to be absent, if that is how this line lost it."""
    if not has_colours(trials.game):
        return None
    guess, pattern = clue
    green, absent, yellow = feedbacks = plain_feedbacks(trials.game)
    reactions = Reactions(trials, feedbacks)

    def first_to_act(colours: list[str]) -> Place | None:
        ran = reactions.to[colours[0]].ran
        told = (each for each, method in ran.items() if method != "make_guess")
        own = (each for each in told if reactions.ran_for(each) == colours)
        return next((each for each in own if _acts(trials.program, each)), None)

    both = first_to_act([absent, yellow]) or first_to_act([yellow])
    left_as = {
        each: repr(getattr(reactions.to[each].game.bot, "__dict__", each)) for each in feedbacks
    }
    if YELLOW in pattern and both and left_as[yellow] == left_as[absent] != left_as[green]:
        advice = (
            f"{guess[pattern.index(YELLOW)]} was yellow in {guess}, and line {both.number} "
            "treats yellow and absent letters alike. Give each a case of its own."
        )
        return Lead(both, advice)
    spare = [c for c, mark in zip(guess, pattern, strict=True) if mark == ABSENT and c in target]
    if spare and reactions.ran_for(place) == [absent]:
        advice = (
            f"One {spare[0]} of {guess} had no colour only because the target has no more of "
            "them. Look at the other copies of a letter before you rule it out."
        )
        return Lead(first_to_act([absent]) or place, advice)
    return None


def _acts(program: BotProgram, place: Place) -> bool:
    statement = program.statements.get(place)
    return isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Delete)


def _is_a_test(statement: ast.stmt | None) -> bool:
    """An `if`, or a `return` that works out its answer."""
    if isinstance(statement, ast.Return):
        return not isinstance(statement.value, ast.Constant | ast.Name | None)
    return isinstance(statement, ast.If)
