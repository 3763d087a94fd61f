"""Follows one word through a game, line by line: who holds it, who tests it, and who drops it."""

import ast
import io
from types import FrameType
from typing import Any, NamedTuple

from wordypy.diagnosis.program import Place
from wordypy.diagnosis.trials import TrialGame, Trials

_COLLECTIONS = (list, tuple, set, frozenset, dict)


class Lead(NamedTuple):
    """A line that some evidence points to, and what to tell the student of it."""

    place: Place
    advice: str = ""
    game: TrialGame | None = None  # The one that showed it, if not all did.
    feedback: Any = None  # The one that the line deals with, if it is only one.
    is_function: bool = False  # Is only the function round the line meant?


class Sighting(NamedTuple):
    """What was seen in a game that went wrong."""

    code: str
    seen: str
    place: Place | None = None  # None if the trace points to no one line.
    advice: str = ""  # It is about `place`, so it is left out if a repair is found.
    is_certain: bool = False  # Is the line known to be at fault, and not only where a fault showed?
    is_observed: bool = False  # Was the line seen to be odd? Then only a sure repair overrules it.
    is_function: bool = False
    game: TrialGame | None = None  # The one that `seen` quotes.

    def at(self, lead: Lead | None) -> "Sighting":
        """The same sighting, put down to this lead."""
        if not lead:
            return self
        return self._replace(place=lead.place, advice=lead.advice, is_function=lead.is_function)


class Drop(NamedTuple):
    """Where the word left a collection, or was turned away by a test."""

    place: Place
    turn: int  # How many guesses the bot had been told about.
    holder: str = ""  # The collection that the word left, if it left one.
    ended: str = ""  # The function that was asked about the word, if it came to no `return`.


class Follower:
    """A watcher of trial games. Names are as the student writes them, such as `self.words`."""

    def __init__(self, trials: Trials, word: Any) -> None:
        self.ran: dict[Place, None] = {}  # In the order that they first ran.
        self.last: Place | None = None  # The statement that is running.
        self.returned_from: Place | None = None  # Where make_guess last returned.
        self.returned: Any = ...  # What a function of the student's last returned.
        self.raised_at: Place | None = None  # Where the last exception began.
        self.values: dict[str, Any] = {}
        self.set_at: dict[str, Place] = {}  # Where each name last changed.
        self.drops: dict[str, Drop] = {}  # For each collection that has lost the word.
        self.kept_in: set[str] = set()  # The collections that hold the word, or once did.
        self.arrived_at: Place | None = None  # Where the word first came into the bot.
        self.refusals: dict[int, Drop] = {}  # By turn, the first test that turned the word away.
        self.overruled: set[int] = set()  # The turns in which a short list took it in after that.
        self.looked_at: set[int] = set()  # The turns in which make_guess came to the word.
        self._trials = trials
        self._returned_at: Place | None = None
        self._is_raising = False  # A function that an exception ends seems to return None.
        self._forms = {form + end for form in (str(word), str(word).lower()) for end in ("", "\n")}
        self._marks: dict[str, tuple[int, int]] = {}  # The identity and size of each value.
        self._test: tuple[Place, Any] | None = None  # An `if` on the word, which is being decided.

    def __call__(self, trial: TrialGame, frame: FrameType, event: str, value: Any) -> None:
        program, variables = self._trials.program, frame.f_locals
        place = program.running(frame)
        turn = len(trial.history)
        if self.last:
            for name, each in named_values(trial, frame).items():
                self._note_value(name, each, self.last, turn)
        own = {name for name, each in variables.items() if self._is_the_word(each)}
        if event == "exception" and not self._is_raising:
            self.raised_at = place
        self._is_raising = event == "exception" or (self._is_raising and event == "return")
        if own and trial.method == "make_guess":
            self.looked_at.add(turn)
        if event == "line":
            self._note_test(place, own, turn)
            self.ran[place], self._returned_at = None, None
            self.last = place
        elif event == "return" and not self._is_raising:
            self._note_return(frame, value, own, turn)

    def _note_value(self, name: str, value: Any, place: Place, turn: int) -> None:
        size = len(value) if isinstance(value, _COLLECTIONS) else -1
        before, self._marks[name] = self._marks.get(name), (id(value), size)
        if before == self._marks[name]:
            return
        # A value that a helper has just given comes from the helper's own line.
        given_at = self._returned_at if value is self.returned else None
        self.set_at.pop(name, None)  # So that they stay in the order of their changes.
        self.values[name], self.set_at[name] = value, given_at or place
        holds = self._holds(value)
        if not self.arrived_at and (holds or self._is_another_file(value)):
            self.arrived_at = place
        if size < 0:
            return
        if holds:
            self.kept_in.add(name)
            if size < len(self._trials.game.answers):  # A fresh start does not undo the loss.
                self.drops.pop(name, None)
                self.overruled |= {turn} & self.refusals.keys()
        elif name in self.kept_in:
            self.drops.setdefault(name, Drop(place, turn, name))

    def _note_return(self, frame: FrameType, value: Any, own: set[str], turn: int) -> None:
        """`own` has the variables that hold the word."""
        program, code, caller = self._trials.program, frame.f_code, frame.f_back
        place = program.running(frame)
        self.returned, self._returned_at = value, place
        if not self.arrived_at and self._holds(value):
            self.arrived_at = place
        if code.co_name == "make_guess":
            self.returned_from = place
        if not caller or caller.f_code.co_filename not in program.files:
            return
        self.last = program.running(caller)
        is_used = not isinstance(program.statements.get(self.last), ast.Expr)
        is_about_the_word = own.intersection(code.co_varnames[: code.co_argcount])
        if is_used and is_about_the_word and (value is None or value is False):
            ended = "" if isinstance(program.statements.get(place), ast.Return) else code.co_name
            self.refusals.setdefault(turn, Drop(place, turn, ended=ended))

    def _note_test(self, place: Place, own: set[str], turn: int) -> None:
        statement = self._trials.program.statements.get(place)
        if self._test and self._test[0] != place:
            tested, node = self._test
            self._test = None
            if statement is node.body[0] and _turns_away(node.body):
                self.refusals.setdefault(turn, Drop(tested, turn))
        if isinstance(statement, ast.If) and own & self._trials.program.names_at(place):
            self._test = place, statement

    def _is_the_word(self, value: Any) -> bool:
        return isinstance(value, str) and value in self._forms

    def _holds(self, value: Any) -> bool:
        if isinstance(value, _COLLECTIONS):
            return self._has_words(value) and any(map(self._is_the_word, value))
        return self._is_the_word(value)

    def _has_words(self, collection: Any) -> bool:
        first = next(iter(collection), None)
        return isinstance(first, str) and len(first) > 1

    def _is_another_file(self, value: Any) -> bool:
        return isinstance(value, io.TextIOWrapper) and value.name != self._trials.word_file


def is_empty(value: Any) -> bool:
    return isinstance(value, _COLLECTIONS) and not value


def named_values(trial: TrialGame, frame: FrameType) -> dict[str, Any]:
    """The bot's attributes and the running function's variables, as the student names them."""
    variables = frame.f_locals
    bot = variables.get("self") if trial.bot is None else trial.bot
    attributes = {f"self.{name}": each for name, each in getattr(bot, "__dict__", {}).items()}
    return attributes | dict(variables)


def _turns_away(body: list[ast.stmt]) -> bool:
    """Does this block answer False, skip the word, or remove it?"""
    for statement in body:
        value = getattr(statement, "value", None)
        method = getattr(getattr(value, "func", None), "attr", "")
        if method in ("remove", "discard") or getattr(value, "value", None) is False:
            return True
    return isinstance(body[0], ast.Continue | ast.Break)
