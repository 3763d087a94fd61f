"""Runs an instructor's own rules. Whatever goes wrong in them is a RulesError, with its line."""

import reprlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from itertools import repeat
from types import FrameType, FunctionType
from typing import Any

from wordypy.errors import RulesError
from wordypy.games import watchdog
from wordypy.games.base import Game, History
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
        self._by_label: dict[str, object] = {}
        # A dataclass looks its module up, so the name must be that of a real one.
        self.names: dict[str, Any] = {"__name__": __name__}
        try:
            exec(compile(file.source, self._code_name, "exec"), self.names)
        except SyntaxError as error:
            raise file.error(f"{error.msg}.", error.lineno) from None
        except (Exception, SystemExit) as error:
            raise self._raised("loading the file", error) from None
        self._check_names()
        self._feedback = self.names["feedback"]

    def _feedback_once(self, guess: str, target: str) -> Any:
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
        answer = self._feedback_once(guess, target)
        if watchdog.is_on and (again := self._feedback_once(guess, target)) != answer:
            raise self.two_answers("feedback", (guess, target), answer, again)
        return answer

    def feedback_for_each(self, guess: str, targets: Sequence[str]) -> list[Any]:
        """The same for many targets, at the speed of the bare function."""
        with suppress(Exception, SystemExit):  # If anything is amiss, the slow way names it.
            answers = list(map(self._feedback, repeat(guess), targets))
            if self._sound.issuperset(answers):
                return answers
        return [self.feedback(guess, target) for target in targets]

    def two_answers(
        self, name: str, arguments: tuple[Any, ...], first: object, second: object
    ) -> RulesError:
        problem = (
            f"gave {first!r}, and then {second!r}. It must depend on its arguments alone: not on "
            "chance, on earlier calls, or on the order of a set."
        )
        return self._returned(name, arguments, problem)

    def why_illegal(self, guess: str, history: History[str, Any]) -> str | None:
        """Where games are judged, this too is asked twice."""
        reason = self._reason_once(guess, history)
        if watchdog.is_on and bool(again := self._reason_once(guess, history)) != bool(reason):
            raise self.two_answers("why_illegal", (guess, list(history)), reason, again)
        return reason and f"{guess} is not allowed. {reason}{'.' if reason[-1].isalnum() else ''}"

    def allowed(self, guesses: Iterable[str], history: History[str, Any]) -> Iterator[str]:
        """The legal ones, as they are wanted, at the speed of the bare function."""
        ask = self.names["why_illegal"]
        for guess in guesses:
            try:
                reason = ask(guess, [*history])
            except (Exception, SystemExit):
                reason = self.why_illegal(guess, history)  # The slow way names the fault.
            if not reason:
                yield guess

    def _reason_once(self, guess: str, history: History[str, Any]) -> str | None:
        try:
            reason = self.names["why_illegal"](guess, list(history))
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
            raise self._returned("why_illegal", (guess, list(history)), problem)
        return reason

    def _check_names(self) -> None:
        for name in _NAMES:
            if name not in self.names:
                for near in get_close_matches(name, self.names.keys() - set(_NAMES), 1, 0.85):
                    raise self._file.error(f"it defines {near}. Did you mean {name}?")
        if "feedback" not in self.names:
            raise self._file.error("it needs a line `def feedback(guess, target):`.")
        for name in ("feedback", "why_illegal"):
            if name in self.names and not isinstance(self.names[name], FunctionType):
                raise self._file.error(f"{name} must be a plain function, with no cache around it.")
        attempts = self.names.get("ATTEMPTS", 1)
        if type(attempts) is not int or attempts < 1:
            raise self._file.error(f"ATTEMPTS must be a whole number above 0, not {attempts!r}.")

    def _check_feedback(self, guess: str, target: str, answer: object) -> None:
        if not _is_feedback(answer):
            wanted = "It must give a string, a whole number, or a plain tuple of those."
        elif self._file.gives_patterns and not is_pattern(answer, len(guess)):
            wanted = "For other words it gives G, Y or a dot for each letter, so it must for these."
        elif (other := self._by_label.setdefault(Game.label(answer), answer)) != answer:
            wanted = f"For other words it gives {other!r}, and the two would be written alike."
        else:
            self._sound.add(answer)
            return
        problem = f"gave {reprlib.repr(answer)}. {wanted}"
        raise self._returned("feedback", (guess, target), problem)

    def _raised(self, call: str, error: BaseException) -> RulesError:
        line, entry = None, error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename == self._code_name:
                line = entry.tb_lineno
            entry = entry.tb_next
        if isinstance(error, watchdog.StuckError):
            return self._file.error(f"{call} {watchdog.NEVER_RETURNED}", line)
        return self._file.error(f"{call} raised {type(error).__name__}: {error}", line)

    def _returned(self, name: str, arguments: tuple[Any, ...], problem: str) -> RulesError:
        """The error for a wrong answer. The call is made again, to see which line returns."""
        lines = []

        def note_line(frame: FrameType, event: str, value: object) -> None:
            if event == "return" and frame.f_code.co_filename == self._code_name:
                lines.append(frame.f_lineno)

        call, profiler = f"{name}{arguments!r}", sys.getprofile()
        sys.setprofile(note_line)
        try:
            self.names[name](*arguments)
        finally:
            sys.setprofile(profiler)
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
