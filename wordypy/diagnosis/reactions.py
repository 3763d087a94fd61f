"""Compares what a bot does when it is told different feedback on the same first guess."""

import ast
from collections.abc import Sequence
from types import FrameType
from typing import Any

from wordypy.diagnosis.program import Place, value_of
from wordypy.diagnosis.trials import TrialGame, Trials


class Reaction:
    """What a fresh bot did with one feedback, up to its next guess."""

    def __init__(self, trials: Trials, feedback: Any) -> None:
        self.ran: dict[
            Place, str
        ] = {}  # The statements, in order, and the method that led to each.
        self.stored: dict[Place, list[str]] = {}  # What a statement's name held afterwards.
        self.stored_words: set[Place] = set()  # The statements that left a collection of guesses.
        self.tests_of_letters: set[Place] = (
            set()
        )  # The `if`s that name a Letter, or a list of them.
        self._trials = trials
        self._stores_of: dict[FrameType, dict[Place, str]] = {}
        self.game = trials.play(None, 0, self._watch, feedback=feedback)

    def _watch(self, game: TrialGame, frame: FrameType, event: str, value: Any) -> None:
        if not game.history or frame.f_code.co_name.startswith("is_in_"):
            return
        program = self._trials.program
        if event == "line":
            place = program.running(frame)
            self.ran.setdefault(place, game.method)
            if isinstance(program.statements.get(place), ast.If) and any(
                _is_feedback(value_of(name, frame)) for name in program.names_at(place)
            ):
                self.tests_of_letters.add(place)
            if game.method != "make_guess" and (name := stored_name(program.statements.get(place))):
                self._stores_of.setdefault(frame, {})[place] = name
        elif event == "return":
            for place, name in self._stores_of.pop(frame, {}).items():
                held = value_of(name, frame)
                self.stored.setdefault(place, []).append(repr(held))
                if self._trials.has_guesses(held):
                    self.stored_words.add(place)


class Reactions:
    """One bot's reactions, by feedback."""

    def __init__(self, trials: Trials, feedbacks: Sequence[Any]) -> None:
        self.to = {feedback: Reaction(trials, feedback) for feedback in feedbacks}
        self.ran = {place: None for each in self.to.values() for place in each.ran}

    @property
    def is_deaf(self) -> bool:
        """Was the next guess the same, whatever the bot was told?"""
        return len({(repr(each.game.guess), each.game.problem) for each in self.to.values()}) == 1

    def ran_for(self, place: Place) -> list[Any]:
        """The feedbacks after which this statement ran."""
        return [feedback for feedback, each in self.to.items() if place in each.ran]

    def tells_apart(self, place: Place) -> list[Any]:
        """The feedbacks that can be told from the others by what this statement stored."""
        stored = {feedback: each.stored.get(place) for feedback, each in self.to.items()}
        values = list(stored.values())
        if len(values) < 2:
            return []
        if None in values:
            return [feedback for feedback, value in stored.items() if value]
        return [feedback for feedback, value in stored.items() if values.count(value) == 1]

    def stores_words(self, place: Place) -> bool:
        return any(place in each.stored_words for each in self.to.values())


def _is_feedback(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return hasattr(first, "is_in_word")


def stored_name(statement: ast.stmt | None) -> str:
    """The variable or attribute that a statement sets or changes, such as `self.greens`."""
    target: ast.expr
    match statement:
        case ast.Assign([target]) | ast.AugAssign(target) | ast.AnnAssign(target):
            pass
        case ast.Delete([target]) | ast.Expr(ast.Call(ast.Attribute(target))):
            pass
        case _:
            return ""
    while True:
        match target:
            case ast.Subscript(inner) | ast.Call(ast.Attribute(inner)):
                target = inner
            case ast.Name() | ast.Attribute():
                return ast.unparse(target)
            case _:
                return ""
