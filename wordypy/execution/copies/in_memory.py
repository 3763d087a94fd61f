"""Copies a bot without fork: for Windows, and for bots in the caller's own process."""

from wordypy.execution.backend import Reply, Request
from wordypy.execution.copies.exactness import nearby, set_layouts, stays_bound
from wordypy.execution.copies.shared_state import SharedState, Values
from wordypy.execution.copies.snapshots import Snapshot, Snapshots
from wordypy.execution.host import SLOW_OPENING, ClassLoader, Host

SET_ORDER_NOTE = (
    "The bot keeps a set, whose order changes when it is copied, so `replay` may break "
    "ties another way. Use a list, or sorted(...)."
)


class CopyingHost:
    """Answers requests as a stack of forked processes would, from one process."""

    def __init__(self, host: Host, load_class: ClassLoader, *, trusted: bool = False) -> None:
        """A trusted bot is known to keep all its state on its instance."""
        self._host = host
        self._load_class = load_class
        self._trusted = trusted
        self._class: type | None = None
        self._snapshots = Snapshots(host, SharedState())
        self._originals: Values = {}
        self._pristine = Snapshot(None, {}, (None, None))
        self._first_seed = 0
        self._kept: list[Snapshot] = []

    @property
    def leaks(self) -> bool:
        """Does the bot's module hold something that cannot be copied, such as a generator?"""
        return bool(self._snapshots.shared.ignored)

    def back(self) -> None:
        self._snapshots.restore(self._kept.pop())

    def answer(self, request: Request) -> Reply:
        if request.action == "load":
            self._kept.clear()
            return self._host.load(request, lambda reply: self._fresh_class(request.seed, reply))
        notes: list[str] = []
        obstacle = self._keep(notes) if request.keep else ""
        reply = self._host.answer(request)
        reply.level, reply.obstacle = len(self._kept), obstacle
        reply.notes += notes
        return reply

    def close(self) -> None:
        """Give the class and its module their own objects back, untouched."""
        self._snapshots.shared.write(self._originals)

    def _fresh_class(self, seed: int, reply: Reply) -> type:
        if self._class is None:
            self._host.random_state.seed(seed)
            self._class, self._first_seed = self._load_class(reply), seed
            shared = SharedState() if self._trusted else SharedState(self._class)
            self._snapshots = Snapshots(self._host, shared)
            shared.ignored |= {key for key, each in shared.read().items() if self._resists(each)}
            self._originals = shared.read()
            self._host.random_state.was_used()
            self._pristine = self._snapshots.live()
        self._snapshots.restore(self._snapshots.copy(self._pristine))
        if seed != self._first_seed:
            self._host.random_state.seed(seed)
        return self._class

    def _keep(self, notes: list[str]) -> str:
        """Put a copy aside, or say what stands in the way."""
        try:
            live = self._snapshots.live()
            kept = self._snapshots.copy(live)
            obstacle = "" if self._trusted else self._difference(live, kept, notes)
        except Exception as error:
            return f"cannot be copied ({error})"
        if not obstacle:
            self._kept.append(kept)
        return obstacle

    def _difference(self, live: Snapshot, kept: Snapshot, notes: list[str]) -> str:
        values = nearby(live.variables())
        if any(map(stays_bound, values)):
            return "keeps a function that is tied to the original"
        if set_layouts(values) != set_layouts(nearby(kept.variables())):
            # A slow bot is not rebuilt for every game just to keep a set in its order.
            if self._host.opening_seconds < SLOW_OPENING:
                return "keeps a set, whose order a copy would change"
            notes.append(SET_ORDER_NOTE)
        return ""

    def _resists(self, value: object) -> bool:
        try:
            self._snapshots.copy(Snapshot(None, {(0, ""): value}, (None, None)))
        except Exception:
            return True
        return False
