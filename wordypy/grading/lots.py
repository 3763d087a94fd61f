"""A bot's games, in batches that any process can play, and what those batches have given.

The first few games show how slow the bot is, and whether it draws random numbers. If it does, each
lot has a seed and a walk of its own, so the lots can be dealt to several workers. If not, they are
walked together, since their games begin alike.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from wordypy.execution.backend import held_in_both
from wordypy.execution.launch import Playable, open_player, safer_copy
from wordypy.execution.player import Player
from wordypy.grading.audit import audit
from wordypy.grading.results import Audit
from wordypy.grading.settings import Settings
from wordypy.grading.walk import Pace, Walk, Walked

FIRST_PIECE = 8
# The first estimate takes at most this share of the games, and of the total time.
ESTIMATE_SHARE = 1 / 32
# Seconds. Games that take less than this are not worth a process of their own.
SHORTEST_BATCH = 0.5
OUR_SECONDS_A_GAME = 0.001  # Roughly, for the copies, the messages and the verdicts.
# A deadline leaves the rest of its time for the checks.
GAMES_SHARE_OF_DEADLINE = 0.8

Piece = Sequence[Any]  # Targets of one lot.


class Played(NamedTuple):
    """What a batch gives. `audit` is None for a bot that cannot be repeated."""

    walked: Walked
    audit: Audit | None
    is_whole: bool  # Every game of the batch was finished.
    is_void: bool  # The bot drew a random number under a seed that was not the lot's own.
    isolation: list[str]
    obstacle: str


@dataclass(frozen=True)
class Batch:
    """Some lots of one bot, with all that is needed to play them."""

    bot: Playable
    settings: Settings
    walks: list[tuple[int, list[Any]]]  # A seed, and the targets to walk under it.
    pace: Pace
    seconds: float  # What is left of the bot's total.
    is_first: bool
    mixes_lots: bool
    audits: bool
    is_first_audit: bool

    def play(self, count: Callable[[int], None] | None = None) -> Played:
        """Open a player, and play the batch. `count` is told of the games as they end."""
        with _player_of(self.bot, self.settings) as player:
            return self.play_with(player, count)

    def play_with(self, player: Player, count: Callable[[int], None] | None = None) -> Played:
        walk = Walk(player, self.settings, self.pace.copy(), self.seconds, count=count)
        walked, found = walk.walked, Audit() if self.audits else None
        if not (self.is_first and walk.fails_at_once(self.settings.first_seed)):
            for seed, targets in self.walks:
                walk.play(seed, targets, must_not_draw=self.mixes_lots)
            if self.audits and not (self.mixes_lots and walked.uses_randomness):
                found = audit(player, self.settings, walked, is_first=self.is_first_audit)
        if not walked.repeatable:
            found = None
        is_whole = all(target in walked.plays for _, targets in self.walks for target in targets)
        is_void = self.mixes_lots and (walked.drew or found is None or found.differed > 0)
        return Played(walked, found, is_whole, is_void, player.backend.isolation, player.obstacle)


def fair_pieces(settings: Settings) -> list[Piece]:
    """The lots, in the order of play. The first is cut up, so that an estimate comes soon."""
    first, *others = settings.lots.values()
    ends = [0, FIRST_PIECE]
    while ends[-1] < len(first):
        ends.append(3 * ends[-1])
    return [*(first[start:end] for start, end in pairwise(ends)), *others]


class Lots:
    """What one bot has played so far, and the batches that come next."""

    def __init__(self, bot: Playable, settings: Settings, began: float) -> None:
        """`began` is the `time.monotonic()` from which any deadline is counted."""
        self.bot = bot
        self.settings = settings
        self.walked = Walked()
        self.audit = Audit()
        self.isolation: list[str] = []
        self.obstacle = ""
        self.done = False
        self._began = began
        self._has_audit = False  # Of the present way of copying.

    @property
    def has_loaded(self) -> bool:
        return bool(self.walked.loaded and not self.walked.loaded.failure)

    @property
    def seconds_to_come(self) -> float:
        """A rough figure. It errs high, since the more games are walked the more they share."""
        if self.done:
            return 0.0
        openings = len(self.settings.lots) if self.walked.uses_randomness else 1
        games = min(self._seconds_for(self._games_to_come()), self._seconds_left())
        judging = OUR_SECONDS_A_GAME * self._games_to_come()
        return games + judging + openings * self.walked.pace.opening

    def settings_now(self, share: float = 1) -> Settings:
        """The settings, with only what is left of this share of any deadline."""
        deadline = self.settings.limits.deadline
        if deadline is None:
            return self.settings
        return self.settings.with_deadline(share * deadline - (time.monotonic() - self._began))

    def next_batches(self, workers: int) -> list[Batch]:
        """Batches to play side by side, and then to `record` together. None once it is done."""
        if self.done:
            return []
        unplayed = self._unplayed()
        pieces = self._that_fit(unplayed, self._seconds_left()) or unplayed[:1]
        count = 1
        if self.walked.uses_randomness:
            worthwhile = int(self.seconds_to_come / SHORTEST_BATCH)
            count = max(min(workers, len(pieces), worthwhile), 1)
        hands: list[list[Piece]] = [[] for _ in range(count)]
        for piece in reversed(pieces):  # The small ones come last, and even the hands out.
            min(hands, key=_games_in).insert(0, piece)
        return [self._batch(hand) for hand in hands]

    def play_to_the_end(self) -> None:
        """Play all that is left, in this thread."""
        self._play_here(lambda: self.next_batches(1))

    def play_for_estimate(self, seconds: float) -> None:
        """Play the first games, for about so long at most. A quick bot plays them all."""
        self._play_here(lambda: self._next_for_estimate(seconds))

    def record(self, batches: Sequence[Played]) -> None:
        """Take in what they gave. If the audit found a copy inexact, the games begin again."""
        safer = safer_copy(self.bot, self.settings.copy)
        for walked, found, is_whole, is_void, isolation, obstacle in batches:
            self.isolation = held_in_both(self.isolation, isolation)
            self.obstacle = obstacle or self.obstacle
            if found and found.differed and safer:
                self.settings = replace(self.settings, copy=safer)
                self.walked, self.done, self._has_audit = Walked(), False, False
                self.audit += found
                return
            # With no safer way left, no copy was made, so a bot that differed differs from itself.
            self.audit += Audit(found.games if found else 0)
            self._has_audit |= bool(found and found.games)
            walked.repeatable = bool(found and not found.differed)
            if is_void:
                self.walked.add(Walked(drew=walked.drew, repeatable=walked.repeatable))
                continue
            self.walked.add(walked)
            if not is_whole or (self.settings.stop_at_hang and walked.pace.hangs):
                self.done = True
        if not self._games_to_come() or self._seconds_left() <= 0:
            self.done = True

    def _play_here(self, following: Callable[[], list[Batch]]) -> None:
        """One player plays batch after batch, unless the way of copying has to change."""
        while following():
            copy = self.settings.copy
            with _player_of(self.bot, self.settings_now(GAMES_SHARE_OF_DEADLINE)) as player:
                while self.settings.copy == copy and (batches := following()):
                    self.record([batch.play_with(player) for batch in batches])

    def _next_for_estimate(self, most_seconds: float) -> list[Batch]:
        if self.done or not self.walked.plays or self.seconds_to_come < SHORTEST_BATCH:
            return self.next_batches(1)
        seconds = min(ESTIMATE_SHARE * self.settings.limits.time, most_seconds)
        games = ESTIMATE_SHARE * len(self.settings.targets) - len(self.walked.plays)
        pieces = self._that_fit(self._unplayed(), seconds - self.walked.seconds)
        while pieces and _games_in(pieces) > games:
            pieces.pop()
        return [self._batch(pieces)] if pieces else []

    def _that_fit(self, pieces: list[Piece], seconds: float) -> list[Piece]:
        """The first of these pieces that should take no longer than that."""
        if not self.walked.plays:
            return []
        if pieces[0][0] in self._first_lot():
            seconds /= 2  # So few games say little of the bot's pace.
        fitting, games = [], 0
        for piece in pieces:
            games += len(piece)
            if self._seconds_for(games) > seconds:
                break
            fitting.append(piece)
        return fitting

    def _batch(self, pieces: list[Piece]) -> Batch:
        settings, is_random = self.settings, self.walked.uses_randomness

        def seed_of(piece: Piece) -> int:
            return settings.seed_for(piece[0])

        walks = [
            (seed, [target for piece in group for target in piece])
            for seed, group in groupby(pieces, seed_of)
        ]
        others = [each for seed, lot in walks if seed != settings.first_seed for each in lot]
        mixes_lots = bool(others) and not is_random
        if mixes_lots:
            # The first lot still goes by itself, so that it is whole if the time runs out.
            walks = [walk for walk in walks if walk[0] == settings.first_seed]
            walks.append((settings.first_seed, others))
        return Batch(
            self.bot,
            self.settings_now(GAMES_SHARE_OF_DEADLINE),
            walks,
            self.walked.pace.copy(),
            self._seconds_left(),
            is_first=not self.walked.plays,
            mixes_lots=mixes_lots,
            audits=self.walked.repeatable,
            is_first_audit=not self._has_audit,
        )

    def _first_lot(self) -> Piece:
        return next(iter(self.settings.lots.values()))

    def _unplayed(self) -> list[Piece]:
        return [piece for piece in fair_pieces(self.settings) if piece[0] not in self.walked.plays]

    def _games_to_come(self) -> int:
        return len(self.settings.targets) - len(self.walked.plays)

    def _seconds_for(self, games: int) -> float:
        return games * self.walked.seconds / (len(self.walked.plays) or 1)

    def _seconds_left(self) -> float:
        return self.settings.limits.time - self.walked.pace.opening - self.walked.seconds


def _games_in(pieces: list[Piece]) -> int:
    return sum(len(piece) for piece in pieces)


def _player_of(bot: Playable, settings: Settings) -> AbstractContextManager[Player]:
    return open_player(bot, settings.game, settings.limits, copy=settings.copy)
