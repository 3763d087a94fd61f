"""A bot's games, cut into rounds that any process can play. A round is one or more lots.

The first lot shows how slow the bot is, and whether it draws random numbers. If it does, each lot
has a seed and a walk of its own. If not, lots are walked together, as many as are sure to fit in
the time that is left, since their games begin alike.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from wordypy.execution.launch import Playable, open_player, safer_copy
from wordypy.execution.player import Player
from wordypy.grading.audit import audit
from wordypy.grading.results import Audit
from wordypy.grading.settings import LOTS, Settings
from wordypy.grading.walk import Pace, Walk, Walked

FIRST_PIECE = 8
# Lots that are walked together share most of their moves, and so are about this much quicker.
GAIN_OF_ONE_WALK = 3


class Runner:
    """Keeps a player open from one round to the next, and with it the bot's opening."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._player: Player | None = None
        self._copy: str | None = None

    def player(self, bot: Playable, settings: Settings) -> Player:
        if self._player is None or settings.copy != self._copy:
            self.close()
            opening = open_player(bot, settings.game, settings.limits, copy=settings.copy)
            self._player, self._copy = self._open.enter_context(opening), settings.copy
        return self._player

    def stop(self) -> None:
        """Cut short whatever the bot is doing. Another thread may call this."""
        if self._player:
            self._player.backend.stop()

    def close(self) -> None:
        self._player = None
        self._open.close()


class Played(NamedTuple):
    """What a round gives. `audit` is None for a bot that cannot be repeated."""

    walked: Walked
    audit: Audit | None
    isolation: list[str]
    obstacle: str


@dataclass(frozen=True, eq=False)
class Round:
    """Sets of targets to walk, each under its seed. It carries all that it needs."""

    bot: Playable
    settings: Settings
    walks: list[tuple[int, Sequence[Any]]]
    pace: Pace
    seconds: float  # What is left of the bot's total.
    is_first: bool = False
    mixes_lots: bool = False
    audits: bool = True

    def run(self, runner: Runner) -> Played:
        player = runner.player(self.bot, self.settings)
        walk = Walk(player, self.settings, self.pace.copy(), self.seconds)
        walked, found = walk.walked, Audit() if self.audits else None
        if not (self.is_first and walk.fails_at_once(self.settings.first_seed)):
            self._play(walk)
            if self.audits and not (self.mixes_lots and walked.drew):
                found = audit(player, self.settings, walked, is_first=self.is_first)
        found = found if walked.repeatable else None
        return Played(walked, found, player.backend.isolation, player.obstacle)

    def _play(self, walk: Walk) -> None:
        (seed, targets), *others = self.walks
        walk.play(seed, targets, must_not_draw=self.mixes_lots)
        rest = [target for _, piece in others for target in piece]
        expected = walk.walked.seconds * len(rest) / len(targets)
        if self.is_first and rest and expected < self.seconds / 2:
            others = [(seed, rest)]  # It will surely finish, and one walk is quicker than several.
        for seed, targets in others:
            walk.play(seed, targets, must_not_draw=self.mixes_lots)


def fair_pieces(settings: Settings) -> list[Sequence[Any]]:
    """The lots, in the order of play. The first is cut up, for a bot too slow to finish it."""
    first, *others = settings.lots.values()
    ends = [0, FIRST_PIECE]
    while ends[-1] < len(first):
        ends.append(3 * ends[-1])
    return [*(first[start:end] for start, end in pairwise(ends)), *others]


class Lots:
    """Hands out the rounds of one bot, and gathers what they give.

    A round should take about `round_seconds`: enough to be worth sending to another process.
    """

    def __init__(self, bot: Playable, settings: Settings, round_seconds: float) -> None:
        self.bot = bot
        self.settings = settings
        self.round_seconds = round_seconds
        self.walked = Walked()
        self.audit = Audit()
        self.isolation: list[str] = []
        self.obstacle = ""
        self._unsent = list(settings.lots)
        self._ready: list[tuple[Round, float]] = []  # Each with the number of lots that it plays.
        self._sent: dict[Round, float] = {}
        self._first: Walked | None = None
        self._lot_seconds = 0.0
        self._is_halted = False

    @property
    def has_first_lot(self) -> bool:
        return self._first is not None

    @property
    def done(self) -> bool:
        is_over = self._is_halted or not (self._unsent or self._ready) or self._left() <= 0
        return self.has_first_lot and is_over and not self._sent

    @property
    def seconds_to_come(self) -> float:
        """A rough figure, from the lots so far."""
        lots = len(self._unsent) + sum(count for _, count in self._ready)
        gain = 1 if self.walked.uses_randomness else GAIN_OF_ONE_WALK
        return min(self._lot_seconds * lots / gain, self._left())

    def next_round(self, deadline: float | None = None) -> Round | None:
        """None if there is no more, or if it must wait for the rounds that are out."""
        if self.done or self._is_halted or (self._sent and not self.has_first_lot):
            return None
        if not self._ready and self._unsent:
            spare = self._left() - self._lot_seconds * sum(self._sent.values())
            if self._sent and spare < self._lot_seconds:
                return None
            self._ready = self._plan(spare)
        if not self._ready or self._left() <= 0:
            return None
        planned, lots = self._ready.pop()
        settings, pace = self.settings.with_deadline(deadline), self.walked.pace.copy()
        sent = replace(planned, settings=settings, pace=pace, seconds=self._left())
        self._sent[sent] = lots
        return sent

    def record(self, sent: Round, played: Played) -> "Lots":
        """Returns the lots to go on with: these, or new ones if the audit found a copy inexact."""
        lots = self._sent.pop(sent, None)
        if lots is None:
            return self  # It was sent before the games were begun again.
        walked, found, self.isolation, obstacle = played
        self.obstacle = obstacle or self.obstacle
        if found and found.differed and (safer := safer_copy(self.bot, self.settings.copy)):
            again = Lots(self.bot, replace(self.settings, copy=safer), self.round_seconds)
            again.audit, again.obstacle = self.audit + found, self.obstacle
            return again
        # With no safer way left, no copy was made, so a bot that differed differs from itself.
        self.audit += Audit(found.games if found else 0)
        walked.repeatable = bool(found and not found.differed)
        if sent.mixes_lots and walked.uses_randomness:
            self._go_lot_by_lot(walked)
            return self
        self.walked.add(walked)
        self._first = self._first or walked
        self._lot_seconds = walked.seconds / lots
        self._is_halted |= len(self.walked.plays) == len(self.settings.targets)
        self._is_halted |= any(each not in walked.plays for _, part in sent.walks for each in part)
        self._is_halted |= self.settings.stop_at_hang and walked.pace.hangs > 0
        return self

    def _left(self) -> float:
        return self.settings.limits.time - self.walked.pace.opening - self.walked.seconds

    def _plan(self, spare: float) -> list[tuple[Round, float]]:
        settings, pace = self.settings, self.walked.pace
        blank = Round(self.bot, settings, [], pace, 0, audits=self.walked.repeatable)
        first_seed = settings.first_seed
        if not self.has_first_lot:
            del self._unsent[0]
            pieces = fair_pieces(settings)[: -len(self._unsent) or None]
            return [(replace(blank, walks=[(first_seed, p) for p in pieces], is_first=True), 1)]

        seconds = min(spare, self.round_seconds) if self.walked.uses_randomness else spare
        count = max(int(min(seconds / (self._lot_seconds or 1e-9), LOTS)), 1)
        lots, self._unsent = self._unsent[:count], self._unsent[count:]
        if self.walked.uses_randomness:
            walks = [(settings.lot_seed(lot), settings.lots[lot]) for lot in lots]
            return [(replace(blank, walks=list(walks)), len(lots))]
        targets = [target for lot in lots for target in settings.lots[lot]]
        length = max(self.round_seconds, 4 * pace.opening)
        seconds = self._lot_seconds * len(lots) / GAIN_OF_ONE_WALK
        shares = self._share_out(targets, int(seconds / length))
        return [
            (replace(blank, walks=[(first_seed, share)], mixes_lots=True), len(lots) / len(shares))
            for share in shares
        ]

    def _share_out(self, targets: list[Any], count: int) -> list[list[Any]]:
        """Even shares that part at the opening, so that no later move is made in two of them."""
        opening = next(
            (play.guesses[0] for play in self.walked.plays.values() if play.guesses), None
        )
        if opening is None or count < 2:
            return [targets]
        shares: list[list[Any]] = [[] for _ in range(min(count, LOTS))]
        groups = self.settings.game.partition(opening, targets).values()
        for group in sorted(groups, key=len, reverse=True):
            min(shares, key=len).extend(group)
        return [share for share in reversed(shares) if share]

    def _go_lot_by_lot(self, walked: Walked) -> None:
        """The bot is random after all. Only the first lot was played under its own seed."""
        assert self._first
        self.walked = Walked(drew=walked.drew, repeatable=walked.repeatable)
        self.walked.add(self._first)
        self._unsent, self._ready, self._sent = list(self.settings.lots)[1:], [], {}
        self._is_halted = False
