"""Finds which lines deal with which colour, by telling a bot that a guess was all one colour."""

import ast
from types import FrameType
from typing import Any

from wordypy.diagnosis.program import Place
from wordypy.diagnosis.trials import TrialGame, Trials
from wordypy.games.patterns import ABSENT, GREEN, YELLOW


class Colours:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        # For each colour, the statements that ran, in order, and the method that led to each.
        self._ran: dict[str, dict[Place, str]] = {}
        self._kept: dict[str, str] = {}  # What the bot then held.
        for colour in (GREEN, YELLOW, ABSENT):
            self._play(colour)

    def only_for(self, colour: str) -> list[Place]:
        others = [lines for each, lines in self._ran.items() if each != colour]
        return [place for place in self._ran[colour] if not any(place in each for each in others)]

    def treats_yellow_as_absent(self) -> Place | None:
        """The line that acts on yellows, if they leave the bot just as absent letters do."""
        if self._kept[YELLOW] != self._kept[ABSENT]:
            return None
        return self._first_to_take_in(YELLOW, unless=GREEN)

    def takes_in_absent(self) -> Place | None:
        return self._first_to_take_in(ABSENT, unless=GREEN + YELLOW)

    def line_for(self, colour: str) -> Place | None:
        """The line that should have dealt with a clue of this colour."""
        own, statements = self.only_for(colour), self._trials.program.statements
        idle = [place for place in own if isinstance(statements.get(place), ast.Pass)]
        tests = [place for place in own if _is_a_test(statements.get(place))]
        acts = list(filter(self._acts, own))
        # If no line is for this colour alone, the last that tells colours apart has let it by.
        ran = self._ran.values()
        parting = [place for place in self._ran[colour] if any(place not in each for each in ran)]
        return next(reversed(idle[:1] or tests or acts or parting), None)

    def _first_to_take_in(self, colour: str, unless: str) -> Place | None:
        """The first line that acts when the bot is told this colour, but not these others."""
        told = (place for place, method in self._ran[colour].items() if method != "make_guess")
        own = (place for place in told if not any(place in self._ran[each] for each in unless))
        return next(filter(self._acts, own), None)

    def _acts(self, place: Place) -> bool:
        statement = self._trials.program.statements.get(place)
        return isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Delete)

    def _play(self, colour: str) -> None:
        ran = self._ran[colour] = {}

        def watch(trial: TrialGame, frame: FrameType, event: str, value: Any) -> None:
            is_a_getter = frame.f_code.co_name.startswith("is_in_")
            if event == "line" and trial.history and not is_a_getter:
                ran.setdefault(self._trials.program.running(frame), trial.method)

        pattern = colour * len(self._trials.game.answers[0])
        bot = self._trials.play(None, 0, watch, feedback=pattern).bot
        self._kept[colour] = repr(getattr(bot, "__dict__", colour))


def _is_a_test(statement: ast.stmt | None) -> bool:
    """An `if`, or a `return` that works out its answer."""
    if isinstance(statement, ast.Return):
        return not isinstance(statement.value, ast.Constant | ast.Name | None)
    return isinstance(statement, ast.If)
