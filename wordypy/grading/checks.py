"""The list of requirements, and the judging of a bot by each in turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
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
_JUDGED_APART = ("loads", "letter", "word_list")  # They need not wait for every game.


class Requirement(NamedTuple):
    """To add a check, write its `judge` in a file of its own, and add a line below."""

    code: str
    title: str
    judge: Callable[[Evidence], Verdict]
    feedback: str | None = None  # It is only for the bots that have this interface.
    required: bool = True
    after: tuple[str, ...] = ("loads",)  # It is skipped if one of these checks has failed.
    suits: Callable[[AnyGame], bool] = lambda game: True  # Does it mean anything in this game?


REQUIREMENTS = [
    Requirement("loads", "The bot loads and makes a first guess", basic.loads),
    Requirement(
        "letter",
        "Its Letter class, if it has one, works like ours",
        basic.letter,
        after=(),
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
        after=("loads", "process_image"),
    ),
]


def check_codes(feedback: str | None, game: AnyGame | None = None) -> tuple[str, ...]:
    """The checks of a bot with this interface, less any that mean nothing in this game."""
    checks = (each for each in REQUIREMENTS if each.feedback in (None, feedback))
    return tuple(each.code for each in checks if game is None or each.suits(game))


CHECK_CODES = check_codes(None)


def judge(evidence: Evidence) -> Checks:
    """The verdict on every requirement."""
    public = evidence.public
    if _fails_only_in_private(evidence):  # That is one mistake, so only `word_list` fails for it.
        evidence = replace(evidence, graded=public, fails_in_private=True)
    checks: list[Check] = []
    for each in _requirements(evidence):
        checks.append(_check(each, evidence, checks))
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


def judge_early(evidence: Evidence, known: Sequence[Check]) -> Iterator[list[Check]]:
    """The checks that the first games settle, one more each time, going on from those `known`."""
    checks = list(known)
    if basic.never_starts(evidence.public):
        return  # It may yet start under another seed.
    for each in _requirements(evidence)[len(checks) :]:
        is_broken = each.code == "legal" and basic.broken_games(evidence.graded)
        if not (each.code in _JUDGED_APART or is_broken):
            return
        checks = [*checks, _check(each, evidence, checks)]
        yield checks


def _fails_only_in_private(evidence: Evidence) -> bool:
    """Could the bot not start on the private list, for a reason that no public game shows?"""
    if not basic.never_starts(evidence.graded) or basic.never_starts(evidence.public):
        return False
    shown = {play.reason for play in evidence.played if play.outcome in basic.BROKEN}
    return not any(play.reason in shown for play in evidence.graded.plays)


def _requirements(evidence: Evidence) -> list[Requirement]:
    settings = evidence.settings
    codes = check_codes(settings.limits.feedback or evidence.public.feedback, settings.game)
    return [each for each in REQUIREMENTS if each.code in codes]


def _check(requirement: Requirement, evidence: Evidence, earlier: Sequence[Check]) -> Check:
    verdict = _verdict(requirement, evidence, earlier)
    return Check(requirement.code, requirement.title, *verdict, requirement.required)


def _verdict(requirement: Requirement, evidence: Evidence, earlier: Sequence[Check]) -> Verdict:
    for check in earlier:
        if check.code in requirement.after and check.status == "failed":
            return Verdict("skipped", f"First fix this: {check.title}.")
    try:
        return requirement.judge(evidence)
    except HasHungError:
        return Verdict("skipped", "The checks stop at the first hang.")
