"""How a bot is graded, and what the seed decides."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.games import AnyGame

LOTS = 16
MAX_TARGETS = 1_000_000


@dataclass(frozen=True)
class Settings:
    """The game, the seed and the sample decide the games; `jobs` and `copy` only their speed."""

    game: AnyGame
    seed: int = 0
    sample: int | None = None
    limits: Limits = field(default_factory=Limits)
    jobs: int = 1
    copy: str | None = None  # "fork", "deepcopy" or "reload"; None is the fastest there is.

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

    def lot(self, target: object) -> int:
        """The lot that a target is dealt to, should the bot use randomness."""
        return self._draw(f"target {target}") % LOTS

    def lot_seed(self, lot: int) -> int:
        """What `random` is seeded with in that lot."""
        return self._draw(f"lot {lot}") % 2**32

    def _draw(self, purpose: str) -> int:
        # Hashed, so that a bot cannot work back from its own seed to the targets of its lot.
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:8], "big")
