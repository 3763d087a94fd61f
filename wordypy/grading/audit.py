"""Checks a walk against the thing that it stands for: games played by fresh bots."""

from collections.abc import Iterator
from typing import Any

from wordypy.engine import Play
from wordypy.execution.player import Player
from wordypy.grading.replay import play_games
from wordypy.grading.results import Audit
from wordypy.grading.settings import Settings
from wordypy.grading.walk import Walked

# With one game from each other lot, this makes 24.
GAMES_OF_FIRST_LOT = 9
# An audit may take so many seconds, or this share of the walk's time if that is more.
SECONDS, SHARE_OF_WALK = 2.0, 0.1
# Fresh bots that must agree before a difference is blamed on the copies and not on chance.
REPEATS = 8


def audit(player: Player, settings: Settings, walked: Walked, *, is_first: bool) -> Audit | None:
    """Play the seed's sample of a batch again. None if fresh bots disagree with each other."""
    seconds = max(SECONDS, SHARE_OF_WALK * walked.seconds)
    # Each fresh bot opens again, so a slow opening leaves time for one in the first batch only.
    if walked.pace.opening >= seconds and not is_first:
        return Audit()

    def fresh(targets: list[Any], new_processes: int) -> list[Play]:
        """Without fork a new process is slow, so only the first few games get one."""

        def seeded() -> Iterator[tuple[int, Any]]:
            for number, target in enumerate(targets):
                if number < new_processes:
                    player.leave_process()
                yield settings.seed_for(target), target

        games = play_games(player, settings.game, seeded(), settings.limits.move_time, seconds)
        return [play for play, _ in games]

    first, *others = settings.lots.values()
    sample = [*first[-GAMES_OF_FIRST_LOT:], *(lot[-1] for lot in others)][: settings.most_audited]
    plays = walked.plays
    sample = [each for each in sample if each in plays and plays[each].outcome != "timeout"]
    again = fresh(sample, new_processes=1)
    different = [play for play in again if not _agree(play, plays[play.target])]
    if different:
        one, *repeats = fresh([different[0].target] * REPEATS, new_processes=REPEATS)
        repeats = repeats or different[:1]  # A slow bot has time for only one more game.
        if _agree(one, plays[one.target]) or not all(_agree(one, each) for each in repeats):
            return None
    return Audit(len(again), len(different))


def _agree(fresh: Play, other: Play) -> bool:
    if "timeout" in (fresh.outcome, other.outcome):  # Only the guesses that both made can differ.
        return all(a == b for a, b in zip(fresh.guesses, other.guesses, strict=False))
    return (fresh.outcome, fresh.guesses) == (other.outcome, other.guesses)
