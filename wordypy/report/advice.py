"""Chooses the one thing that a student should look at first, and the next step."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from wordypy.engine import Play
from wordypy.games import AnyGame
from wordypy.grading.basic_checks import BROKEN, broken_games
from wordypy.grading.results import Cause, Check, Checks, Fault, Result
from wordypy.report import parts
from wordypy.report.blocks import Block, Heading, Paragraph
from wordypy.report.wording import FAULTS, OUTCOMES

# Causes are found in the games, so they do not explain a check that is judged on something else.
_JUDGED_ON_GAMES = ("loads", "legal", "adapts")
_MEND_THE_ERROR = "Fix what that message names, and try again."


@dataclass(frozen=True)
class Headline:
    """What a report leads with."""

    blocks: list[Block]
    next_step: str
    # What the blocks show, so that the rest of the report need not show it again.
    cause: Cause | None = None
    check: Check | None = None
    target: Any = None  # Of a game that was graded.
    extra: list[Block] = field(default_factory=list)  # To follow them, if there is room.


def to_fix(checks: Checks | None, withheld: Collection[str] = ()) -> list[Check]:
    """The failed checks that keep a bot from passing. Those that a student can run come first."""
    if not checks or checks.passed:
        return []
    failed = [check for check in checks.checks if check.status == "failed"]
    if any(check.required for check in failed):
        failed = [check for check in failed if check.required]
    else:  # A requirement was skipped. If it does not say what to do, the failed check is why.
        failed = [check for check in checks.checks if check.required and check.hint] or failed
    return sorted(failed, key=lambda check: check.code in withheld)


def lead_of_checks(
    checks: Checks, causes: Sequence[Cause], game: AnyGame, withheld: Collection[str] = ()
) -> Headline | None:
    """The first failed check, or the cause that explains it. None if no check is to be fixed."""
    if not (failed := to_fix(checks, withheld)):
        return None
    for check in failed:
        if causes and check.code in _JUDGED_ON_GAMES:
            seen: list[Block] = [Heading("What was seen"), parts.shortened(check.reason)]
            return lead_of_cause(causes[0], game, seen)
    check = failed[0]
    step = check.hint or "Fix what that test found, and try again."
    if check.code in withheld:
        step = (
            "You cannot run the test that failed. Read its name and the handout again, and try "
            "your code on unusual inputs."
        )
    blocks: list[Block] = [Heading(f"Failed: {check.title}"), parts.shortened(check.reason)]
    is_whole = parts.shortened(check.reason).text == check.reason
    picture = parts.misread_picture(check.misread)
    return Headline(blocks, step, check=check if is_whole else None, extra=picture)


def lead_of_cause(cause: Cause, game: AnyGame, otherwise: Sequence[Block] = ()) -> Headline:
    """`otherwise` shows the mistake, if the cause has no trial game or picture of its own."""
    step = f"Fix {parts.place_of(cause)}, and try again."
    if cause.function:
        step = f"Add what `{cause.function}` lacks, and try again."
    # Each graded game starts afresh, so none of them shows what one game leaves for the next.
    extra = [] if cause.guesses or cause.code == "shared_state" else list(otherwise)
    extra = parts.misread_picture(cause.misread) or extra
    return Headline(parts.cause_blocks(cause, game), step, cause, extra=extra)


def lead_of_result(result: Result, game: AnyGame) -> Headline:
    """The likeliest cause, or else the game that shows the worst that went wrong."""
    if result.status == "not_loaded":
        error: list[Block] = [parts.shortened(text) for text in result.messages[:1]]
        if result.causes:
            return lead_of_cause(result.causes[0], game, [Heading("The error"), *error])
        return Headline(error, _MEND_THE_ERROR)
    lost = telling_loss(result)
    shown = lost_game(game, lost) if lost else []
    if result.causes:
        return lead_of_cause(result.causes[0], game, shown)
    if lost and lost.outcome in BROKEN:
        return Headline(shown, _MEND_THE_ERROR, target=lost.target)
    if broken_games(result):
        return Headline([], "Run `wordypy check` on your file, to see a game that goes wrong.")
    if result.partial:
        return Headline([], "Make the bot quicker: use each clue once, and keep what is left.")
    if result.faults:
        fault = result.faults[0]
        return Headline(
            fault_blocks(fault, result, game), FAULTS[fault.code].advice, target=fault.target
        )
    if result.losses:
        step = "Prefer guesses that rule out the most answers, whatever their feedback."
        return Headline(shown, step, target=lost and lost.target)
    return Headline([], "It won every game. To win sooner, prefer guesses that rule out the most.")


def telling_loss(result: Result) -> Play | None:
    """The shortest game that broke off, or else one that shows the worst habit, or any lost one."""
    lost = [play for play in result.plays if play.outcome not in ("won", "unplayed")]
    if broken := [play for play in lost if play.outcome in BROKEN]:
        commonest = next(outcome for outcome in result.losses if outcome in BROKEN)
        return min(broken, key=lambda play: (play.outcome != commonest, len(play.guesses)))
    habitual = [fault.target for fault in result.faults[:1]]
    return min(lost, key=lambda play: play.target not in habitual, default=None)


def lost_game(game: AnyGame, play: Play) -> list[Block]:
    title = Heading(f"{OUTCOMES[play.outcome]} with the target {play.target}")
    blocks = [title, *parts.game_rows(game, play)]
    if play.guesses:
        blocks += parts.colour_key(game)
    return [*blocks, parts.shortened(play.reason, 7)] if play.reason else blocks


def fault_blocks(fault: Fault, result: Result, game: AnyGame) -> list[Block]:
    """A habit, with the game that shows it if the result has that game."""
    tally = f"{parts.games(fault.count)}, {fault.lost:,} of them lost"
    blocks: list[Block] = [Heading(f"{FAULTS[fault.code].title}: {tally}")]
    for play in result.plays:
        if play.target == fault.target:
            blocks.append(Paragraph(f"The target was {play.target}. {fault.detail}"))
            blocks += [*parts.game_rows(game, play, fault.turn), *parts.colour_key(game)]
    return blocks


def next_step(lead: Headline) -> list[Block]:
    return [Heading("Next step"), Paragraph(lead.next_step)]
