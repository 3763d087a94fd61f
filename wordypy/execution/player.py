"""Asks a bot for its guess in any position, as if a fresh bot had played up to there."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from wordypy.execution.backend import Backend, Limits
from wordypy.execution.messages import (
    GARBLED,
    SET_CHANGED,
    Activity,
    Call,
    Copies,
    Load,
    Loaded,
    LoadReport,
    Moved,
    Open,
    Returned,
    Tell,
)

Turns = tuple[tuple[Any, Any], ...]

# When a history is told again, copies are kept only of its first positions.
_KEPT_ON_THE_WAY = 6
# Missed copies are worth a note once there are so many, or the openings have cost so many seconds.
_FEW_MISSED_COPIES, _FEW_SECONDS = 500, 30


class DivergedError(Exception):
    """A fresh bot, under the same seed, did not make the guesses that it made before."""


class _Copy(NamedTuple):
    """A bot that has been told `history`, and has made its next guess."""

    history: Turns
    moved: Moved


def _leads_to(copy: _Copy | None, history: Turns) -> bool:
    return bool(copy and history[: len(copy.history)] == copy.history and not copy.moved.failure)


class Player:
    """Goes on from the nearest copy of the bot, or else loads it and tells the history again."""

    def __init__(self, backend: Backend, limits: Limits, *, copies: bool = True) -> None:
        self.backend = backend
        self.obstacle = ""  # Why the bot has had to be loaded again and again.
        self.loaded = Loaded(LoadReport())  # The latest load.
        self.opening_seconds = 0.0
        self._limits = limits
        self._copies = copies
        self._copies_missed = 0
        self._sets_change = False
        self._needs_new_process = False
        self._seed: int | None = None
        # These mirror the backend. None stands for a copy that is there, but of no more use.
        self._live: _Copy | None = None
        self._kept: list[_Copy | None] = []

    def move(
        self, seed: int, history: Turns, limit: float, *, keep: bool = False, ask: bool = True
    ) -> Moved:
        """The guess after `history`. With `keep`, the position before it will be wanted again.

        Its seconds include any moves made again, but not the first opening under a seed.
        """
        seconds = 0.0
        if not (live := self._return_towards(seed, history)):
            is_repeat, self._seed = seed == self._seed, seed
            live = self._open(seed)
            if is_repeat or live.moved.failure:
                seconds = live.moved.activity.seconds
        while len(live.history) < len(history) and not live.moved.failure:
            depth = len(live.history) + 1
            if history[depth - 1][0] != live.moved.guess:
                raise DivergedError
            if depth == len(history):
                live = self._tell(live, history, limit, keep, ask)
            else:
                on_the_way = depth <= _KEPT_ON_THE_WAY
                live = self._tell(live, history[:depth], self._limits.move_time, on_the_way, True)
            seconds += live.moved.activity.seconds
        if seconds == live.moved.activity.seconds:
            return live.moved
        return live.moved._replace(activity=live.moved.activity._replace(seconds=seconds))

    def call(
        self, function: Callable[..., Any], *arguments: Any, limit: float
    ) -> tuple[Any, Returned]:
        """Run one of our functions beside the live bot. What it returns is not to be trusted."""
        returned = self.backend.call(Call(limit, function, arguments))
        self.forget()
        try:
            return json.loads(returned.value), returned
        except (ValueError, RecursionError):
            return None, returned._replace(failure=GARBLED)

    def forget(self) -> None:
        """Make the next move start from a fresh bot."""
        self._seed, self._live, self._kept = None, None, []

    def leave_process(self) -> None:
        """Make the next fresh bot in a new process, even where the old one could make it."""
        self._needs_new_process = True

    def _return_towards(self, seed: int, history: Turns) -> _Copy | None:
        """Go back to the nearest bot that is on the way to this history, if there is one."""
        if seed != self._seed:
            return None
        if _leads_to(self._live, history):
            return self._live
        for level in reversed(range(len(self._kept))):
            if _leads_to(self._kept[level], history):
                while len(self._kept) > level:
                    self.backend.back()
                    self._live = self._kept.pop()
                return self._live
        return None

    def _open(self, seed: int) -> _Copy:
        limit = min(self._limits.load_time, self._limits.time)
        self._kept = []
        may_reuse = self._copies and not self._needs_new_process
        self._needs_new_process = False
        self.loaded = loaded = self.backend.load(Load(limit, seed, may_reuse, self._sets_change))
        if loaded.failure:
            moved = Moved(None, loaded.failure._replace(kind="crash"), copies=loaded.copies)
        else:
            moved = self.backend.move(Open(limit - loaded.activity.seconds))
        moved = moved._replace(activity=_whole_opening(loaded, moved.activity))
        self.opening_seconds = moved.activity.seconds
        self._live = _Copy((), moved)
        self._note_obstacle(moved.copies)
        return self._live

    def _tell(self, live: _Copy, history: Turns, limit: float, keep: bool, ask: bool) -> _Copy:
        keep = keep and self._copies
        moved = self.backend.move(Tell(limit, *history[-1], keep, ask))
        stack = [*self._kept, live] if keep else self._kept
        level = moved.copies.level
        if moved.copies.died:
            # The process that it was forked from holds the live bot now.
            has_parent = 0 <= level < len(stack)
            self._kept = stack[:level] if has_parent else []
            self._live = stack[level] if has_parent else None
        elif level in (len(self._kept), len(stack)):
            self._kept, self._live = stack[:level], _Copy(history, moved)
            self._note_obstacle(moved.copies)
            return self._live
        else:
            moved, self._kept, self._live = Moved(None, GARBLED), [], None
        return _Copy(history, moved)

    def _note_obstacle(self, copies: Copies) -> None:
        obstacle = copies.obstacle
        if copies.spoiled > 0 and any(self._kept[-copies.spoiled :]):
            good = self._kept[: -copies.spoiled]
            self._kept = good + [None] * (len(self._kept) - len(good))
            self._sets_change, obstacle = True, obstacle or SET_CHANGED
        if obstacle:
            self._copies_missed += 1
            is_costly = (
                not any(self._kept) and self._copies_missed * self.opening_seconds > _FEW_SECONDS
            )
            if copies.stale or is_costly or self._copies_missed > _FEW_MISSED_COPIES:
                self.obstacle = obstacle
        if copies.stale:
            self._copies, self._kept = False, [None] * len(self._kept)


def _whole_opening(loaded: Loaded, guessing: Activity) -> Activity:
    """What a bot did from the start of its load to the end of its first guess."""
    loading = loaded.activity
    return Activity(
        loading.seconds + guessing.seconds,
        loading.drew or guessing.drew,
        loading.printed + guessing.printed,
        loading.lines + guessing.lines,
        (*loaded.report.notes, *loading.notes, *guessing.notes),
        (*loaded.report.doubts, *loading.doubts, *guessing.doubts),
    )
