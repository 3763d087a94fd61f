"""Tries a rules file on some of its words, before any game rests on it.

The first try is in a new Python. Any kind of hang can be ended there, and sets have another order
there, as they will in a bot's process.
"""

import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from itertools import product
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from wordypy.errors import RulesError
from wordypy.files import PACKAGE_FOLDER
from wordypy.games import watchdog
from wordypy.games.guarded_rules import guarded, rules_in
from wordypy.games.patterns import counted_pattern, is_pattern, membership_pattern
from wordypy.games.rules_file import RulesFile

_SAMPLED_WORDS = 40
_TRIAL_GAMES = 5
_LONGEST_TRIAL = 60  # Seconds.
_BOOT = (
    "import sys; sys.path[0] = sys.argv[1]; "
    "from wordypy.games.rules_trial import answer_the_parent; answer_the_parent()"
)


class Answers(NamedTuple):
    """What the two functions gave, by their arguments."""

    feedback: dict[tuple[str, str], Any]
    reasons: dict[tuple[str, tuple[tuple[str, Any], ...]], str | None]


def tried(file: RulesFile, words: Sequence[str], answers: Sequence[str]) -> RulesFile:
    """The file, with what its feedback is like. Raises RulesError if it is faulty."""
    targets = _spread(answers)
    guesses = list(dict.fromkeys(targets + _spread(words)))
    elsewhere = None if sys.platform == "emscripten" else _ask_a_new_python(file, guesses, targets)
    watchdog.start()
    here = _ask(file, guesses, targets)
    if elsewhere:
        _require_the_same(file, elsewhere, here)
    return file._replace(
        gives_patterns=all(is_pattern(answer, len(words[0])) for answer in here.feedback.values()),
        has_usual_colours=any(
            all(colour(*pair) == answer for pair, answer in here.feedback.items())
            for colour in (membership_pattern, counted_pattern)
        ),
    )


def _spread(words: Sequence[str]) -> list[str]:
    return sorted(words)[:: max(1, len(words) // _SAMPLED_WORDS)]


def _ask(file: RulesFile, guesses: list[str], targets: list[str]) -> Answers:
    """The feedback for each pair. `why_illegal` is asked too, through a few games."""
    rules = rules_in(file)
    answers = Answers({pair: rules.feedback(*pair) for pair in product(guesses, targets)}, {})
    if not rules.why_illegal:
        return answers
    for target in targets[:_TRIAL_GAMES]:
        history: tuple[tuple[str, Any], ...] = ()
        for turn in range(min(rules.attempts, _SAMPLED_WORDS)):
            for guess in guesses:
                answers.reasons[guess, history] = rules.why_illegal(guess, history)
            legal = [guess for guess in guesses if not answers.reasons[guess, history]]
            if not legal or (guess := legal[(turn + len(legal) // 2) % len(legal)]) == target:
                break
            history += ((guess, answers.feedback[guess, target]),)
    return answers


def _require_the_same(file: RulesFile, first: Answers, second: Answers) -> None:
    for pair, answer in first.feedback.items():
        if (again := second.feedback[pair]) != answer:
            raise guarded(file).two_answers("feedback", pair, answer, again)
    for (guess, history), reason in first.reasons.items():
        if bool(again := second.reasons[guess, history]) != bool(reason):
            raise guarded(file).two_answers("why_illegal", (guess, list(history)), reason, again)


def _ask_a_new_python(file: RulesFile, guesses: list[str], targets: list[str]) -> Answers:
    import subprocess

    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    try:
        done = subprocess.run(
            [sys.executable, "-c", _BOOT, os.path.dirname(PACKAGE_FOLDER)],
            input=pickle.dumps((file, guesses, targets)),
            capture_output=True,
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            timeout=_LONGEST_TRIAL,
        )
    except subprocess.TimeoutExpired:
        pairs = len(guesses) * len(targets)
        raise file.error(f"{pairs:,} pairs of words took over {_LONGEST_TRIAL} seconds.") from None
    if done.returncode or not done.stdout:
        raise file.error("Python stopped while it ran them.")
    answers: Answers | RulesError = pickle.loads(done.stdout)
    if isinstance(answers, RulesError):
        raise answers
    return answers


def answer_the_parent() -> None:
    """The main function of the new Python."""
    file, guesses, targets = pickle.load(sys.stdin.buffer)
    channel = sys.stdout.buffer

    def finish(outcome: Answers | RulesError) -> NoReturn:
        channel.write(pickle.dumps(outcome))
        channel.flush()
        os._exit(0)

    def give_up(thread: int, frames: list[FrameType]) -> None:
        code, values = frames[0].f_code, frames[0].f_locals
        arguments = tuple(values.get(name) for name in code.co_varnames[: code.co_argcount])
        call = f"{code.co_name}{arguments!r}" if arguments else "loading the file"
        finish(file.error(f"{call} {watchdog.NEVER_RETURNED}", frames[-1].f_lineno))

    watchdog.start(give_up)
    with redirect_stdout(StringIO()) as printed:
        try:
            answers = _ask(file, guesses, targets)
        except RulesError as error:
            finish(error)
    if printed.getvalue():
        start = printed.getvalue().partition("\n")[0][:60]
        finish(file.error(f"it prints {start!r}, which would land in every report."))
    finish(answers)
