"""Which lines deal with which colour. The bot is told a guess all in one colour, three times."""

import ast
from collections import Counter
from collections.abc import Sequence
from types import FrameType
from typing import Any

from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.grading.diagnosis.faults import habits_of
from wordypy.grading.diagnosis.program import Place
from wordypy.grading.diagnosis.trials import Trial, Trials

COLOUR_OF_HABIT = {
    "dropped_green": GREEN,
    "reused_absent": ABSENT,
    "ignored_yellow": YELLOW,
    "retried_yellow": YELLOW,
}


class Colours:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        # For each colour, the statements that ran, in order, and the method that led to each.
        self._ran = {colour: self._lines(colour) for colour in (GREEN, YELLOW, ABSENT)}

    def only_for(self, colour: str) -> list[Place]:
        others = [lines for each, lines in self._ran.items() if each != colour]
        return [place for place in self._ran[colour] if not any(place in each for each in others)]

    def treats_yellow_as_absent(self) -> Place | None:
        """The line that acts on yellow and absent letters alike, if none acts on yellow alone."""
        if own := list(filter(self._acts, self.only_for(YELLOW))):
            for_absent = [place.source for place in self.only_for(ABSENT)]
            return own[0] if [place.source for place in own] == for_absent[:1] else None
        shared = (
            place
            for place, method in self._ran[YELLOW].items()
            if place in self._ran[ABSENT] and place not in self._ran[GREEN]
            if method == "record_guess_results" and self._acts(place)
        )
        return next(shared, None)

    def takes_in(self, colour: str) -> Place | None:
        """The first line that acts on this colour alone, when the bot is told it."""
        told = (p for p in self.only_for(colour) if self._ran[colour][p] != "make_guess")
        return next(filter(self._acts, told), None)

    def line_for(self, habit: str) -> Place | None:
        """The line that should have dealt with the clue that this habit disregards."""
        colour, statements = COLOUR_OF_HABIT[habit], self._trials.program.statements
        own = self.only_for(colour)
        if idle := [place for place in own if isinstance(statements.get(place), ast.Pass)]:
            return idle[0]
        tests = [place for place in own if isinstance(statements.get(place), ast.If | ast.Return)]
        if tests := [place for place in tests if not _is_constant_return(statements[place])]:
            return tests[-1]
        if acts := list(filter(self._acts, own)):
            return acts[-1]
        # No line is for this colour, so the last test that tells the colours apart lets it by.
        parting = [
            p for p in self._ran[colour] if any(p not in each for each in self._ran.values())
        ]
        return parting[-1] if parting else None

    def _acts(self, place: Place) -> bool:
        statement = self._trials.program.statements.get(place)
        return isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Delete)

    def _lines(self, colour: str) -> dict[Place, str]:
        ran: dict[Place, str] = {}
        program, target = self._trials.program, self._trials.game.answers[0]

        def watch(trial: Trial, frame: FrameType, event: str, value: Any) -> None:
            is_a_getter = frame.f_code.co_name.startswith("is_in_")
            if event == "line" and trial.history and not is_a_getter:
                place = program.start_of(Place(frame.f_code.co_filename, frame.f_lineno))
                ran.setdefault(place, trial.method)

        self._trials.play(None, 0, watch, feedback=colour * len(target))
        return ran


def only_habit(wrong: Sequence[Trial], trials: Trials) -> str:
    """The one kind of clue that these guesses disregard, even straight after it was given."""
    habits = Counter(h for t in wrong for h in habits_of(trials.game, t.history, t.guess))
    if not any(habits_of(trials.game, trial.history[-1:], trial.guess) for trial in wrong):
        return ""
    is_one_colour = len({COLOUR_OF_HABIT[habit] for habit in habits}) == 1
    return max(sorted(habits), key=habits.__getitem__) if is_one_colour else ""


def _is_constant_return(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Return) and isinstance(statement.value, ast.Constant)
