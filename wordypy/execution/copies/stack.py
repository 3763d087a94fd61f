"""A host's bot, with the copies of it that have been put aside in memory."""

import math
from copy import deepcopy
from functools import partial

from wordypy.execution.copies.snapshot import Copier, Snapshot
from wordypy.execution.host import ClassLoader, Host
from wordypy.execution.messages import (
    SET_CHANGED,
    Call,
    Load,
    Loaded,
    LoadReport,
    Moved,
    Open,
    Returned,
    Tell,
)
from wordypy.execution.random_state import State
from wordypy.interfaces import letter_class

# Beyond this many objects, a fork is the quicker copy.
MOST_OBJECTS = 600


class CopyStack:
    """With `reloads`, the class is saved before it is first used, to make later bots fresh.

    With `is_ours`, it is a reference bot, which keeps all its state on `self`.
    """

    def __init__(
        self, host: Host, load_class: ClassLoader, *, reloads: bool, is_ours: bool = False
    ) -> None:
        self.host = host
        self.kept: list[Snapshot] = []
        self.unused = Snapshot(obstacle="has not been saved")  # The class before its first game.
        self.is_plain = False  # Was the last snapshot exact?
        self._sets_change = False
        self._load_class = load_class
        self._reloads, self._is_ours = reloads, is_ours
        self._parents: object = None  # The copies from before a fork.
        self._current: Snapshot | None = None  # The copy last put back, until the bot runs again.
        self._loaded: tuple[type, Copier, LoadReport] | None = None
        self._drawn_by_loading: State | None = None

    def load(self, request: Load) -> Loaded:
        self._current = None
        self._sets_change |= request.sets_change
        self.kept.clear()
        self.unused.restore()
        self.host.random_state.seed(request.seed)
        if self._drawn_by_loading:
            self.host.random_state.restore(self._drawn_by_loading)
        return self.host.load(request.limit, self._class)

    def move(self, request: Open | Tell) -> Moved:
        self._current = None
        return self.host.move(request)

    def call(self, request: Call) -> Returned:
        self._current = None
        return self.host.call(request)

    def keep(self, *, could_fork: bool = False) -> str:
        """Put a copy aside, or say what stands in the way, or why a fork would be better."""
        if self._current:
            self.kept.append(self._current)
            self.is_plain = True
            return ""
        snapshot = self._take(most=MOST_OBJECTS if could_fork else math.inf)
        if could_fork and snapshot.has_filled_cache:
            snapshot.obstacle = "has filled a cache"
        if could_fork and snapshot.fixed_sets and self._may_change_sets():
            snapshot.obstacle = SET_CHANGED
        self.is_plain = not snapshot.obstacle
        if self.is_plain:
            random_state = self.host.random_state
            snapshot.undos.append(partial(random_state.restore, random_state.state()))
            self.kept.append(snapshot)
        return snapshot.obstacle

    def count_spoiled(self) -> int:
        """How many of the latest copies are of no more use, since a set of theirs has changed."""
        for level, snapshot in enumerate(self.kept):
            if snapshot.fixed_sets and snapshot.is_spoiled():
                self._sets_change = True
                return len(self.kept) - level
        return 0

    def can_reload(self) -> bool:
        """Would a bot that was made from the saved class be just like one in a new process?"""
        unused = self.unused
        return not (unused.obstacle or unused.has_filled_cache or unused.is_spoiled())

    @property
    def drew_while_loading(self) -> bool:
        return self._drawn_by_loading is not None

    def back(self) -> None:
        self._current = self.kept.pop()
        self._current.restore()

    def leave_to_parent(self) -> None:
        """After a fork, the copies are the parent's. Freeing them would only cost time."""
        self._parents, self.kept = (self._parents, self.kept), []

    def _may_change_sets(self) -> bool:
        assert self._loaded
        return self._sets_change or self._loaded[1].may_pop

    def _class(self, report: LoadReport) -> type:
        if not self._loaded:
            cls = self._load_class(report)
            constants = (cls, self.host.game, letter_class(cls)) if self._is_ours else ()
            self._loaded = cls, Copier(cls, constants), deepcopy(report)
            if self._reloads:
                self.unused = self._take(whole=True)
            if self.host.random_state.was_used():
                self._drawn_by_loading = self.host.random_state.state()
        else:  # The file does not run again, but what was said of it still holds.
            vars(report).update(vars(deepcopy(self._loaded[2])))
        return self._loaded[0]

    def _take(self, *, most: float = math.inf, whole: bool = False) -> Snapshot:
        assert self._loaded
        cls, copier, _ = self._loaded
        roots = [self.host.game, letter_class(cls), cls, self.host.bot]
        try:
            return copier.take(roots, most=most, whole=whole)
        except Exception as error:  # Memory ran out, or an object is not what its class says.
            obstacle = f"cannot be copied ({type(error).__name__})"
            return Snapshot(obstacle=obstacle, unsaved=obstacle)
