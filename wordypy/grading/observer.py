"""Watches a walk: reports its progress, and gathers what the student should be told."""

import time
from collections.abc import Sequence

from wordypy.engine import Play
from wordypy.execution.backend import MAX_NOTES, Reply
from wordypy.execution.player import Player
from wordypy.grading.walk import Walk

MANY_LINES = 1000
SLOW_SECONDS = 20
ESTIMATE_AFTER = 3
_SAMPLE_ADVICE = "Add --sample 200 for a quick estimate."


class Progress:
    """Whoever waits for a grade overrides these. They may be called from any thread."""

    def games_done(self, count: int) -> None:
        """So many games are decided. The count starts again if the bot is dealt lots."""

    def notice(self, text: str) -> None:
        """Something that explains a long wait."""


class Observer:
    def __init__(
        self, players: Sequence[Player], games: int, progress: Progress, for_checking: bool
    ) -> None:
        self.repeatable = True
        self.in_lots = False
        self._players = players
        self._games = games
        self._progress = progress
        self._for_checking = for_checking
        self._draws = False
        self._notes: dict[str, None] = {}
        self._lines = 0
        self._began = self._reported = time.monotonic()
        self._estimated = False

    @property
    def uses_randomness(self) -> bool:
        return self._draws or not self.repeatable

    @property
    def needs_lots(self) -> bool:
        return self.uses_randomness and not self._for_checking

    def note(self, reply: Reply) -> None:
        self._draws |= reply.random
        if reply.notes and len(self._notes) < MAX_NOTES:
            self._notes.update(dict.fromkeys(reply.notes))

    def observe(self, walk: Walk, reply: Reply) -> None:
        self.note(reply)
        self._lines += reply.lines
        if self.needs_lots and not self.in_lots:
            self._lines = 0
            walk.abandon()
        if self._for_checking and walk.timed_out:
            walk.abandon()
        if (now := time.monotonic()) > self._reported + 0.1:
            self._reported = now
            self._progress.games_done(len(walk.plays))
            self._estimate(len(walk.plays), now - self._began)

    def announce_retries(self, walk: Walk, seconds_left: float) -> None:
        if walk.put_off and not walk.abandoned and seconds_left > SLOW_SECONDS:
            games = sum(len(position.targets) for position, _ in walk.put_off)
            self._progress.notice(
                f"The bot was slow or stuck in {games:,} games, for example at:\n"
                f"{walk.put_off[0][1]}\nTrying those again for up to {seconds_left:.0f} s of CPU "
                "time. A lower --time ends this sooner."
            )

    def messages(self, plays: Sequence[Play]) -> list[str]:
        messages = list(self._notes)
        if unplayed := sum(play.outcome == "unplayed" for play in plays):
            messages.append(
                f"This grade is partial: the total CPU time (--time) ran out with {unplayed:,} "
                "games unplayed, and they count as lost. The bot won "
                f"{sum(play.won for play in plays):,} of the other {len(plays) - unplayed:,}."
            )
        if not self.repeatable:
            messages.append(
                "This bot cannot be repeated: the same seed gave different games. It may use "
                "the clock, or a random generator of its own; use the functions of `random`."
            )
        if obstacle := self._obstacle():
            messages.append(
                f"The bot {obstacle}, so it was loaded afresh for many games, which is slow. "
                + _SAMPLE_ADVICE
            )
        if self._lines > MANY_LINES:
            messages.append(
                "The bot prints thousands of lines. Grading hides them; `replay` shows one game's."
            )
        return messages

    def _obstacle(self) -> str:
        return max(player.obstacle for player in self._players)

    def _estimate(self, done: int, elapsed: float) -> None:
        if self._estimated or elapsed < ESTIMATE_AFTER or not done or not self._obstacle():
            return
        self._estimated = True
        if (seconds := elapsed * self._games / done) > SLOW_SECONDS:
            self._progress.notice(
                f"The bot {self._obstacle()}, so it must be loaded afresh for each game. "
                f"That will take about {seconds:.0f} s. {_SAMPLE_ADVICE}"
            )
