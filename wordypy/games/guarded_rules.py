"""Runs an instructor's own rules. Whatever goes wrong in them is a RulesError, with its line."""

import reprlib
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from itertools import repeat
from types import FrameType, FunctionType
from typing import Any

from wordypy.errors import RulesError
from wordypy.games import watchdog
from wordypy.games.base import History
from wordypy.games.patterns import is_pattern
from wordypy.games.rules import Rules
from wordypy.games.rules_file import RulesFile

_NAMES = ("feedback", "why_illegal", "ATTEMPTS")


class GuardedRules:
    """The functions of a rules file, with each answer checked."""

    def __init__(self, file: RulesFile) -> None:
        self._file = file
        self._code_name = f"{watchdog.RULES_MARK}{file.name}"
        self._sound: set[object] = set()  # Each feedback that has been checked.
        self.names: dict[str, Any] = {"__name__": "rules"}
        try:
            exec(compile(file.source, self._code_name, "exec"), self.names)
        except SyntaxError as error:
            raise file.error(f"{error.msg}.", error.lineno) from None
        except (Exception, SystemExit) as error:
            raise self._raised("loading the file", error) from None
        self._check_names()
        self._feedback, self._why_illegal = self.names["feedback"], self.names.get("why_illegal")

    def feedback_once(self, guess: str, target: str) -> Any:
        try:
            answer = self._feedback(guess, target)
        except (Exception, SystemExit) as error:
            if not (_is_a_word(guess) and _is_a_word(target) and len(guess) == len(target)):
                raise ValueError("feedback needs two words of one length, in capitals.") from None
            raise self._raised(f"feedback({guess!r}, {target!r})", error) from None
        try:
            if answer in self._sound:
                return answer
        except TypeError:
            pass  # It cannot be hashed, which the check below explains.
        self._check_feedback(guess, target, answer)
        return answer

    def feedback(self, guess: str, target: str) -> Any:
        """Where games are judged, each pair is asked twice."""
        answer = self.feedback_once(guess, target)
        if watchdog.is_on and (again := self.feedback_once(guess, target)) != answer:
            raise self.two_answers(guess, target, answer, again)
        return answer

    def feedback_for_each(self, guess: str, targets: Sequence[str]) -> list[Any]:
        """The same for many targets, at the speed of the bare function."""
        with suppress(Exception, SystemExit):  # If anything is amiss, the slow way names it.
            answers = list(map(self._feedback, repeat(guess), targets))
            if self._sound.issuperset(answers):
                return answers
        return [self.feedback(guess, target) for target in targets]

    def two_answers(self, guess: str, target: str, first: object, second: object) -> RulesError:
        problem = (
            f"gave {first!r}, and then {second!r}. It must depend on the two words alone: not on "
            "chance, on earlier calls, or on the order of a set."
        )
        return self._returned(self._feedback, (guess, target), problem)

    def why_illegal(self, guess: str, history: History[str, Any]) -> str | None:
        assert self._why_illegal
        try:
            reason = self._why_illegal(guess, list(history))
        except (Exception, SystemExit) as error:
            if not (_is_a_word(guess) and all(map(_is_a_turn, history))):  # A bot's own mistake.
                raise ValueError(
                    "A guess is a word in capitals, and a history holds (guess, feedback) pairs."
                ) from None
            raise self._raised(f"why_illegal({guess!r}, {list(history)!r})", error) from None
        if not reason:
            return None
        if not isinstance(reason, str):
            problem = f"gave {reprlib.repr(reason)}. It must give a sentence, or else None."
            raise self._returned(self._why_illegal, (guess, list(history)), problem)
        return f"{guess} is not allowed. {reason}"

    def _check_names(self) -> None:
        for name in _NAMES:
            if name not in self.names:
                for near in get_close_matches(name, self.names.keys() - set(_NAMES), 1, 0.85):
                    raise self._file.error(f"it defines {near}. Did you mean {name}?")
        if not isinstance(self.names.get("feedback"), FunctionType):
            raise self._file.error("it needs a line `def feedback(guess, target):`.")
        if not isinstance(self.names.get("why_illegal"), FunctionType | None):
            raise self._file.error("why_illegal must be `def why_illegal(guess, history):`.")
        attempts = self.names.get("ATTEMPTS", 1)
        if type(attempts) is not int or attempts < 1:
            raise self._file.error(f"ATTEMPTS must be a whole number above 0, not {attempts!r}.")

    def _check_feedback(self, guess: str, target: str, answer: object) -> None:
        if not _is_feedback(answer):
            wanted = "It must give a string, a whole number, or a tuple of those."
        elif self._file.gives_patterns and not is_pattern(answer, len(guess)):
            wanted = "For other words it gives G, Y or a dot for each letter, so it must for these."
        else:
            self._sound.add(answer)
            return
        problem = f"gave {reprlib.repr(answer)}. {wanted}"
        raise self._returned(self._feedback, (guess, target), problem)

    def _raised(self, call: str, error: BaseException) -> RulesError:
        line, entry = None, error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename == self._code_name:
                line = entry.tb_lineno
            entry = entry.tb_next
        if isinstance(error, watchdog.StuckError):
            return self._file.error(f"{call} {watchdog.NEVER_RETURNED}", line)
        return self._file.error(f"{call} raised {type(error).__name__}: {error}", line)

    def _returned(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], problem: str
    ) -> RulesError:
        """The error for a wrong answer. The call is made again, to see which line returns."""
        lines = []

        def note_line(frame: FrameType, event: str, value: object) -> None:
            if event == "return" and frame.f_code.co_filename == self._code_name:
                lines.append(frame.f_lineno)

        profiler = sys.getprofile()
        sys.setprofile(note_line)
        try:
            function(*arguments)
        finally:
            sys.setprofile(profiler)
        call = f"{function.__name__}{arguments!r}"
        return self._file.error(f"{call} {problem}", lines[-1] if lines else None)


def _is_a_word(word: object) -> bool:
    return type(word) is str and word != "" and not any(map(str.islower, word))


def _is_feedback(answer: object) -> bool:
    parts = answer if type(answer) is tuple else (answer,)
    return all(type(part) in (str, int, bool) for part in parts)


def _is_a_turn(turn: object) -> bool:
    match turn:
        case (guess, answer):
            return _is_a_word(guess) and _is_feedback(answer)
    return False


guarded = lru_cache(maxsize=16)(GuardedRules)


@lru_cache(maxsize=16)
def rules_in(file: RulesFile) -> Rules:
    guard = guarded(file)
    public = {name: guard.names[name] for name in (*_NAMES, "__doc__") if name in guard.names}
    rules = Rules.from_names(public)
    why_illegal = guard.why_illegal if rules.why_illegal else None
    return replace(rules, feedback=guard.feedback, why_illegal=why_illegal)
