"""Asks a bot for its guess in any position, as if a fresh bot had played up to there."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from wordypy.execution.backend import Backend, Limits, Reply, Request, garbled

Turns = tuple[tuple[Any, Any], ...]

# When a history is told again, copies are kept only of its first positions.
_KEPT_ON_THE_WAY = 6
_FEW_MISSED_COPIES = 500


class DivergedError(Exception):
    """A fresh bot, under the same seed, did not make the guesses that it made before."""


class _Copy(NamedTuple):
    """A bot that has been told `history`, and has made its next guess."""

    history: Turns
    reply: Reply


def _leads_to(copy: _Copy | None, history: Turns) -> bool:
    return bool(copy and history[: len(copy.history)] == copy.history and not copy.reply.failure)


class Player:
    """Goes on from the nearest copy of the bot, or else loads it and tells the history again."""

    def __init__(self, backend: Backend, limits: Limits, *, copies: bool = True) -> None:
        self.backend = backend
        self.obstacle = ""  # Why the bot has had to be loaded again and again.
        self.opening_seconds = 0.0
        self._limits = limits
        self._copies = copies
        self._copies_missed = 0
        self._seed: int | None = None
        # These mirror the backend. None stands for a copy that is there, but of no more use.
        self._live: _Copy | None = None
        self._kept: list[_Copy | None] = []
        self._serials = count(1)

    def move(
        self, seed: int, history: Turns, limit: float, *, keep: bool = False, ask: bool = True
    ) -> Reply:
        """The guess after `history`. With `keep`, the position before it will be wanted again.

        The reply's seconds include any moves made again, but not the first opening under a seed.
        """
        seconds = 0.0
        if not (live := self._return_towards(seed, history)):
            is_repeat, self._seed = seed == self._seed, seed
            live = self._open(seed, again=is_repeat and self._copies)
            seconds = live.reply.seconds if is_repeat or live.reply.failure else 0.0
        while len(live.history) < len(history) and not live.reply.failure:
            depth = len(live.history) + 1
            if history[depth - 1][0] != live.reply.guess:
                raise DivergedError
            if depth == len(history):
                live = self._tell(live, history, limit, keep, ask)
            else:
                on_the_way = depth <= _KEPT_ON_THE_WAY
                live = self._tell(live, history[:depth], self._limits.move_time, on_the_way, True)
            seconds += live.reply.seconds
        return live.reply if seconds == live.reply.seconds else replace(live.reply, seconds=seconds)

    def call(
        self, function: Callable[..., Any], *arguments: Any, limit: float
    ) -> tuple[Any, Reply]:
        """Run one of our functions beside the live bot. What it returns is not to be trusted."""
        name = f"{function.__module__}:{function.__name__}"
        request = Request("call", next(self._serials), limit, function=name, arguments=arguments)
        reply = self.backend.ask(request)
        self.forget()
        try:
            return json.loads(reply.value or "null"), reply
        except (ValueError, RecursionError):
            return None, garbled()

    def forget(self) -> None:
        """Make the next move start from a fresh bot."""
        self._seed, self._live, self._kept = None, None, []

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

    def _open(self, seed: int, *, again: bool) -> _Copy:
        limit = min(self._limits.load_time, self._limits.time)
        self._kept = []
        request = Request("load", next(self._serials), limit, seed, again=again)
        reply = loaded = self.backend.ask(request)
        if loaded.failure:
            reply.failure = "not_loaded"
        else:
            reply = self.backend.ask(Request("open", next(self._serials), limit - loaded.seconds))
            reply.seconds += loaded.seconds
            reply.notes = loaded.notes + reply.notes
            reply.doubts = loaded.doubts + reply.doubts
            reply.file, reply.class_name = loaded.file, loaded.class_name
            reply.feedback = loaded.feedback
            reply.printed = loaded.printed + reply.printed
            reply.random |= loaded.random
        self.opening_seconds = reply.seconds
        self._live = _Copy((), reply)
        self._note_obstacle(reply)
        return self._live

    def _tell(self, live: _Copy, history: Turns, limit: float, keep: bool, ask: bool) -> _Copy:
        keep = keep and self._copies
        reply = self.backend.ask(
            Request("tell", next(self._serials), limit, 0, *history[-1], keep, ask)
        )
        stack = [*self._kept, live] if keep else self._kept
        if reply.ended:
            # The process that it was forked from holds the live bot now.
            has_parent = 0 <= reply.level < len(stack)
            self._kept = stack[: reply.level] if has_parent else []
            self._live = stack[reply.level] if has_parent else None
        elif reply.level in (len(self._kept), len(stack)):
            self._kept, self._live = stack[: reply.level], _Copy(history, reply)
            self._note_obstacle(reply)
            return self._live
        else:
            reply, self._kept, self._live = garbled(), [], None
        return _Copy(history, reply)

    def _note_obstacle(self, reply: Reply) -> None:
        self._copies_missed += bool(reply.obstacle)
        if reply.obstacle and (reply.stale or self._copies_missed > _FEW_MISSED_COPIES):
            self.obstacle = reply.obstacle
        if reply.stale:
            self._copies, self._kept = False, [None] * len(self._kept)
