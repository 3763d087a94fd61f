"""How a bot is graded, and what the seed decides."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from wordypy.errors import InputError
from wordypy.execution.backend import Limits, Sandbox
from wordypy.games import AnyGame

LOTS = 16
MAX_TARGETS = 1_000_000


class TestFile(NamedTuple):
    """One of the instructor's own pytest files."""

    name: str
    source: str
    hidden: bool


@dataclass(frozen=True)
class Settings:
    """The game, the seed and the sample decide the games; `jobs` and `copy` only their speed."""

    game: AnyGame
    seed: int = 0
    sample: int | None = None
    limits: Limits = field(default_factory=Limits)
    jobs: int = 1
    copy: str | None = None  # "fork", "deepcopy" or "reload"; None is the fastest exact way.
    checks: bool = False  # Judge the requirements too?
    require_letter: bool = False
    starter: str = ""  # The code that students started from, if it is the instructor's own.
    tests: tuple[TestFile, ...] = ()  # They run after the checks.
    public_game: AnyGame | None = None  # What students may see, if the game is private.
    diagnose: bool = True  # Explain the losses?
    finds_causes: bool = True  # Down to the line of code?
    most_audited: int | None = None  # Games that fresh bots play again. None is the whole sample.
    stop_at_hang: bool = False  # One hang fails a check, so `check` need not sit through more.

    @cached_property
    def targets(self) -> Sequence[Any]:
        """Every possible answer, or the sample that the seed picks."""
        answers = self.game.answers
        count = min(self.sample or len(answers), len(answers))
        if count > MAX_TARGETS:
            raise InputError(f"{count:,} games are too many to grade. Add --sample 1000.")
        if count == len(answers):
            return answers
        picked = random.Random(self._draw("sample")).sample(range(len(answers)), count)
        return [answers[index] for index in sorted(picked)]

    @cached_property
    def lots(self) -> dict[int, list[Any]]:
        """The targets of each lot that has any, shuffled so that every start is a fair sample."""
        lots: dict[int, list[Any]] = {}
        draws = {target: self._draw(f"target {target}") for target in self.targets}
        for target in sorted(draws, key=draws.__getitem__):
            lots.setdefault(draws[target] % LOTS, []).append(target)
        return dict(sorted(lots.items()))

    def lot(self, target: object) -> int:
        """The lot that a target is dealt to."""
        return self._draw(f"target {target}") % LOTS

    def lot_seed(self, lot: int) -> int:
        """What `random` is seeded with in that lot."""
        return self._draw(f"lot {lot}") % 2**32

    def seed_for(self, target: object) -> int:
        """The seed of the game against this target."""
        return self.lot_seed(self.lot(target))

    @cached_property
    def first_seed(self) -> int:
        """That of the first lot. A bot that draws no random numbers plays every lot under it."""
        return self.lot_seed(next(iter(self.lots)))

    def with_deadline(self, seconds: float | None) -> "Settings":
        if seconds is None:
            return self
        return replace(self, limits=replace(self.limits, deadline=seconds))

    def with_sandbox(self, sandbox: Sandbox) -> "Settings":
        return replace(self, limits=replace(self.limits, sandbox=sandbox))

    def _draw(self, purpose: str) -> int:
        # Hashed, so that a bot cannot work back from its own seed to the targets of its lot.
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:8], "big")
