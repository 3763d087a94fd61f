"""The list of requirements, and the judging of a bot by each in turn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wordypy.games import AnyGame
from wordypy.games.small_games import fair_game
from wordypy.grading import basic_checks as basic
from wordypy.grading import picture_checks
from wordypy.grading.evidence import Evidence, HasHungError, Verdict
from wordypy.grading.results import Check, Checks

_HABITS = {
    "dropped_green": "dropped a green",
    "reused_absent": "reused an absent letter",
    "ignored_yellow": "ignored a yellow",
    "retried_yellow": "retried a yellow in the same place",
    "repeated_guess": "repeated a guess",
}


class Requirement(NamedTuple):
    """To add a check, write its `judge` in a file of its own, and add a line below."""

    code: str
    title: str
    judge: Callable[[Evidence], Verdict]
    feedback: str | None = None  # It is only for the bots that have this interface.
    required: bool = True
    after: str = "loads"  # It is skipped if this check has failed.
    suits: Callable[[AnyGame], bool] = lambda game: True  # Does it mean anything in this game?


REQUIREMENTS = [
    Requirement("loads", "The bot loads and makes a first guess", basic.loads),
    Requirement(
        "letter",
        "Its Letter class, if it has one, meets the contract",
        basic.letter,
        suits=lambda game: game.shows_tiles,
    ),
    Requirement("word_list", "It guesses only from the list that it is given", basic.word_list),
    Requirement("legal", "It plays every game by the rules", basic.legal),
    Requirement(
        "adapts",
        "It uses its feedback, and so beats blind guessing",
        basic.adapts,
        suits=lambda game: fair_game(game) is not None,
    ),
    Requirement("last_feedback", "It takes the feedback for a winning guess", basic.last_feedback),
    Requirement(
        "tuple_to_str",
        "_tuple_to_str writes every colour as #RRGGBB",
        picture_checks.tuple_to_str,
        feedback="picture",
    ),
    Requirement(
        "process_image",
        "_process_image reads every colour, letter and place",
        picture_checks.process_image,
        feedback="picture",
    ),
    Requirement(
        "other_display",
        "It reads pictures of other sizes and colours",
        picture_checks.other_display,
        feedback="picture",
        required=False,
        after="process_image",
    ),
]


def check_codes(feedback: str | None, game: AnyGame | None = None) -> tuple[str, ...]:
    """The checks of a bot with this interface, less any that mean nothing in this game."""
    checks = (each for each in REQUIREMENTS if each.feedback in (None, feedback))
    return tuple(each.code for each in checks if game is None or each.suits(game))


CHECK_CODES = check_codes(None)


def judge(evidence: Evidence) -> Checks:
    public = evidence.public
    settings = evidence.settings
    codes = check_codes(settings.limits.feedback or public.feedback, settings.game)
    checks: list[Check] = []
    for each in (each for each in REQUIREMENTS if each.code in codes):
        verdict = _verdict(each, evidence, checks)
        checks.append(Check(each.code, each.title, *verdict, each.required))
    advice = [
        f"It {_HABITS[fault.code]} in some games. The rules allow that, but it costs wins."
        for fault in evidence.graded.faults
        if fault.code in _HABITS and not basic.broken_games(evidence.graded)
    ]
    messages = public.messages[public.status == "not_loaded" :]
    return Checks(
        public.name,
        checks,
        advice,
        public.isolation,
        messages,
        public.doubts,
        public.causes,
        public.bot,
        public.search_error,
    )


def _verdict(requirement: Requirement, evidence: Evidence, earlier: Sequence[Check]) -> Verdict:
    for check in earlier:
        if check.code in ("loads", requirement.after) and check.status == "failed":
            return Verdict("skipped", f"First fix this: {check.title}.")
    try:
        return requirement.judge(evidence)
    except HasHungError:
        return Verdict("skipped", "The checks stop at the first hang.")
