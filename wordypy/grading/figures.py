"""Sums up the games that were played: the fair sample, the margins, and what must be said."""

import math
from collections.abc import Callable, Sequence
from itertools import takewhile

from wordypy.engine import Play
from wordypy.execution.launch import bot_name
from wordypy.execution.player import Turns
from wordypy.games import AnyGame
from wordypy.grading.lots import Lots, fair_pieces
from wordypy.grading.results import Result
from wordypy.grading.tryouts import doubts_after_play
from wordypy.interfaces import INTERFACES
from wordypy.submissions.submission import Choice, Submission
from wordypy.text import counted

MANY_LINES = 1000
# With fewer lots than this, their spread says too little, and the games' own is used.
ENOUGH_LOTS = 4
OUT_OF_TIME = "The bot's total time ran out first."
SAMPLE_ADVICE = "For a quick estimate, add --sample 200 (in Python, sample=200)."


def sum_up(lots: Lots) -> Result:
    """The result so far. While games are still to come, it is an estimate."""
    settings, walked = lots.settings, lots.walked
    loaded, name = walked.loaded, bot_name(lots.bot)
    assert loaded
    report = loaded.report
    facts = {"isolation": lots.isolation, "audit": lots.audit}
    facts["feedback"] = report.interface if report.interface in INTERFACES else ""
    choice = (isinstance(lots.bot, Submission) and lots.bot.choice) or Choice()
    notes, doubts = [*choice.notes, *walked.notes], [*choice.doubts, *walked.doubts]
    if loaded.failure:
        plays = [Play(each, "unplayed", [], "The bot did not load.") for each in settings.targets]
        messages = [loaded.failure.reason, *notes]
        doubts = doubts or [f"No bot could be loaded: {loaded.failure.reason}"]
        return Result.of(name, "not_loaded", plays, messages=messages, doubts=doubts, **facts)

    # Games that were finished when time ran out are the quick ones, so only whole pieces are fair.
    pieces = takewhile(lambda piece: all(t in walked.plays for t in piece), fair_pieces(settings))
    sample = [walked.plays[target] for piece in pieces for target in piece]
    may_estimate = settings.limits.unplayed != "lost" or not lots.done
    estimated = may_estimate and 0 < len(sample) < len(settings.targets)
    kept = {play.target: play for play in sample} if estimated else walked.plays
    plays = [kept.get(each) or Play(each, "unplayed", [], OUT_OF_TIME) for each in settings.targets]
    win_rate_margin, mean_guesses_margin = _margins(lots, sample, estimated)
    own_doubts = _doubts(lots, list(kept.values()), estimated)
    return Result.of(
        name,
        "graded",
        plays,
        messages=[*notes, *own_doubts, *_notes(lots)],
        doubts=[*doubts, *doubts_after_play(report, plays), *own_doubts],
        bot={"file": report.file or None, "class": report.class_name},
        uses_randomness=lots.walked.uses_randomness,
        estimated=estimated,
        win_rate_margin=win_rate_margin * (1 if estimated else len(kept) / len(plays)),
        mean_guesses_margin=mean_guesses_margin,
        **facts,
    )


def _doubts(lots: Lots, played: Sequence[Play], estimated: bool) -> list[str]:
    found, games = [], len(lots.settings.targets)
    if lots.audit.differed:
        found.append(
            f"Copies of the bot played {counted(lots.audit.differed, 'game')} unlike a fresh bot, "
            f"so every game was played again a safer way ({lots.settings.copy})."
        )
    if lots.walked.stopped_early:
        found.append(
            f"The bot hung and lost in {counted(lots.walked.stopped_early, 'game')} where it was "
            "stopped before the limit for a move, to leave time for the others."
        )
    if len(played) == games or not lots.done:
        return found
    if lots.settings.stop_at_hang and lots.walked.pace.hangs:
        return found
    if estimated:
        return [
            *found,
            "This grade is an estimate: the total CPU time (--time) ran out, so it comes from a "
            f"fair sample of {len(played):,} of the {games:,} games.",
        ]
    return [
        *found,
        f"This grade is partial: the total CPU time (--time) ran out with {games - len(played):,} "
        f"games unplayed, and they count as lost. The bot won "
        f"{sum(play.won for play in played):,} of the other {len(played):,}.",
    ]


def _notes(lots: Lots) -> list[str]:
    notes = []
    if not lots.walked.repeatable:
        notes.append(
            "This bot cannot be repeated: the same seed gave different games. It may use "
            "the clock, or a random generator of its own; use the functions of `random`."
        )
    if lots.obstacle:
        notes.append(
            f"The bot {lots.obstacle}, so it was loaded afresh for many games, which is slow. "
            + SAMPLE_ADVICE
        )
    if lots.walked.lines_printed > MANY_LINES:
        notes.append(
            "The bot prints thousands of lines. Grading hides them; `replay` shows one game's."
        )
    return notes


def _margins(lots: Lots, sample: Sequence[Play], estimated: bool) -> tuple[float, float]:
    """Luck comes from the bot's draws, which the games of a lot share, and from sampling."""
    settings = lots.settings
    by_lot: dict[int, list[Play]] = {}
    has_luck = lots.walked.uses_randomness and _varies(settings.game, sample)
    for play in sample if has_luck else ():
        by_lot.setdefault(settings.lot(play.target), []).append(play)
    is_sampled = estimated or len(settings.targets) < len(settings.game.answers)
    if len(by_lot) >= ENOUGH_LOTS:
        wins, guesses = margins(list(by_lot.values()))
    else:
        wins, guesses = margins([[play] for play in sample] if by_lot or is_sampled else [])
    if estimated:  # Agresti and Coull's interval, since a few games may all have gone one way.
        rate = (sum(play.won for play in sample) + 2) / (len(sample) + 4)
        wins = max(wins, 1.96 * math.sqrt(rate * (1 - rate) / (len(sample) + 4)))
    return wins, guesses


def _varies(game: AnyGame, plays: Sequence[Play]) -> bool:
    """Did the same clues ever lead to different guesses? Not if the bot seeds `random` itself."""
    chosen: dict[Turns, object] = {}
    for play in plays:
        history: Turns = ()
        for guess in play.guesses:
            if chosen.setdefault(history, guess) != guess:
                return True
            history += ((guess, game.feedback(guess, play.target)),)
        is_broken = play.outcome not in ("won", "out_of_attempts")
        if is_broken and chosen.setdefault(history, None) is not None:
            return True
    return False


def margins(groups: Sequence[Sequence[Play]]) -> tuple[float, float]:
    """Half the 95% interval of the win rate, and of the mean guesses.

    Games within a group may share their luck; the groups are independent of each other.
    """
    return (
        _ratio_margin(groups, lambda play: play.won, lambda play: 1),
        _ratio_margin(groups, lambda play: len(play.guesses) * play.won, lambda play: play.won),
    )


def _ratio_margin(
    groups: Sequence[Sequence[Play]], above: Callable[[Play], int], below: Callable[[Play], int]
) -> float:
    sums = [(sum(map(above, group)), sum(map(below, group))) for group in groups]
    count, total = len(sums), sum(weight for _, weight in sums)
    if count < 2 or not total:
        return 0.0
    ratio = sum(value for value, _ in sums) / total
    spread = sum((value - ratio * weight) ** 2 for value, weight in sums)
    return _student_t(count - 1) * math.sqrt(spread * count / (count - 1)) / total


def _student_t(freedom: int) -> float:
    """The 97.5th percentile, by its series in 1/freedom: within 1% from three degrees up."""
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
